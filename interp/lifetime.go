package interp

import (
	"errors"
	"strings"
	"syscall"

	"copsh/interp/proc"
)

// runTopLevel runs f as the outermost thing that the shell does, where an exit, a Ctrl-C or an error that aborts the
// command line comes to a stop. It returns which of those ended f, or unwindNone.
func (sh *Shell) runTopLevel(f func()) unwind {
	how := sh.catch(f)
	switch how {
	case unwindExit:
		sh.ended = true
	case unwindInterrupt:
		sh.status = proc.SignalStatus(syscall.SIGINT)
		sh.PrintStderr("\n")
	}
	sh.flow = flowNormal
	sh.closeProcSubsts(0)
	return how
}

// Ended reports whether the shell has exited, so that only Close is left to do.
func (sh *Shell) Ended() bool { return sh.ended }

// Close runs the EXIT trap, gives up the terminal, and returns the status for the process.
func (sh *Shell) Close() int {
	sh.runTopLevel(sh.runExitTrap)
	sh.saveHistoryOnExit()
	if sh.Interactive() {
		sh.proc.Jobs.HangUp(sh.Option("huponexit") && sh.Option("login_shell"))
	}
	sh.proc.LeaveTerminal()
	sh.proc.Files.Unread()
	return sh.status
}

// RunHookFunc runs f, which may expand words or run commands, outside any command line, as for a prompt: with no
// handlers and no job control. Pending traps run first.
func (sh *Shell) RunHookFunc(f func()) {
	monitor, typed := sh.opts[optMonitor], sh.typedLine
	sh.opts[optMonitor] = false
	sh.typedLine = nil
	defer func() {
		// If f has run `set -m`, that lasts.
		if monitor {
			sh.opts[optMonitor] = true
		}
		sh.typedLine = typed
	}()
	sh.runTopLevel(func() {
		sh.pollSignals()
		f()
	})
}

// RunTopLevel runs f, which may call builtins, outside any command. An exit or a fatal error inside it ends f, and
// does not reach the caller as a panic.
func (sh *Shell) RunTopLevel(f func()) { sh.runTopLevel(f) }

// readSource returns the text of a script. Like bash, it rejects a binary file, and drops NUL bytes from any other.
func (sh *Shell) readSource(path string) (string, error) {
	content, err := sh.readFile(path)
	if err == nil && proc.IsBinary(content) {
		err = errors.New("cannot execute binary file")
	}
	return strings.ReplaceAll(string(content), "\x00", ""), err
}
