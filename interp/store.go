package interp

import (
	"strconv"
	"unicode"
	"unsafe"

	"copsh/interp/array"
)

// plain returns the variable at p if storing into it needs no more than a write.
func (sh *Shell) plain(p place) *variable {
	v := sh.binding(p.sym)
	if v != nil && v.attr == 0 && v.gen == sh.gen && p.index == nil && p.sym.changed == nil && !sh.opts[optAllexport] {
		return v
	}
	return nil
}

// target resolves p for a change. It reports a readonly variable, and then returns false.
func (sh *Shell) target(p place) (place, bool) {
	p, ok := sh.follow(p)
	if ok && sh.binding(p.sym).is(attrReadonly) {
		sh.Errorf("%s: readonly variable", p.sym.name)
		return p, false
	}
	return p, ok
}

// store assigns to a place, or appends to it. It reports what goes wrong, and then returns false.
func (sh *Shell) store(p place, s string, appending bool) bool {
	if v := sh.plain(p); v != nil && !appending {
		v.holds, v.str, v.buf = holdsText, s, nil
		return true
	}
	p, ok := sh.target(p)
	if !ok {
		return false
	}
	v := sh.binding(p.sym)
	if p.index != nil || v.is(attrArray) {
		k, ok := sh.keyOf(p)
		if ok {
			sh.storeElement(p.sym, k, s, appending)
		}
		return ok
	}
	if v.is(attrNameref) && !IsReference(s) {
		sh.Errorf("`%s': not a valid identifier", s)
		return false
	}
	sh.storeScalar(p.sym, s, appending)
	return true
}

func (sh *Shell) storeScalar(sym *symbol, s string, appending bool) {
	if v := sh.binding(sym); v.is(attrInteger | attrCase | attrComputed) {
		old, _ := v.scalar()
		s, appending = sh.convert(v.attr, old, s, appending), false
	}
	v := sh.writable(sym)
	if appending {
		v.append(s)
	} else {
		v.holds, v.str, v.buf = holdsText, s, nil
	}
	if sh.opts[optAllexport] {
		v.attr |= attrExport
	}
	sh.touched(sym, v)
}

// append adds to a scalar in amortised constant time. The bytes of buf are never changed once written,
// so the strings that share them stay valid.
func (v *variable) append(s string) {
	if v.buf == nil {
		old, _ := v.scalar()
		v.buf = append(make([]byte, 0, len(old)+len(s)), old...)
	}
	v.buf = append(v.buf, s...)
	v.holds, v.str = holdsText, unsafe.String(unsafe.SliceData(v.buf), len(v.buf))
}

func (sh *Shell) storeElement(sym *symbol, k key, s string, appending bool) {
	if v := sh.binding(sym); v != nil && (appending || v.is(attrInteger|attrCase)) {
		old, _ := v.element(k)
		s = sh.convert(v.attr, old, s, appending)
	}
	v := sh.writable(sym)
	v.makeArray(attrIndexed)
	v.setElement(k, s)
	sh.touched(sym, v)
}

// convert returns what a variable with the given attributes holds once s is assigned or appended.
func (sh *Shell) convert(a attr, old, s string, appending bool) string {
	if !appending {
		old = ""
	}
	switch {
	case a&attrInteger != 0:
		return strconv.FormatInt(sh.mustEvaluate(old)+sh.mustEvaluate(s), 10)
	case a&attrUpper != 0:
		return sh.locale.Map(old+s, unicode.ToUpper)
	case a&attrLower != 0:
		return sh.locale.Map(old+s, unicode.ToLower)
	case a&attrCapital != 0:
		return sh.mapFirst(sh.locale.Map(old+s, unicode.ToLower), unicode.ToUpper)
	}
	return old + s
}

func (sh *Shell) storeNumber(p place, n int64) bool {
	if v := sh.plain(p); v != nil {
		v.holds, v.num, v.str, v.buf = holdsNumber, n, "", nil
		return true
	}
	return sh.store(p, strconv.FormatInt(n, 10), false)
}

// element is an expanded word of a compound assignment.
type element struct {
	key, value       string
	keyed, appending bool
}

// clearArray empties an array, or makes a scalar an empty indexed one.
func (v *variable) clearArray() {
	v.makeArray(attrIndexed)
	if v.is(attrAssoc) {
		v.dict = &array.Assoc{}
	} else {
		v.list = &array.Indexed{}
	}
}

// storeList makes a compound assignment.
func (sh *Shell) storeList(p place, elements []element, appending bool) bool {
	p, ok := sh.target(p)
	if !ok {
		return false
	}
	if p.index != nil {
		sh.Errorf("%s: cannot assign list to array member", p)
		return false
	}
	v := sh.writable(p.sym)
	before := v.dict
	if v.makeArray(attrIndexed); !appending {
		v.clearArray()
	}
	v.holds = holdsArray
	sh.touched(p.sym, v)
	if v.is(attrAssoc) {
		sh.storePairs(p.sym, elements, before)
		return true
	}
	next := v.list.End()
	for _, e := range elements {
		if e.keyed {
			index, ok := sh.position(p.sym, sh.mustEvaluate(e.key))
			if !ok {
				sh.Errorf("[%s]=%s: bad array subscript", e.key, e.value)
				continue
			}
			next = index
		}
		sh.storeElement(p.sym, key{index: next}, e.value, e.appending)
		next++
	}
	return true
}

// storePairs fills an associative array from [key]=value words, or from keys and values in turn.
// As in bash, [key]+=value appends to what the array held before the assignment.
func (sh *Shell) storePairs(sym *symbol, elements []element, before *array.Assoc) {
	alternating := len(elements) > 0 && !elements[0].keyed
	for i := 0; i < len(elements); i++ {
		e := elements[i]
		if alternating {
			e = element{key: e.value, keyed: true}
			if i++; i < len(elements) {
				e.value = elements[i].value
			}
		}
		switch {
		case !e.keyed:
			sh.Errorf("%s: %s: must use subscript when assigning associative array", sym.name, e.value)
		case e.key == "":
			sh.Errorf("%s: bad array subscript", sym.name)
		default:
			old, _ := before.Get(e.key)
			sh.storeElement(sym, key{name: e.key}, sh.convert(sh.binding(sym).attr, old, e.value, e.appending), false)
		}
	}
}

// Set assigns to a variable or an element. It reports what goes wrong, and then returns false.
func (sh *Shell) Set(reference, value string) bool {
	p, ok := placeOf(reference)
	if !ok {
		sh.Errorf("`%s': not a valid identifier", reference)
		return false
	}
	return sh.store(p, value, false)
}

// SetArray replaces an indexed array. It reports what goes wrong, and then returns false.
func (sh *Shell) SetArray(name string, values []string) bool {
	p, ok := sh.follow(place{sym: intern(name)})
	if !ok || !IsName(name) || sh.binding(p.sym).is(attrAssoc) {
		sh.Errorf("%s: not an indexed array", name)
		return false
	}
	elements := make([]element, len(values))
	for i, s := range values {
		elements[i].value = s
	}
	return sh.storeList(p, elements, false)
}

// SetElement assigns to an element of an indexed array. It reports what goes wrong, and then returns false.
func (sh *Shell) SetElement(name string, index int, value string) bool {
	k := key{int64(index), strconv.Itoa(index)}
	return sh.store(place{intern(name), &subscript{text: k.name, fixed: &k}}, value, false)
}

// Unset removes a variable, unless it is readonly.
func (sh *Shell) Unset(name string) {
	if sym := intern(name); !sh.binding(sym).is(attrReadonly) {
		sh.unbind(sym)
	}
}

// define makes a global for the shell's own use, whatever the name held.
func (sh *Shell) define(name string, v variable, a attr) {
	sym := intern(name)
	bound := sh.bindIn(sym, 0)
	v.attr, v.gen = v.attr|a|bound.attr&attrExport, sh.gen
	*bound = v
	sh.env = nil
}
