package interp

import (
	"strings"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// IsName reports whether s can name a variable.
func IsName(s string) bool { return s != "" && parse.NameLen(s) == len(s) }

// restoreVariables takes over the variables of a shell in another process. sh.inherited must be restored before this.
func (sh *Shell) restoreVariables(snapshot vars.Snapshot) {
	sh.vars = vars.Restore(snapshot)
	sh.updateLocale()
}

// lookupVar returns the variable that a name has now, or nil, for reading. It works out the value of one such as
// $RANDOM.
func (sh *Shell) lookupVar(sym *vars.Symbol) *vars.Variable {
	return sh.computeVar(sym, sh.vars.Get(sym))
}

// compatAtMost reports whether $BASH_COMPAT asks for the behaviour of a given version of bash or an earlier one.
// The version 5.1 is written as 51.
func (sh *Shell) compatAtMost(version int) bool {
	return sh.compatVersion != 0 && sh.compatVersion <= version
}

// varChanged must be called after each change to a variable, so that the environment and the state that depends on
// variables such as $IFS stay up to date.
func (sh *Shell) varChanged(sym *vars.Symbol, v *vars.Variable) {
	if v.Is(vars.Export) {
		sh.env = nil
	}
	if sym.Special != 0 {
		sh.specialVarChanged(sym, v)
	}
}

// StoredVariableNames returns the sorted names of the variables that are set, other than computed ones. To read those
// has effects: $RANDOM moves on, and $BASHPID gives a subshell a process.
func (sh *Shell) StoredVariableNames() []string {
	var names []string
	for _, sym := range sh.vars.Symbols() {
		if v := sh.vars.Get(sym); v.Holds != vars.HoldsNothing && !v.Is(vars.Computed) {
			names = append(names, sym.Name)
		}
	}
	return names
}

// VariableNames returns the sorted names of the variables that are set and have one of the
// attributes, given as the letters of declare. With no letters it returns them all.
func (sh *Shell) VariableNames(attributes string) []string {
	var names []string
	for _, sym := range sh.vars.Symbols() {
		v := sh.lookupVar(sym)
		if v.Holds == vars.HoldsNothing {
			continue
		}
		if attributes == "" || strings.ContainsAny(v.Letters(), attributes) {
			names = append(names, sym.Name)
		}
	}
	return names
}
