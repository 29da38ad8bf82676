package compspec

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"copsh/interp"
	"copsh/interp/match"
	"copsh/interp/text"
)

// Request is what is being completed, as a completion function is told it.
type Request struct {
	// These three are the function's arguments: the name of the command, the word at the cursor, and the one before.
	Command, Word, Previous string
	// Plain is Word without its quotes.
	Plain string

	Line  string
	Point int // a byte offset
	Words []string
	Index int // of the word that holds the cursor
}

// Reply is what a specification makes of a request.
type Reply struct {
	Found []string
	// Failed is set if an expansion or the function met an error.
	Failed bool
	// Again is set if the function has loaded another specification, and asks for a second try.
	Again bool
}

// statusRetry is the status with which a completion function asks for a second try.
const statusRetry = 124

// Generate returns the completions. It turns the option filenames on if it has listed files itself,
// and takes up what the function changes with compopt.
func (s *Spec) Generate(sh *interp.Shell, r Request) (reply Reply) {
	var found []string
	for _, name := range actionOrder {
		if s.hasAction(name) {
			found = append(found, ListAction(sh, name, r.Plain)...)
		}
	}
	if s.Has('G') {
		found = append(found, sh.Glob(s.Value('G'))...)
	}
	if s.hasAction("file") || s.hasAction("directory") || s.Has('G') {
		s.SetOption("filenames", true)
	}
	words, ok := sh.ExpandWords(s.Value('W'))
	reply.Failed = !ok
	found = append(found, withPrefix(words, r.Plain)...)
	if s.Has('F') {
		found = append(found, s.callFunction(sh, r, &reply)...)
	}
	if s.Has('C') {
		found = append(found, s.runCommand(sh, r)...)
	}
	found = s.filter(sh, found, r.Plain)
	for i, completion := range found {
		found[i] = s.Value('P') + completion + s.Value('S')
	}
	fallsBackToDirs := len(found) == 0 && s.Option("dirnames")
	if fallsBackToDirs || s.Option("plusdirs") {
		found = append(found, directories(sh, r.Plain)...)
		s.SetOption("filenames", true)
	}
	reply.Found = found
	return reply
}

// variables returns those that both a completion function and a completion command are given.
func (r Request) variables() map[string]string {
	const tab = "9" // the code of the key
	return map[string]string{
		"COMP_LINE":  r.Line,
		"COMP_POINT": strconv.Itoa(utf8.RuneCountInString(r.Line[:r.Point])),
		"COMP_KEY":   tab,
		"COMP_TYPE":  tab,
	}
}

// runCommand runs the command of -C, and returns the lines that it prints.
func (s *Spec) runCommand(sh *interp.Shell, r Request) []string {
	var assignments []string
	for name, value := range r.variables() {
		assignments = append(assignments, name+"="+text.SingleQuote(value))
	}
	words := []string{s.Value('C'), text.SingleQuote(r.Command), text.SingleQuote(r.Word), text.SingleQuote(r.Previous)}
	output := sh.Output("export " + strings.Join(assignments, " ") + "\n" + strings.Join(words, " "))
	return strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })
}

// callFunction calls the function of -F, notes in reply how that went, and returns $COMPREPLY.
func (s *Spec) callFunction(sh *interp.Shell, r Request, reply *Reply) []string {
	variables := r.variables()
	variables["COMP_CWORD"] = strconv.Itoa(r.Index)
	for name, value := range variables {
		sh.Set(name, value)
		defer sh.Unset(name)
	}
	sh.SetArray("COMP_WORDS", r.Words)
	defer sh.Unset("COMP_WORDS")
	defer sh.Unset("COMPREPLY")
	// compopt changes the specification in this table. During a compgen -F inside a completion function, that
	// stays the outer one.
	if _, nested := sh.Table(interp.CurrentCompletion)[""]; !nested {
		s.Store(sh, interp.CurrentCompletion, "")
		defer func() {
			*s, _ = Load(sh, interp.CurrentCompletion, "")
			clear(sh.EditTable(interp.CurrentCompletion))
		}()
	}
	finished := sh.Attempt(func() {
		status := sh.Call([]string{s.Value('F'), r.Command, r.Word, r.Previous})
		reply.Again = status == statusRetry
	})
	reply.Failed = !finished
	return sh.Array("COMPREPLY")
}

// filter applies -X, whose pattern removes what it matches, or with ! before it all else.
func (s *Spec) filter(sh *interp.Shell, found []string, word string) []string {
	pattern := s.Value('X')
	if pattern == "" {
		return found
	}
	startsGroup := strings.HasPrefix(pattern, "!(") && sh.Option("extglob")
	negated := pattern[0] == '!' && !startsGroup
	if negated {
		pattern = pattern[1:]
	}
	// An & without a backslash stands for the word that is being completed.
	pattern = strings.NewReplacer(`\&`, `\&`, "&", string(match.Quote(nil, word))).Replace(pattern)
	return slices.DeleteFunc(found, func(completion string) bool { return sh.Matches(pattern, completion) != negated })
}

// Unquote removes the quotes from a word that is being typed, whose last quote may still be open.
func Unquote(word string) string {
	var plain []byte
	var quote byte
	for i := 0; i < len(word); i++ {
		switch c := word[i]; {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case c == '\\' && i+1 < len(word) && isEscapable(word[i+1], quote):
			i++
			plain = append(plain, word[i])
		default:
			plain = append(plain, c)
		}
	}
	return string(plain)
}

// isEscapable reports whether a backslash quotes a character, inside an open quote or, if that is 0, outside any.
func isEscapable(c, quote byte) bool {
	if quote == '"' {
		return strings.IndexByte("\"$\\`", c) >= 0
	}
	return quote == 0
}
