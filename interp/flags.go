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

// ParseFlags reads the options of a builtin, whose name is args[0]. The spec is like that of getopts: in "rd:" -r
// stands alone and -d takes an argument. A leading + also allows the form +x.
//
// For a bad option or --help it prints the message and returns false. The builtin should then return 2.
func (sh *Shell) ParseFlags(args []string, spec string) (flags Flags, operands []string, ok bool) {
	name := args[0]
	operands = args[1:]
	spec, allowPlus := strings.CutPrefix(spec, "+")
	for len(operands) > 0 && isFlagGroup(operands[0], allowPlus) {
		group := operands[0]
		operands = operands[1:]
		if group == "--" {
			break
		}
		if group == "--help" {
			sh.printHelp(name)
			return nil, nil, false
		}
		for letters := group[1:]; letters != ""; {
			flag := Flag{Letter: letters[0], Plus: group[0] == '+'}
			letters = letters[1:]
			at := strings.IndexByte(spec, flag.Letter)
			if at < 0 || flag.Letter == ':' {
				sh.Errorf("%s: %c%c: invalid option", name, group[0], flag.Letter)
				sh.Usage(name)
				return nil, nil, false
			}
			if strings.HasPrefix(spec[at+1:], ":") {
				// The argument is the rest of the group, as in -d:, or else the next word.
				switch {
				case letters != "":
					flag.Value, letters = letters, ""
				case len(operands) > 0:
					flag.Value, operands = operands[0], operands[1:]
				default:
					sh.Errorf("%s: -%c: option requires an argument", name, flag.Letter)
					sh.Usage(name)
					return nil, nil, false
				}
			}
			flags = append(flags, flag)
		}
	}
	return flags, operands, true
}

// isFlagGroup reports whether an argument holds options, as -abc does. A lone - is an operand.
func isFlagGroup(arg string, allowPlus bool) bool {
	if len(arg) < 2 {
		return false
	}
	return arg[0] == '-' || arg[0] == '+' && allowPlus
}

// Usage prints a builtin's synopsis after a wrong call, and returns the status for that, 2.
// For a special builtin in POSIX mode, it ends a script instead.
func (sh *Shell) Usage(name string) int {
	sh.PrintStderr(name + ": usage: " + manual.Find(name).Synopsis + "\n")
	if IsSpecialBuiltin(name) {
		return sh.specialBuiltinError(2)
	}
	return 2
}

func (sh *Shell) printHelp(name string) { sh.Print(name, manual.Find(name).String()+"\n") }

// handleHelpOption answers --help for a builtin that takes no options, and reports whether it did.
func (sh *Shell) handleHelpOption(args []string) bool {
	asked := len(args) > 1 && args[1] == "--help"
	if asked {
		sh.printHelp(args[0])
	}
	return asked
}

// Has reports whether an option was given with a -.
func (f Flags) Has(letter byte) bool {
	return slices.ContainsFunc(f, func(flag Flag) bool { return flag.Letter == letter && !flag.Plus })
}

// Last returns whichever of some letters was given last, or 0. It is for options that override each other.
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

// dropDashes drops a leading "--".
func dropDashes(args []string) []string {
	if len(args) > 0 && args[0] == "--" {
		return args[1:]
	}
	return args
}
