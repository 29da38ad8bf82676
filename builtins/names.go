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
		return usage(sh, "alias")
	}
	if len(args) == 0 || flags.Has('p') {
		args = append(sortedNames(sh, interp.Aliases), args...)
	}
	for _, arg := range args {
		name, value, defines := strings.Cut(arg, "=")
		switch old, known := sh.Table(interp.Aliases)[arg]; {
		case known && sh.Option("posix"):
			sh.Print("alias", arg+"="+text.Single(old)+"\n")
		case known && arg[0] == '-':
			sh.Print("alias", "alias -- "+arg+"="+text.Single(old)+"\n")
		case known:
			sh.Print("alias", "alias "+arg+"="+text.Single(old)+"\n")
		case !defines || name == "":
			status = sh.Errorf("alias: %s: not found", arg)
		case strings.ContainsAny(name, " \t\n/$`'\"\\;&|()<>"):
			status = sh.Errorf("alias: `%s': invalid alias name", name)
		default:
			sh.EditTable(interp.Aliases)[name] = value
		}
	}
	return status
}

func unalias(sh *interp.Shell, args []string) int {
	flags, names, ok := sh.Flags(args, "a")
	if flags.Has('a') {
		clear(sh.EditTable(interp.Aliases))
		return 0
	}
	if !ok || len(names) == 0 {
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
	flags, names, ok := sh.Flags(args, "dlp:rt")
	switch {
	case !ok:
		return usage(sh, "hash")
	case flags.Has('r'):
		clear(sh.EditTable(interp.Hashed))
	case flags.Has('d'):
		return removeNames(sh, "hash", interp.Hashed, names)
	case len(names) == 0:
		return listHashed(sh, flags.Has('l'))
	}
	for _, name := range names {
		switch path, known := sh.Table(interp.Hashed)[name]; {
		case flags.Has('t') && known && len(names) > 1:
			sh.Print("hash", name+"\t"+path+"\n")
		case flags.Has('t') && known:
			sh.Print("hash", path+"\n")
		case flags.Has('p'):
			sh.EditTable(interp.Hashed)[name] = flags.Value('p')
		case !flags.Has('t') && (strings.Contains(name, "/") || sh.HasFunction(name) || slices.Contains(sh.BuiltinNames(), name)):
		case flags.Has('t') || !sh.UnaryTest('x', sh.SearchPath(name)):
			status = sh.Errorf("hash: %s: not found", name)
		default:
			sh.EditTable(interp.Hashed)[name] = sh.SearchPath(name)
			delete(sh.EditTable(interp.Hits), name)
		}
	}
	return status
}

func listHashed(sh *interp.Shell, asCommands bool) int {
	var lines []string
	for _, name := range sortedNames(sh, interp.Hashed) {
		if path := sh.Table(interp.Hashed)[name]; asCommands {
			lines = append(lines, "builtin hash -p "+path+" "+name)
		} else {
			hits, _ := integer(sh.Table(interp.Hits)[name])
			lines = append(lines, fmt.Sprintf("%4d\t%s", hits, path))
		}
	}
	switch {
	case asCommands:
	case lines == nil:
		lines = []string{"hash: hash table empty"}
	default:
		lines = slices.Insert(lines, 0, "hits\tcommand")
	}
	return printLines(sh, "hash", lines)
}

func enable(sh *interp.Shell, args []string) (status int) {
	flags, names, ok := sh.Flags(args, "anp")
	if !ok {
		return usage(sh, "enable")
	}
	for _, name := range names {
		switch {
		case !slices.Contains(sh.BuiltinNames(), name):
			status = sh.Errorf("enable: %s: not a shell builtin", name)
		case flags.Has('n'):
			sh.EditTable(interp.Disabled)[name] = ""
		default:
			delete(sh.EditTable(interp.Disabled), name)
		}
	}
	if len(names) > 0 {
		return status
	}
	for _, name := range sh.BuiltinNames() {
		if _, off := sh.Table(interp.Disabled)[name]; off && flags.Last("an") != 0 {
			sh.Print("enable", "enable -n "+name+"\n")
		} else if !off && !flags.Has('n') {
			sh.Print("enable", "enable "+name+"\n")
		}
	}
	return 0
}
