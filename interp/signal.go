package interp

import (
	"syscall"
	"time"

	"copsh/interp/proc"
)

// interactiveSignals are the signals that do not end or stop an interactive shell. SIGXFSZ is among them because the
// history file may outgrow ulimit -f.
var interactiveSignals = proc.Stopping |
	proc.SetOf(syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGXFSZ, syscall.SIGPIPE)

func (sh *Shell) catchInteractiveSignals() {
	for sig := range (proc.Terminating | interactiveSignals).All() {
		sh.applyTrap(sig)
	}
}

// applyTrap tells the process what to do with a signal, given the traps and whether the shell is interactive.
func (sh *Shell) applyTrap(sig syscall.Signal) {
	action := proc.Default
	switch {
	case sh.traps.ignores(sig):
		action = proc.Ignore
	case sh.traps.isSet(int(sig)):
		action = proc.Trap
	case sh.Interactive() && interactiveSignals.Has(sig):
		action = proc.Survive
	case proc.Terminating.Has(sig) && (sh.Interactive() || sh.traps.isSet(trapExit)):
		// The signal still ends the shell, but only after the history is saved and the EXIT trap has run.
		action = proc.CleanUpAndDie
	}
	sh.proc.SetAction(sig, action)
}

// pollSignals acts on pending signals, and runs their traps. It is called between commands, which is when bash runs
// traps.
func (sh *Shell) pollSignals() {
	if sh.proc.MayHaveSignal() {
		sh.handleSignals()
	}
}

// handleSignals runs the pending traps, until there are no more or one has used break, continue or return.
func (sh *Shell) handleSignals() {
	for {
		sh.pollInterrupt()
		sig := sh.proc.NextTrap(sh.traps.runningSignals())
		if sig == 0 {
			return
		}
		sh.runTrap(int(sig))
		if sh.flow != flowNormal {
			return
		}
	}
}

// pollInterrupt acts on a pending signal that ends what the shell is doing, such as Ctrl-C. It runs no trap for a
// signal, so it may be called in the middle of a command.
func (sh *Shell) pollInterrupt() {
	if !sh.proc.MayHaveSignal() {
		return
	}
	if sig := sh.proc.TakeFatalSignal(); sig != 0 {
		sh.die(sig)
	}
}

// Await waits until a channel is closed. Ctrl-C ends the wait, and with it the command or the hook that is running.
func (sh *Shell) Await(done <-chan struct{}) {
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return
		case <-ticker.C:
			sh.pollInterrupt()
		}
	}
}

// die does what a fatal signal would. It ends a subshell or the whole process, except that SIGINT only ends the
// current line of an interactive shell. It does not return.
func (sh *Shell) die(sig syscall.Signal) {
	if sh.parent != nil {
		sh.proc.MarkDying(proc.Ending{Signal: sig})
		panic(unwindInterrupt)
	}
	if sig == syscall.SIGINT && (sh.Interactive() || sh.typedLine.isCanceled()) {
		panic(unwindInterrupt)
	}
	sh.catch(sh.runExitTrap)
	sh.saveHistoryOnExit()
	if sig == syscall.SIGHUP && sh.Interactive() {
		sh.proc.Jobs.HangUp(true)
	}
	proc.Die(sig)
}

// handleBrokenPipe does what SIGPIPE would, after a builtin has written to a pipe that has no reader. The real signal
// cannot do that, because it goes to the process, which subshells share.
func (sh *Shell) handleBrokenPipe() {
	if sh.traps.ignores(syscall.SIGPIPE) || sh.Interactive() {
		return
	}
	switch {
	case !sh.traps.isSet(int(syscall.SIGPIPE)):
		sh.die(syscall.SIGPIPE)
	case sh.parent != nil:
		sh.proc.Raise(syscall.SIGPIPE)
	default:
		// The process has been sent the real signal. Wait until it is pending, so that the trap runs next.
		sh.proc.AwaitSentSignals()
	}
}

// Interrupt acts as Ctrl-C would. It is for code that has received the key itself, from a terminal in raw mode for
// example, so that no signal has reached the shell.
func (sh *Shell) Interrupt() { sh.proc.InterruptAll() }

// RunInterruptTrap runs the trap on SIGINT, if there is one, for a Ctrl-C that the line editor has read as a key.
func (sh *Shell) RunInterruptTrap() {
	if sh.traps.table.hasAction(int(syscall.SIGINT)) {
		sh.RunHookFunc(func() { sh.runTrap(int(syscall.SIGINT)) })
	}
}

// ClearInterrupt drops a Ctrl-C that came when there was nothing to interrupt, even one still on its way.
func (sh *Shell) ClearInterrupt() { sh.proc.ForgetInterrupt() }
