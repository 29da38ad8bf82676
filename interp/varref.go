package interp

import (
	"strings"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// varRef is a variable such as x, or an element of one such as a[1]: something that can be read or assigned to.
type varRef struct {
	sym    *vars.Symbol
	index  *subscript
	global bool // the global variable is meant, even if a local hides it
}

func (ref varRef) String() string {
	if ref.index == nil {
		return ref.sym.Name
	}
	return ref.sym.Name + "[" + ref.index.text + "]"
}

// cutVarRef splits off the name or name[subscript] that s starts with. If there is none, ref.sym is nil.
func cutVarRef(s string) (ref varRef, rest string) {
	n := parse.NameLen(s)
	if n == 0 {
		return ref, s
	}
	ref.sym = vars.Intern(s[:n])
	if !strings.HasPrefix(s[n:], "[") {
		return ref, s[n:]
	}
	end := parse.Closing(s, n)
	if end < 0 {
		return ref, s[n:]
	}
	ref.index = cachedSubscript(s[n+1 : end])
	return ref, s[end+1:]
}

// parseVarRef parses a name or name[subscript]. It returns false if s is anything else, or the subscript is empty.
func parseVarRef(s string) (varRef, bool) {
	ref, rest := cutVarRef(s)
	emptySubscript := ref.index != nil && ref.index.text == ""
	return ref, ref.sym != nil && rest == "" && !emptySubscript
}

// isVarRef reports whether s is a name or name[subscript].
func isVarRef(s string) bool {
	_, ok := parseVarRef(s)
	return ok
}

// IsReference reports whether the argument of a builtin names a variable or an element of one.
func (sh *Shell) IsReference(s string) bool {
	_, ok := sh.parseVarArgument(s, false)
	return ok
}

// storedVar returns the variable at ref as it is stored, or nil. It does not follow namerefs.
func (sh *Shell) storedVar(ref varRef) *vars.Variable {
	if ref.global {
		return sh.vars.Global(ref.sym)
	}
	return sh.vars.Get(ref.sym)
}

// readVar returns the variable at ref for reading, or nil. It works out the value of one such as $RANDOM.
func (sh *Shell) readVar(ref varRef) *vars.Variable { return sh.computeVar(ref.sym, sh.storedVar(ref)) }

// writableVar returns the variable at ref for changing. If there is none, it makes a global.
func (sh *Shell) writableVar(ref varRef) *vars.Variable {
	if ref.global {
		return sh.vars.BindIn(ref.sym, 0)
	}
	return sh.vars.Writable(ref.sym)
}

// maxNamerefs is the longest chain of namerefs that is followed.
const maxNamerefs = 8

// followNamerefs returns the variable or element that ref refers to through namerefs. It stops at a nameref that has no
// target yet.
// If the chain is invalid or too long, it returns the last nameref and false.
//
// A circular chain gets a warning. Inside a function, as with `local -n x=x`, it stands for the global of that name.
func (sh *Shell) followNamerefs(ref varRef) (varRef, bool) {
	start := ref.sym
	for range maxNamerefs + 1 {
		v := sh.storedVar(ref)
		if !v.Is(vars.Nameref) || v.Str == "" {
			return ref, true
		}
		target, ok := parseVarRef(v.Str)
		twoSubscripts := target.index != nil && ref.index != nil
		if !ok || twoSubscripts {
			return ref, false
		}
		if target.sym == start || target.sym == ref.sym {
			sh.Errorf("warning: %s: circular name reference", start.Name)
			if v.Scope == 0 {
				return ref, false
			}
			ref.global = true
		}
		ref.sym = target.sym
		if target.index != nil {
			ref.index = target.index
		}
	}
	return ref, false
}

// lastNameref returns the nameref at the end of a chain, which is the one that declare -n and +n act on.
func (sh *Shell) lastNameref(ref varRef) varRef {
	for range maxNamerefs {
		target, ok := parseVarRef(sh.storedVar(ref).Str)
		target.global = ref.global
		if !ok || target.index != nil || !sh.storedVar(target).Is(vars.Nameref) {
			break
		}
		ref = target
	}
	return ref
}

// isAssoc reports whether ref is an associative array, or a nameref to one. It only looks ahead, so it leaves the
// warning for a circular nameref to the code that goes on to use the variable.
func (sh *Shell) isAssoc(ref varRef) bool {
	for range maxNamerefs + 1 {
		v := sh.storedVar(ref)
		if !v.Is(vars.Nameref) || !IsName(v.Str) {
			return v.Is(vars.Assoc)
		}
		if v.Str == ref.sym.Name {
			ref.global = true
		}
		ref.sym = vars.Intern(v.Str)
	}
	return false
}

// reportBadSubscript reports a subscript that is empty or out of range, and returns 1.
func (sh *Shell) reportBadSubscript(what string) int {
	return sh.Errorf("%s: bad array subscript", what)
}

// evalSubscript evaluates the subscript of ref. With no subscript the key is 0, since $a means ${a[0]}.
// It returns false for a subscript that is empty or out of range.
func (sh *Shell) evalSubscript(ref varRef) (k vars.Key, ok bool) {
	switch {
	case ref.index == nil:
		return vars.Key{Name: "0"}, true
	case ref.index.key != nil:
		return *ref.index.key, !ref.index.badKey
	}
	// A subscript is only parsed when it is used, so nothing has limited the nesting of a[a[a[...]]] so far.
	sh.depth += quadraticDepthCost
	if sh.depth > maxDepth {
		sh.abortf("%.200s: %s", ref, tooDeepMessage)
	}
	switch {
	case ref.index.text == "":
		ok = false
	case sh.storedVar(ref).Is(vars.Assoc):
		k.Name = ref.index.word().text(sh)
		ok = k.Name != ""
	case !ref.index.isAll():
		k.Index, ok = sh.absoluteIndex(ref, ref.index.number().value(sh))
	}
	sh.depth -= quadraticDepthCost
	return k, ok
}

// absoluteIndex turns a negative index, as in ${a[-1]}, into one that counts from the start of the array.
// It returns false if that lies before the start.
func (sh *Shell) absoluteIndex(ref varRef, index int64) (int64, bool) {
	if index < 0 {
		if v := sh.readVar(ref); v.Is(vars.Indexed) {
			index += v.List.End()
		}
	}
	return index, index >= 0
}

// getValue returns the value of a variable or an element, and whether it is set.
func (sh *Shell) getValue(ref varRef) (string, bool) {
	if sh.storedVar(ref).Is(vars.Nameref) {
		var ok bool
		ref, ok = sh.followNamerefs(ref)
		if !ok {
			return "", false
		}
	}
	if ref.index == nil {
		return sh.readVar(ref).Scalar()
	}
	if ref.index.isAll() && !sh.storedVar(ref).Is(vars.Assoc) {
		values := sh.readVar(ref).Values()
		return strings.Join(values, " "), len(values) > 0
	}
	k, ok := sh.evalSubscript(ref)
	if !ok {
		sh.reportBadSubscript(ref.sym.Name)
		return "", false
	}
	return sh.readVar(ref).Element(k)
}

// valueOf returns the value of a variable, or "".
func (sh *Shell) valueOf(sym *vars.Symbol) string {
	s, _ := sh.getValue(varRef{sym: sym})
	return s
}

// Lookup returns the value of a variable or an element, and whether it is set.
func (sh *Shell) Lookup(reference string) (string, bool) {
	if ref, ok := parseVarRef(reference); ok {
		return sh.getValue(ref)
	}
	return "", false
}

// Get returns the value of a variable, or "".
func (sh *Shell) Get(name string) string { return sh.valueOf(vars.Intern(name)) }

// Array returns the elements of an array. The caller must not change them.
func (sh *Shell) Array(name string) []string {
	ref, _ := sh.followNamerefs(varRef{sym: vars.Intern(name)})
	return sh.readVar(ref).Values()
}
