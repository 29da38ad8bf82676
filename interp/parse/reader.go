package parse

import (
	"errors"
	"io"
	"strings"
)

// Options are the parts of the shell's state that change how text is read.
type Options struct {
	Aliases map[string]string
	ExtGlob bool
	Posix   bool
}

// Lines returns the next line of a script with its newline, or "" at the end.
type Lines func() string

// LinesOf returns the lines of a string.
func LinesOf(s string) Lines {
	return func() string {
		line := firstLine(s)
		s = s[len(line):]
		return line
	}
}

// firstLine returns s up to and with its first newline.
func firstLine(s string) string {
	if end := strings.IndexByte(s, '\n'); end >= 0 {
		return s[:end+1]
	}
	return s
}

// Reader reads a script one command line at a time. It does not ask for a line past the end of the command, since
// the command may itself read that line. If an odd construct makes it read too far, it keeps those lines for Next.
type Reader struct {
	lines  Lines
	line   int
	unread string // lines that were given back
	ended  bool
}

// NewReader returns a Reader whose first line has the given number.
func NewReader(lines Lines, first int) *Reader { return &Reader{lines: lines, line: first} }

// Next returns the next command line, which may hold no statement. The error is [io.EOF] or an [*Error].
func (r *Reader) Next(opts Options) (*Unit, error) {
	if r.peek() == "" {
		return nil, io.EOF
	}
	c := &chunk{input: r, line: r.line, opts: opts}
	c.readLine()
	u, err := c.unit()
	r.line += countLines(c.source)
	return u, err
}

// peek returns the next line and leaves it unread.
func (r *Reader) peek() string {
	if r.unread == "" && !r.ended {
		r.unread = r.lines()
		r.ended = r.unread == ""
	}
	return firstLine(r.unread)
}

// take reads the next line, which is "" at the end.
func (r *Reader) take() string {
	line := r.peek()
	r.unread = r.unread[len(line):]
	return line
}

// giveBack makes some lines the next to be read.
func (r *Reader) giveBack(lines []byte) { r.unread = string(lines) + r.unread }

// ReadRest takes lines from more for as long as text and those lines stop in the middle of a command. It reads the text
// once, where asking [Incomplete] after each line would read it again each time.
func ReadRest(text string, more Lines, opts Options) {
	rest := text + "\n"
	r := NewReader(func() string {
		if rest == "" {
			return more()
		}
		line := firstLine(rest)
		rest = rest[len(line):]
		return line
	}, 1)
	for rest != "" {
		if _, err := r.Next(opts); err != nil {
			return
		}
	}
}

// Incomplete reports whether text stops in the middle of a command, so that an editor should read on.
func Incomplete(text string, opts Options) bool {
	r := NewReader(LinesOf(text+"\n"), 1)
	for {
		u, err := r.Next(opts)
		var syntaxErr *Error
		switch {
		case errors.As(err, &syntaxErr):
			return syntaxErr.Incomplete
		case err != nil:
			return false
		case u.cutShort:
			return true
		}
	}
}
