package interp

import (
	"cmp"

	"copsh/interp/text"
	"copsh/interp/vars"
)

// updateLocale works out the locale from the variables: for each category the first that is set of $LC_ALL, its own
// variable and $LANG. A name that is not installed counts as C.
func (sh *Shell) updateLocale() {
	all := sh.Get("LC_ALL")
	lang := sh.Get("LANG")
	category := func(variable string) string {
		name := cmp.Or(all, sh.Get(variable), lang)
		if !text.Installed(name) {
			return ""
		}
		return name
	}
	sh.locale = text.LocaleOf(category("LC_CTYPE"), category("LC_COLLATE"))
	// The locale says where the characters of $IFS end.
	sh.updateIFS()
}

// changeLocale follows a change to $LANG or one of the LC_ variables. A name that is not installed changes nothing,
// and except in $LANG it gets a warning.
func (sh *Shell) changeLocale(variable string) {
	name := sh.Get(variable)
	overridden := variable != "LC_ALL" && sh.Get("LC_ALL") != ""
	if overridden {
		return
	}
	if text.Installed(name) {
		sh.updateLocale()
		return
	}
	if variable != "LANG" && !isOnlyForProgram(sh, variable) {
		sh.Errorf("warning: setlocale: %s: cannot change locale (%s): No such file or directory", variable, name)
	}
}

// isOnlyForProgram reports whether a locale variable was assigned in a way that bash does not apply to itself, and so
// gives no warning for, as in `LC_ALL=xx ls`.
func isOnlyForProgram(sh *Shell, variable string) bool {
	v := sh.vars.Get(vars.Intern(variable))
	if !sh.vars.Temporary(v) {
		return false
	}
	name := sh.vars.Scope(v.Scope).Command
	if name == "" {
		// The assignments are still being expanded, and will be made again for the command.
		return true
	}
	isProgram := sh.builtin(name) == nil && !sh.HasFunction(name)
	return variable == "LC_ALL" && isProgram
}

// initLocale sets the locale of a new shell.
func (sh *Shell) initLocale() {
	if name := sh.Get("LC_ALL"); !text.Installed(name) {
		sh.PrintStderr(sh.name + ": warning: setlocale: LC_ALL: cannot change locale (" + name + ")\n")
	}
	sh.updateLocale()
}
