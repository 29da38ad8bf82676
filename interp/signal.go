package interp

import (
	"syscall"

	"copsh/interp/proc"
)

// survived are the signals that do not end an interactive shell. Its own history may outgrow ulimit -f.
var survived = proc.Stopping |
	proc.SetOf(syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGXFSZ, syscall.SIGPIPE)

func (sh *Shell) catchInteractiveSignals() {
	for sig := range (proc.Terminating | survived).All() {
		sh.applyTrap(sig)
	}
}

// applyTrap makes the process treat a signal as the shell's traps and its kind require.
func (sh *Shell) applyTrap(sig syscall.Signal) {
	action := proc.Default
	switch {
	case sh.traps.Ignored.Has(sig):
		action = proc.Ignore
	case sh.traps.isSet(int(sig)):
		action = proc.Trap
	case sh.Interactive() && survived.Has(sig):
		action = proc.Survive
	case proc.Terminating.Has(sig) && (sh.Interactive() || sh.traps.isSet(trapExit)):
		action = proc.Tidy
	}
	sh.proc.SetAction(sig, action)
}

// poll runs between commands, where traps may.
func (sh *Shell) poll() {
	if sh.proc.Alerted() {
		sh.handleSignals()
	}
}

func (sh *Shell) handleSignals() {
	for {
		sh.pollInterrupt()
		sig := sh.proc.NextTrap(sh.runningTraps())
		if sig == 0 {
			return
		}
		sh.runTrap(int(sig))
		if sh.flow != flowOn {
			return
		}
	}
}

// runningTraps returns the signals whose traps are running.
func (sh *Shell) runningTraps() (set proc.SignalSet) {
	for n := 1; n <= proc.LastSignal && sh.trapStatus >= 0; n++ {
		if sh.inTrap[n] {
			set |= proc.SetOf(syscall.Signal(n))
		}
	}
	return set
}

// pollInterrupt acts on a signal that ends what the shell is doing, and may be called anywhere.
func (sh *Shell) pollInterrupt() {
	if !sh.proc.Alerted() {
		return
	}
	if sig := sh.proc.Fatal(); sig != 0 {
		sh.die(sig)
	}
}

// die ends a subshell, the line of an interactive shell, or else the process, as a signal does. It does not return.
func (sh *Shell) die(sig syscall.Signal) {
	if sh.parent != nil {
		sh.proc.MarkDying(proc.Ending{Signal: sig})
		panic(interrupted)
	}
	if sig == syscall.SIGINT && (sh.Interactive() || sh.typed.isRefused()) {
		panic(interrupted)
	}
	sh.catch(sh.runExitTrap)
	sh.leaveHistory()
	if sig == syscall.SIGHUP && sh.Interactive() {
		sh.proc.Jobs.HangUp(true)
	}
	proc.Die(sig)
}

// brokenPipe does what the SIGPIPE of a write would.
func (sh *Shell) brokenPipe() {
	switch {
	case sh.traps.Ignored.Has(syscall.SIGPIPE) || sh.Interactive():
	case !sh.traps.isSet(int(syscall.SIGPIPE)):
		sh.die(syscall.SIGPIPE)
	case sh.parent != nil:
		sh.proc.Raise(syscall.SIGPIPE)
	default:
		// The real process has been sent it.
		sh.proc.Settle()
	}
}

// Interrupt acts as Ctrl-C would, where a raw terminal or a subcommand has kept that from the shell.
func (sh *Shell) Interrupt() { sh.proc.InterruptAll() }

// ClearInterrupt drops a Ctrl-C that came when there was nothing to interrupt, even one still on its way.
func (sh *Shell) ClearInterrupt() { sh.proc.ForgetInterrupt() }
