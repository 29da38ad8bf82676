package vars

import (
	"slices"
	"strconv"
	"unsafe"

	"copsh/interp/vars/array"
)

// Content says which field holds a variable's value.
type Content uint8

// The kinds of content.
const (
	HoldsNothing Content = iota // it is declared and not set
	HoldsText                   // in Str
	HoldsNumber                 // in Num
	HoldsArray                  // in List or Dict
)

// Variable is one binding of a name. The methods that only read take nil for a name that has no binding.
// One that is in a [Store] may be shared with a subshell, so get it with [Store.Writable] before changing it.
type Variable struct {
	Attr  Attr
	Holds Content
	Scope int // 0 for a global

	Str  string
	Num  int64
	List *array.Indexed
	Dict *array.Assoc

	gen    uint64    // the generation of the store that may change it in place
	hidden *Variable // the binding of the same name in an outer scope
	buf    []byte    // the bytes of Str and spare capacity, once Append has been called
}

// Key is an evaluated subscript. The kind of the array says which field counts.
type Key struct {
	Index int64
	Name  string
}

// Text returns a variable that holds a string.
func Text(s string) Variable { return Variable{Holds: HoldsText, Str: s} }

// Number returns a variable that holds a number.
func Number(n int64) Variable { return Variable{Holds: HoldsNumber, Num: n} }

// List returns an indexed array that takes over values.
func List(values []string) Variable {
	return Variable{Attr: Indexed, Holds: HoldsArray, List: array.Of(values)}
}

// Dict returns an associative array that takes over entries.
func Dict(entries *array.Assoc) Variable {
	return Variable{Attr: Assoc, Holds: HoldsArray, Dict: entries}
}

// Is reports whether v has any of the attributes.
func (v *Variable) Is(a Attr) bool { return v != nil && v.Attr&a != 0 }

// Letters returns the attributes as declare prints them.
func (v *Variable) Letters() string {
	if v == nil {
		return ""
	}
	return v.Attr.String()
}

// Hidden returns the binding in an outer scope that v hides, or nil.
func (v *Variable) Hidden() *Variable { return v.hidden }

// Scalar returns the value that $name gives, and whether there is one.
func (v *Variable) Scalar() (string, bool) {
	switch {
	case v == nil:
		return "", false
	case v.Holds == HoldsText:
		return v.Str, true
	case v.Holds == HoldsNumber:
		return strconv.FormatInt(v.Num, 10), true
	case v.List != nil:
		return v.List.Get(0)
	case v.Dict != nil:
		return v.Dict.Get("0")
	}
	return "", false
}

// Values returns what ${name[@]} gives. The caller must not change it.
func (v *Variable) Values() []string {
	switch {
	case v.Is(Indexed):
		return v.List.Values()
	case v.Is(Assoc):
		return v.Dict.Values()
	}
	if s, ok := v.Scalar(); ok {
		return []string{s}
	}
	return nil
}

// Count returns what ${#name[@]} gives.
func (v *Variable) Count() int {
	switch {
	case v.Is(Indexed):
		return v.List.Len()
	case v.Is(Assoc):
		return v.Dict.Len()
	}
	return len(v.Values())
}

// Keys returns what ${!name[@]} gives.
func (v *Variable) Keys() []string {
	if v.Is(Assoc) {
		return v.Dict.Keys()
	}
	if !v.Is(Indexed) {
		return slices.Repeat([]string{"0"}, v.Count())
	}
	keys := make([]string, v.List.Len())
	for i, k := range v.List.Keys() {
		keys[i] = strconv.FormatInt(k, 10)
	}
	return keys
}

// Element returns an element, and whether it is set. A scalar is its own element 0.
func (v *Variable) Element(k Key) (string, bool) {
	switch {
	case v.Is(Indexed):
		return v.List.Get(k.Index)
	case v.Is(Assoc):
		return v.Dict.Get(k.Name)
	case k.Index != 0:
		return "", false
	}
	return v.Scalar()
}

// SetText gives a scalar a string.
func (v *Variable) SetText(s string) {
	v.Holds = HoldsText
	v.Str = s
	v.buf = nil
}

// SetNumber gives a scalar a number.
func (v *Variable) SetNumber(n int64) {
	v.Holds = HoldsNumber
	v.Num = n
	v.Str = ""
	v.buf = nil
}

// Append adds to a scalar in amortised constant time.
func (v *Variable) Append(s string) {
	if v.buf == nil {
		old, _ := v.Scalar()
		v.buf = append(make([]byte, 0, len(old)+len(s)), old...)
	}
	v.buf = append(v.buf, s...)
	// The bytes of buf are never changed once written, so the strings that share them stay valid.
	v.Str = unsafe.String(unsafe.SliceData(v.buf), len(v.buf))
	v.Holds = HoldsText
}

// SetElement stores an element of an array.
func (v *Variable) SetElement(k Key, s string) {
	v.Holds = HoldsArray
	if v.Is(Assoc) {
		v.Dict.Set(k.Name, s)
	} else {
		v.List.Set(k.Index, s)
	}
}

// MakeArray turns a scalar into an array of a kind, whose element 0 is the old value. An array stays as it is.
func (v *Variable) MakeArray(kind Attr) {
	if v.Is(AnyArray) {
		return
	}
	old, set := v.Scalar()
	v.Attr = v.Attr&^Nameref | kind
	v.Str = ""
	v.buf = nil
	v.ClearArray()
	if set {
		v.SetElement(Key{Name: "0"}, old)
	}
}

// ClearArray empties an array.
func (v *Variable) ClearArray() {
	if v.Is(Assoc) {
		v.Dict = &array.Assoc{}
	} else {
		v.List = &array.Indexed{}
	}
}

// CopyValue gives v a value of its own that equals that of from.
func (v *Variable) CopyValue(from *Variable) {
	v.Holds = from.Holds
	v.Str = from.Str
	v.Num = from.Num
	v.buf = nil
	v.List = from.List
	v.Dict = from.Dict
	if v.List != nil {
		v.List = v.List.Clone()
	}
	if v.Dict != nil {
		v.Dict = v.Dict.Clone()
	}
}
