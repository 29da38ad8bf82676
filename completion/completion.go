// Package completion takes a line and a cursor, and gives what the word there could become.
// It reads directories and the shell's names, and runs nothing.
package completion

import (
	"path"
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/text"
)

// Result is the completions of one word.
type Result struct {
	Start      int // where the word starts in the line
	Candidates []Candidate
}

// Candidate is one completion.
type Candidate struct {
	Text    string // replaces the word up to the cursor, quoted as the word was
	Display string
	Ending  string // follows Text once it is the only candidate: a closing quote and a space, or nothing
}

// word is the word that ends at the cursor.
type word struct {
	start     int
	text      string // without its quotes
	quote     byte   // the quote that is still open, or 0
	command   string // the name of the command that it belongs to; "" if it is that name
	isOperand bool   // it follows a redirection or an =
}

// takesCommand are the words after which a command's name still follows.
var takesCommand = strings.Fields("if then else elif while until do ! { time sudo command exec env nohup xargs which type")

func lastWord(line string) (w word) {
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == w.quote:
			w.quote = 0
		case c == '\\' && w.quote != '\'' && i+1 < len(line):
			i++
			w.text += line[i : i+1]
		case w.quote == 0 && (c == '\'' || c == '"'):
			w.quote = c
		case w.quote != 0 || !strings.Contains(" \t\n;&|(`<>=", line[i:i+1]):
			w.text += line[i : i+1]
		case strings.Contains("\n;&|(`", line[i:i+1]):
			w = word{start: i + 1}
		default:
			if w.command == "" && !w.isOperand && c != '=' && !slices.Contains(takesCommand, w.text) {
				w.command = w.text
			}
			w = word{start: i + 1, command: w.command, isOperand: c != ' ' && c != '\t' || w.isOperand && w.text == ""}
		}
	}
	return w
}

// Complete returns the completions of the word that ends at a byte offset.
func Complete(sh *interp.Shell, line string, cursor int) Result {
	line = line[:cursor]
	w := lastWord(line)
	if i := strings.LastIndexByte(line, '$'); i >= w.start && w.quote != '\'' && interp.IsName("_"+strings.TrimPrefix(line[i+1:], "{")) {
		return variables(sh, line, i+1)
	}
	r := Result{Start: w.start}
	isCommand := w.command == "" && !w.isOperand
	switch {
	case isCommand && w.text == "":
	case isCommand && !strings.Contains(w.text, "/"):
		names := sh.Commands(func(name string) bool { return strings.HasPrefix(name, w.text) })
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			r.Candidates = append(r.Candidates, w.candidate(name, name))
		}
	default:
		r.Candidates = w.files(sh, isCommand)
	}
	return r
}

func variables(sh *interp.Shell, line string, start int) Result {
	ending := ""
	if strings.HasPrefix(line[start:], "{") {
		start, ending = start+1, "}"
	}
	r := Result{Start: start}
	for _, name := range sh.VariableNames("") {
		if strings.HasPrefix(name, line[start:]) {
			r.Candidates = append(r.Candidates, Candidate{name, name, ending})
		}
	}
	return r
}

func (w word) files(sh *interp.Shell, programs bool) (found []Candidate) {
	_, typed := path.Split(w.text)
	for _, file := range sh.Files(w.text) {
		switch name, real := path.Base(file), sh.ExpandTilde(file); {
		case name[0] == '.' && typed == "":
		case sh.IsDir(real):
			c := w.candidate(file+"/", name+"/")
			c.Ending = ""
			found = append(found, c)
		case w.command != "cd" && w.command != "pushd" && (!programs || sh.UnaryTest('x', real)):
			found = append(found, w.candidate(file, name))
		}
	}
	return found
}

// candidate quotes a completion in the way that the word was begun.
func (w word) candidate(text, display string) Candidate {
	home := ""
	if slash := strings.IndexByte(w.text, '/'); slash > 0 && w.text[0] == '~' {
		home, text = text[:slash+1], text[slash+1:]
	}
	special := " \t!\"#$&'()*;<>?[\\]`{|}~"
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == 0x7f || r == 0xfffd }):
		return Candidate{home + quoteControls(text), quoteControls(display), " "}
	case w.quote == '\'':
		return Candidate{home + "'" + strings.ReplaceAll(text, "'", `'\''`), display, "' "}
	case w.quote == '"':
		return Candidate{home + `"` + escape(text, "\"$\\`"), display, `" `}
	}
	return Candidate{home + escape(text, special), display, " "}
}

func quoteControls(s string) string { return text.Locale{UTF8: true}.Backslashes(s) }

func escape(s, special string) string {
	var out strings.Builder
	for _, r := range s {
		if strings.ContainsRune(special, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
