package rule

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// NameAt returns the name that a text starts with, or "".
func NameAt(text string) string { return text[:len(text)-len(strings.TrimLeftFunc(text, isNameRune))] }

// NameBefore returns the name that a text ends with, or "".
func NameBefore(text string) string { return text[len(strings.TrimRightFunc(text, isNameRune)):] }

// hasWordAt reports whether a word stands at an offset, and is not a part of a longer name.
func (s *Source) hasWordAt(at int, word string) bool {
	if word == "" || !strings.HasPrefix(s.From(at), word) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(s.Text()[:at])
	after, _ := utf8.DecodeRuneInString(s.From(at + len(word)))
	joinsBefore := NameAt(word) != "" && isNameRune(before)
	joinsAfter := NameBefore(word) != "" && isNameRune(after)
	return !joinsBefore && !joinsAfter
}

// Words returns the offsets at which a word stands between two others.
func (s *Source) Words(word string, from, to int) []int {
	var offsets []int
	for at := max(from, 0); at+len(word) <= to; at++ {
		if s.hasWordAt(at, word) {
			offsets = append(offsets, at)
		}
	}
	return offsets
}

// WordOn returns the offset of a word that stands once on a line, or once outside the line's strings and comments.
func (s *Source) WordOn(line int, word, literals string) int {
	offsets := s.Words(word, s.Start(line), s.End(line))
	if len(offsets) > 1 {
		offsets = s.InCode(offsets, literals)
	}
	if len(offsets) != 1 {
		return -1
	}
	return offsets[0]
}

// InCode returns those of some words' offsets that are outside strings and comments.
func (s *Source) InCode(offsets []int, literals string) []int {
	code := s.Code(literals)
	return slices.DeleteFunc(offsets, func(at int) bool { return code[at] != s.Text()[at] })
}

// Rename returns the way that puts one word in the place of another at some offsets. The way is empty unless the old
// word stands at them all. The caller has made sure that the new one is a name, or whatever else belongs there.
func (s *Source) Rename(old, replacement string, offsets ...int) Way {
	way := Way{Why: "change " + old + " to " + replacement}
	for _, at := range offsets {
		if old == replacement || !s.hasWordAt(at, old) {
			return Way{}
		}
		way.Changes = append(way.Changes, s.Replace(at, at+len(old), replacement))
	}
	return way
}

// OnlyNear returns the one word that a name is a typo for, or "" if there are more or none. It is for a tool that
// suggests nothing itself. Short names and those that differ in a number are too easily other names.
func OnlyNear(name string, words []string) string {
	const shortest = 3
	near := Nearest(name, words)
	if len(near) != 1 || len(name) < shortest || slices.Contains(words, name) {
		return ""
	}
	if strings.TrimRight(name, "0123456789") == strings.TrimRight(near[0], "0123456789") {
		return ""
	}
	return near[0]
}

// Preamble describes what stands before the code in a language's files, with regular expressions.
type Preamble struct {
	// Comment matches a comment, and First what has to come before any import, such as a #! line.
	Comment, First string
	// Import matches the start of an import.
	Import string
}

// AddImport returns the way that adds a statement before the file's first import. Without one, it goes before the
// first code and any comment that belongs to that. The way is empty if the file has the statement already.
func (s *Source) AddImport(statement string, p Preamble) Way {
	if strings.Contains("\n"+strings.ReplaceAll(s.Text(), "\r", ""), "\n"+statement+"\n") {
		return Way{}
	}
	// An item is a blank line, a comment, or what has to come first, which is the group.
	item := regexp.MustCompile(`^[ \t]*(` + p.First + `)?[ \t]*(?:` + p.Comment + `)?[ \t\r]*\n`)
	place, at := 0, 0
	for {
		match := item.FindStringSubmatch(s.From(at))
		if match == nil {
			break
		}
		at += len(match[0])
		isComment := match[1] == "" && strings.TrimSpace(match[0]) != ""
		if !isComment {
			place = at
		}
	}
	if regexp.MustCompile(`^(?:` + p.Import + `)`).MatchString(s.From(at)) {
		return NewWay("add "+statement, s.Insert(at, statement+"\n"))
	}
	// The blank line is a change of its own, so that several imports share one.
	return NewWay("add "+statement, s.Insert(place, statement+"\n"), s.Insert(place, blankLine))
}

// ImportOf looks a name up in a table of lines such as "java.util: List Map". It returns the heading of each line that
// lists the name.
func ImportOf(name, table string) []string {
	var headings []string
	for line := range strings.Lines(table) {
		heading, names, _ := strings.Cut(line, ": ")
		if slices.Contains(strings.Fields(names), name) {
			headings = append(headings, strings.TrimSpace(heading))
		}
	}
	return headings
}

// WithoutItems returns a list such as " a, b, c " without the items that drop accepts, and with its spacing kept.
// It reports false if there is no such item.
func WithoutItems(list string, drop func(item string) bool) (rest string, ok bool) {
	items := strings.Split(strings.Trim(list, ", "), ",")
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	count := len(items)
	items = slices.DeleteFunc(items, drop)
	if len(items) == 0 {
		return "", true
	}
	padding := Indentation(list)
	return padding + strings.Join(items, ", ") + padding, len(items) < count
}
