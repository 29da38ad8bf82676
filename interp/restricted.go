package interp

import (
	"cmp"
	"strings"

	"copsh/interp/vars"
)

// A restricted shell, which set -r or the name rbash makes, cannot change its directory or the variables that
// choose what runs, name a command or a sourced file by a path, redirect output, or replace itself.
// Each check here reports what it refuses.

// Restrict makes the shell a restricted one, for good.
func (sh *Shell) Restrict() {
	sh.language.Restricted = true
	for _, name := range []string{"PATH", "SHELL", "HISTFILE", "ENV", "BASH_ENV"} {
		// A local that hides the variable must not be a way round.
		sym := vars.Intern(name)
		sh.vars.BindIn(sym, 0).Attr |= vars.Readonly
		for v := sh.vars.Get(sym); v.Scope > 0; v = v.Hidden() {
			sh.vars.BindIn(sym, v.Scope).Attr |= vars.Readonly
		}
	}
}

// DistrustEnvironment drops the functions and options that the environment gave a shell that is to be restricted.
func (sh *Shell) DistrustEnvironment() {
	clear(sh.functions.own(sh))
	login := sh.Option("login_shell")
	clear(sh.opts[:])
	sh.defaultOptions(login)
	sh.setPosix(sh.isSet("POSIXLY_CORRECT"))
	sh.opts[optRestrictedShell] = true
	sh.env = nil
}

// RefuseIfRestricted reports whether the shell is restricted, and if so says that what was asked for is not allowed.
func (sh *Shell) RefuseIfRestricted(what string) bool {
	if sh.language.Restricted {
		sh.Errorf("%s: restricted", what)
	}
	return sh.language.Restricted
}

// RefusePathIfRestricted is Refuses for a file that a builtin was given, which may not be named by a path.
func (sh *Shell) RefusePathIfRestricted(builtin, file string) bool {
	if !sh.language.Restricted || !strings.Contains(file, "/") {
		return false
	}
	sh.errorAs(builtin, "%s: restricted", file)
	return true
}

func (sh *Shell) refusesCommand(name string) bool {
	if !sh.language.Restricted || !strings.Contains(name, "/") {
		return false
	}
	sh.Errorf("%s: restricted: cannot specify `/' in command names", name)
	return true
}

// refusesOutput checks a redirection that would write to a file. bash names its {variable}, if it has one.
func (sh *Shell) refusesOutput(variable, file string) bool {
	if sh.language.Restricted {
		sh.Errorf("%s: restricted: cannot redirect output", cmp.Or(variable, file))
	}
	return sh.language.Restricted
}

// refusesHashing allows a command to be hashed only to a program that it could run by that name anyway.
func (sh *Shell) refusesHashing(path string) bool {
	switch {
	case !sh.language.Restricted:
		return false
	case sh.RefusePathIfRestricted(sh.language.Builtin, path):
	case sh.isExecutable(sh.SearchPath(path)):
		return false
	default:
		sh.errorAs(sh.language.Builtin, "%s: not found", path)
	}
	return true
}
