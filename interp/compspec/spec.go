// Package compspec is bash's completion specifications: what complete stores, and what compgen and Tab make of it.
//
// Start with [Spec] and [Spec.Generate]. action.go lists the names of each kind, such as users or functions.
package compspec

import (
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/text"
)

// Letters are the options of a specification, in the syntax of getopts.
const Letters = "abcdefgjksuvo:A:G:W:P:S:X:C:F:"

// The names under which complete -D, -E and -I keep their specifications.
const (
	Default = "-D"
	Empty   = "-E"
	Initial = "-I"
)

// Options are the arguments of -o.
var Options = []string{"bashdefault", "default", "dirnames", "filenames", "noquote", "nosort", "nospace", "plusdirs"}

// shortActions are the actions that have a letter of their own, in the order of Letters.
var shortActions = []string{
	"alias", "builtin", "command", "directory", "export", "file",
	"group", "job", "keyword", "service", "user", "variable",
}

// Spec is a specification: the options that were given to complete or compgen.
// An action with a letter of its own is held in its long form, so -f is -A file.
type Spec struct{ interp.Flags }

// FromFlags checks the options that a builtin was given, and returns those that are a specification.
func FromFlags(sh *interp.Shell, builtin string, flags interp.Flags) (spec Spec, ok bool) {
	for _, flag := range flags {
		i := strings.IndexByte(Letters, flag.Letter)
		switch {
		case i < 0:
			continue
		case i < len(shortActions):
			flag = interp.Flag{Letter: 'A', Value: shortActions[i]}
		case flag.Letter == 'A' && actions[flag.Value] == nil:
			sh.Errorf("%s: %s: invalid action name", builtin, flag.Value)
			return Spec{}, false
		case flag.Letter == 'o' && !slices.Contains(Options, flag.Value):
			sh.Errorf("%s: %s: invalid option name", builtin, flag.Value)
			return Spec{}, false
		}
		spec.Flags = append(spec.Flags, flag)
	}
	return spec, true
}

// Store puts a specification in a table: each option as a letter and its argument, with NULs between them.
func (s Spec) Store(sh *interp.Shell, table interp.Table, name string) {
	var options []string
	for _, flag := range s.Flags {
		options = append(options, string(flag.Letter)+flag.Value)
	}
	// This is the order in which complete -p prints them.
	slices.SortStableFunc(options, func(a, b string) int {
		if a[0] == b[0] && (a[0] == 'o' || a[0] == 'A') {
			return strings.Compare(a, b)
		}
		return strings.IndexByte(Letters, a[0]) - strings.IndexByte(Letters, b[0])
	})
	sh.EditTable(table)[name] = strings.Join(slices.Compact(options), "\x00")
}

// Load returns what Store stored.
func Load(sh *interp.Shell, table interp.Table, name string) (spec Spec, known bool) {
	stored, known := sh.Table(table)[name]
	for option := range strings.SplitSeq(stored, "\x00") {
		if option != "" {
			spec.Flags = append(spec.Flags, interp.Flag{Letter: option[0], Value: option[1:]})
		}
	}
	return spec, known
}

// Option reports whether -o has a name.
func (s Spec) Option(name string) bool {
	return slices.Contains(s.Flags, interp.Flag{Letter: 'o', Value: name})
}

// SetOption adds or removes a name of -o.
func (s *Spec) SetOption(name string, on bool) {
	option := interp.Flag{Letter: 'o', Value: name}
	s.Flags = slices.DeleteFunc(s.Flags, func(f interp.Flag) bool { return f == option })
	if on {
		s.Flags = append(s.Flags, option)
	}
}

func (s Spec) hasAction(name string) bool {
	return slices.Contains(s.Flags, interp.Flag{Letter: 'A', Value: name})
}

// String returns the options as complete takes them, each with a space after it.
func (s Spec) String() (line string) {
	for _, flag := range s.Flags {
		i := slices.Index(shortActions, flag.Value)
		switch {
		case flag.Letter == 'A' && i >= 0:
			line += "-" + Letters[i:i+1] + " "
		case strings.IndexByte("oAF", flag.Letter) >= 0:
			line += "-" + string(flag.Letter) + " " + flag.Value + " "
		default:
			line += "-" + string(flag.Letter) + " " + text.SingleQuote(flag.Value) + " "
		}
	}
	return line
}
