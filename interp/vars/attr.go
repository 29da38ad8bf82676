package vars

import "strings"

// Attr is a set of attributes.
type Attr uint16

// The attributes. Those that declare knows come first, in the order in which it prints their letters.
const (
	Indexed Attr = 1 << iota
	Assoc
	Integer
	Nameref
	Readonly
	Trace
	Export
	Capital
	Lower
	Upper
	Computed // the shell works out the value when it is asked for
	Claimed  // it comes from a temporary assignment, as in `x=1 f`, and `local x` has taken it over
	Lasting  // it comes from a temporary assignment, but stays set after that command

	AnyArray = Indexed | Assoc
	AnyCase  = Capital | Lower | Upper
)

const attrLetters = "aAinrtxclu"

// AttrOf returns the attribute that a letter of declare stands for, or 0.
func AttrOf(letter byte) Attr {
	i := strings.IndexByte(attrLetters, letter)
	if i < 0 {
		return 0
	}
	return 1 << i
}

// String returns the letters that declare prints.
func (a Attr) String() string {
	var letters []byte
	for i := range len(attrLetters) {
		if a&(1<<i) != 0 {
			letters = append(letters, attrLetters[i])
		}
	}
	return string(letters)
}
