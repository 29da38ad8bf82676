package builtins

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/text"
)

func sortedNames(sh *interp.Shell, t interp.Table) []string {
	return slices.Sorted(maps.Keys(sh.Table(t)))
}

func alias(sh *interp.Shell, args []string) (status int) {
	flags, args, ok := sh.Flags(args, "p")
	if !ok {
		return misuse
	}
	if len(args) == 0 || flags.Has('p') {
		args = append(sortedNames(sh, interp.Aliases), args...)
	}
	for _, arg := range args {
		name, value, defines := strings.Cut(arg, "=")
		switch old, known := sh.Table(interp.Aliases)[arg]; {
		case known && sh.Option("posix") && !flags.Has('p'):
			sh.Print("alias", arg+"="+text.Single(old)+"\n")
		case known && arg[0] == '-':
			sh.Print("alias", "alias -- "+arg+"="+text.Single(old)+"\n")
		case known:
			sh.Print("alias", "alias "+arg+"="+text.Single(old)+"\n")
		case !defines || name == "":
			status = sh.Errorf("alias: %s: not found", arg)
		case !sh.DefineAlias(name, value):
			status = 1
		}
	}
	return status
}

func unalias(sh *interp.Shell, args []string) int {
	flags, names, ok := sh.Flags(args, "a")
	if !ok {
		return misuse
	}
	if flags.Has('a') {
		clear(sh.EditTable(interp.Aliases))
		return 0
	}
	if len(names) == 0 {
		return usage(sh, "unalias")
	}
	return removeNames(sh, "unalias", interp.Aliases, names)
}

func removeNames(sh *interp.Shell, builtin string, t interp.Table, names []string) (status int) {
	for _, name := range names {
		if _, known := sh.Table(t)[name]; !known {
			status = sh.Errorf("%s: %s: not found", builtin, name)
		}
		delete(sh.EditTable(t), name)
	}
	return status
}

func hash(sh *interp.Shell, args []string) (status int) {
	if !sh.Option("hashall") {
		return sh.Errorf("hash: hashing disabled")
	}
	flags, names, ok := sh.Flags(args, "dlp:rt")
	switch {
	case !ok:
		return misuse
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
		case flags.Has('p') && sh.IsDir(flags.Value('p')):
			status = sh.Errorf("hash: %s: Is a directory", flags.Value('p'))
		case flags.Has('p'):
			if !sh.HashAs(name, flags.Value('p')) {
				status = 1
			}
		case flags.Has('d') && sh.Table(interp.Hashed) == nil:
		case flags.Has('d'):
			status |= removeNames(sh, "hash", interp.Hashed, []string{name})
		case sh.HasFunction(name) || slices.Contains(sh.BuiltinNames(), name):
		case !sh.UnaryTest('x', sh.SearchPath(name)):
			status = sh.Errorf("hash: %s: not found", name)
		default:
			sh.EditTable(interp.Hashed)[name] = sh.SearchPath(name)
			delete(sh.EditTable(interp.Hits), name)
		}
	}
	return status
}

func showHashed(sh *interp.Shell, name string, asCommand, withName bool) int {
	switch path, known := sh.Table(interp.Hashed)[name]; {
	case !known:
		return sh.Errorf("hash: %s: not found", name)
	case asCommand:
		return sh.Print("hash", "builtin hash -p "+path+" "+name+"\n")
	case withName:
		return sh.Print("hash", name+"\t"+path+"\n")
	default:
		return sh.Print("hash", path+"\n")
	}
}

func listHashed(sh *interp.Shell, asCommands bool) int {
	var lines []string
	for _, name := range sh.HashedNames() {
		if path := sh.Table(interp.Hashed)[name]; asCommands {
			lines = append(lines, "builtin hash -p "+path+" "+name)
		} else {
			hits, _ := integer(sh.Table(interp.Hits)[name])
			lines = append(lines, fmt.Sprintf("%4d\t%s", hits, path))
		}
	}
	switch {
	case asCommands, lines == nil && sh.Option("posix"):
	case lines == nil:
		lines = []string{"hash: hash table empty"}
	default:
		lines = slices.Insert(lines, 0, "hits\tcommand")
	}
	return printLines(sh, "hash", lines)
}

func enable(sh *interp.Shell, args []string) (status int) {
	flags, names, ok := sh.Flags(args, "adf:nps")
	switch {
	case !ok:
		return misuse
	case flags.Last("df") != 0 && sh.RefuseIfRestricted("enable"):
		return 1
	case len(names) == 0 || flags.Has('p'):
		return listBuiltins(sh, flags)
	case flags.Has('f'):
		return sh.Errorf("enable: cannot open shared object %s: dynamic loading not available", flags.Value('f'))
	}
	for _, name := range names {
		switch _, off := sh.Table(interp.Disabled)[name]; {
		case !slices.Contains(sh.BuiltinNames(), name):
			status = sh.Errorf("enable: %s: not a shell builtin", name)
		case flags.Has('d'):
			status = sh.Errorf("enable: %s: not dynamically loaded", name)
		case flags.Has('n'):
			sh.EditTable(interp.Disabled)[name] = ""
		case off && sh.RefuseIfRestricted("enable"):
			status = 1
		default:
			delete(sh.EditTable(interp.Disabled), name)
		}
	}
	return status
}

func listBuiltins(sh *interp.Shell, flags interp.Flags) int {
	var lines []string
	for _, name := range sh.BuiltinNames() {
		switch _, off := sh.Table(interp.Disabled)[name]; {
		case flags.Has('s') && !interp.IsSpecialBuiltin(name):
		case off && flags.Last("an") != 0:
			lines = append(lines, "enable -n "+name)
		case !off && (flags.Has('a') || !flags.Has('n')):
			lines = append(lines, "enable "+name)
		}
	}
	return printLines(sh, "enable", lines)
}
