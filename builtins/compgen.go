package builtins

import (
	"os"
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/match"
	"copsh/interp/text"
)

// action lists the things of one kind. Those that do not start with the word are dropped afterwards.
type action func(sh *interp.Shell, word string) []string

func fixed(list func(sh *interp.Shell) []string) action {
	return func(sh *interp.Shell, _ string) []string { return list(sh) }
}

func variables(attributes string) action {
	return fixed(func(sh *interp.Shell) []string { return sh.VariableNames(attributes) })
}

func tableNames(t interp.Table) action {
	return fixed(func(sh *interp.Shell) []string { return sortedNames(sh, t) })
}

// columns lists fields of each line of a system file.
func columns(path, separators string, from, to int) action {
	return func(*interp.Shell, string) (names []string) {
		content, _ := os.ReadFile(path)
		for line := range strings.Lines(string(content)) {
			line, _, _ = strings.Cut(line, "#")
			fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(separators, r) })
			names = append(names, fields[min(from, len(fields)):min(to, len(fields))]...)
		}
		return names
	}
}

func jobNames(keep func(*interp.Job) bool) action {
	return func(sh *interp.Shell, _ string) (names []string) {
		for _, j := range sh.Jobs() {
			if name, _, _ := strings.Cut(j.Text(), " "); keep(j) {
				names = append(names, name)
			}
		}
		return names
	}
}

var actions = map[string]action{
	"alias": tableNames(interp.Aliases), "arrayvar": variables("aA"), "export": variables("x"), "variable": variables(""),
	"builtin": fixed((*interp.Shell).BuiltinNames), "function": fixed((*interp.Shell).FunctionNames),
	"disabled": tableNames(interp.Disabled), "helptopic": fixed((*interp.Shell).BuiltinNames),
	"command": commands, "file": (*interp.Shell).Files, "directory": directories,
	"group": columns("/etc/group", ":\n", 0, 1), "user": columns("/etc/passwd", ":\n", 0, 1),
	"service": columns("/etc/services", " \t\n", 0, 1), "hostname": columns("/etc/hosts", " \t\n", 1, 99),
	"job": jobNames(func(*interp.Job) bool { return true }), "running": jobNames((*interp.Job).Running),
	"stopped": jobNames((*interp.Job).Stopped),
	"keyword": func(*interp.Shell, string) []string { return interp.Keywords() },
	"setopt":  func(*interp.Shell, string) []string { return interp.OptionNames(false) },
	"shopt":   func(*interp.Shell, string) []string { return interp.OptionNames(true) },
	"binding": func(*interp.Shell, string) []string { return nil },
	"enabled": func(sh *interp.Shell, _ string) []string {
		return slices.DeleteFunc(sh.BuiltinNames(), func(name string) bool {
			_, off := sh.Table(interp.Disabled)[name]
			return off
		})
	},
	"signal": func(*interp.Shell, string) []string {
		names := slices.DeleteFunc(strings.Fields(interp.SignalTable()), func(s string) bool { return s[0] != 'S' })
		return slices.Concat([]string{"EXIT"}, names, []string{"DEBUG", "ERR", "RETURN"})
	},
}

// actionOrder is the order in which bash lists the kinds, however they were asked for.
var actionOrder = strings.Fields("alias arrayvar binding builtin disabled enabled export function helptopic hostname " +
	"job keyword running setopt shopt signal stopped variable command file user group service directory")

func directories(sh *interp.Shell, word string) []string {
	return slices.DeleteFunc(sh.Files(word), func(path string) bool { return !sh.IsDir(sh.ExpandTilde(path)) })
}

func commands(sh *interp.Shell, word string) []string {
	if strings.Contains(word, "/") {
		return slices.DeleteFunc(sh.Files(word), func(path string) bool { return !sh.UnaryTest('x', sh.ExpandTilde(path)) })
	}
	return sh.Commands(func(name string) bool { return strings.HasPrefix(name, word) })
}

func withPrefix(names []string, word string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, word) })
}

func compgen(sh *interp.Shell, args []string) int {
	flags, operands, ok := sh.Flags(args, specLetters)
	spec, valid := normalize(sh, "compgen", flags)
	switch {
	case !ok || !valid:
		return misuse
	case len(spec) == 0:
		return 0
	}
	word := strings.Join(operands[:min(len(operands), 1)], "")
	found, ok := generate(sh, spec, word)
	if filter := spec.Value('X'); filter != "" {
		negated := filter[0] == '!' && (!strings.HasPrefix(filter, "!(") || !sh.Option("extglob"))
		if negated {
			filter = filter[1:]
		}
		filter = strings.NewReplacer(`\&`, `\&`, "&", string(match.Quote(nil, word))).Replace(filter)
		found = slices.DeleteFunc(found, func(s string) bool { return sh.Matches(filter, s) != negated })
	}
	for i, s := range found {
		found[i] = spec.Value('P') + s + spec.Value('S')
	}
	if hasOption(spec, "plusdirs") || len(found) == 0 && hasOption(spec, "dirnames") {
		found = append(found, directories(sh, word)...)
	}
	if len(found) == 0 && hasOption(spec, "default") {
		found = sh.Files(word)
	}
	if !ok || len(found) == 0 {
		return 1
	}
	return printLines(sh, "compgen", found)
}

func generate(sh *interp.Shell, spec interp.Flags, word string) (found []string, ok bool) {
	for _, name := range actionOrder {
		if slices.Contains(spec, interp.Flag{Letter: 'A', Value: name}) {
			found = append(found, withPrefix(actions[name](sh, word), word)...)
		}
	}
	if spec.Has('G') {
		found = append(found, sh.Glob(spec.Value('G'))...)
	}
	words, ok := sh.ExpandWords(spec.Value('W'))
	found = append(found, withPrefix(words, word)...)
	if spec.Has('F') {
		sh.SetArray("COMP_WORDS", nil)
		for name, value := range map[string]string{"COMP_CWORD": "-1", "COMP_LINE": "", "COMP_POINT": "0"} {
			sh.Set(name, value)
		}
		ok = sh.Attempt(func() { sh.Call([]string{spec.Value('F'), "compgen", word, ""}) })
		found = append(found, sh.Array("COMPREPLY")...)
		for _, name := range []string{"COMP_WORDS", "COMP_CWORD", "COMP_LINE", "COMP_POINT", "COMPREPLY"} {
			sh.Unset(name)
		}
	}
	if spec.Has('C') {
		output := sh.Output(spec.Value('C') + " compgen " + text.Single(word) + " ''")
		found = append(found, strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })...)
	}
	return found, ok
}
