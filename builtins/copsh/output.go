package copsh

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"syscall"

	"copsh/internal/plaintext"
	"copsh/internal/term"
	"copsh/interp"
)

func printJSON(sh *interp.Shell, value any) int {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return sh.Errorf("copsh: %v", err)
	}
	return sh.Print("copsh", out.String())
}

// report returns a report for stdout, with colours and the window's width if that is the terminal.
func (c *Copilot) report(sh *interp.Shell) *term.Report {
	if !sh.UnaryTest('t', "1") {
		return term.NewReport(false, 0)
	}
	width := 0
	if u := c.UI(sh); u.Keys != nil {
		width = u.Keys.Width()
	}
	return term.NewReport(wantsColour(sh), width)
}

// complain reports an error, and returns the status for it. Ctrl-C needs no words.
func complain(sh *interp.Shell, err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return interrupted
	case !errors.Is(err, errDeclined):
		sh.PrintStderr("copsh: " + plaintext.Safe(err.Error()) + "\n")
	}
	return 1
}

// stopping is complain, and lets a Ctrl-C end the line around a subcommand too, as it would around a program.
func (c *Copilot) stopping(sh *interp.Shell, err error) int {
	status := complain(sh, err)
	if status == interrupted && c.line.running {
		sh.Interrupt()
	}
	return status
}

// The statuses for a bad command line, a missing command, Ctrl-Z and Ctrl-C.
const (
	misuse      = 2
	notFound    = 127
	stopped     = 128 + int(syscall.SIGTSTP)
	interrupted = 128 + int(syscall.SIGINT)
)

// errDeclined is the user's own no, or anything else that has already been said.
var errDeclined = errors.New("declined")
