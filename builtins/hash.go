package builtins

import (
	"fmt"
	"slices"
	"strings"

	"copsh/interp"
)

// hash shows and changes the table in which the shell remembers where it has found programs.
func hash(sh *interp.Shell, args []string) (status int) {
	if !sh.Option("hashall") {
		return sh.Errorf("hash: hashing disabled")
	}
	flags, names, ok := sh.ParseFlags(args, "dlp:rt")
	switch {
	case !ok:
		return statusUsage
	case len(names) == 0 && flags.Last("dt") != 0:
		return sh.Errorf("hash: -%c: option requires an argument", flags.Last("dt"))
	case flags.Has('r'):
		clear(sh.EditTable(interp.Hashed))
	case len(names) == 0:
		return listHashed(sh, flags.Has('l'))
	}
	for _, name := range names {
		switch {
		case flags.Has('t'):
			status |= showHashed(sh, name, flags.Has('l'), len(names) > 1)
		case strings.Contains(name, "/"):
			// A path is never searched for, so there is nothing to remember.
		case flags.Has('p'):
			status |= hashPath(sh, name, flags.Value('p'))
		case flags.Has('d'):
			// bash only complains of a missing name once the table has been used.
			if sh.Table(interp.Hashed) != nil {
				status |= removeNames(sh, "hash", interp.Hashed, []string{name})
			}
		default:
			status |= searchAndHash(sh, name)
		}
	}
	return status
}

// hashPath is `hash -p path name`.
func hashPath(sh *interp.Shell, name, path string) int {
	if sh.IsDir(path) {
		return sh.Errorf("hash: %s: Is a directory", path)
	}
	ok := sh.HashAs(name, path)
	if !ok {
		return 1
	}
	return 0
}

// searchAndHash looks a program up in $PATH, and remembers it with no hits. Functions and builtins are passed over.
func searchAndHash(sh *interp.Shell, name string) int {
	if sh.HasFunction(name) || slices.Contains(sh.BuiltinNames(), name) {
		return 0
	}
	path := sh.SearchPath(name)
	if !sh.UnaryTest('x', path) {
		return sh.Errorf("hash: %s: not found", name)
	}
	sh.EditTable(interp.Hashed)[name] = path
	delete(sh.EditTable(interp.HashHits), name)
	return 0
}

// showHashed is `hash -t name`, which prints the remembered path.
func showHashed(sh *interp.Shell, name string, asCommand, withName bool) int {
	path, known := sh.Table(interp.Hashed)[name]
	switch {
	case !known:
		return sh.Errorf("hash: %s: not found", name)
	case asCommand:
		return sh.Print("hash", hashCommand(name, path)+"\n")
	case withName:
		return sh.Print("hash", name+"\t"+path+"\n")
	}
	return sh.Print("hash", path+"\n")
}

// hashCommand returns the command that would restore an entry, as `hash -l` prints it.
func hashCommand(name, path string) string { return "builtin hash -p " + path + " " + name }

// listHashed prints the whole table, with how often each path was used, or else as commands.
func listHashed(sh *interp.Shell, asCommands bool) int {
	var lines []string
	for _, name := range sh.HashedNames() {
		path := sh.Table(interp.Hashed)[name]
		if asCommands {
			lines = append(lines, hashCommand(name, path))
		} else {
			hits, _ := parseInt(sh.Table(interp.HashHits)[name])
			lines = append(lines, fmt.Sprintf("%4d\t%s", hits, path))
		}
	}
	switch {
	case asCommands:
		return printLines(sh, "hash", lines)
	case len(lines) > 0:
		return printLines(sh, "hash", slices.Insert(lines, 0, "hits\tcommand"))
	case sh.Option("posix"):
		return 0
	}
	return sh.Print("hash", "hash: hash table empty\n")
}
