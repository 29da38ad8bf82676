package interp

import "copsh/interp/vars"

// declareNameref serves `declare -n name=target`. Without a target, a value that the variable has becomes one.
func (d *declarer) declareNameref(o declaration) bool {
	sh := d.sh
	if !d.checkNameref(o) {
		return false
	}
	if d.on&vars.AnyArray != 0 {
		// `declare -na` makes an array and no nameref.
		plain := *d
		plain.on &^= vars.Nameref
		return plain.declare(o)
	}
	existed := sh.storedVar(o.varRef) != nil
	v := d.bind(o.varRef)
	if v == nil {
		return false
	}
	old, set := v.Scalar()
	switch {
	case v.Is(vars.AnyArray):
		return d.fail("%s: reference variable cannot be an array", o.sym.Name)
	case !o.assigns && set && !isVarRef(old):
		return d.fail("`%s': invalid variable name for name reference", old)
	case v.Is(vars.Readonly) && (o.assigns || !v.Is(vars.Nameref)):
		return d.fail("%s: readonly variable", o.sym.Name)
	}
	oldAttr := v.Attr
	v.Attr &^= vars.Integer | vars.AnyCase | vars.Computed
	d.setAttributes(o.varRef, v)
	if o.assigns {
		ok := sh.setNamerefTarget(o.varRef, o.value, o.appending)
		if !ok {
			// A failed declaration leaves no attributes and no new global behind.
			v.Attr = oldAttr
			if !existed && d.scope == 0 && sh.vars.Get(o.sym) == v {
				sh.vars.Remove(o.sym)
			}
			return false
		}
	}
	d.finish(o.varRef)
	return true
}

// checkNameref reports whether an operand can make a nameref, and prints the error if not.
func (d *declarer) checkNameref(o declaration) bool {
	if o.index != nil {
		return d.fail("%s: reference variable cannot be an array", o.varRef)
	}
	var old string
	if o.appending {
		old, _ = d.sh.storedVar(o.varRef).Scalar()
	}
	target, valid := parseVarRef(old + o.value)
	if !valid {
		// These are left to the assignment, if there is one, which has another message.
		if o.value == "" || o.appending {
			return true
		}
		return d.fail("`%s': invalid variable name for name reference", o.value)
	}
	if target.sym != o.sym {
		return true
	}
	if d.sh.vars.FunctionScope() == 0 {
		return d.fail("%s: nameref variable self references not allowed", o.sym.Name)
	}
	// In a function, `local -n x=x` is allowed. bash warns twice, with and without the builtin's name.
	d.fail("warning: %s: circular name reference", o.sym.Name)
	d.sh.Errorf("warning: %s: circular name reference", o.sym.Name)
	return true
}

// removeNameref serves `declare +n`. Any value and other attributes go to the target first, so that
// `declare +n ref=1` assigns 1 to what ref referred to.
func (d *declarer) removeNameref(o declaration) bool {
	sh := d.sh
	last := sh.lastNameref(o.varRef)
	if v := sh.storedVar(last); v.Is(vars.Readonly) && v.Str != "" {
		return d.fail("%s: readonly variable", o.sym.Name)
	}
	rest := *d
	rest.off &^= vars.Nameref
	if o.assigns || rest.on|rest.off != 0 {
		ok := rest.declare(o)
		if !ok {
			return false
		}
	}
	sh.writableVar(last).Attr &^= vars.Nameref
	return true
}
