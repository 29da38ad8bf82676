// Package vars holds the shell's variables: their names, values and attributes, and the scopes that bind them.
//
// It knows nothing of the language. What an assignment means, such as following a nameref or refusing a readonly
// variable, is up to the interpreter. Start with [Store], which maps a [Symbol] to a [Variable].
package vars

import (
	"strings"
	"sync"
)

// Symbol is a variable's name, made unique so that compiled code finds the variable without hashing.
type Symbol struct {
	Name string
	// Special is 0, or the interpreter's number for a name that means something to the shell itself.
	// It is set before any Store is used.
	Special int

	id int
}

// symbols holds every Symbol of the process. None is ever removed.
var symbols struct {
	sync.RWMutex
	byName map[string]*Symbol
	byID   []*Symbol
}

// Intern returns the one Symbol for a name. It is safe for concurrent use.
func Intern(name string) *Symbol {
	symbols.Lock()
	defer symbols.Unlock()
	if sym := symbols.byName[name]; sym != nil {
		return sym
	}
	if symbols.byName == nil {
		symbols.byName = make(map[string]*Symbol, 128)
	}
	sym := &Symbol{Name: strings.Clone(name), id: len(symbols.byID)}
	symbols.byName[sym.Name] = sym
	symbols.byID = append(symbols.byID, sym)
	return sym
}
