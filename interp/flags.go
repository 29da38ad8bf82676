package interp

import (
	"slices"
	"strings"

	"copsh/interp/manual"
)

// Flags are the options that a builtin was given, in order.
type Flags []Flag

// Flag is one option, with its argument if it takes one.
type Flag struct {
	Letter byte
	Plus   bool // it was given as +x
	Value  string
}

// Flags reads the options of a builtin. In spec a colon follows each letter that takes an argument, and a
// leading + allows the +x form. A bad option or --help is answered, and the builtin should then return 2.
func (sh *Shell) Flags(args []string, spec string) (flags Flags, operands []string, ok bool) {
	name, operands := args[0], args[1:]
	spec, allowPlus := strings.CutPrefix(spec, "+")
	for len(operands) > 0 {
		group := operands[0]
		if len(group) < 2 || group[0] != '-' && (group[0] != '+' || !allowPlus) {
			break
		}
		operands = operands[1:]
		if group == "--" {
			break
		}
		if group == "--help" {
			sh.printHelp(name)
			return nil, nil, false
		}
		for i := 1; i < len(group); i++ {
			flag := Flag{Letter: group[i], Plus: group[0] == '+'}
			at := strings.IndexByte(spec, flag.Letter)
			switch {
			case at < 0 || flag.Letter == ':':
				sh.Errorf("%s: %c%c: invalid option", name, group[0], flag.Letter)
				sh.Usage(name)
				return nil, nil, false
			case !strings.HasPrefix(spec[at+1:], ":"):
			case i+1 < len(group):
				flag.Value, i = group[i+1:], len(group)
			case len(operands) > 0:
				flag.Value, operands = operands[0], operands[1:]
			default:
				sh.Errorf("%s: -%c: option requires an argument", name, flag.Letter)
				sh.Usage(name)
				return nil, nil, false
			}
			flags = append(flags, flag)
		}
	}
	return flags, operands, true
}

// Usage shows how a builtin is called, and returns the status of a wrong call.
// For a special builtin in POSIX mode, that ends a script.
func (sh *Shell) Usage(name string) int {
	sh.PrintStderr(name + ": usage: " + manual.Find(name).Synopsis + "\n")
	if slices.Contains(specialBuiltins, name) {
		return sh.specialFailure(2)
	}
	return 2
}

func (sh *Shell) printHelp(name string) { sh.Print(name, manual.Find(name).String()+"\n") }

// askedForHelp answers --help for a builtin that takes no options, and reports whether it did.
func (sh *Shell) askedForHelp(args []string) bool {
	asked := len(args) > 1 && args[1] == "--help"
	if asked {
		sh.printHelp(args[0])
	}
	return asked
}

// Has reports whether an option was given.
func (f Flags) Has(letter byte) bool {
	return slices.ContainsFunc(f, func(flag Flag) bool { return flag.Letter == letter && !flag.Plus })
}

// Last returns the one of some letters that was given last, or 0.
func (f Flags) Last(letters string) (last byte) {
	for _, flag := range f {
		if !flag.Plus && strings.IndexByte(letters, flag.Letter) >= 0 {
			last = flag.Letter
		}
	}
	return last
}

// Value returns the last argument of an option, or "".
func (f Flags) Value(letter byte) (value string) {
	for _, flag := range f {
		if flag.Letter == letter {
			value = flag.Value
		}
	}
	return value
}

func dropDashes(args []string) []string {
	if len(args) > 0 && args[0] == "--" {
		return args[1:]
	}
	return args
}
