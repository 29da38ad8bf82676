package interp

import (
	"copsh/interp/vars"
)

// popScope closes the innermost scope, and brings back the variables and options that it hid.
func (sh *Shell) popScope() {
	scope := sh.vars.Scope(sh.vars.Depth())
	savedOptions := scope.Options
	savedOffset := scope.OptionOffset
	sh.vars.Pop(func(sym *vars.Symbol, v *vars.Variable) {
		if v.Is(vars.Lasting) {
			sh.copyToOuterScope(sym, v)
		}
		if v.Hidden().Is(vars.Export) {
			sh.env = nil
		}
		sh.varChanged(sym, v)
		if sym == symOptind {
			// The caller's getopts goes on from where it was when `local OPTIND` hid it.
			sh.getoptsOffset = savedOffset
		}
	})
	if savedOptions != nil {
		sh.restoreOptions(savedOptions)
	}
}

// copyToOuterScope copies the value and attributes of a variable whose scope has closed to the variable that it hid.
func (sh *Shell) copyToOuterScope(sym *vars.Symbol, closed *vars.Variable) {
	v := sh.vars.Writable(sym)
	value, set := closed.Scalar()
	switch {
	case v.Is(vars.Readonly):
		return
	case !v.Is(vars.AnyArray):
		v.Attr |= closed.Attr & vars.AnyArray
		v.CopyValue(closed)
	case set:
		v.SetElement(vars.Key{Name: "0"}, value)
	}
	v.Attr |= closed.Attr &^ (vars.AnyArray | vars.Claimed | vars.Lasting)
}

// keepAfterCommand keeps a variable after its command has ended, if it comes from an assignment that precedes
// the command. After `x=1 export x`, x is still 1.
func (sh *Shell) keepAfterCommand(v *vars.Variable) {
	if sh.vars.Temporary(v) || v.Is(vars.Claimed) {
		v.Attr |= vars.Lasting
	}
}

// unsetVariable unsets a variable. A local of the running function stays local, with no value. A local of a caller
// is removed and uncovers the variable that it hid, which bash-completion relies on to return values.
func (sh *Shell) unsetVariable(sym *vars.Symbol) {
	v := sh.vars.Get(sym)
	if v == nil {
		return
	}
	sh.vars.Remove(sym)
	if sh.staysLocalWhenUnset(v) {
		emptied := sh.vars.BindIn(sym, v.Scope)
		if v.Is(vars.Claimed) {
			emptied.Attr = vars.Claimed | vars.Export
		}
	}
	sh.env = nil
	sh.varChanged(sym, v)
}

// staysLocalWhenUnset reports whether v is a local of the running function, or with localvar_unset of any function.
func (sh *Shell) staysLocalWhenUnset(v *vars.Variable) bool {
	scope := sh.vars.FunctionScope()
	if scope == 0 || v.Scope == 0 {
		return false
	}
	isOwnLocal := v.Scope == scope || (v.Scope > scope && v.Is(vars.Claimed))
	return isOwnLocal || sh.opts[optLocalvarUnset]
}
