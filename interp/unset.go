package interp

func unset(sh *Shell, args []string) (status int) {
	flags, names, ok := sh.Flags(args, "fnv")
	if !ok {
		return sh.specialFailure(2)
	}
	if flags.Has('f') && flags.Has('v') {
		return sh.Errorf("unset: cannot simultaneously unset a function and a variable")
	}
	for _, name := range names {
		p, valid := placeOf(name)
		switch {
		case flags.Has('f'), !flags.Has('v') && (!valid || p.index == nil && sh.binding(p.sym) == nil):
			status |= sh.unsetFunction(name)
		case !valid:
			status = sh.Errorf("unset: `%s': not a valid identifier", name)
		case !flags.Has('n'):
			p, _ = sh.follow(p)
			status |= sh.unsetPlace(p)
		case sh.binding(p.sym).is(attrNameref):
			status |= sh.unsetPlace(p)
		}
	}
	return status
}

func (sh *Shell) unsetFunction(name string) int {
	switch f := sh.functions.entries[name]; {
	case f == nil:
	case f.attr&attrReadonly != 0:
		return sh.Errorf("unset: %s: cannot unset: readonly function", name)
	default:
		delete(sh.functions.own(sh), name)
		sh.env = nil
	}
	return 0
}

func (sh *Shell) unsetPlace(p place) int {
	v := sh.binding(p.sym)
	switch {
	case v == nil:
	case v.is(attrReadonly):
		return sh.specialFailure(sh.Errorf("unset: %s: cannot unset: readonly variable", p.sym.name))
	case p.index == nil:
		sh.unbind(p.sym)
	case p.index.all() && v.is(attrIndexed):
		sh.writable(p.sym).clearArray()
	default:
		return sh.unsetElement(p)
	}
	return 0
}

func (sh *Shell) unsetElement(p place) int {
	k, ok := sh.keyOf(p)
	switch v := sh.writable(p.sym); {
	case !ok:
		return 1
	case v.is(attrAssoc):
		v.dict.Delete(k.name)
	case v.is(attrIndexed):
		v.list.Delete(k.index)
	case k.index == 0:
		sh.unbind(p.sym)
	default:
		return sh.Errorf("unset: %s: not an array variable", p.sym.name)
	}
	return 0
}
