package effect

import (
	"slices"
	"strings"
)

// syntax says which of a program's options take a value.
type syntax struct {
	// values are the letters that need one, and attached those that have one only in the same argument, as sed's -i.
	values, attached string
	// longValues are the long options whose value may be the next argument.
	longValues []string
}

// options is a command line as getopt_long reads it: options may follow operands, and long ones may be shortened.
type options struct {
	given    []option
	operands []string
	// dashes is how many operands stand before --, or -1 if there is none.
	dashes int
}

type option struct{ name, value string }

func parse(args []string, s syntax) options {
	o := options{dashes: -1}
	for rest := args[1:]; len(rest) > 0; {
		arg := rest[0]
		rest = rest[1:]
		needsValue := false
		switch {
		case arg == "--":
			o.dashes = len(o.operands)
			o.operands = append(o.operands, rest...)
			return o
		case strings.HasPrefix(arg, "--"):
			name, value, hasValue := strings.Cut(arg, "=")
			o.given = append(o.given, option{name: name, value: value})
			needsValue = !hasValue && option{name: name}.is(s.longValues)
		case len(arg) > 1 && arg[0] == '-':
			needsValue = o.addLetters(arg[1:], s)
		default:
			o.operands = append(o.operands, arg)
		}
		if needsValue && len(rest) > 0 {
			o.given[len(o.given)-1].value = rest[0]
			rest = rest[1:]
		}
	}
	return o
}

// addLetters adds a group of short options, and reports whether the last has its value in the next argument.
func (o *options) addLetters(letters string, s syntax) (needsValue bool) {
	for i := range len(letters) {
		letter := letters[i : i+1]
		if strings.Contains(s.values+s.attached, letter) {
			o.given = append(o.given, option{name: "-" + letter, value: letters[i+1:]})
			return i == len(letters)-1 && strings.Contains(s.values, letter)
		}
		o.given = append(o.given, option{name: "-" + letter})
	}
	return false
}

func (o option) is(names []string) bool {
	isLong := strings.HasPrefix(o.name, "--")
	return slices.ContainsFunc(names, func(name string) bool {
		return name == o.name || isLong && strings.HasPrefix(name, o.name)
	})
}

func (o options) has(names ...string) bool {
	return slices.ContainsFunc(o.given, func(given option) bool { return given.is(names) })
}

// value returns what the last of some options was given, or "".
func (o options) value(names ...string) string {
	for _, given := range slices.Backward(o.given) {
		if given.is(names) {
			return given.value
		}
	}
	return ""
}
