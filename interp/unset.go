package interp

import "copsh/interp/vars"

// unset is the builtin that removes variables, elements and functions.
func unset(sh *Shell, args []string) (status int) {
	flags, names, ok := sh.Flags(args, "fnv")
	if !ok {
		return 2
	}
	if flags.Has('f') && flags.Has('v') {
		return sh.Errorf("unset: cannot simultaneously unset a function and a variable")
	}
	for _, name := range names {
		if unsetOperand(sh, name, flags) != 0 {
			status = 1
		}
	}
	return status
}

// unsetOperand removes what one operand names, and returns a status, as the other functions in this file do.
func unsetOperand(sh *Shell, name string, flags Flags) int {
	p, valid := sh.argumentPlace(name, true)
	// With neither -f nor -v, a name is that of a function if there is no such variable.
	isVariable := valid && (p.index != nil || sh.bound(p) != nil)
	switch {
	case flags.Has('f') || (!flags.Has('v') && !isVariable):
		return unsetFunction(sh, name)
	case !valid:
		return sh.InvalidName(name)
	case !flags.Has('n'):
		return unsetTarget(sh, p)
	case sh.bound(p).Is(vars.Nameref | vars.Readonly):
		// -n removes a nameref itself. It leaves other variables alone, but still complains of a readonly one.
		return unsetPlace(sh, p)
	}
	return 0
}

func unsetFunction(sh *Shell, name string) int {
	f := sh.functions.entries[name]
	if f == nil {
		return 0
	}
	if f.attr&vars.Readonly != 0 {
		return sh.Errorf("unset: %s: cannot unset: readonly function", name)
	}
	delete(sh.functions.own(sh), name)
	sh.env = nil
	return 0
}

// unsetTarget removes what p refers to through namerefs. A nameref that is invalid or circular is removed itself.
func unsetTarget(sh *Shell, p place) int {
	target, ok := sh.follow(p)
	if !ok && p.index != nil {
		return 0
	}
	isCircular := target.global && target.index == nil
	if !ok || isCircular {
		return unsetPlace(sh, p)
	}
	return unsetPlace(sh, target)
}

// unsetPlace removes a variable or an element. It does not follow namerefs.
func unsetPlace(sh *Shell, p place) int {
	v := sh.bound(p)
	switch {
	case v == nil || p.sym == symLastArg:
		return 0
	case v.Is(vars.Computed) && specials[p.sym.Special].permanent:
		return sh.Errorf("unset: %s: cannot unset", p.sym.Name)
	case v.Is(vars.Readonly):
		return sh.Errorf("unset: %s: cannot unset: readonly variable", p.sym.Name)
	case p.index == nil:
		sh.unsetVariable(p.sym)
		return 0
	case !p.index.all():
		return unsetElement(sh, p)
	}

	// Up to bash 5.1, `unset 'a[@]'` removes the array. Since then it empties an indexed array, and removes the
	// key "@" from an associative one.
	switch {
	case !v.Is(vars.AnyArray):
		return sh.Errorf("unset: %s: not an array variable", p.sym.Name)
	case sh.compatible(51):
		sh.unsetVariable(p.sym)
	case v.Is(vars.Indexed):
		sh.writable(p).ClearArray()
	default:
		return unsetElement(sh, p)
	}
	return 0
}

func unsetElement(sh *Shell, p place) int {
	k, ok := sh.keyOf(p)
	v := sh.writable(p)
	switch {
	case !ok:
		return sh.badSubscript("unset: [" + p.index.text + "]")
	case v.Is(vars.Assoc):
		v.Dict.Delete(k.Name)
	case v.Is(vars.Indexed):
		v.List.Delete(k.Index)
	case k.Index == 0:
		// For a variable that is no array, x[0] is x.
		sh.unsetVariable(p.sym)
	default:
		return sh.Errorf("unset: %s: not an array variable", p.sym.Name)
	}
	return 0
}
