package copsh

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"syscall"

	"copsh/internal/copilot"
	"copsh/internal/plaintext"
	"copsh/internal/term"
	"copsh/interp"
)

// The statuses for a bad command line, a missing command and Ctrl-C.
const (
	statusMisuse      = 2
	statusNotFound    = 127
	statusInterrupted = 128 + int(syscall.SIGINT)
)

// print writes to the shell's stdout, and returns 1 if that fails.
func (env Env) print(text string) int { return env.Shell.Print("copsh", text) }

func (env Env) printJSON(value any) int {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return env.Shell.Errorf("copsh: %v", err)
	}
	return env.print(text.String())
}

// newReport returns a report for stdout, with colours and the window's width if that is the terminal.
func (env Env) newReport() *term.Report {
	if !stdoutIsTerminal(env.Shell) {
		return term.NewReport(false, 0)
	}
	width := 0
	if keys := env.ui().Keys; keys != nil {
		width = keys.Width()
	}
	return term.NewReport(wantsColour(env.Shell), width)
}

func printError(sh *interp.Shell, message string) {
	sh.PrintStderr("copsh: " + plaintext.Safe(message) + "\n")
}

// reportError prints an error, if there is one, and returns the status for it. It prints nothing for Ctrl-C, or if
// the user has declined.
func (env Env) reportError(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return statusInterrupted
	case errors.Is(err, copilot.ErrDeclined):
		return 1
	}
	printError(env.Shell, err.Error())
	return 1
}

// reportOrInterrupt is reportError for a subcommand that takes a while. Ctrl-C ends the rest of the line or of the
// script too, as it does after a program.
func (env Env) reportOrInterrupt(err error) int {
	status := env.reportError(err)
	if status == statusInterrupted {
		env.interruptCaller()
	}
	return status
}

// interruptCaller ends the line or the script that has called the subcommand, if there is one.
func (env Env) interruptCaller() {
	isInScript := !env.IsWholeProcess && !env.Shell.Interactive()
	if isInScript || env.Copilot.InLine() {
		env.Shell.Interrupt()
	}
}
