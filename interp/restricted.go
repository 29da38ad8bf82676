package interp

import (
	"cmp"
	"strings"

	"copsh/interp/vars"
)

// A restricted shell, which set -r or the name rbash makes, cannot change its directory or the variables that
// choose what runs, name a command or a sourced file by a path, redirect output, or replace itself.
// Each check here prints an error for what it refuses.

// restrictedVariables become readonly in a restricted shell.
var restrictedVariables = []string{"PATH", "SHELL", "HISTFILE", "ENV", "BASH_ENV"}

// Restrict makes the shell a restricted one. That cannot be undone.
func (sh *Shell) Restrict() {
	sh.restricted = true
	for _, name := range restrictedVariables {
		sym := vars.Intern(name)
		sh.vars.BindIn(sym, 0).Attr |= vars.Readonly
		// The locals that hide the global become readonly too, or they would be a way round it.
		for v := sh.vars.Get(sym); v.Scope > 0; v = v.Hidden() {
			sh.vars.BindIn(sym, v.Scope).Attr |= vars.Readonly
		}
	}
}

// DropImportedState drops the functions and options that the environment gave a shell that is to be restricted.
func (sh *Shell) DropImportedState() {
	clear(sh.functions.writable(sh))
	login := sh.Option("login_shell")
	clear(sh.opts[:])
	sh.opts.setDefaults(sh.interactive, login)
	sh.setPosix(sh.isSet("POSIXLY_CORRECT"))
	sh.opts[optRestrictedShell] = true
	sh.env = nil
}

// RefuseIfRestricted reports whether the shell is restricted, and if so prints an error such as "cd: restricted".
func (sh *Shell) RefuseIfRestricted(what string) bool {
	if sh.restricted {
		sh.Errorf("%s: restricted", what)
	}
	return sh.restricted
}

// RefusePathIfRestricted reports whether the shell is restricted and a builtin's file is named with a slash, as in
// `source ./x`. If so, it prints the error.
func (sh *Shell) RefusePathIfRestricted(builtin, file string) bool {
	if !sh.restricted || !strings.Contains(file, "/") {
		return false
	}
	sh.commandErrorf(builtin, "%s: restricted", file)
	return true
}

// refuseCommandIfRestricted checks the name of a command, which must not have a slash.
func (sh *Shell) refuseCommandIfRestricted(name string) bool {
	if !sh.restricted || !strings.Contains(name, "/") {
		return false
	}
	sh.Errorf("%s: restricted: cannot specify `/' in command names", name)
	return true
}

// refuseOutputIfRestricted checks a redirection that would write to a file. For {fd}>file, bash's message names the
// variable.
func (sh *Shell) refuseOutputIfRestricted(variable, file string) bool {
	if sh.restricted {
		sh.Errorf("%s: restricted: cannot redirect output", cmp.Or(variable, file))
	}
	return sh.restricted
}

// refuseHashIfRestricted checks `hash -p path name`. The path must be the bare name of a program in $PATH.
func (sh *Shell) refuseHashIfRestricted(path string) bool {
	if !sh.restricted {
		return false
	}
	if sh.RefusePathIfRestricted(sh.builtinName, path) {
		return true
	}
	if !sh.isExecutable(sh.SearchPath(path)) {
		sh.commandErrorf(sh.builtinName, "%s: not found", path)
		return true
	}
	return false
}
