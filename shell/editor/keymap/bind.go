package keymap

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"copsh/interp"
)

// optionOrder is the order in which bind acts on its options, whatever their order on the command line.
const optionOrder = "lpPsSvVfqurxX"

// Bind is the bind builtin.
func (m Map) Bind(args []string) int {
	sh := m.sh
	if !m.sh.EditsLines() {
		sh.Errorf("bind: warning: line editing not enabled")
	}
	flags, lines, ok := sh.ParseFlags(args, "f:lm:pPq:r:sSu:vVx:X")
	if !ok {
		return 2
	}
	named, known := targetNamed(flags.Value('m'))
	if flags.Has('m') && !known {
		return sh.Errorf("bind: `%s': invalid keymap name", flags.Value('m'))
	}
	r := &reader{Map: m, target: named}
	status := 0
	for _, letter := range []byte(optionOrder) {
		if flags.Has(letter) {
			status = max(status, r.runOption(letter, flags.Value(letter)))
		}
	}
	for _, line := range lines {
		if err := r.readLine(line); err != nil {
			sh.Errorf("bind: %v", err) // as in bash, a bad line does not make bind fail
		}
	}
	return status
}

// runOption does what one option of bind asks for, and returns the status.
func (r *reader) runOption(letter byte, value string) int {
	sh := r.sh
	takesFunction := letter == 'q' || letter == 'u'
	if takesFunction && !slices.Contains(r.Functions, value) {
		return sh.Errorf("bind: `%s': unknown function name", value)
	}
	switch letter {
	case 'q':
		return r.printKeysOf(value)
	case 'u':
		for _, sequence := range r.sequencesByAction()[value] {
			r.bind(r.target, sequence, unbound)
		}
	case 'r':
		r.bind(r.target, Decode(value), unbound)
	case 'f':
		if err := r.readFile(value); err != nil {
			return sh.Errorf("bind: %s: cannot read: %s", value, interp.ErrorText(err))
		}
	case 'x':
		return r.bindCommand(strings.TrimSpace(value))
	default:
		return sh.Print("bind", r.listing(letter))
	}
	return 0
}

// sequencesByAction returns, for each action, the sorted key sequences that are bound to it in the target.
func (r *reader) sequencesByAction() map[string][]string {
	keys := r.Keys(cmp.Or(r.target.keymap, r.Main()))
	byAction := map[string][]string{}
	for _, sequence := range slices.Sorted(maps.Keys(keys)) {
		if rest, ok := strings.CutPrefix(sequence, r.target.prefix); ok {
			action := keys[sequence]
			byAction[action] = append(byAction[action], rest)
		}
	}
	// These are two names of one function.
	lastArgument := slices.Concat(byAction["yank-last-arg"], byAction["insert-last-argument"])
	byAction["yank-last-arg"] = lastArgument
	byAction["insert-last-argument"] = lastArgument
	return byAction
}

// printKeysOf is bind -q.
func (r *reader) printKeysOf(function string) int {
	sequences := r.sequencesByAction()[function]
	if len(sequences) == 0 {
		return max(r.sh.Print("bind", function+" is not bound to any keys.\n"), 1)
	}
	return r.sh.Print("bind", function+" can be invoked via "+enumerate(sequences)+"\n")
}

// bindCommand is bind -x, whose argument looks like `"\C-t": command`.
func (r *reader) bindCommand(spec string) int {
	notation, rest, ok := cutQuoted(spec)
	if !ok || spec[0] != '"' || notation == "" {
		return r.sh.Errorf("bind: %s: the keys have to be between double quotes", spec)
	}
	command, ok := strings.CutPrefix(strings.TrimSpace(rest), ":")
	if !ok {
		return r.sh.Errorf("bind: %s: missing colon separator", spec)
	}
	command = strings.TrimSpace(command)
	if text, _, ok := cutQuoted(command); ok {
		command = text
	}
	r.bind(r.target, Decode(notation), Command+command)
	return 0
}

// enumerate lists the first few key sequences, as the end of a sentence.
func enumerate(sequences []string) string {
	const maxShown = 5
	ending := "."
	if len(sequences) > maxShown {
		sequences = sequences[:maxShown]
		ending = ", ..."
	}
	var shown []string
	for _, sequence := range sequences {
		shown = append(shown, encodeQuoted(sequence))
	}
	return strings.Join(shown, ", ") + ending
}

// Listing returns what an option of bind lists, such as the variables for 'v'.
func (m Map) Listing(letter byte) string { return (&reader{Map: m}).listing(letter) }

// listing returns the output of an option that lists something. -P, -V and -S write sentences, while -p, -v and -s
// write the same in the syntax of inputrc.
func (r *reader) listing(letter byte) string {
	switch letter {
	case 'l':
		return strings.Join(r.Functions, "\n") + "\n"
	case 'p', 'P':
		return r.listFunctions(letter == 'P')
	case 'v', 'V':
		return r.listSettings(letter == 'V')
	case 's', 'S':
		return r.listUserActions(Macro, letter == 'S')
	default:
		return r.listUserActions(Command, false)
	}
}

func (r *reader) listFunctions(asSentences bool) string {
	var out strings.Builder
	out.WriteString("\n")
	byAction := r.sequencesByAction()
	for _, function := range r.Functions {
		sequences := byAction[function]
		switch {
		case asSentences && len(sequences) == 0:
			fmt.Fprintf(&out, "%s is not bound to any keys\n", function)
		case asSentences:
			fmt.Fprintf(&out, "%s can be found on %s\n", function, enumerate(sequences))
		case len(sequences) == 0:
			fmt.Fprintf(&out, "# %s (not bound)\n", function)
		default:
			for _, sequence := range sequences {
				fmt.Fprintf(&out, "%s: %s\n", encodeQuoted(sequence), function)
			}
		}
	}
	return out.String()
}

// listUserActions lists the bindings of one kind, which is Macro or Command.
func (r *reader) listUserActions(kind string, asSentences bool) string {
	var out strings.Builder
	byAction := r.sequencesByAction()
	for _, action := range slices.Sorted(maps.Keys(byAction)) {
		text, ok := strings.CutPrefix(action, kind)
		if !ok {
			continue
		}
		for _, sequence := range byAction[action] {
			if asSentences {
				fmt.Fprintf(&out, "%s outputs %s\n", Encode(sequence), Encode(text))
			} else {
				fmt.Fprintf(&out, "%s: %s\n", encodeQuoted(sequence), encodeQuoted(text))
			}
		}
	}
	return out.String()
}
