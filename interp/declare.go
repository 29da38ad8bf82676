package interp

import (
	"strings"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// declarer is one call of declare, typeset, local, export or readonly.
type declarer struct {
	sh                 *Shell
	name               string
	on, off            vars.Attr
	scope              int  // that of the function whose locals the variables become, or 0
	global             bool // -g
	isExportOrReadonly bool // it is export or readonly, which act on the variables that are visible now
	inherit            bool
}

// declaration is an operand of a declarer.
type declaration struct {
	place
	value              string
	assigns, appending bool
	list               bool // a compound assignment follows
}

func newDeclarer(sh *Shell, name string, flags Flags) *declarer {
	d := &declarer{sh: sh, name: name, isExportOrReadonly: name == "export" || name == "readonly"}
	d.global = flags.Has('g')
	d.inherit = flags.Has('I') || sh.opts[optLocalvarInherit]
	if !d.isExportOrReadonly && !d.global {
		d.scope = sh.functionScope()
	}
	for _, flag := range flags {
		if flag.Plus {
			d.off |= vars.AttrOf(flag.Letter)
		} else {
			d.on |= vars.AttrOf(flag.Letter)
		}
	}
	// Two cases cancel each other, and one replaces any other.
	switch cases := d.on & vars.AnyCase; {
	case cases&(cases-1) != 0:
		d.off |= vars.AnyCase
	case cases != 0:
		d.off |= vars.AnyCase &^ cases
	}
	return d
}

// declare is declare, typeset and local.
func declare(sh *Shell, args []string) int {
	if args[0] == "local" && sh.functionScope() == 0 && (len(args) < 2 || args[1] != "--help") {
		return sh.Errorf("local: can only be used in a function")
	}
	flags, operands, ok := sh.Flags(args, "+aAfFgiIlnprtuxc")
	if !ok {
		return 2
	}
	d := newDeclarer(sh, args[0], flags)
	switch {
	case flags.Has('f') || flags.Has('F'):
		return d.functions(operands, flags)
	case len(operands) == 0:
		return d.listAll(d.on == 0 && !flags.Has('p'))
	case flags.Has('p'):
		return d.printNamed(operands)
	}
	status := 0
	for _, operand := range operands {
		if !d.declareOperand(operand) {
			status = 1
		}
	}
	return status
}

func (d *declarer) fail(format string, args ...any) bool {
	d.sh.errorAs(d.sh.language.Builtin, format, args...)
	return false
}

// parse reads name, name=value or name+=value, where the name may have a subscript.
func (d *declarer) parse(operand string) (o declaration, ok bool) {
	var rest string
	o.place, rest = cutPlace(operand)
	o.global = d.global
	rest, o.appending = strings.CutPrefix(rest, "+")
	o.value, o.assigns = strings.CutPrefix(rest, "=")
	if o.sym == nil || o.assigns {
		return o, o.sym != nil
	}
	return o, rest == "" && !o.appending && (o.index == nil || o.index.text != "")
}

func (d *declarer) declareOperand(operand string) bool {
	if operand == "-" && d.name == "local" {
		d.sh.saveOptions()
		return true
	}
	o, ok := d.parse(operand)
	if !ok {
		d.sh.InvalidName(operand)
		return false
	}
	return d.declare(o)
}

func (d *declarer) declare(o declaration) bool {
	sh := d.sh
	if d.on&vars.Nameref != 0 {
		return d.declareNameref(o)
	}
	if d.off&vars.Nameref != 0 && d.followsNameref(o.place) {
		return d.undoNameref(o)
	}
	p, ok := d.prepare(o)
	if !ok {
		return false
	}
	v := sh.bound(p)
	isList := strings.HasPrefix(o.value, "(") && strings.HasSuffix(o.value, ")")
	switch {
	case !o.assigns:
	case isList && v.Is(vars.AnyArray) && (p.index == nil || d.on&vars.AnyArray != 0):
		p.index = nil
		ok = d.storeListText(p, o)
	default:
		ok = sh.store(p, o.value, o.appending)
	}
	d.finish(p)
	return ok
}

// finish gives a variable the attributes that have to wait for its value.
func (d *declarer) finish(p place) {
	v := d.sh.writable(p)
	v.Attr |= d.on & vars.Readonly &^ d.off
	// declare does not take over an assignment that precedes eval or source, as export and readonly do.
	own := d.isExportOrReadonly || !d.sh.vars.Temporary(v) || d.sh.vars.Scope(v.Scope).Command == d.name
	if d.on&(vars.Readonly|vars.Export) != 0 && own {
		d.sh.makeLasting(v)
	}
}

// followsNameref reports whether p is a nameref that passes the declaration on. A new local hides one instead.
func (d *declarer) followsNameref(p place) bool {
	v := d.sh.bound(p)
	return v.Is(vars.Nameref) && (d.scope == 0 || v.Scope == d.scope)
}

// prepare finds or makes the variable of a declaration, and gives it its attributes.
func (d *declarer) prepare(o declaration) (p place, ok bool) {
	sh := d.sh
	p = o.place
	switch {
	case !d.followsNameref(p):
	case p.index != nil && d.scope == 0:
		sh.dropNameref(p, sh.writable(p))
	default:
		p, ok = sh.follow(p)
		if !ok {
			return p, false
		}
	}
	fromPrefix := d.scope > 0 && sh.vars.Temporary(sh.bound(p))
	v := d.bind(p)
	if v == nil {
		return p, false
	}
	if fromPrefix && (o.list || p.index != nil || d.on&vars.AnyArray != 0) && !v.Is(vars.AnyArray|vars.Readonly) {
		// Only a scalar local starts with the value of an assignment that precedes the command.
		v.CopyValue(&vars.Variable{})
	}
	if v.Is(vars.Readonly) && (o.assigns || d.off&vars.Readonly != 0) {
		return p, d.fail("%s: readonly variable", o.sym.Name)
	}
	if !d.setKind(p, v) {
		return p, false
	}
	d.setAttributes(p, v)
	return p, true
}

// bind finds or makes the variable at p. It reports one that cannot be made, and then returns nil.
func (d *declarer) bind(p place) *vars.Variable {
	sh := d.sh
	outer := sh.bound(p)
	switch {
	case d.scope == 0 || p.global:
		v := sh.writable(p)
		if outer == nil && sh.opts[optAllexport] && d.on&vars.AnyArray == 0 {
			v.Attr |= vars.Export
		}
		return v
	case outer == nil || outer.Scope == d.scope:
		return sh.vars.BindIn(p.sym, d.scope)
	case outer.Is(vars.Readonly) && outer.Scope == 0:
		d.fail("%s: readonly variable", p.sym.Name)
		return nil
	case outer.Is(vars.Computed) && specials[p.sym.Special].fixed:
		d.fail("%s: variable may not be assigned value", p.sym.Name)
		return nil
	case sh.vars.Temporary(outer):
		return d.bindOverPrefix(p.sym, outer)
	}
	if p.sym == symOptind {
		sh.vars.Scope(d.scope).OptionOffset = sh.language.OptOffset
	}
	v := sh.vars.BindIn(p.sym, d.scope)
	v.Attr = outer.Attr & vars.Export
	if d.inherit {
		inheritValue(v, outer)
	}
	return v
}

// bindOverPrefix makes a local of a name whose variable comes from an assignment that precedes a command.
func (d *declarer) bindOverPrefix(sym *vars.Symbol, temporary *vars.Variable) *vars.Variable {
	sh := d.sh
	command := sh.vars.Scope(temporary.Scope).Command
	if temporary.Scope > d.scope && command != d.name {
		// The command is eval or source, and the local ends with that.
		v := sh.vars.Writable(sym)
		v.Attr |= vars.Claimed
		return v
	}
	// A local replaces what precedes its own declaration or its function's call, and does not hide it.
	precedesCall := temporary.Scope == d.scope-1 && sh.HasFunction(command)
	if precedesCall || temporary.Scope > d.scope {
		sh.vars.Remove(sym)
	}
	v := sh.vars.BindIn(sym, d.scope)
	if !v.Is(vars.Readonly) {
		inheritValue(v, temporary)
	}
	if precedesCall {
		v.Attr |= vars.Claimed | temporary.Attr&vars.Lasting
	}
	return v
}

func inheritValue(v, outer *vars.Variable) {
	v.Attr = outer.Attr &^ (vars.Nameref | vars.Readonly | vars.Computed | vars.Claimed | vars.Lasting)
	v.CopyValue(outer)
}

// setKind makes v the kind of array that was asked for, if any. It reports what goes wrong, and then returns false.
func (d *declarer) setKind(p place, v *vars.Variable) bool {
	switch name := p.sym.Name; {
	case v.Is(d.off & vars.AnyArray):
		return d.fail("%s: cannot destroy array variables in this way", name)
	case d.on&vars.Assoc != 0 && v.Is(vars.Indexed):
		return d.fail("%s: cannot convert indexed to associative array", name)
	case d.on&vars.AnyArray == vars.Indexed && v.Is(vars.Assoc):
		return d.fail("%s: cannot convert associative to indexed array", name)
	case d.on&vars.Assoc != 0:
		v.MakeArray(vars.Assoc)
	case d.on&vars.Indexed != 0 || p.index != nil:
		v.MakeArray(vars.Indexed)
	}
	return true
}

// setAttributes gives v all but its kind and the readonly attribute.
func (d *declarer) setAttributes(p place, v *vars.Variable) {
	v.Attr = (v.Attr | d.on&^(vars.AnyArray|vars.Readonly)) &^ d.off
	if (d.on|d.off)&vars.Export != 0 {
		d.sh.env = nil
	}
	if p.sym != symOptind {
		d.sh.touched(p.sym, v)
	}
}

// storeListText serves declare -a 'name=(words)', where the list only appears once the argument is expanded.
func (d *declarer) storeListText(p place, o declaration) bool {
	unit, tree, err := parse.Array(o.value, d.sh.line)
	if err != nil {
		d.fail("%v", err)
		d.sh.abandon()
	}
	return d.sh.storeList(p, compiler{unit}.arrayLiteral(tree).expand(d.sh, d.sh.isAssoc(p)), o.appending)
}

// declareList makes a compound assignment that is an argument of a declaration. As in bash that happens while the
// arguments are expanded, and the builtin is given only the name. command is the fields that precede it.
func (sh *Shell) declareList(a *assignment, command []string) {
	var flags Flags
	for _, group := range command[1:] {
		if !strings.HasPrefix(group, "-") {
			break
		}
		for _, letter := range []byte(group) {
			if strings.IndexByte("aAcgiIlu", letter) >= 0 {
				flags = append(flags, Flag{Letter: letter})
			}
		}
	}
	d := newDeclarer(sh, command[0], flags)
	o := declaration{place: a.place, assigns: true, list: true}
	o.global = d.global
	v := sh.bound(o.place)
	reused := v != nil && (d.scope == 0 || v.Scope == d.scope || d.inherit)
	elements := a.list.expand(sh, d.on&vars.Assoc != 0 || reused && sh.isAssoc(o.place))
	if sh.opts[optXtrace] {
		sh.trace(a.prefix() + quotedList(elements))
	}
	p, ok := d.prepare(o)
	if ok {
		ok = sh.storeList(p, elements, a.appending)
	}
	if !ok && d.scope == 0 {
		sh.abandon()
	}
}
