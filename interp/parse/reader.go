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
}

// Lines returns the next line of a script with its newline, or "" at the end.
type Lines func() string

// LinesOf returns the lines of a string.
func LinesOf(s string) Lines {
	return func() string {
		n := strings.IndexByte(s, '\n') + 1
		if n == 0 {
			n = len(s)
		}
		line := s[:n]
		s = s[n:]
		return line
	}
}

// Reader reads a script one command line at a time. It never asks for a line past the end of the
// command, since the command may itself read that line, or define an alias that the line uses.
type Reader struct {
	lines Lines
	line  int
}

// NewReader returns a Reader whose first line has the given number.
func NewReader(lines Lines, first int) *Reader { return &Reader{lines: lines, line: first} }

// Next returns the next command line, which may hold no statement. The error is [io.EOF] or an [*Error].
func (r *Reader) Next(opts Options) (*Unit, error) {
	c := &chunk{lines: r.lines, line: r.line, opts: opts}
	if !c.pull() {
		return nil, io.EOF
	}
	u, err := c.unit()
	r.line += strings.Count(c.source.String(), "\n")
	return u, err
}

// Incomplete reports whether text stops in the middle of a command, so that an editor should read on.
func Incomplete(text string, opts Options) bool {
	lines := LinesOf(text + "\n")
	for {
		c := &chunk{lines: lines, opts: opts}
		if !c.pull() {
			return false
		}
		if _, err := c.unit(); err != nil {
			var syntaxErr *Error
			return errors.As(err, &syntaxErr) && syntaxErr.Incomplete
		}
		if c.starved {
			return true
		}
	}
}
