package interp

import (
	"strings"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// place is a variable such as x, or an element of one such as a[1]: something that can be read or assigned to.
type place struct {
	sym    *vars.Symbol
	index  *subscript
	global bool // the global variable is meant, even if a local hides it
}

func (p place) String() string {
	if p.index == nil {
		return p.sym.Name
	}
	return p.sym.Name + "[" + p.index.text + "]"
}

// cutPlace splits off the name or name[subscript] that s starts with. If there is none, p.sym is nil.
func cutPlace(s string) (p place, rest string) {
	n := parse.NameLen(s)
	if n == 0 {
		return p, s
	}
	p.sym = vars.Intern(s[:n])
	if !strings.HasPrefix(s[n:], "[") {
		return p, s[n:]
	}
	end := parse.Closing(s, n)
	if end < 0 {
		return p, s[n:]
	}
	p.index = subscriptOf(s[n+1 : end])
	return p, s[end+1:]
}

// placeOf parses a name or name[subscript]. It returns false if s is anything else, or the subscript is empty.
func placeOf(s string) (place, bool) {
	p, rest := cutPlace(s)
	emptySubscript := p.index != nil && p.index.text == ""
	return p, p.sym != nil && rest == "" && !emptySubscript
}

// isReference reports whether s is a name or name[subscript].
func isReference(s string) bool {
	_, ok := placeOf(s)
	return ok
}

// IsReference reports whether the argument of a builtin names a variable or an element of one.
func (sh *Shell) IsReference(s string) bool {
	_, ok := sh.argumentPlace(s, false)
	return ok
}

// bound returns the variable at p as it is stored, or nil. It does not follow namerefs.
func (sh *Shell) bound(p place) *vars.Variable {
	if p.global {
		return sh.vars.Global(p.sym)
	}
	return sh.vars.Get(p.sym)
}

// current returns the variable at p for reading, or nil. It works out the value of one such as $RANDOM.
func (sh *Shell) current(p place) *vars.Variable { return sh.computed(p.sym, sh.bound(p)) }

// writable returns the variable at p for changing. If there is none, it makes a global.
func (sh *Shell) writable(p place) *vars.Variable {
	if p.global {
		return sh.vars.BindIn(p.sym, 0)
	}
	return sh.vars.Writable(p.sym)
}

// maxNamerefs is the longest chain of namerefs that is followed.
const maxNamerefs = 8

// follow returns the place that p refers to through namerefs. It stops at a nameref that has no target yet.
// If the chain is invalid or too long, it returns the last nameref and false.
//
// A circular chain gets a warning. Inside a function, as with `local -n x=x`, it stands for the global of that name.
func (sh *Shell) follow(p place) (place, bool) {
	start := p.sym
	for range maxNamerefs + 1 {
		v := sh.bound(p)
		if !v.Is(vars.Nameref) || v.Str == "" {
			return p, true
		}
		target, ok := placeOf(v.Str)
		twoSubscripts := target.index != nil && p.index != nil
		if !ok || twoSubscripts {
			return p, false
		}
		if target.sym == start || target.sym == p.sym {
			sh.Errorf("warning: %s: circular name reference", start.Name)
			if v.Scope == 0 {
				return p, false
			}
			p.global = true
		}
		p.sym = target.sym
		if target.index != nil {
			p.index = target.index
		}
	}
	return p, false
}

// lastNameref returns the nameref at the end of a chain, which is the one that declare -n and +n act on.
func (sh *Shell) lastNameref(p place) place {
	for range maxNamerefs {
		target, ok := placeOf(sh.bound(p).Str)
		target.global = p.global
		if !ok || target.index != nil || !sh.bound(target).Is(vars.Nameref) {
			break
		}
		p = target
	}
	return p
}

// isAssoc reports whether p is an associative array, or a nameref to one. It only looks ahead, so it leaves the
// warning for a circular nameref to the code that goes on to use the place.
func (sh *Shell) isAssoc(p place) bool {
	for range maxNamerefs + 1 {
		v := sh.bound(p)
		if !v.Is(vars.Nameref) || !IsName(v.Str) {
			return v.Is(vars.Assoc)
		}
		if v.Str == p.sym.Name {
			p.global = true
		}
		p.sym = vars.Intern(v.Str)
	}
	return false
}

// badSubscript reports a subscript that is empty or out of range, and returns 1.
func (sh *Shell) badSubscript(what string) int { return sh.Errorf("%s: bad array subscript", what) }

// keyOf evaluates the subscript of p. With no subscript the key is 0, since $a means ${a[0]}.
// It returns false for a subscript that is empty or out of range.
func (sh *Shell) keyOf(p place) (k vars.Key, ok bool) {
	switch {
	case p.index == nil:
		return vars.Key{Name: "0"}, true
	case p.index.fixed != nil:
		return *p.index.fixed, !p.index.bad
	}
	// A subscript is only parsed when it is used, so nothing has limited the nesting of a[a[a[...]]] so far.
	sh.depth += costlyDepth
	if sh.depth > maxDepth {
		sh.abort("%.200s: %s", p, tooDeep)
	}
	switch {
	case p.index.text == "":
		ok = false
	case sh.bound(p).Is(vars.Assoc):
		k.Name = p.index.word().text(sh)
		ok = k.Name != ""
	case !p.index.all():
		k.Index, ok = sh.position(p, p.index.number().value(sh))
	}
	sh.depth -= costlyDepth
	return k, ok
}

// position turns a negative index, as in ${a[-1]}, into one that counts from the start of the array.
// It returns false if that lies before the start.
func (sh *Shell) position(p place, index int64) (int64, bool) {
	if index < 0 {
		if v := sh.current(p); v.Is(vars.Indexed) {
			index += v.List.End()
		}
	}
	return index, index >= 0
}

// get returns the value of a place, and whether it is set.
func (sh *Shell) get(p place) (string, bool) {
	if sh.bound(p).Is(vars.Nameref) {
		var ok bool
		p, ok = sh.follow(p)
		if !ok {
			return "", false
		}
	}
	if p.index == nil {
		return sh.current(p).Scalar()
	}
	if p.index.all() && !sh.bound(p).Is(vars.Assoc) {
		values := sh.current(p).Values()
		return strings.Join(values, " "), len(values) > 0
	}
	k, ok := sh.keyOf(p)
	if !ok {
		sh.badSubscript(p.sym.Name)
		return "", false
	}
	return sh.current(p).Element(k)
}

// value returns the value of a variable, or "".
func (sh *Shell) value(sym *vars.Symbol) string {
	s, _ := sh.get(place{sym: sym})
	return s
}

// Lookup returns the value of a variable or an element, and whether it is set.
func (sh *Shell) Lookup(reference string) (string, bool) {
	if p, ok := placeOf(reference); ok {
		return sh.get(p)
	}
	return "", false
}

// Get returns the value of a variable, or "".
func (sh *Shell) Get(name string) string { return sh.value(vars.Intern(name)) }

// Array returns the elements of an array. The caller must not change them.
func (sh *Shell) Array(name string) []string {
	p, _ := sh.follow(place{sym: vars.Intern(name)})
	return sh.current(p).Values()
}
