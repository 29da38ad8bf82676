package copilot

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"strings"
	"syscall"

	"copsh/internal/fix"
	"copsh/internal/ui"
	"copsh/interp"
)

// The statuses for a bad command line, a missing command, Ctrl-Z and Ctrl-C.
const (
	misuse      = 2
	notFound    = 127
	stopped     = 128 + int(syscall.SIGTSTP)
	interrupted = 128 + int(syscall.SIGINT)
)

// errDeclined is the user's own no, or anything else that has already been said.
var errDeclined = errors.New("declined")

// newFlags returns the options of a subcommand.
func newFlags(sh *interp.Shell, name string) *flag.FlagSet {
	flags := flag.NewFlagSet("copsh "+name, flag.ContinueOnError)
	flags.SetOutput(sh.Writer(2))
	flags.Usage = func() { sh.Warn("usage: " + find(name).usage() + "\n") }
	return flags
}

// parseAnywhere parses options that may also follow the operands, and returns those.
func parseAnywhere(flags *flag.FlagSet, args []string, most int) (operands []string, ok bool) {
	for ; flags.Parse(args) == nil; args = flags.Args()[1:] {
		if flags.NArg() == 0 {
			return operands, true
		}
		if operands = append(operands, flags.Arg(0)); len(operands) > most {
			flags.Usage()
			break
		}
	}
	return nil, false
}

// complain reports an error, and returns the status for it. Ctrl-C needs no words.
func complain(sh *interp.Shell, err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return interrupted
	case !errors.Is(err, errDeclined):
		sh.Warn("copsh: " + ui.Safe(err.Error()) + "\n")
	}
	return 1
}

// lineOf returns the line that some arguments give. One is the line itself, and more are the words of a command.
func lineOf(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	return fix.Join(args...)
}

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
func (c *Copilot) report(sh *interp.Shell) *ui.Report {
	if !sh.UnaryTest('t', "1") {
		return ui.NewReport(false, 0)
	}
	width := 0
	if u := c.UI(sh); u.Keys != nil {
		width = u.Keys.Width()
	}
	return ui.NewReport(wantsColour(sh), width)
}

func isPiped(sh *interp.Shell) bool { return !sh.UnaryTest('t', "0") && sh.Input(0).Fd() >= 0 }

// maxInput bounds what is read from a pipe whole.
const maxInput = 16 << 20

// piped returns what is on stdin, unless that is a terminal. It reports input that is too long.
func piped(sh *interp.Shell) (text string, ok bool) {
	if !isPiped(sh) {
		return "", true
	}
	content, err := io.ReadAll(io.LimitReader(sh.Input(0), maxInput+1))
	switch {
	case err != nil:
		sh.Warn("copsh: cannot read the input: " + interp.Reason(err) + "\n")
	case len(content) > maxInput:
		sh.Warn("copsh: the input is longer than 16 MiB; pass it through tail first\n")
	default:
		return ui.Plain(content), true
	}
	return "", false
}

// editLine reads a line of stdin, with the editor if it can.
func (c *Copilot) editLine(sh *interp.Shell, prompt, initial string, earlier []string) (string, error) {
	if !isPiped(sh) {
		if c.Edit != nil {
			if line, err := c.Edit(sh, prompt, initial, earlier); !errors.Is(err, errors.ErrUnsupported) {
				return line, err
			}
		}
		sh.Warn(prompt)
	}
	line, err := sh.Input(0).ReadUntil(nil, '\n')
	if errors.Is(err, io.EOF) && len(line) > 0 {
		err = nil
	}
	return string(line), err
}
