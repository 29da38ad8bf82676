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

// ReadInitFile reads $INPUTRC, or ~/.inputrc if that is not set. If the file does not exist it reads /etc/inputrc.
func (m Map) ReadInitFile() {
	userFile := cmp.Or(m.sh.Get("INPUTRC"), "~/.inputrc")
	for _, path := range []string{userFile, "/etc/inputrc"} {
		r := &reader{Map: m}
		err := r.readFile(path)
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
	target     target   // where bindings go, which "set keymap" changes
	conditions []bool   // for each open $if, whether the lines of its current branch count
	openFiles  []string // the files that are being read, each included by the one before
}

// readFile reads an inputrc file. A bad line is reported, and the other lines still count.
func (r *reader) readFile(path string) error {
	const byteOrderMark = "\ufeff"
	path = r.sh.Path(r.sh.ExpandTilde(path))
	if slices.Contains(r.openFiles, path) {
		return errors.New("it includes itself")
	}
	content, err := os.ReadFile(path)
	r.openFiles = append(r.openFiles, path)
	text := strings.TrimPrefix(string(content), byteOrderMark)
	for i, line := range strings.Split(text, "\n") {
		if err := r.readLine(line); err != nil {
			r.sh.PrintStderr(fmt.Sprintf("copsh: %s: line %d: %v\n", path, i+1, err))
		}
	}
	r.openFiles = r.openFiles[:len(r.openFiles)-1]
	return err
}

// cutWord returns the first word of s and what follows it, both without blanks around them.
func cutWord(s string) (word, rest string) {
	s = strings.TrimSpace(s)
	if i := strings.IndexAny(s, " \t"); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}

// readLine acts on one line of inputrc.
func (r *reader) readLine(line string) error {
	word, rest := cutWord(line)
	word = strings.ToLower(word)
	switch {
	case word == "" || word[0] == '#':
		return nil
	case word == "$if" || word == "$else" || word == "$endif":
		return r.readConditional(word, rest)
	case slices.Contains(r.conditions, false):
		return nil // the line is in a branch that is not taken
	case word == "$include":
		return r.include(rest)
	case word == "set":
		return r.set(cutWord(rest))
	}
	return r.readBinding(line)
}

func (r *reader) readConditional(directive, test string) error {
	if directive == "$if" {
		r.conditions = append(r.conditions, r.evaluate(strings.ToLower(test)))
		return nil
	}
	last := len(r.conditions) - 1
	if last < 0 {
		return fmt.Errorf("%s has no $if", directive)
	}
	if directive == "$else" {
		r.conditions[last] = !r.conditions[last]
	} else {
		r.conditions = r.conditions[:last]
	}
	return nil
}

// include reads the file of an $include. One that does not exist is no error.
func (r *reader) include(path string) error {
	err := r.readFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %s", path, interp.ErrorText(err))
	}
	return nil
}

// evaluate returns the result of the test of an $if, such as "bash", "mode=vi", "term=xterm" or "version >= 7.0".
func (r *reader) evaluate(test string) bool {
	const operatorCharacters = "=!<>"
	at := strings.IndexAny(test, operatorCharacters)
	if at < 0 {
		application, _ := cutWord(test)
		return application == "bash" || application == "copsh"
	}
	name := strings.TrimSpace(test[:at])
	rest := strings.TrimLeft(test[at:], operatorCharacters)
	operator := strings.TrimSuffix(test[at:], rest)
	value, _ := cutWord(rest)
	switch name {
	case "version":
		return compareVersion(operator, value)
	case "term":
		// term=xterm also holds for xterm-256color.
		terminal := strings.ToLower(r.sh.Get("TERM"))
		return terminal == value || strings.HasPrefix(terminal, value+"-")
	case "mode":
		name = "editing-mode"
	}
	equal := strings.EqualFold(r.Setting(name), value)
	if operator == "!=" {
		return !equal
	}
	return equal
}

func compareVersion(operator, value string) bool {
	version, _ := strconv.ParseFloat(value, 64)
	switch {
	case operator == "!=":
		return readlineVersion != version
	case readlineVersion < version:
		return strings.Contains(operator, "<")
	case readlineVersion == version:
		return strings.Contains(operator, "=")
	}
	return strings.Contains(operator, ">")
}

// cutQuoted returns the text between the quotes that s starts with, not yet decoded, and what follows them.
func cutQuoted(s string) (text, rest string, ok bool) {
	if !strings.HasPrefix(s, `"`) && !strings.HasPrefix(s, "'") {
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

// splitBinding separates the keys of a binding from what follows its colon.
func splitBinding(line string) (sequence, rest string, err error) {
	line = strings.TrimSpace(line)
	if notation, after, ok := cutQuoted(line); ok {
		sequence = Decode(notation)
		rest = after
	} else if i := strings.IndexAny(line, ": \t"); i > 0 {
		sequence = decodeName(line[:i])
		rest = line[i:]
	}
	if sequence == "" {
		return "", "", fmt.Errorf("%s: no key sequence and colon", line)
	}
	rest = strings.TrimPrefix(strings.TrimSpace(rest), ":")
	return sequence, strings.TrimSpace(rest), nil
}

// readBinding reads a line such as `"\C-a": beginning-of-line`. As in readline, an unknown function unbinds the keys.
func (r *reader) readBinding(line string) error {
	sequence, rest, err := splitBinding(line)
	if err != nil {
		return err
	}
	name, _ := cutWord(rest)
	action := r.functionNamed(name)
	if notation, _, ok := cutQuoted(rest); ok {
		action = Macro + Decode(notation)
	}
	r.bind(r.target, sequence, action)
	return nil
}

// functionNamed returns the function of a name in any case, or unbound. Only names such as vi-bWord and vi-bword have
// to be exact.
func (r *reader) functionNamed(name string) string {
	for _, spelling := range []string{name, strings.ToLower(name)} {
		if slices.Contains(r.Functions, spelling) {
			return spelling
		}
	}
	return unbound
}
