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

const statusAgain = 124

// Generate returns the completions. It turns the option filenames on if it has listed files itself,
// and takes up what the function changes with compopt.
func (s *Spec) Generate(sh *interp.Shell, r Request) (reply Reply) {
	var found []string
	for _, name := range actionOrder {
		if s.acts(name) {
			found = append(found, Act(sh, name, r.Plain)...)
		}
	}
	if s.Has('G') {
		found = append(found, sh.Glob(s.Value('G'))...)
	}
	if s.acts("file") || s.acts("directory") || s.Has('G') {
		s.SetOption("filenames", true)
	}
	words, ok := sh.ExpandWords(s.Value('W'))
	found, reply.Failed = append(found, withPrefix(words, r.Plain)...), !ok
	if s.Has('F') {
		found = append(found, s.call(sh, r, &reply)...)
	}
	if s.Has('C') {
		output := sh.Output("export " + strings.Join(r.assignments(), " ") + "\n" + s.Value('C') + " " +
			text.Single(r.Command) + " " + text.Single(r.Word) + " " + text.Single(r.Previous))
		found = append(found, strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })...)
	}
	found = s.filter(sh, found, r.Plain)
	for i, completion := range found {
		found[i] = s.Value('P') + completion + s.Value('S')
	}
	if s.Option("plusdirs") || len(found) == 0 && s.Option("dirnames") {
		found = append(found, directories(sh, r.Plain)...)
		s.SetOption("filenames", true)
	}
	reply.Found = found
	return reply
}

func (r Request) variables() map[string]string {
	const tab = "9"
	return map[string]string{
		"COMP_LINE": r.Line, "COMP_POINT": strconv.Itoa(utf8.RuneCountInString(r.Line[:r.Point])), "COMP_KEY": tab, "COMP_TYPE": tab,
	}
}

func (r Request) assignments() (words []string) {
	for name, value := range r.variables() {
		words = append(words, name+"="+text.Single(value))
	}
	return words
}

func (s *Spec) call(sh *interp.Shell, r Request, reply *Reply) []string {
	variables := r.variables()
	variables["COMP_CWORD"] = strconv.Itoa(r.Index)
	for name, value := range variables {
		sh.Set(name, value)
		defer sh.Unset(name)
	}
	sh.SetArray("COMP_WORDS", r.Words)
	defer sh.Unset("COMP_WORDS")
	defer sh.Unset("COMPREPLY")
	// compgen -F inside a completion function leaves compopt to the outer specification.
	if _, nested := sh.Table(interp.Completing)[""]; !nested {
		s.Store(sh, interp.Completing, "")
		defer func() {
			*s, _ = Load(sh, interp.Completing, "")
			clear(sh.EditTable(interp.Completing))
		}()
	}
	reply.Failed = !sh.Attempt(func() {
		reply.Again = sh.Call([]string{s.Value('F'), r.Command, r.Word, r.Previous}) == statusAgain
	})
	return sh.Array("COMPREPLY")
}

// filter applies -X, whose pattern removes what it matches, or with ! before it all else.
func (s *Spec) filter(sh *interp.Shell, found []string, word string) []string {
	pattern := s.Value('X')
	if pattern == "" {
		return found
	}
	negated := pattern[0] == '!' && (!strings.HasPrefix(pattern, "!(") || !sh.Option("extglob"))
	if negated {
		pattern = pattern[1:]
	}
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
		case c == '\\' && i+1 < len(word) && (quote == 0 || quote == '"' && strings.IndexByte("\"$\\`", word[i+1]) >= 0):
			i++
			plain = append(plain, word[i])
		default:
			plain = append(plain, c)
		}
	}
	return string(plain)
}
