// Package editor reads command lines from a terminal with reeflective/readline.
package editor

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reeflective/readline"

	"copsh/completion"
	"copsh/internal/ui"
)

// ErrInterrupted is Ctrl-C at the prompt.
var ErrInterrupted = readline.ErrInterrupt

// Config is what the editor needs from the shell.
type Config struct {
	UI       *ui.UI
	History  func() []string
	Complete func(line string, cursor int) completion.Result
	// Unfinished reports whether Enter should start another line of the same command.
	Unfinished func(text string) bool
	// Vi reports whether set -o vi is on.
	Vi func() bool
}

// Editor is the line editor.
type Editor struct {
	Config
	rl                   *readline.Shell
	prompt, continuation string
	vi                   bool
}

// New returns an editor, with ~/.inputrc read.
func New(c Config) *Editor {
	e := &Editor{Config: c, rl: readline.NewShell()}
	e.rl.Prompt.Primary(func() string { return e.prompt })
	e.rl.Prompt.Secondary(func() string { return e.continuation })
	e.rl.AcceptMultiline = func(line []rune) bool { return !c.Unfinished(string(line)) }
	e.rl.History.Add("history", source(c.History))
	e.mend()
	e.bindTab()
	return e
}

// Read returns the next command, which may have several lines. The error is ErrInterrupted, or ends the input.
func (e *Editor) Read(prompt, continuation string) (string, error) {
	if vi := e.Vi(); vi != e.vi {
		e.vi = vi
		e.rl.Keymap.SetMain(map[bool]string{true: "vi-insert", false: "emacs"}[vi])
	}
	// The library draws its prompt again at each key, and can only measure text and colours. So it gets just
	// those of the last line, and the rest is printed here, once.
	e.UI.FreshLine()
	last := strings.LastIndexByte(prompt, '\n') + 1
	visible, others := ui.SplitEscapes(prompt[last:])
	fmt.Print(prompt[:last], others)
	e.prompt = visible
	e.continuation, _ = ui.SplitEscapes(continuation)
	return e.rl.Readline()
}

// source shows the history to the library. The shell adds the lines, since it knows how they ended.
type source func() []string

func (s source) Len() int                  { return len(s()) }
func (s source) Dump() any                 { return s() }
func (s source) Write(string) (int, error) { return s.Len(), nil }

func (s source) GetLine(i int) (string, error) {
	if lines := s(); 0 <= i && i < len(lines) {
		return lines[i], nil
	}
	return "", errors.New("no such line in the history")
}
