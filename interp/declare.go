package interp

import (
	"strings"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// declarer is one call of declare, typeset, local, export or readonly, with its options read.
//
// Its methods that return a bool print their own error message before they return false.
type declarer struct {
	sh      *Shell
	name    string    // of the builtin
	on, off vars.Attr // the attributes that were given with - and with +
	scope   int       // that of the function whose locals the variables become, or 0 to make no locals
	global  bool      // -g
	inherit bool      // -I or localvar_inherit: a new local starts as a copy of the variable that it hides
	// isExportOrReadonly is set for those two, which never make a local and act on the variables that are visible now.
	isExportOrReadonly bool
}

// declaration is an operand of a declarer: name, name=value or name+=value.
type declaration struct {
	varRef
	value     string
	assigns   bool // it has an =
	appending bool
	list      bool // its value is a list, which the caller assigns
}

func newDeclarer(sh *Shell, name string, flags Flags) *declarer {
	d := &declarer{
		sh:                 sh,
		name:               name,
		global:             flags.Has('g'),
		inherit:            flags.Has('I') || sh.opts[optLocalvarInherit],
		isExportOrReadonly: name == "export" || name == "readonly",
	}
	if !d.isExportOrReadonly && !d.global {
		d.scope = sh.vars.FunctionScope()
	}
	for _, flag := range flags {
		if flag.Plus {
			d.off |= vars.AttrOf(flag.Letter)
		} else {
			d.on |= vars.AttrOf(flag.Letter)
		}
	}
	// One of -l, -u and -c replaces any other that the variable has. Two at once cancel each other.
	cases := d.on & vars.AnyCase
	if cases == vars.Lower || cases == vars.Upper || cases == vars.Capital {
		d.off |= vars.AnyCase &^ cases
	} else if cases != 0 {
		d.off |= vars.AnyCase
	}
	return d
}

// declare is declare, typeset and local.
func declare(sh *Shell, args []string) int {
	wantsHelp := len(args) > 1 && args[1] == "--help"
	if args[0] == "local" && sh.vars.FunctionScope() == 0 && !wantsHelp {
		return sh.Errorf("local: can only be used in a function")
	}
	flags, operands, ok := sh.ParseFlags(args, "+aAfFgiIlnprtuxc")
	if !ok {
		return 2
	}
	d := newDeclarer(sh, args[0], flags)
	switch {
	case flags.Has('f') || flags.Has('F'):
		return d.runOnFunctions(operands, flags)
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

// fail prints an error under the name of the running builtin, and returns false.
func (d *declarer) fail(format string, args ...any) bool {
	d.sh.commandErrorf(d.sh.builtinName, format, args...)
	return false
}

// parse reads name, name=value or name+=value, where the name may have a subscript.
func (d *declarer) parse(operand string) (o declaration, ok bool) {
	var rest string
	o.varRef, rest = cutVarRef(operand)
	o.global = d.global
	rest, o.appending = strings.CutPrefix(rest, "+")
	o.value, o.assigns = strings.CutPrefix(rest, "=")
	if o.sym == nil {
		return o, false
	}
	if o.assigns {
		return o, true
	}
	emptySubscript := o.index != nil && o.index.text == ""
	return o, rest == "" && !o.appending && !emptySubscript
}

func (d *declarer) declareOperand(operand string) bool {
	if operand == "-" && d.name == "local" {
		d.sh.saveOptions()
		return true
	}
	o, ok := d.parse(operand)
	if !ok {
		d.sh.ReportInvalidName(operand)
		return false
	}
	return d.declare(o)
}

// declare makes the variable of one operand, gives it its attributes, and assigns any value.
func (d *declarer) declare(o declaration) bool {
	if d.on&vars.Nameref != 0 {
		return d.declareNameref(o)
	}
	if d.off&vars.Nameref != 0 && d.followsNameref(o.varRef) {
		return d.removeNameref(o)
	}
	ref, ok := d.prepare(o)
	if !ok {
		return false
	}
	if o.assigns && d.takesAsList(ref, o.value) {
		ref.index = nil
		ok = d.storeListText(ref, o)
	} else if o.assigns {
		ok = d.sh.store(ref, o.value, o.appending)
	}
	d.finish(ref)
	return ok
}

// takesAsList reports whether a value in parentheses is a list for the variable at ref. `declare -a 'a=(1 2)'` assigns
// two elements, but without -a, and unless a is already an array, it assigns the text "(1 2)".
func (d *declarer) takesAsList(ref varRef, value string) bool {
	if !strings.HasPrefix(value, "(") || !strings.HasSuffix(value, ")") {
		return false
	}
	return d.sh.storedVar(ref).Is(vars.AnyArray) && (ref.index == nil || d.on&vars.AnyArray != 0)
}

// finish does what has to wait until the value is assigned: it makes the variable readonly if that was asked for, and
// lets an assignment that precedes the command outlast it, as in `x=1 export x`.
func (d *declarer) finish(ref varRef) {
	sh := d.sh
	v := sh.writableVar(ref)
	v.Attr |= d.on & vars.Readonly &^ d.off
	// In `x=1 eval 'declare -x x'` the assignment is eval's. Only export and readonly take it over.
	precedesOtherCommand := sh.vars.Temporary(v) && sh.vars.Scope(v.Scope).Command != d.name
	mayKeep := d.isExportOrReadonly || !precedesOtherCommand
	if d.on&(vars.Readonly|vars.Export) != 0 && mayKeep {
		sh.keepAfterCommand(v)
	}
}

// followsNameref reports whether ref is a nameref whose target the declaration acts on. A nameref of an outer scope is
// not followed when a local is made: the new local hides it.
func (d *declarer) followsNameref(ref varRef) bool {
	v := d.sh.storedVar(ref)
	return v.Is(vars.Nameref) && (d.scope == 0 || v.Scope == d.scope)
}

// prepare finds or makes the variable of a declaration, gives it its attributes, and returns where it is.
func (d *declarer) prepare(o declaration) (varRef, bool) {
	sh := d.sh
	ref, ok := d.resolve(o.varRef)
	if !ok {
		return ref, false
	}
	fromPrefix := d.scope > 0 && sh.vars.Temporary(sh.storedVar(ref))
	v := d.bind(ref)
	if v == nil {
		return ref, false
	}
	becomesArray := o.list || ref.index != nil || d.on&vars.AnyArray != 0
	if fromPrefix && becomesArray && !v.Is(vars.AnyArray|vars.Readonly) {
		// After `x=1 f`, a scalar local x of f starts with that value, and an array starts empty.
		v.CopyValue(&vars.Variable{})
	}
	if v.Is(vars.Readonly) && (o.assigns || d.off&vars.Readonly != 0) {
		return ref, d.fail("%s: readonly variable", o.sym.Name)
	}
	if !d.setKind(ref, v) {
		return ref, false
	}
	d.setAttributes(ref, v)
	return ref, true
}

// resolve returns the variable that the declaration of ref acts on, which for a nameref is usually its target.
func (d *declarer) resolve(ref varRef) (varRef, bool) {
	if !d.followsNameref(ref) {
		return ref, true
	}
	if ref.index != nil && d.scope == 0 {
		// `declare 'ref[0]'` makes an array of the nameref itself.
		d.sh.dropNameref(ref, d.sh.writableVar(ref))
		return ref, true
	}
	return d.sh.followNamerefs(ref)
}

// bind finds or makes the variable at ref, in the scope that the declaration is for.
// It reports one that cannot be made, and then returns nil.
func (d *declarer) bind(ref varRef) *vars.Variable {
	sh := d.sh
	outer := sh.storedVar(ref)
	switch {
	case d.scope == 0 || ref.global:
		v := sh.writableVar(ref)
		if outer == nil && sh.opts[optAllexport] && d.on&vars.AnyArray == 0 {
			v.Attr |= vars.Export
		}
		return v
	case outer == nil || outer.Scope == d.scope:
		return sh.vars.BindIn(ref.sym, d.scope)
	case outer.Is(vars.Readonly) && outer.Scope == 0:
		// A local may hide a caller's readonly local, but not a readonly global.
		d.fail("%s: readonly variable", ref.sym.Name)
		return nil
	case outer.Is(vars.Computed) && specialVars[ref.sym.Special].noLocal:
		d.fail("%s: variable may not be assigned value", ref.sym.Name)
		return nil
	case sh.vars.Temporary(outer):
		return d.bindOverPrefix(ref.sym, outer)
	}
	if ref.sym == symOptind {
		// With `local OPTIND`, the caller's getopts later goes on from where it was in a group such as -abc.
		sh.vars.Scope(d.scope).OptionOffset = sh.getoptsOffset
	}
	v := sh.vars.BindIn(ref.sym, d.scope)
	v.Attr = outer.Attr & vars.Export
	if d.inherit {
		inheritValue(v, outer)
	}
	return v
}

// bindOverPrefix makes a local of a name whose variable comes from an assignment that precedes a command, as when
// `x=1 f` runs `local x`. The local starts with that value.
func (d *declarer) bindOverPrefix(sym *vars.Symbol, temporary *vars.Variable) *vars.Variable {
	sh := d.sh
	command := sh.vars.Scope(temporary.Scope).Command
	insideFunction := temporary.Scope > d.scope
	if insideFunction && command != d.name {
		// As in `x=1 eval 'local x'`, the command is eval or source, and the local ends with it.
		v := sh.vars.Writable(sym)
		v.Attr |= vars.Claimed
		return v
	}
	// In `x=1 local x` and in `x=1 f`, the local replaces the temporary variable and does not hide it.
	precedesCall := temporary.Scope == d.scope-1 && sh.HasFunction(command)
	if precedesCall || insideFunction {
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

// inheritValue gives a new local the value of an outer variable, with the attributes that can be inherited.
func inheritValue(v, outer *vars.Variable) {
	v.Attr = outer.Attr &^ (vars.Nameref | vars.Readonly | vars.Computed | vars.Claimed | vars.Lasting)
	v.CopyValue(outer)
}

// setKind makes v the kind of array that was asked for, if any. An array can never change its kind.
func (d *declarer) setKind(ref varRef, v *vars.Variable) bool {
	name := ref.sym.Name
	switch {
	case v.Is(d.off & vars.AnyArray):
		return d.fail("%s: cannot destroy array variables in this way", name)
	case d.on&vars.Assoc != 0 && v.Is(vars.Indexed):
		return d.fail("%s: cannot convert indexed to associative array", name)
	case d.on&vars.AnyArray == vars.Indexed && v.Is(vars.Assoc):
		return d.fail("%s: cannot convert associative to indexed array", name)
	case d.on&vars.Assoc != 0:
		v.MakeArray(vars.Assoc)
	case d.on&vars.Indexed != 0 || ref.index != nil:
		v.MakeArray(vars.Indexed)
	}
	return true
}

// setAttributes changes the attributes of v, except for those that setKind and finish see to.
func (d *declarer) setAttributes(ref varRef, v *vars.Variable) {
	v.Attr |= d.on &^ (vars.AnyArray | vars.Readonly)
	v.Attr &^= d.off
	if (d.on|d.off)&vars.Export != 0 {
		d.sh.env = nil
	}
	// Only an assignment to OPTIND may restart getopts.
	if ref.sym != symOptind {
		d.sh.varChanged(ref.sym, v)
	}
}

// storeListText assigns the list of `declare -a 'name=(words)'`, which only appears once the argument is expanded,
// and so has to be parsed now.
func (d *declarer) storeListText(ref varRef, o declaration) bool {
	sh := d.sh
	unit, tree, err := parse.Array(o.value, sh.line)
	if err != nil {
		d.fail("%v", err)
		sh.abort()
	}
	elements := compiler{unit: unit}.arrayLiteral(tree).expand(sh, sh.isAssoc(ref))
	return sh.storeList(ref, elements, o.appending)
}

// declareList makes the compound assignment in `declare -A m=(...)`. As in bash, that happens while the arguments are
// expanded, before the builtin runs, and the builtin is given only the name. command is the fields that precede it.
func (sh *Shell) declareList(a *assignment, command []string) {
	d := newDeclarer(sh, command[0], listFlags(command[1:]))
	o := declaration{varRef: a.varRef, assigns: true, list: true}
	o.global = d.global
	v := sh.storedVar(o.varRef)
	keepsKind := v != nil && (d.scope == 0 || v.Scope == d.scope || d.inherit)
	assoc := d.on&vars.Assoc != 0 || keepsKind && sh.isAssoc(o.varRef)
	elements := a.list.expand(sh, assoc)
	if sh.opts[optXtrace] {
		sh.trace(a.prefix() + quotedList(elements))
	}
	ref, ok := d.prepare(o)
	if ok {
		ok = sh.storeList(ref, elements, a.appending)
	}
	if !ok && d.scope == 0 {
		sh.abort()
	}
}

// listFlags picks out the options of a declaration that bear on how a list is stored. The others, such as -r, are
// left to the builtin.
func listFlags(args []string) Flags {
	var flags Flags
	for _, group := range args {
		if !strings.HasPrefix(group, "-") {
			break
		}
		for _, letter := range []byte(group) {
			if strings.IndexByte("aAcgiIlu", letter) >= 0 {
				flags = append(flags, Flag{Letter: letter})
			}
		}
	}
	return flags
}
