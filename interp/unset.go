package interp

import "copsh/interp/vars"

// unset is the builtin that removes variables, elements and functions.
func unset(sh *Shell, args []string) (status int) {
	flags, names, ok := sh.ParseFlags(args, "fnv")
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
	ref, valid := sh.parseVarArgument(name, true)
	// With neither -f nor -v, a name is that of a function if there is no such variable.
	isVariable := valid && (ref.index != nil || sh.storedVar(ref) != nil)
	switch {
	case flags.Has('f') || (!flags.Has('v') && !isVariable):
		return unsetFunction(sh, name)
	case !valid:
		return sh.ReportInvalidName(name)
	case !flags.Has('n'):
		return unsetTarget(sh, ref)
	case sh.storedVar(ref).Is(vars.Nameref | vars.Readonly):
		// -n removes a nameref itself. It leaves other variables alone, but still complains of a readonly one.
		return unsetVarRef(sh, ref)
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
	delete(sh.functions.writable(sh), name)
	sh.env = nil
	return 0
}

// unsetTarget removes what ref refers to through namerefs. A nameref that is invalid or circular is removed itself.
func unsetTarget(sh *Shell, ref varRef) int {
	target, ok := sh.followNamerefs(ref)
	if !ok && ref.index != nil {
		return 0
	}
	isCircular := target.global && target.index == nil
	if !ok || isCircular {
		return unsetVarRef(sh, ref)
	}
	return unsetVarRef(sh, target)
}

// unsetVarRef removes a variable or an element. It does not follow namerefs.
func unsetVarRef(sh *Shell, ref varRef) int {
	v := sh.storedVar(ref)
	switch {
	case v == nil || ref.sym == symLastArg:
		return 0
	case v.Is(vars.Computed) && specialVars[ref.sym.Special].noUnset:
		return sh.Errorf("unset: %s: cannot unset", ref.sym.Name)
	case v.Is(vars.Readonly):
		return sh.Errorf("unset: %s: cannot unset: readonly variable", ref.sym.Name)
	case ref.index == nil:
		sh.unsetVariable(ref.sym)
		return 0
	case !ref.index.isAll():
		return unsetElement(sh, ref)
	}

	// Up to bash 5.1, `unset 'a[@]'` removes the array. Since then it empties an indexed array, and removes the
	// key "@" from an associative one.
	switch {
	case !v.Is(vars.AnyArray):
		return sh.Errorf("unset: %s: not an array variable", ref.sym.Name)
	case sh.compatAtMost(51):
		sh.unsetVariable(ref.sym)
	case v.Is(vars.Indexed):
		sh.writableVar(ref).ClearArray()
	default:
		return unsetElement(sh, ref)
	}
	return 0
}

func unsetElement(sh *Shell, ref varRef) int {
	k, ok := sh.evalSubscript(ref)
	v := sh.writableVar(ref)
	switch {
	case !ok:
		return sh.reportBadSubscript("unset: [" + ref.index.text + "]")
	case v.Is(vars.Assoc):
		v.Dict.Delete(k.Name)
	case v.Is(vars.Indexed):
		v.List.Delete(k.Index)
	case k.Index == 0:
		// For a variable that is no array, x[0] is x.
		sh.unsetVariable(ref.sym)
	default:
		return sh.Errorf("unset: %s: not an array variable", ref.sym.Name)
	}
	return 0
}
