package builtins

import (
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/text"
)

// specLetters are the options that complete and compgen share.
const specLetters = "abcdefgjksuvo:A:G:W:P:S:X:C:F:"

var (
	completionOptions = strings.Fields("bashdefault default dirnames filenames noquote nosort nospace plusdirs")
	// shortActions are the actions that have a letter of their own, in the order of specLetters.
	shortActions = strings.Fields("alias builtin command directory export file group job keyword service user variable")
	// defaultSpecs are the names under which -D, -E and -I keep their specifications.
	defaultSpecs = map[byte]string{'D': "-D", 'E': "-E", 'I': "-I"}
)

// normalize checks a specification, and turns each letter of an action into -A with its name.
func normalize(sh *interp.Shell, builtin string, flags interp.Flags) (spec interp.Flags, ok bool) {
	for _, flag := range flags {
		switch i := strings.IndexByte(specLetters, flag.Letter); {
		case i < 0:
			continue
		case i < len(shortActions):
			flag = interp.Flag{Letter: 'A', Value: shortActions[i]}
		case flag.Letter == 'A' && actions[flag.Value] == nil:
			sh.Errorf("%s: %s: invalid action name", builtin, flag.Value)
			return nil, false
		case flag.Letter == 'o' && !slices.Contains(completionOptions, flag.Value):
			sh.Errorf("%s: %s: invalid option name", builtin, flag.Value)
			return nil, false
		}
		spec = append(spec, flag)
	}
	return spec, true
}

// A specification is stored as its options, each a letter and its argument, with NULs between them.
func encodeSpec(spec interp.Flags) string {
	var options []string
	for _, flag := range spec {
		options = append(options, string(flag.Letter)+flag.Value)
	}
	slices.SortStableFunc(options, func(a, b string) int {
		if a[0] == b[0] && (a[0] == 'o' || a[0] == 'A') {
			return strings.Compare(a, b)
		}
		return strings.IndexByte(specLetters, a[0]) - strings.IndexByte(specLetters, b[0])
	})
	return strings.Join(slices.Compact(options), "\x00")
}

func decodeSpec(stored string) (spec interp.Flags) {
	for option := range strings.SplitSeq(stored, "\x00") {
		if option != "" {
			spec = append(spec, interp.Flag{Letter: option[0], Value: option[1:]})
		}
	}
	return spec
}

func specNames(flags interp.Flags, operands []string) []string {
	if letter := flags.Last("DEI"); letter != 0 {
		return []string{defaultSpecs[letter]}
	}
	return operands
}

func complete(sh *interp.Shell, args []string) (status int) {
	flags, names, ok := sh.Flags(args, specLetters+"prDEI")
	spec, valid := normalize(sh, "complete", flags)
	switch names = specNames(flags, names); {
	case !ok || !valid:
		return misuse
	case flags.Has('r') && len(names) == 0:
		clear(sh.EditTable(interp.Completions))
	case flags.Has('r'):
		return removeNames(sh, "complete", interp.Completions, names)
	case flags.Has('p') || len(args) == 1:
		return printSpecs(sh, names)
	case len(names) == 0:
		return usage(sh, "complete")
	}
	for _, name := range names {
		sh.EditTable(interp.Completions)[name] = encodeSpec(spec)
	}
	return 0
}

func printSpecs(sh *interp.Shell, names []string) (status int) {
	if len(names) == 0 {
		names = sortedNames(sh, interp.Completions)
	}
	for _, name := range names {
		stored, known := sh.Table(interp.Completions)[name]
		if !known {
			status = sh.Errorf("complete: %s: no completion specification", name)
			continue
		}
		line := "complete "
		for _, flag := range decodeSpec(stored) {
			switch i := slices.Index(shortActions, flag.Value); {
			case flag.Letter == 'A' && i >= 0:
				line += "-" + specLetters[i:i+1] + " "
			case strings.IndexByte("oAF", flag.Letter) >= 0:
				line += "-" + string(flag.Letter) + " " + flag.Value + " "
			default:
				line += "-" + string(flag.Letter) + " " + text.Single(flag.Value) + " "
			}
		}
		sh.Print("complete", line+sh.Locale().Traced(name)+"\n")
	}
	return status
}

func compopt(sh *interp.Shell, args []string) (status int) {
	flags, names, ok := sh.Flags(args, "+o:DEI")
	changes, valid := normalize(sh, "compopt", flags)
	if !ok || !valid {
		return misuse
	}
	if names = specNames(flags, names); len(names) == 0 {
		return sh.Errorf("compopt: not currently executing completion function")
	}
	for _, name := range names {
		stored, known := sh.Table(interp.Completions)[name]
		if !known {
			status = sh.Errorf("compopt: %s: no completion specification", name)
			continue
		}
		spec := decodeSpec(stored)
		for _, change := range changes {
			spec = slices.DeleteFunc(spec, func(f interp.Flag) bool { return f.Letter == 'o' && f.Value == change.Value })
			if !change.Plus {
				spec = append(spec, change)
			}
		}
		if sh.EditTable(interp.Completions)[name] = encodeSpec(spec); len(changes) == 0 {
			sh.Print("compopt", describeOptions(spec)+name+"\n")
		}
	}
	return status
}

func hasOption(spec interp.Flags, name string) bool {
	return slices.Contains(spec, interp.Flag{Letter: 'o', Value: name})
}

func describeOptions(spec interp.Flags) string {
	line := "compopt "
	for _, option := range completionOptions {
		if hasOption(spec, option) {
			line += "-o " + option + " "
		} else {
			line += "+o " + option + " "
		}
	}
	return line
}
