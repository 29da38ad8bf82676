package copilot

import (
	"encoding/json"
	"flag"
	"io"
	"strings"

	"copsh/internal/fix"
	"copsh/internal/ui"
	"copsh/interp"
)

// misuse is the status for a bad command line.
const misuse = 2

// newFlags returns the options of a subcommand. Its usage is the line in Usage.
func newFlags(sh *interp.Shell, name string) *flag.FlagSet {
	flags := flag.NewFlagSet("copsh "+name, flag.ContinueOnError)
	flags.SetOutput(sh.Writer(2))
	flags.Usage = func() { sh.Warn("usage: " + fix.One(`(?m)^  (copsh `+name+` .*?)  `, Usage) + "\n") }
	return flags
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

// maxInput bounds what is read from a pipe.
const maxInput = 16 << 20

// piped returns what is on stdin, unless that is a terminal. It reports input that is too long.
func piped(sh *interp.Shell) (text string, ok bool) {
	if sh.UnaryTest('t', "0") || sh.Input(0).Fd() < 0 {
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
