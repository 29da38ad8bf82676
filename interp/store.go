package interp

import (
	"strconv"
	"unicode"

	"copsh/interp/vars"
)

// plainVariable is the fast path of an assignment. It returns the variable at ref if that can simply be overwritten:
// it has no attributes or special meaning, and is not shared with another shell. Otherwise it returns nil.
func (sh *Shell) plainVariable(ref varRef) *vars.Variable {
	if ref.index != nil || ref.global || ref.sym.Special != 0 {
		return nil
	}
	v := sh.vars.Get(ref.sym)
	if v == nil || v.Attr != 0 {
		return nil
	}
	if !sh.vars.Owns(v) || sh.opts[optAllexport] {
		return nil
	}
	return v
}

// assignmentTarget follows namerefs to what an assignment to ref would change. If that is readonly, or a
// nameref is invalid, it prints the error and returns false.
func (sh *Shell) assignmentTarget(ref varRef) (varRef, bool) {
	ref, ok := sh.followNamerefs(ref)
	v := sh.storedVar(ref)
	if !ok {
		if v.Is(vars.Nameref) && !IsName(v.Str) {
			sh.ReportInvalidName(v.Str)
		}
		return ref, false
	}
	if v.Is(vars.Readonly) {
		sh.Errorf("%s: readonly variable", ref.sym.Name)
		return ref, false
	}
	return ref, true
}

// store assigns to a variable or an element, or appends to it. It reports what goes wrong, and then returns false.
func (sh *Shell) store(ref varRef, s string, appending bool) bool {
	if v := sh.plainVariable(ref); v != nil && !appending {
		v.SetText(s)
		return true
	}
	ref, ok := sh.assignmentTarget(ref)
	if !ok {
		return false
	}
	v := sh.storedVar(ref)
	switch {
	case v.Is(vars.Nameref) && ref.index != nil:
		sh.ReportInvalidName("")
		return false
	case v.Is(vars.Nameref):
		// A nameref that has no target yet takes the value as its target: `declare -n r; r=x`.
		return sh.setNamerefTarget(ref, s, false)
	case ref.index == nil && !v.Is(vars.AnyArray):
		sh.storeScalar(ref, s, appending)
		return true
	case v != nil && !v.Is(vars.AnyArray|vars.Computed):
		// A negative index counts from the end of the array that the scalar becomes.
		sh.writableVar(ref).MakeArray(vars.Indexed)
	}
	k, ok := sh.evalSubscript(ref)
	if !ok {
		sh.reportBadSubscript(ref.String())
		return false
	}
	sh.storeElement(ref, k, s, appending)
	return true
}

// setNamerefTarget changes what a nameref refers to. It reports what goes wrong, and then returns false.
func (sh *Shell) setNamerefTarget(ref varRef, s string, appending bool) bool {
	v := sh.storedVar(ref)
	if v.Is(vars.Readonly) {
		sh.Errorf("%s: readonly variable", ref.sym.Name)
		return false
	}
	name := sh.applyAttributes(v.Attr, v.Str, s, appending)
	if !isVarRef(name) {
		sh.ReportInvalidName(s)
		return false
	}
	v = sh.writableVar(ref)
	v.SetText(name)
	sh.varChanged(ref.sym, v)
	return true
}

// storeScalar assigns to a variable that is no array. ref has been resolved and checked already.
func (sh *Shell) storeScalar(ref varRef, s string, appending bool) {
	if v := sh.storedVar(ref); v.Is(vars.Integer | vars.AnyCase | vars.Computed) {
		var old string
		if appending {
			old, _ = sh.readVar(ref).Scalar()
		}
		s = sh.applyAttributes(v.Attr, old, s, appending)
		appending = false // the converted value includes the old one
	}
	v := sh.writableVar(ref)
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
	sh.varChanged(ref.sym, v)
}

// storeElement assigns to the element k of an array. ref has been resolved and checked already.
func (sh *Shell) storeElement(ref varRef, k vars.Key, s string, appending bool) {
	if v := sh.storedVar(ref); v != nil && (appending || v.Is(vars.Integer|vars.AnyCase)) {
		old, _ := v.Element(k)
		s = sh.applyAttributes(v.Attr, old, s, appending)
	}
	v := sh.writableVar(ref)
	v.MakeArray(vars.Indexed)
	v.SetElement(k, s)
	sh.varChanged(ref.sym, v)
}

// applyAttributes returns what a variable with the given attributes holds once s is assigned or appended to old.
// After `declare -i n=1`, n+=2*3 gives 7, and after `declare -u x`, x=a gives A.
func (sh *Shell) applyAttributes(a vars.Attr, old, s string, appending bool) string {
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
func (sh *Shell) storeNumber(ref varRef, n int64) bool {
	if v := sh.plainVariable(ref); v != nil {
		v.SetNumber(n)
		return true
	}
	return sh.store(ref, strconv.FormatInt(n, 10), false)
}

// Set assigns to a variable or an element. It reports what goes wrong, and then returns false.
func (sh *Shell) Set(reference, value string) bool {
	ref, ok := sh.parseVarArgument(reference, false)
	if !ok {
		sh.ReportInvalidName(reference)
		return false
	}
	return sh.store(ref, value, false)
}

// SetArray replaces an indexed array. It reports what goes wrong, and then returns false.
func (sh *Shell) SetArray(name string, values []string) bool {
	elements := make([]element, len(values))
	for i, s := range values {
		elements[i].value = s
	}
	ref, ok := sh.indexedTarget(name)
	return ok && sh.storeList(ref, elements, false)
}

// MakeArray turns a variable into an indexed array, and keeps what it holds.
// It reports what goes wrong, and then returns false.
func (sh *Shell) MakeArray(name string) bool {
	ref, ok := sh.indexedTarget(name)
	return ok && sh.storeList(ref, nil, true)
}

// indexedTarget checks that a name can be made an indexed array. If not, it prints the error and returns false.
func (sh *Shell) indexedTarget(name string) (varRef, bool) {
	if !IsName(name) {
		sh.ReportInvalidName(name)
		return varRef{}, false
	}
	ref := varRef{sym: vars.Intern(name)}
	if sh.isAssoc(ref) {
		sh.commandErrorf(sh.builtinName, "%s: not an indexed array", name)
		return ref, false
	}
	return ref, true
}

// SetElement assigns to an element of an indexed array. It reports what goes wrong, and then returns false.
func (sh *Shell) SetElement(name string, index int, value string) bool {
	k := vars.Key{Index: int64(index), Name: strconv.Itoa(index)}
	ref := varRef{sym: vars.Intern(name), index: &subscript{text: k.Name, key: &k}}
	return sh.store(ref, value, false)
}

// IsReadonly reports whether a variable, or the one that it refers to, cannot be changed.
func (sh *Shell) IsReadonly(name string) bool {
	ref, _ := sh.followNamerefs(varRef{sym: vars.Intern(name)})
	return sh.storedVar(ref).Is(vars.Readonly)
}

// Unset removes a variable, unless it is readonly.
func (sh *Shell) Unset(name string) {
	sym := vars.Intern(name)
	if !sh.vars.Get(sym).Is(vars.Readonly) {
		sh.unsetVariable(sym)
	}
}

// defineGlobal makes a global for the shell's own use. It replaces any variable of that name, even a readonly one.
func (sh *Shell) defineGlobal(name string, v vars.Variable, a vars.Attr) {
	v.Attr |= a
	sh.vars.Define(vars.Intern(name), v)
	sh.env = nil
}
