package interp

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"copsh/interp/array"
	"copsh/interp/parse"
)

// symbol is a variable's name, made unique so that compiled code finds the variable without hashing.
type symbol struct {
	name string
	id   int
	// compute gives the value of a variable that the shell keeps up to date, and changed is told of each change.
	compute func(sh *Shell) variable
	changed func(sh *Shell)
}

var symbols = struct {
	sync.RWMutex
	byName map[string]*symbol
	byID   []*symbol
}{byName: make(map[string]*symbol, 128)}

func intern(name string) *symbol {
	symbols.Lock()
	defer symbols.Unlock()
	sym := symbols.byName[name]
	if sym == nil {
		sym = &symbol{name: strings.Clone(name), id: len(symbols.byID)}
		symbols.byName[sym.name], symbols.byID = sym, append(symbols.byID, sym)
	}
	return sym
}

// IsName reports whether s can name a variable.
func IsName(s string) bool { return s != "" && parse.NameLen(s) == len(s) }

type attr uint16

// The attributes, in the order of attrLetters.
const (
	attrIndexed attr = 1 << iota
	attrAssoc
	attrInteger
	attrNameref
	attrReadonly
	attrTrace
	attrExport
	attrCapital
	attrLower
	attrUpper
	attrComputed
	attrClaimed // local has taken over an assignment that precedes eval or source

	attrArray = attrIndexed | attrAssoc
	attrCase  = attrCapital | attrLower | attrUpper

	attrLetters = "aAinrtxclu"
)

func (a attr) String() string {
	var letters []byte
	for i := range len(attrLetters) {
		if a&(1<<i) != 0 {
			letters = append(letters, attrLetters[i])
		}
	}
	return string(letters)
}

// content says which field holds a variable's value.
type content uint8

const (
	holdsNothing content = iota // it is declared and not set
	holdsText
	holdsNumber
	holdsArray
)

// variable is one binding of a name. A local variable hides the one in prev.
type variable struct {
	attr  attr
	holds content
	scope int // 0 for a global
	gen   uint64
	prev  *variable

	str  string
	num  int64
	buf  []byte // room after str for +=
	list *array.Indexed
	dict *array.Assoc
}

func textVariable(s string) variable  { return variable{holds: holdsText, str: s} }
func numberVariable(n int64) variable { return variable{holds: holdsNumber, num: n} }
func listVariable(values []string) variable {
	return variable{attr: attrIndexed, holds: holdsArray, list: array.Of(values)}
}

func (v *variable) is(a attr) bool { return v != nil && v.attr&a != 0 }

// scalar returns the value that $name gives.
func (v *variable) scalar() (string, bool) {
	switch {
	case v == nil:
		return "", false
	case v.holds == holdsText:
		return v.str, true
	case v.holds == holdsNumber:
		return strconv.FormatInt(v.num, 10), true
	case v.list != nil:
		return v.list.Get(0)
	case v.dict != nil:
		return v.dict.Get("0")
	}
	return "", false
}

// values returns what ${name[@]} gives. The caller must not change it.
func (v *variable) values() []string {
	switch {
	case v.is(attrIndexed):
		return v.list.Values()
	case v.is(attrAssoc):
		return v.dict.Values()
	}
	if s, ok := v.scalar(); ok {
		return []string{s}
	}
	return nil
}

func (v *variable) count() int {
	switch {
	case v.is(attrIndexed):
		return v.list.Len()
	case v.is(attrAssoc):
		return v.dict.Len()
	}
	return len(v.values())
}

func (v *variable) keys() []string {
	if v.is(attrAssoc) {
		return v.dict.Keys()
	}
	if !v.is(attrIndexed) {
		return slices.Repeat([]string{"0"}, v.count())
	}
	keys := make([]string, v.list.Len())
	for i, k := range v.list.Keys() {
		keys[i] = strconv.FormatInt(k, 10)
	}
	return keys
}

// makeArray turns a scalar into an array of a kind, whose element 0 is the old value.
func (v *variable) makeArray(kind attr) {
	if v.is(attrArray) {
		return
	}
	old, set := v.scalar()
	v.attr, v.str, v.buf = v.attr&^attrNameref|kind, "", nil
	if kind == attrAssoc {
		v.dict = &array.Assoc{}
	} else {
		v.list = &array.Indexed{}
	}
	if set {
		v.setElement(key{name: "0"}, old)
	}
}

// key is an evaluated subscript. The kind of the array says which field counts.
type key struct {
	index int64
	name  string
}

func (v *variable) element(k key) (string, bool) {
	switch {
	case v.is(attrIndexed):
		return v.list.Get(k.index)
	case v.is(attrAssoc):
		return v.dict.Get(k.name)
	case k.index != 0:
		return "", false
	}
	return v.scalar()
}

func (v *variable) setElement(k key, s string) {
	v.holds = holdsArray
	if v.is(attrAssoc) {
		v.dict.Set(k.name, s)
	} else {
		v.list.Set(k.index, s)
	}
}

// copyValue gives v a value of its own that equals that of from.
func (v *variable) copyValue(from *variable) {
	v.holds, v.str, v.num, v.buf, v.list, v.dict = from.holds, from.str, from.num, nil, from.list, from.dict
	if v.list != nil {
		v.list = v.list.Clone()
	}
	if v.dict != nil {
		v.dict = v.dict.Clone()
	}
}
