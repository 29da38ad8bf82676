package interp

import (
	"cmp"

	"copsh/interp/text"
	"copsh/interp/vars"
)

// readLocale works out the locale from the variables. A name that is not installed counts as C.
func (sh *Shell) readLocale() {
	all, lang := sh.Get("LC_ALL"), sh.Get("LANG")
	category := func(variable string) string {
		name := cmp.Or(all, sh.Get(variable), lang)
		if !text.Installed(name) {
			return ""
		}
		return name
	}
	sh.locale = text.LocaleOf(category("LC_CTYPE"), category("LC_COLLATE"))
	sh.readSeparators()
}

// changeLocale follows a change to $LANG or one of the LC_ variables. A name that is not installed changes nothing.
func (sh *Shell) changeLocale(variable string) {
	name := sh.Get(variable)
	switch {
	case variable != "LC_ALL" && sh.Get("LC_ALL") != "":
	case text.Installed(name):
		sh.readLocale()
	case variable != "LANG" && !sh.onlyForProgram(variable):
		sh.Errorf("warning: setlocale: %s: cannot change locale (%s): No such file or directory", variable, name)
	}
}

// onlyForProgram reports whether a variable is one whose assignment bash leaves to the program that it precedes.
func (sh *Shell) onlyForProgram(variable string) bool {
	v := sh.vars.Get(vars.Intern(variable))
	if !sh.vars.Temporary(v) {
		return false
	}
	command := sh.vars.Scope(v.Scope).Command
	return command == "" || variable == "LC_ALL" && sh.builtin(command) == nil && !sh.HasFunction(command)
}

// adoptLocale sets the locale of a new shell.
func (sh *Shell) adoptLocale() {
	if name := sh.Get("LC_ALL"); !text.Installed(name) {
		sh.PrintStderr(sh.name + ": warning: setlocale: LC_ALL: cannot change locale (" + name + ")\n")
	}
	sh.readLocale()
}
