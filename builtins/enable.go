package builtins

import (
	"slices"

	"copsh/interp"
)

// enable turns builtins on, or with -n off, or lists them. Loading one from a shared object, which bash does with -f
// and undoes with -d, is always an error.
func enable(sh *interp.Shell, args []string) (status int) {
	flags, names, ok := sh.ParseFlags(args, "adf:nps")
	if !ok {
		return statusUsage
	}
	if flags.Has('d') || flags.Has('f') {
		if sh.RefuseIfRestricted("enable") {
			return 1
		}
	}
	if len(names) == 0 || flags.Has('p') {
		return listBuiltins(sh, flags)
	}
	if flags.Has('f') {
		return sh.Errorf("enable: cannot open shared object %s: dynamic loading not available", flags.Value('f'))
	}
	for _, name := range names {
		switch {
		case !slices.Contains(sh.BuiltinNames(), name):
			status = sh.Errorf("enable: %s: not a shell builtin", name)
		case flags.Has('d'):
			status = sh.Errorf("enable: %s: not dynamically loaded", name)
		case flags.Has('n'):
			sh.EditTable(interp.Disabled)[name] = ""
		default:
			status |= enableBuiltin(sh, name)
		}
	}
	return status
}

// enableBuiltin turns a builtin on. A restricted shell cannot bring back one that was turned off.
func enableBuiltin(sh *interp.Shell, name string) int {
	if _, off := sh.Table(interp.Disabled)[name]; off {
		if sh.RefuseIfRestricted("enable") {
			return 1
		}
	}
	delete(sh.EditTable(interp.Disabled), name)
	return 0
}

// listBuiltins prints the builtins that are on, with -n those that are off, and with -a both.
// -s leaves out all but the special ones.
func listBuiltins(sh *interp.Shell, flags interp.Flags) int {
	showsOn := flags.Has('a') || !flags.Has('n')
	showsOff := flags.Has('a') || flags.Has('n')
	var lines []string
	for _, name := range sh.BuiltinNames() {
		if flags.Has('s') && !interp.IsSpecialBuiltin(name) {
			continue
		}
		_, off := sh.Table(interp.Disabled)[name]
		switch {
		case off && showsOff:
			lines = append(lines, "enable -n "+name)
		case !off && showsOn:
			lines = append(lines, "enable "+name)
		}
	}
	return printLines(sh, "enable", lines)
}
