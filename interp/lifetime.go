package interp

import (
	"errors"
	"strings"
	"syscall"

	"copsh/interp/proc"
)

// top runs f as the outermost thing that the shell does.
func (sh *Shell) top(f func()) unwind {
	how := sh.catch(f)
	switch how {
	case exited:
		sh.ended = true
	case interrupted:
		sh.status = proc.SignalStatus(syscall.SIGINT)
		sh.PrintStderr("\n")
	}
	sh.flow = flowOn
	sh.closePassed(0)
	return how
}

// Ended reports whether the shell has exited, so that only Close is left to do.
func (sh *Shell) Ended() bool { return sh.ended }

// Close runs the EXIT trap, gives up the terminal, and returns the status for the process.
func (sh *Shell) Close() int {
	sh.top(sh.runExitTrap)
	sh.leaveHistory()
	if sh.Interactive() {
		sh.proc.Jobs.HangUp(sh.Option("huponexit") && sh.Option("login_shell"))
	}
	sh.proc.LeaveTerminal()
	sh.proc.Files.GiveBack()
	return sh.status
}

// RunHookFunc runs f, which may expand words or run commands, outside any command line: with no handlers and
// no job control. Pending traps run first.
func (sh *Shell) RunHookFunc(f func()) {
	monitor, typed := sh.opts[optMonitor], sh.typed
	sh.opts[optMonitor], sh.typed = false, nil
	defer func() { sh.opts[optMonitor], sh.typed = sh.opts[optMonitor] || monitor, typed }()
	sh.top(func() {
		sh.poll()
		f()
	})
}

// RunTopLevel runs f, which may call builtins, as the outermost thing that the shell does.
func (sh *Shell) RunTopLevel(f func()) { sh.top(f) }

func (sh *Shell) readSource(path string) (string, error) {
	content, err := sh.readFile(path)
	if err == nil && proc.IsBinary(content) {
		err = errors.New("cannot execute binary file")
	}
	return strings.ReplaceAll(string(content), "\x00", ""), err
}
