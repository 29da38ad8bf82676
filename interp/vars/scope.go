package vars

import "slices"

// Scope holds the locals of a function call, or the assignments that precede a command.
// Scopes are numbered from 1, the outermost first; 0 stands for the globals.
type Scope struct {
	Function bool
	Command  string // the name of the command, for a scope of temporary assignments as in `x=1 cmd`
	Options  []bool // the shell's options, if `local -` has saved them
	// OptionOffset saves the caller's getopts position within a word such as -abc, if `local OPTIND` has hidden it.
	OptionOffset int

	bound []*Symbol // the names that have a variable in this scope
}

// Depth returns the number of the innermost scope.
func (s *Store) Depth() int { return len(s.scopes) }

// Scope returns a scope by its number. The pointer is valid until the next Push.
func (s *Store) Scope(n int) *Scope { return &s.scopes[n-1] }

// FunctionScope returns the number of the innermost function's scope, or 0.
func (s *Store) FunctionScope() int {
	n := len(s.scopes)
	for n > 0 && !s.scopes[n-1].Function {
		n--
	}
	return n
}

// Temporary reports whether v comes from an assignment that precedes a command.
func (s *Store) Temporary(v *Variable) bool {
	return v != nil && v.Scope > 0 && !s.scopes[v.Scope-1].Function
}

// Push opens a scope, and returns it.
func (s *Store) Push(function bool) *Scope {
	n := len(s.scopes)
	// The memory of the scope that last had this number is used again, so that a call allocates nothing.
	s.scopes = slices.Grow(s.scopes, 1)[:n+1]
	s.scopes[n] = Scope{Function: function, bound: s.scopes[n].bound[:0]}
	return &s.scopes[n]
}

// Pop closes the innermost scope, and calls removed after taking away each of its variables.
func (s *Store) Pop(removed func(*Symbol, *Variable)) {
	n := len(s.scopes)
	bound := s.scopes[n-1].bound
	s.scopes = s.scopes[:n-1]
	for _, sym := range bound {
		if v := s.Get(sym); v != nil && v.Scope == n {
			*s.slot(sym) = v.hidden
			removed(sym, v)
		}
	}
}
