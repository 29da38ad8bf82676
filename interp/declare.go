package interp

import (
	"strings"

	"copsh/interp/parse"
)

// declarer is one call of declare, typeset, local, export or readonly.
type declarer struct {
	sh      *Shell
	name    string
	on, off attr
	scope   int  // where the variables go
	visible bool // they are the ones that are visible now, wherever those are
	inherit bool
}

func declare(sh *Shell, args []string) int {
	d := &declarer{sh: sh, name: args[0], scope: sh.functionScope()}
	spec := "+aAfFgiIlnprtuxc"
	if d.visible = d.name == "export" || d.name == "readonly"; d.visible {
		spec = "aAfnp"
	}
	lists := sh.lists
	flags, operands, ok := sh.Flags(args, spec)
	switch {
	case !ok:
		return 2
	case d.name == "local" && d.scope == 0:
		return sh.Errorf("local: can only be used in a function")
	}
	d.readFlags(flags)
	switch {
	case flags.Has('f') || flags.Has('F'):
		return d.functions(operands, flags)
	case len(operands) == 0:
		return d.listAll(len(flags) == 0)
	case flags.Has('p') && !d.visible:
		return d.show(operands)
	}
	status := 0
	for _, operand := range operands {
		if !d.declare(operand, lists) {
			status = 1
		}
	}
	if status != 0 && d.visible {
		sh.specialFailure(status)
	}
	return status
}

func (d *declarer) readFlags(flags Flags) {
	for _, flag := range flags {
		switch i := strings.IndexByte(attrLetters, flag.Letter); {
		case i < 0 || d.visible && flag.Letter == 'n':
		case flag.Plus:
			d.off |= 1 << i
		default:
			d.on |= 1 << i
		}
	}
	switch {
	case d.name == "readonly":
		d.on |= attrReadonly
	case d.name == "export" && flags.Has('n'):
		d.off |= attrExport
	case d.name == "export":
		d.on |= attrExport
	case flags.Has('g'):
		d.scope = 0
	}
	d.inherit = flags.Has('I') || d.sh.opts[optLocalvarInherit]
}

func (d *declarer) fail(format string, args ...any) bool {
	d.sh.Errorf(d.name+": "+format, args...)
	return false
}

func (d *declarer) declare(operand string, lists map[string][]element) bool {
	sh := d.sh
	if operand == "-" && d.name == "local" {
		opts := sh.opts
		sh.scopes[d.scope-1].opts = &opts
		return true
	}
	p, rest := cutPlace(operand)
	rest, appending := strings.CutPrefix(rest, "+")
	value, assigns := strings.CutPrefix(rest, "=")
	if p.sym == nil || !assigns && (rest != "" || appending) || d.visible && p.index != nil {
		return d.fail("`%s': not a valid identifier", operand)
	}
	if d.on&attrNameref != 0 && assigns && !d.validTarget(p, value) {
		return false
	}
	// A nameref passes the declaration on, unless a new local hides it or the attribute itself is meant.
	if v := sh.binding(p.sym); (d.on|d.off)&attrNameref == 0 && v != nil && (d.visible || v.scope == d.scope) {
		var ok bool
		if p, ok = sh.follow(p); !ok {
			return false
		}
	}
	v, restore := d.bind(p.sym)
	if v == nil {
		return false
	}
	defer restore()
	elements, isList := lists[operand]
	if !d.setAttributes(p, v, assigns, isList) {
		return false
	}
	ok := true
	switch {
	case !assigns:
	case d.on&attrNameref != 0:
		sh.storeScalar(p.sym, value, appending)
	case isList:
		ok = sh.storeList(p, elements, appending)
	case p.index == nil && v.is(attrArray) && (!d.visible || d.on&attrArray != 0) && strings.HasPrefix(value, "(") && strings.HasSuffix(value, ")"):
		ok = d.storeListText(p, value, appending)
	default:
		ok = sh.store(p, value, appending)
	}
	v = sh.writable(p.sym)
	v.attr |= d.on & attrReadonly
	return ok
}

func (d *declarer) validTarget(p place, value string) bool {
	target, ok := placeOf(value)
	switch {
	case p.index != nil:
		return d.fail("%s: reference variable cannot be an array", p)
	case !ok:
		return d.fail("`%s': invalid variable name for name reference", value)
	case target.sym == p.sym && d.scope == 0:
		return d.fail("%s: nameref variable self references not allowed", value)
	}
	return true
}

// bind finds or makes the variable, and makes it the visible one until restore is called.
func (d *declarer) bind(sym *symbol) (v *variable, restore func()) {
	sh := d.sh
	outer := sh.binding(sym)
	fromPrefix := sh.temporary(outer) && sh.scopes[outer.scope-1].command == d.name
	switch {
	case d.visible && fromPrefix:
		// In `x=1 export x` the value outlasts the command.
		sh.vars[sym.id] = outer.prev
		v = sh.writable(sym)
		if v.attr |= attrExport; !v.is(attrArray | attrReadonly) {
			v.copyValue(outer)
		}
	case d.visible:
		v = sh.writable(sym)
	case d.scope > 0 && outer.is(attrReadonly) && outer.scope == 0:
		d.fail("%s: readonly variable", sym.name)
		return nil, nil
	case d.scope > 0 && sh.temporary(outer) && outer.scope > d.scope && sh.scopes[outer.scope-1].command != d.name:
		v = sh.writable(sym)
		v.attr |= attrClaimed
	default:
		// A local replaces the assignment that precedes its function's call, and does not hide it.
		if sh.temporary(outer) && outer.scope == d.scope-1 && sh.HasFunction(sh.scopes[outer.scope-1].command) {
			sh.vars[sym.id] = outer.prev
		}
		v = sh.bindIn(sym, d.scope)
		if outer != nil && outer.scope < d.scope {
			d.inheritFrom(v, outer)
		}
	}
	top := sh.vars[sym.id]
	if top == v {
		return v, func() {}
	}
	sh.vars[sym.id] = v
	return v, func() {
		sh.vars[sym.id] = top
		sh.touched(sym, v)
	}
}

func (d *declarer) inheritFrom(v, outer *variable) {
	v.attr = outer.attr & attrExport
	if d.inherit || d.sh.temporary(outer) {
		v.attr = outer.attr &^ (attrNameref | attrReadonly | attrComputed | attrClaimed)
		v.copyValue(outer)
	}
}

// setAttributes gives v all but the readonly attribute, which has to wait for the value.
func (d *declarer) setAttributes(p place, v *variable, assigns, isList bool) bool {
	kind := d.on & attrArray
	if d.visible && !assigns {
		kind = 0
	}
	switch name := p.sym.name; {
	case v.is(attrReadonly) && assigns && d.visible:
		d.sh.Errorf("%s: readonly variable", name)
		return false
	case v.is(attrReadonly) && (assigns || d.off&attrReadonly != 0):
		return d.fail("%s: readonly variable", name)
	case v.is(d.off & attrArray):
		return d.fail("%s: cannot destroy array variables in this way", name)
	case kind&attrAssoc != 0 && v.is(attrIndexed):
		return d.fail("%s: cannot convert indexed to associative array", name)
	case kind == attrIndexed && v.is(attrAssoc):
		return d.fail("%s: cannot convert associative to indexed array", name)
	case d.on&attrNameref != 0 && (v.is(attrArray) || isList):
		return d.fail("%s: reference variable cannot be an array", name)
	case kind&attrAssoc != 0:
		v.makeArray(attrAssoc)
	case kind != 0 || p.index != nil:
		v.makeArray(attrIndexed)
	}
	if d.on&attrNameref != 0 && !assigns {
		if s, set := v.scalar(); set && !IsReference(s) {
			return d.fail("`%s': invalid variable name for name reference", s)
		}
	}
	if d.on&attrCase != 0 {
		v.attr &^= attrCase
	}
	if v.attr = (v.attr | d.on&^(attrArray|attrReadonly)) &^ d.off; (d.on|d.off)&attrExport != 0 {
		d.sh.env = nil
	}
	d.sh.touched(p.sym, v)
	return true
}

// storeListText serves declare -a 'name=(words)', where the list only appears once the argument is expanded.
func (d *declarer) storeListText(p place, text string, appending bool) bool {
	unit, tree, err := parse.Array(text, d.sh.line)
	if err != nil {
		return d.fail("%v", err)
	}
	return d.sh.storeList(p, compiler{unit}.arrayLiteral(tree).expand(d.sh, d.sh.isAssoc(p)), appending)
}
