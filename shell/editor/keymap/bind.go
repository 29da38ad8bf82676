package keymap

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"copsh/interp"
)

// Bind is the bind builtin.
func (m Map) Bind(args []string) (status int) {
	sh := m.sh
	if !sh.Option("emacs") && !sh.Option("vi") {
		sh.Errorf("bind: warning: line editing not enabled")
	}
	flags, lines, ok := sh.Flags(args, "f:lm:pPq:r:sSu:vVx:X")
	if !ok {
		return 2
	}
	r := &reader{Map: m, target: targets[flags.Value('m')]}
	if flags.Has('m') && r.keymap == "" {
		return sh.Errorf("bind: `%s': invalid keymap name", flags.Value('m'))
	}
	for _, letter := range []byte("lpPsSvVfqurxX") {
		if flags.Has(letter) {
			status = max(status, r.option(letter, flags.Value(letter)))
		}
	}
	for _, line := range lines {
		if err := r.line(line); err != nil {
			status = sh.Errorf("bind: %v", err)
		}
	}
	return status
}

// sequences returns, for each action, the keys that the target has bound to it.
func (r *reader) sequences() map[string][]string {
	keys, bound := r.Keys(cmp.Or(r.keymap, r.Main())), map[string][]string{}
	for _, sequence := range slices.Sorted(maps.Keys(keys)) {
		if rest, ok := strings.CutPrefix(sequence, r.prefix); ok {
			bound[keys[sequence]] = append(bound[keys[sequence]], rest)
		}
	}
	return bound
}

func (r *reader) option(letter byte, value string) int {
	sh := r.sh
	switch {
	case (letter == 'q' || letter == 'u') && !slices.Contains(r.Functions, value):
		return sh.Errorf("bind: `%s': unknown function name", value)
	case letter == 'q':
		bound := r.sequences()[value]
		if len(bound) == 0 {
			return max(sh.Print("bind", value+" is not bound to any keys.\n"), 1)
		}
		return sh.Print("bind", value+" can be invoked via "+enumerate(bound)+"\n")
	case letter == 'u':
		for _, sequence := range r.sequences()[value] {
			r.bind(r.target, sequence, "")
		}
	case letter == 'r':
		r.bind(r.target, Decode(value), "")
	case letter == 'f':
		if err := r.file(value); err != nil {
			return sh.Errorf("bind: %s: cannot read: %s", value, interp.ErrorText(err))
		}
	case letter == 'x':
		return r.bindCommand(strings.TrimSpace(value))
	default:
		return sh.Print("bind", r.listing(letter))
	}
	return 0
}

func (r *reader) bindCommand(spec string) int {
	notation, rest, ok := quoted(spec)
	if !ok || spec[0] != '"' || notation == "" {
		return r.sh.Errorf("bind: %s: the keys have to be between double quotes", spec)
	}
	command, ok := strings.CutPrefix(strings.TrimSpace(rest), ":")
	if !ok {
		return r.sh.Errorf("bind: %s: missing colon separator", spec)
	}
	command = strings.TrimSpace(command)
	if text, _, ok := quoted(command); ok {
		command = text
	}
	r.bind(r.target, Decode(notation), Command+command)
	return 0
}

func enumerate(sequences []string) string {
	const most = 5
	var shown []string
	for _, sequence := range sequences[:min(len(sequences), most)] {
		shown = append(shown, encode(sequence))
	}
	if len(sequences) > most {
		return strings.Join(shown, ", ") + ", ..."
	}
	return strings.Join(shown, ", ") + "."
}

// listing lists functions, variables, macros or commands: as sentences for P, V and S, and else as inputrc has them.
func (r *reader) listing(letter byte) string {
	var out strings.Builder
	bound := r.sequences()
	switch letter {
	case 'l':
		return strings.Join(r.Functions, "\n") + "\n"
	case 'p', 'P':
		out.WriteString("\n")
		for _, name := range r.Functions {
			out.WriteString(describe(name, bound[name], letter == 'P'))
		}
	case 'v', 'V':
		for _, name := range slices.Sorted(maps.Keys(r.Settings)) {
			fmt.Fprintf(&out, map[byte]string{'v': "set %s %s\n", 'V': "%s is set to `%s'\n"}[letter], name, r.Setting(name))
		}
	default:
		for _, action := range slices.Sorted(maps.Keys(bound)) {
			text, ok := strings.CutPrefix(action, map[byte]string{'s': Macro, 'S': Macro, 'X': Command}[letter])
			for _, sequence := range bound[action] {
				if keys, text := encode(sequence), encode(text); ok && letter == 'S' {
					fmt.Fprintf(&out, "%s outputs %s\n", keys[1:len(keys)-1], text[1:len(text)-1])
				} else if ok {
					fmt.Fprintf(&out, "%s: %s\n", keys, text)
				}
			}
		}
	}
	return out.String()
}

func describe(function string, sequences []string, sentence bool) (lines string) {
	switch {
	case sentence && len(sequences) == 0:
		return function + " is not bound to any keys\n"
	case sentence:
		return function + " can be found on " + enumerate(sequences) + "\n"
	case len(sequences) == 0:
		return "# " + function + " (not bound)\n"
	}
	for _, sequence := range sequences {
		lines += encode(sequence) + ": " + function + "\n"
	}
	return lines
}
