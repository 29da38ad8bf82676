package rule

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"copsh/internal/copilot/edit"
)

// Source is a file that an error is about. An offset counts bytes from the start of its Text, and is -1 where a place
// cannot be found.
type Source struct {
	*edit.File
	starts []int             // the offset of each line, and then the length of the text
	code   map[string]string // the results of Code
}

func newSource(file *edit.File) *Source {
	s := &Source{File: file, starts: []int{0}, code: map[string]string{}}
	for line := range strings.Lines(file.Text()) {
		s.starts = append(s.starts, s.starts[len(s.starts)-1]+len(line))
	}
	return s
}

// Number returns the value of the digits that a regular expression has matched, or 0.
func Number(digits string) int {
	n, err := strconv.Atoi(digits)
	if err != nil {
		return 0
	}
	return n
}

// Start returns the offset of a line. A line after the last starts at the end of the file.
func (s *Source) Start(line int) int { return s.starts[max(0, min(line-1, s.LineCount()))] }

// End returns the offset of a line's LF or CRLF.
func (s *Source) End(line int) int { return s.Start(line) + len(s.Line(line)) }

// LineAt returns the number of the line that holds an offset.
func (s *Source) LineAt(offset int) int {
	line, _ := s.Place(offset)
	return line
}

// From returns the text from an offset on, or "" for -1.
func (s *Source) From(offset int) string {
	if offset < 0 {
		return ""
	}
	return s.Text()[offset:]
}

// Bytes is the unit of Go's columns.
func Bytes(r rune) int { return utf8.RuneLen(r) }

// UTF16 is the unit of TypeScript's and Node's columns.
func UTF16(r rune) int { return utf16.RuneLen(r) }

// Cells is the unit of a line as a terminal shows it, where some characters are twice as wide.
func Cells(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	return uniseg.StringWidth(string(r))
}

// Skip returns how many bytes of a text make up a number of units, or all of them if it has fewer.
func Skip(text string, units int, unit func(rune) int) int {
	for i, r := range text {
		if units <= 0 {
			return i
		}
		units -= unit(r)
	}
	return len(text)
}

// Offset returns the offset of a line and a column, which count from 1.
func (s *Source) Offset(line, column int, unit func(rune) int) int {
	if line < 1 || line > s.LineCount() {
		return -1
	}
	return s.Start(line) + Skip(s.Line(line), column-1, unit)
}

// WithoutSpace returns a text without any of its white space.
func WithoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// Shows reports whether a line is as an output shows it. White space does not count, since tools expand tabs and drop
// indentation.
func (s *Source) Shows(line int, shown string) bool { return s.hiddenBefore(line, shown) >= 0 }

// hiddenBefore returns how many bytes other than white space a tool has cut from the start of a line to fit the
// terminal, or -1 if what it shows is not that line.
func (s *Source) hiddenBefore(line int, shown string) int {
	const shortestCut = 60
	whole := WithoutSpace(s.Line(line))
	part := WithoutSpace(shown)
	switch {
	case part == "":
		return -1
	case part == whole:
		return 0
	case len(s.Line(line)) < shortestCut:
		return -1
	}
	const ellipsis = "..."
	part, isCutBefore := strings.CutPrefix(part, ellipsis)
	part, isCutAfter := strings.CutSuffix(part, ellipsis)
	hidden := strings.Index(whole, part)
	if strings.Count(whole, part) != 1 || !isCutAfter && !strings.HasSuffix(whole, part) {
		return -1
	}
	if isCutBefore {
		hidden -= len(ellipsis)
	}
	return hidden
}

// Under returns the offset of what stands above a mark, such as a caret, in a line that the output shows. The mark's
// cell counts from 0.
func (s *Source) Under(line int, shown string, cell int) int {
	hidden := s.hiddenBefore(line, shown)
	if hidden < 0 || cell < 0 {
		return -1
	}
	at := Skip(shown, cell, Cells)
	remaining := hidden + len(WithoutSpace(shown[:at]))
	isOnSpace := at == len(shown) || shown[at] == ' '
	text := s.Line(line)
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if remaining <= 0 && (isOnSpace || !unicode.IsSpace(r)) {
			return s.Start(line) + i
		}
		if !unicode.IsSpace(r) {
			remaining -= size
		}
		i += size
	}
	return s.End(line)
}

// Regular expressions for what [Source.Code] blanks.
const (
	// Quoted matches a string in single or double quotes that stays on one line.
	Quoted = `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`
	// CComment matches a comment of C, or of a language that looks like it, and CLiterals a string too.
	CComment  = `//.*|/\*(?:[^*]|\*+[^*/])*\*+/`
	CLiterals = Quoted + "|" + CComment
)

// Code returns the text with the same offsets, in which each byte of a string is a double quote and each comment is
// blank. The regular expression matches both, and a match that does not start with a quote is a comment.
func (s *Source) Code(literals string) string {
	if code, known := s.code[literals]; known {
		return code
	}
	code := []byte(s.Text())
	for _, span := range regexp.MustCompile(literals).FindAllIndex(code, -1) {
		isString := strings.ContainsRune("\"'`", rune(code[span[0]]))
		for i := span[0]; i < span[1]; i++ {
			if isString {
				code[i] = '"'
			} else if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	s.code[literals] = string(code)
	return s.code[literals]
}

// EndOfCode returns the offset after the last code that comes before an offset, leaving out comments and white space.
func (s *Source) EndOfCode(literals string, before int) int {
	return len(strings.TrimRight(s.Code(literals)[:before], " \t\r\n"))
}

// Indentation returns the spaces and tabs that a line starts with.
func Indentation(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// Width returns how many columns an indentation takes, with a tab stop every so many.
func Width(indentation string, tabStop int) int {
	width := 0
	for _, r := range indentation {
		if r == '\t' {
			width += tabStop - width%tabStop
		} else {
			width++
		}
	}
	return width
}
