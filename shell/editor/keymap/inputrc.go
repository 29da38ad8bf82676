package keymap

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"copsh/interp"
)

// readlineVersion is the one that goes with bash 5.2, for $if version.
const readlineVersion = 8.2

// ReadInitFile reads $INPUTRC, ~/.inputrc or /etc/inputrc, whichever comes first.
func (m Map) ReadInitFile() {
	for _, path := range []string{cmp.Or(m.sh.Get("INPUTRC"), "~/.inputrc"), "/etc/inputrc"} {
		err := (&reader{Map: m}).file(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			m.sh.Errorf("%s: %s", path, interp.ErrorText(err))
		}
		return
	}
}

// reader reads the language of inputrc, which bind also takes.
type reader struct {
	Map
	target
	conditions []bool   // of each open $if, whether its lines count
	open       []string // the files that are being read
}

// file reads a file. A bad line is reported, and the rest still counts.
func (r *reader) file(path string) error {
	if path = r.sh.Path(r.sh.ExpandTilde(path)); slices.Contains(r.open, path) {
		return errors.New("it includes itself")
	}
	content, err := os.ReadFile(path)
	r.open = append(r.open, path)
	for i, line := range strings.Split(strings.TrimPrefix(string(content), "\ufeff"), "\n") {
		if err := r.line(line); err != nil {
			r.sh.PrintStderr(fmt.Sprintf("copsh: %s: line %d: %v\n", path, i+1, err))
		}
	}
	r.open = r.open[:len(r.open)-1]
	return err
}

func firstWord(s string) (word, rest string) {
	s = strings.TrimSpace(s)
	if i := strings.IndexAny(s, " \t"); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}

func (r *reader) line(line string) error {
	word, rest := firstWord(line)
	switch word, last := strings.ToLower(word), len(r.conditions)-1; {
	case word == "" || word[0] == '#':
	case word == "$if":
		r.conditions = append(r.conditions, r.holds(strings.ToLower(rest)))
	case (word == "$else" || word == "$endif") && last < 0:
		return fmt.Errorf("%s has no $if", word)
	case word == "$else":
		r.conditions[last] = !r.conditions[last]
	case word == "$endif":
		r.conditions = r.conditions[:last]
	case slices.Contains(r.conditions, false):
	case word == "$include":
		if err := r.file(rest); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s: %s", rest, interp.ErrorText(err))
		}
	case word == "set":
		return r.set(firstWord(rest))
	default:
		return r.binding(line)
	}
	return nil
}

func (r *reader) holds(test string) bool {
	i := strings.IndexAny(test, "=!<>")
	if i < 0 {
		name, _ := firstWord(test)
		return name == "bash" || name == "copsh"
	}
	rest := strings.TrimLeft(test[i:], "=!<>")
	name, operator := strings.TrimSpace(test[:i]), test[i:len(test)-len(rest)]
	value, _ := firstWord(rest)
	switch term := strings.ToLower(r.sh.Get("TERM")); name {
	case "version":
		n, _ := strconv.ParseFloat(value, 64)
		order := []string{"<", "=", ">"}[cmp.Compare(readlineVersion, n)+1]
		return strings.Contains(operator, order) != (operator == "!=")
	case "term":
		return term == value || strings.HasPrefix(term, value+"-")
	case "mode":
		name = "editing-mode"
	}
	return strings.EqualFold(r.Setting(name), value) != (operator == "!=")
}

// quoted splits off the text between the quotes that s starts with, still in its notation.
func quoted(s string) (text, rest string, ok bool) {
	if s == "" || s[0] != '"' && s[0] != '\'' {
		return "", s, false
	}
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return s[1:i], s[i+1:], true
		}
	}
	return "", s, false
}

func (r *reader) set(name, value string) error {
	name = strings.ToLower(name)
	word, _ := firstWord(strings.ToLower(value))
	usual, known := r.Settings[name]
	if text, _, ok := quoted(value); ok {
		value = text
	}
	switch {
	case !known:
		return fmt.Errorf("%s: unknown variable name", name)
	case name == "keymap" && targets[word].keymap != "":
		r.target = targets[word]
	case name == "editing-mode" && (word == "emacs" || word == "vi"):
		if r.target = (target{}); r.sh.Option("emacs") || r.sh.Option("vi") {
			r.sh.SetOption(word, false, true)
		}
	case name == "keymap" || name == "editing-mode":
		return fmt.Errorf("%s: could not set value to `%s'", name, value)
	case usual != "on" && usual != "off":
		r.sh.EditTable(interp.EditorSettings)[name] = value
	case word == "" || word == "on" || word == "1":
		r.sh.EditTable(interp.EditorSettings)[name] = "on"
	default:
		r.sh.EditTable(interp.EditorSettings)[name] = "off"
	}
	return nil
}

// splitBinding separates the keys of a binding from what follows its colon.
func splitBinding(line string) (sequence, rest string, err error) {
	line = strings.TrimSpace(line)
	if notation, after, ok := quoted(line); ok {
		sequence, rest = Decode(notation), after
	} else if i := strings.IndexAny(line, ": \t"); i > 0 {
		sequence, rest = decodeName(line[:i]), line[i:]
	}
	if sequence == "" {
		return "", "", fmt.Errorf("%s: no key sequence and colon", line)
	}
	return sequence, strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(rest), ":")), nil
}

// binding reads a line such as "\C-a": beginning-of-line. As in readline, an unknown function unbinds the keys.
func (r *reader) binding(line string) error {
	sequence, rest, err := splitBinding(line)
	if err != nil {
		return err
	}
	action, _ := firstWord(strings.ToLower(rest))
	if notation, _, ok := quoted(rest); ok {
		action = Macro + Decode(notation)
	} else if !slices.Contains(r.Functions, action) {
		action = ""
	}
	r.bind(r.target, sequence, action)
	return nil
}
