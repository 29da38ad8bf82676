// Package copsh is the copsh builtin. Each subcommand parses its flags, calls the core in package copilot, and prints
// what that returns. The package also shows the core's notices and questions on the terminal; see [NewUser].
//
// Start at the table in subcommands.go, which names the function for each subcommand.
package copsh

import (
	"os"
	"strings"

	"copsh/internal/copilot"
	"copsh/internal/copilot/live"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/startup"
	"copsh/internal/sys/workdir"
	"copsh/internal/term"
	"copsh/interp"
)

// Env is what a subcommand runs with.
type Env struct {
	Shell    *interp.Shell
	Copilot  *copilot.Copilot
	Terminal *Terminal
	Editor   LineEditor

	// StartupFiles are those that the shell has read.
	StartupFiles []startup.File
	// HasPrompt is set in an interactive shell, and Captures if that sees what its programs print.
	HasPrompt, Captures bool
	// IsWholeProcess is set if the program was started for this subcommand, and has ruled out a script of its name.
	IsWholeProcess bool
	// Board has the lines of the interactive shell. It is nil in any other process.
	Board *live.Board
}

// LineEditor reads a line that is data, such as a message of a chat.
type LineEditor interface {
	// EditLine starts with some initial text, and lets Up recall earlier lines. It returns [context.Canceled] for
	// Ctrl-C, and [errors.ErrUnsupported] if the terminal cannot be edited on.
	EditLine(sh *interp.Shell, prompt, initial string, earlier []string) (string, error)
}

func (env Env) ui() *term.UI { return env.Terminal.UI(env.Shell) }

// Run runs the builtin. With no subcommand it starts a shell, as the program would.
func Run(env Env, args []string) int {
	sh := env.Shell
	// The agent and the settings would lead out of a restricted shell.
	if sh.RefuseIfRestricted("copsh") {
		return 1
	}
	if len(args) < 2 || !IsSubcommand(args[1]) || env.namesScript(args[1]) {
		return startShell(sh, args[1:])
	}
	name, operands := args[1], args[2:]
	if len(operands) == 1 && (operands[0] == "--help" || operands[0] == "-h") {
		return help(env, []string{name})
	}
	found, _ := findSubcommand(name)
	return found.run(env, operands)
}

// namesScript reports whether a subcommand's name is that of a file, which is then a script, as it is to bash. At the
// prompt a file named output has to start with #!, since it more often holds data, as after `copsh output >output`.
func (env Env) namesScript(name string) bool {
	sh := env.Shell
	if env.IsWholeProcess || name == ApplyFlag || !sh.UnaryTest('f', name) {
		return false
	}
	if name == "output" && sh.StartedInteractive() {
		return strings.HasPrefix(workdir.Dir(sh.Dir(false)).Head(name), "#!")
	}
	return true
}

func startShell(sh *interp.Shell, args []string) int {
	self, err := os.Executable()
	if err != nil {
		return sh.Errorf("copsh: %v", err)
	}
	return sh.Eval(cmdline.Join(append([]string{self}, args...)...))
}
