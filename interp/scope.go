package interp

import (
	"slices"
	"strings"
)

// scope holds the locals of a function call, or the assignments that precede a command.
// Scopes are numbered from 1 in the order of Shell.scopes.
type scope struct {
	bound    []*symbol
	function bool
	command  string             // what its assignments precede
	opts     *[optionCount]bool // saved by `local -`
}

// binding returns the variable that a name has now.
func (sh *Shell) binding(sym *symbol) *variable {
	if sym.id < len(sh.vars) {
		return sh.vars[sym.id]
	}
	return nil
}

// lookup is binding for a reader of the value.
func (sh *Shell) lookup(sym *symbol) *variable {
	v := sh.binding(sym)
	if v.is(attrComputed) {
		computed := sym.compute(sh)
		computed.attr |= v.attr
		return &computed
	}
	return v
}

// link returns the pointer that leads to the first binding of sym in a scope or below it.
// The bindings on the way become this shell's own.
func (sh *Shell) link(sym *symbol, scope int) **variable {
	if sym.id >= len(sh.vars) {
		sh.vars = append(sh.vars, make([]*variable, sym.id+1-len(sh.vars))...)
	}
	link := &sh.vars[sym.id]
	for *link != nil && (*link).scope > scope {
		link = &sh.own(link).prev
	}
	return link
}

func (sh *Shell) own(link **variable) *variable {
	if shared := *link; shared.gen != sh.gen {
		v := &variable{attr: shared.attr, scope: shared.scope, gen: sh.gen, prev: shared.prev}
		v.copyValue(shared)
		*link = v
	}
	return *link
}

// writable returns the current binding of sym for changing, making a global if there is none.
func (sh *Shell) writable(sym *symbol) *variable {
	switch v := sh.binding(sym); {
	case v == nil:
		return sh.bindIn(sym, 0)
	case v.gen == sh.gen:
		return v
	}
	return sh.own(&sh.vars[sym.id])
}

// bindIn returns the binding of sym in a scope for changing, making it if there is none.
func (sh *Shell) bindIn(sym *symbol, scope int) *variable {
	link := sh.link(sym, scope)
	if *link != nil && (*link).scope == scope {
		return sh.own(link)
	}
	*link = &variable{scope: scope, gen: sh.gen, prev: *link}
	if scope > 0 {
		sh.scopes[scope-1].bound = append(sh.scopes[scope-1].bound, sym)
	}
	return *link
}

// touched follows each change to a variable.
func (sh *Shell) touched(sym *symbol, v *variable) {
	if v.is(attrExport) {
		sh.env = nil
	}
	if sym.changed != nil {
		sym.changed(sh)
	}
}

func (sh *Shell) pushScope(function bool) {
	n := len(sh.scopes)
	sh.scopes = slices.Grow(sh.scopes, 1)[:n+1]
	sh.scopes[n] = scope{bound: sh.scopes[n].bound[:0], function: function}
}

func (sh *Shell) popScope() {
	n := len(sh.scopes)
	top := sh.scopes[n-1]
	sh.scopes = sh.scopes[:n-1]
	for _, sym := range top.bound {
		if v := sh.binding(sym); v != nil && v.scope == n {
			sh.vars[sym.id] = v.prev
			if v.prev.is(attrExport) {
				sh.env = nil
			}
			sh.touched(sym, v)
		}
	}
	if top.opts != nil {
		for _, name := range OptionNames(false) {
			i := slices.Index(optionNames, name)
			sh.opts[i] = top.opts[i]
		}
	}
}

// functionScope returns the number of the innermost function's scope, or 0.
func (sh *Shell) functionScope() int {
	n := len(sh.scopes)
	for n > 0 && !sh.scopes[n-1].function {
		n--
	}
	return n
}

// temporary reports whether v comes from an assignment that precedes a command.
func (sh *Shell) temporary(v *variable) bool {
	return v != nil && v.scope > 0 && !sh.scopes[v.scope-1].function
}

// unbind unsets a variable. A local of the running function stays local; that of a caller
// goes altogether and shows what it hid, which bash-completion relies on to return values.
func (sh *Shell) unbind(sym *symbol) {
	v := sh.binding(sym)
	if v == nil {
		return
	}
	sh.vars[sym.id] = v.prev
	if local := sh.functionScope(); local > 0 && (v.scope == local || v.scope > local && v.is(attrClaimed) || v.scope > 0 && sh.opts[optLocalvarUnset]) {
		sh.vars[sym.id] = &variable{attr: v.attr & attrClaimed, scope: v.scope, gen: sh.gen, prev: v.prev}
	}
	sh.env = nil
	sh.touched(sym, v)
}

// boundSymbols returns the names that have a variable, set or only declared, in order.
func (sh *Shell) boundSymbols() []*symbol {
	symbols.RLock()
	defer symbols.RUnlock()
	var bound []*symbol
	for id, v := range sh.vars {
		if v != nil {
			bound = append(bound, symbols.byID[id])
		}
	}
	slices.SortFunc(bound, func(a, b *symbol) int { return strings.Compare(a.name, b.name) })
	return bound
}

// VariableNames returns the sorted names of the variables that are set and have one of the
// attributes, given as the letters of declare. With no letters it returns them all.
func (sh *Shell) VariableNames(attributes string) []string {
	var names []string
	for _, sym := range sh.boundSymbols() {
		v := sh.lookup(sym)
		if v.holds != holdsNothing && (attributes == "" || strings.ContainsAny(v.attr.String(), attributes)) {
			names = append(names, sym.name)
		}
	}
	return names
}
