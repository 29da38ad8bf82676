package vars

import (
	"slices"
	"strings"
	"sync/atomic"
)

// Store is the variables of one shell or subshell. It belongs to one goroutine.
//
// It is copy-on-write: a fork starts out sharing every variable with its parent. Each store has a unique generation
// number, which it puts on the variables that it makes. It changes only those in place, and copies any other first.
type Store struct {
	bindings       []*Variable // the innermost binding of each name, by the id of its symbol
	sharesBindings bool        // the slice of bindings is still the parent's
	scopes         []Scope

	gen      uint64
	parent   *Store // what it was forked from
	detached bool   // it may run on another goroutine than its parent
}

var generations atomic.Uint64

// NewStore returns a store with no variables.
func NewStore() Store { return Store{gen: generations.Add(1)} }

// Fork returns the store of a subshell. s must stay where it is, and must not change until the fork is either
// finished with or detached.
func (s *Store) Fork() Store {
	fork := Store{bindings: s.bindings, sharesBindings: true, gen: generations.Add(1), parent: s}
	fork.scopes = make([]Scope, len(s.scopes))
	for i, scope := range s.scopes {
		fork.scopes[i] = Scope{Function: scope.Function, Command: scope.Command}
	}
	return fork
}

// Detach lets a fork move to another goroutine while the stores above it go on. Call it before the move.
func (s *Store) Detach() {
	s.ownBindings()
	// Another goroutine will read the ancestors' variables. A new generation makes them copy before they write too.
	for parent := s.parent; parent != nil; parent = parent.parent {
		parent.gen = generations.Add(1)
		if parent.detached {
			break
		}
	}
	s.detached = true
}

// Generation is a number that no other store has, and that changes when a fork is detached.
// Other state that is shared with subshells can be marked with it, and copied when the mark differs.
func (s *Store) Generation() uint64 { return s.gen }

// Get returns the variable that a name has now, or nil. The caller must not change it, unless Owns reports true.
func (s *Store) Get(sym *Symbol) *Variable {
	if sym.id < len(s.bindings) {
		return s.bindings[sym.id]
	}
	return nil
}

// Global returns the global variable of a name, even if a local hides it, or nil. It is for reading.
func (s *Store) Global(sym *Symbol) *Variable {
	v := s.Get(sym)
	for v != nil && v.Scope > 0 {
		v = v.hidden
	}
	return v
}

// Owns reports whether v may be changed in place.
func (s *Store) Owns(v *Variable) bool { return v.gen == s.gen }

// Writable returns the variable that a name has now, for changing. If there is none it makes a global.
func (s *Store) Writable(sym *Symbol) *Variable {
	v := s.Get(sym)
	switch {
	case v == nil:
		return s.BindIn(sym, 0)
	case s.Owns(v):
		return v
	}
	return s.makeOwned(s.slot(sym))
}

// BindIn returns the variable that a name has in a scope, for changing. If there is none it makes one.
func (s *Store) BindIn(sym *Symbol, scope int) *Variable {
	link := s.slot(sym)
	for *link != nil && (*link).Scope > scope {
		link = &s.makeOwned(link).hidden
	}
	if *link != nil && (*link).Scope == scope {
		return s.makeOwned(link)
	}
	*link = &Variable{Scope: scope, gen: s.gen, hidden: *link}
	if scope > 0 {
		s.scopes[scope-1].bound = append(s.scopes[scope-1].bound, sym)
	}
	return *link
}

// Define gives a global the value and the attributes of v, whatever it held. If it was exported it stays so.
func (s *Store) Define(sym *Symbol, v Variable) {
	global := s.BindIn(sym, 0)
	v.Attr |= global.Attr & Export
	v.Scope = 0
	v.gen = s.gen
	v.hidden = nil
	*global = v
}

// Adopt binds a name to a global of another store, which is finished with. It is copied before it is changed.
func (s *Store) Adopt(sym *Symbol, v *Variable) { *s.slot(sym) = v }

// Remove takes away the variable that a name has now, and shows the one that it hid.
func (s *Store) Remove(sym *Symbol) {
	if v := s.Get(sym); v != nil {
		*s.slot(sym) = v.hidden
	}
}

// Symbols returns the names that have a variable, set or only declared, in order.
func (s *Store) Symbols() []*Symbol {
	var bound []*Symbol
	symbols.RLock()
	for id, v := range s.bindings {
		if v != nil {
			bound = append(bound, symbols.byID[id])
		}
	}
	symbols.RUnlock()
	slices.SortFunc(bound, func(a, b *Symbol) int { return strings.Compare(a.Name, b.Name) })
	return bound
}

// slot returns where the innermost binding of a name is kept, for changing.
func (s *Store) slot(sym *Symbol) **Variable {
	s.ownBindings()
	if missing := sym.id + 1 - len(s.bindings); missing > 0 {
		s.bindings = append(s.bindings, make([]*Variable, missing)...)
	}
	return &s.bindings[sym.id]
}

// ownBindings copies the slice of bindings if it is still shared with the store above.
func (s *Store) ownBindings() {
	if s.sharesBindings {
		s.bindings = slices.Clone(s.bindings)
		s.sharesBindings = false
	}
}

// makeOwned replaces the variable at link with a copy, unless it is this store's already.
func (s *Store) makeOwned(link **Variable) *Variable {
	if shared := *link; !s.Owns(shared) {
		v := &Variable{Attr: shared.Attr, Scope: shared.Scope, gen: s.gen, hidden: shared.hidden}
		v.CopyValue(shared)
		*link = v
	}
	return *link
}
