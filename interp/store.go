package interp

import (
	"strconv"
	"unicode"

	"copsh/interp/vars"
)

// plainVariable is the fast path of an assignment. It returns the variable at p if that can simply be overwritten:
// it has no attributes or special meaning, and is not shared with another shell. Otherwise it returns nil.
func (sh *Shell) plainVariable(p place) *vars.Variable {
	if p.index != nil || p.global || p.sym.Special != 0 {
		return nil
	}
	v := sh.vars.Get(p.sym)
	if v == nil || v.Attr != 0 {
		return nil
	}
	if !sh.vars.Owns(v) || sh.opts[optAllexport] {
		return nil
	}
	return v
}

// target follows namerefs to the place that an assignment to p would change. If that is readonly, or a
// nameref is invalid, it prints the error and returns false.
func (sh *Shell) target(p place) (place, bool) {
	p, ok := sh.follow(p)
	v := sh.bound(p)
	if !ok {
		if v.Is(vars.Nameref) && !IsName(v.Str) {
			sh.InvalidName(v.Str)
		}
		return p, false
	}
	if v.Is(vars.Readonly) {
		sh.Errorf("%s: readonly variable", p.sym.Name)
		return p, false
	}
	return p, true
}

// store assigns to a place, or appends to it. It reports what goes wrong, and then returns false.
func (sh *Shell) store(p place, s string, appending bool) bool {
	if v := sh.plainVariable(p); v != nil && !appending {
		v.SetText(s)
		return true
	}
	p, ok := sh.target(p)
	if !ok {
		return false
	}
	v := sh.bound(p)
	switch {
	case v.Is(vars.Nameref) && p.index != nil:
		sh.InvalidName("")
		return false
	case v.Is(vars.Nameref):
		// A nameref that has no target yet takes the value as its target: `declare -n r; r=x`.
		return sh.retarget(p, s, false)
	case p.index == nil && !v.Is(vars.AnyArray):
		sh.storeScalar(p, s, appending)
		return true
	case v != nil && !v.Is(vars.AnyArray|vars.Computed):
		// A negative index counts from the end of the array that the scalar becomes.
		sh.writable(p).MakeArray(vars.Indexed)
	}
	k, ok := sh.keyOf(p)
	if !ok {
		sh.badSubscript(p.String())
		return false
	}
	sh.storeElement(p, k, s, appending)
	return true
}

// retarget changes what a nameref refers to. It reports what goes wrong, and then returns false.
func (sh *Shell) retarget(p place, s string, appending bool) bool {
	v := sh.bound(p)
	if v.Is(vars.Readonly) {
		sh.Errorf("%s: readonly variable", p.sym.Name)
		return false
	}
	name := sh.convert(v.Attr, v.Str, s, appending)
	if !isReference(name) {
		sh.InvalidName(s)
		return false
	}
	v = sh.writable(p)
	v.SetText(name)
	sh.touched(p.sym, v)
	return true
}

// storeScalar assigns to a variable that is no array. p has been resolved and checked already.
func (sh *Shell) storeScalar(p place, s string, appending bool) {
	if v := sh.bound(p); v.Is(vars.Integer | vars.AnyCase | vars.Computed) {
		var old string
		if appending {
			old, _ = sh.current(p).Scalar()
		}
		s = sh.convert(v.Attr, old, s, appending)
		appending = false // the converted value includes the old one
	}
	v := sh.writable(p)
	switch {
	case v.Is(vars.AnyArray):
		// Evaluating the value has turned it into an array, as in `declare -i x; x='x[1]=5'`.
		v.SetElement(vars.Key{Name: "0"}, s)
	case appending:
		v.Append(s)
	default:
		v.SetText(s)
	}
	if sh.opts[optAllexport] {
		v.Attr |= vars.Export
	}
	sh.touched(p.sym, v)
}

// storeElement assigns to the element k of an array. p has been resolved and checked already.
func (sh *Shell) storeElement(p place, k vars.Key, s string, appending bool) {
	if v := sh.bound(p); v != nil && (appending || v.Is(vars.Integer|vars.AnyCase)) {
		old, _ := v.Element(k)
		s = sh.convert(v.Attr, old, s, appending)
	}
	v := sh.writable(p)
	v.MakeArray(vars.Indexed)
	v.SetElement(k, s)
	sh.touched(p.sym, v)
}

// convert returns what a variable with the given attributes holds once s is assigned or appended to old.
// After `declare -i n=1`, n+=2*3 gives 7, and after `declare -u x`, x=a gives A.
func (sh *Shell) convert(a vars.Attr, old, s string, appending bool) string {
	if !appending {
		old = ""
	}
	switch {
	case a&vars.Integer != 0:
		return strconv.FormatInt(sh.mustEvaluate(old)+sh.mustEvaluate(s), 10)
	case a&vars.Upper != 0:
		return sh.locale.Map(old+s, unicode.ToUpper)
	case a&vars.Lower != 0:
		return sh.locale.Map(old+s, unicode.ToLower)
	case a&vars.Capital != 0:
		return mapFirst(sh.locale, sh.locale.Map(old+s, unicode.ToLower), unicode.ToUpper)
	}
	return old + s
}

// storeNumber assigns the result of arithmetic. A plain variable keeps it as a number, which saves formatting it.
func (sh *Shell) storeNumber(p place, n int64) bool {
	if v := sh.plainVariable(p); v != nil {
		v.SetNumber(n)
		return true
	}
	return sh.store(p, strconv.FormatInt(n, 10), false)
}

// Set assigns to a variable or an element. It reports what goes wrong, and then returns false.
func (sh *Shell) Set(reference, value string) bool {
	p, ok := sh.argumentPlace(reference, false)
	if !ok {
		sh.InvalidName(reference)
		return false
	}
	return sh.store(p, value, false)
}

// SetArray replaces an indexed array. It reports what goes wrong, and then returns false.
func (sh *Shell) SetArray(name string, values []string) bool {
	elements := make([]element, len(values))
	for i, s := range values {
		elements[i].value = s
	}
	p, ok := sh.indexedTarget(name)
	return ok && sh.storeList(p, elements, false)
}

// MakeArray turns a variable into an indexed array, and keeps what it holds.
// It reports what goes wrong, and then returns false.
func (sh *Shell) MakeArray(name string) bool {
	p, ok := sh.indexedTarget(name)
	return ok && sh.storeList(p, nil, true)
}

// indexedTarget checks that a name can be made an indexed array. If not, it prints the error and returns false.
func (sh *Shell) indexedTarget(name string) (place, bool) {
	if !IsName(name) {
		sh.InvalidName(name)
		return place{}, false
	}
	p := place{sym: vars.Intern(name)}
	if sh.isAssoc(p) {
		sh.errorAs(sh.builtinName, "%s: not an indexed array", name)
		return p, false
	}
	return p, true
}

// SetElement assigns to an element of an indexed array. It reports what goes wrong, and then returns false.
func (sh *Shell) SetElement(name string, index int, value string) bool {
	k := vars.Key{Index: int64(index), Name: strconv.Itoa(index)}
	p := place{sym: vars.Intern(name), index: &subscript{text: k.Name, fixed: &k}}
	return sh.store(p, value, false)
}

// IsReadonly reports whether a variable, or the one that it refers to, cannot be changed.
func (sh *Shell) IsReadonly(name string) bool {
	p, _ := sh.follow(place{sym: vars.Intern(name)})
	return sh.bound(p).Is(vars.Readonly)
}

// Unset removes a variable, unless it is readonly.
func (sh *Shell) Unset(name string) {
	sym := vars.Intern(name)
	if !sh.vars.Get(sym).Is(vars.Readonly) {
		sh.unsetVariable(sym)
	}
}

// define makes a global for the shell's own use. It replaces any variable of that name, even a readonly one.
func (sh *Shell) define(name string, v vars.Variable, a vars.Attr) {
	v.Attr |= a
	sh.vars.Define(vars.Intern(name), v)
	sh.env = nil
}
