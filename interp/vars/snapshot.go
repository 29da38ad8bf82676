package vars

import "slices"

// Snapshot is the content of a Store as plain data, which an encoder can carry to another process.
type Snapshot struct {
	Scopes    []SavedScope
	Variables []SavedVariable
}

// SavedScope is a scope in a Snapshot.
type SavedScope struct {
	Function bool
	Command  string
}

// SavedVariable is one binding in a Snapshot.
type SavedVariable struct {
	Name  string
	Attr  Attr
	Holds Content
	Scope int
	Str   string
	Num   int64
	// An array has Values, and either Indexes or Keys.
	Indexes []int64
	Keys    []string
	Values  []string
}

// Snapshot returns every scope and variable. It shares memory with the store, so encode it before that changes.
func (s *Store) Snapshot() Snapshot {
	var snapshot Snapshot
	for _, scope := range s.scopes {
		snapshot.Scopes = append(snapshot.Scopes, SavedScope{Function: scope.Function, Command: scope.Command})
	}
	for _, sym := range s.Symbols() {
		for v := s.Get(sym); v != nil; v = v.hidden {
			snapshot.Variables = append(snapshot.Variables, save(sym, v))
		}
	}
	return snapshot
}

func save(sym *Symbol, v *Variable) SavedVariable {
	saved := SavedVariable{Name: sym.Name, Attr: v.Attr, Holds: v.Holds, Scope: v.Scope, Str: v.Str, Num: v.Num}
	switch {
	case v.Is(Indexed):
		saved.Indexes, saved.Values = v.List.Keys(), v.List.Values()
	case v.Is(Assoc):
		saved.Keys, saved.Values = v.Dict.Keys(), v.Dict.Values()
	}
	return saved
}

// Restore returns a store with the content of a snapshot.
func Restore(snapshot Snapshot) Store {
	s := NewStore()
	for _, scope := range snapshot.Scopes {
		pushed := s.Push(scope.Function)
		pushed.Command = scope.Command
	}
	for _, saved := range snapshot.Variables {
		saved.restore(s.BindIn(Intern(saved.Name), saved.Scope))
	}
	return s
}

func (saved SavedVariable) restore(v *Variable) {
	v.Attr = saved.Attr
	v.Holds = saved.Holds
	v.Str = saved.Str
	v.Num = saved.Num
	if v.Is(AnyArray) {
		v.ClearArray()
	}
	for i, index := range saved.Indexes {
		v.List.Set(index, saved.Values[i])
	}
	// Added in reverse, the keys keep their order.
	for i, key := range slices.Backward(saved.Keys) {
		v.Dict.Set(key, saved.Values[i])
	}
}
