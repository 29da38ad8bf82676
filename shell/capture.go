package shell

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"copsh/interp/parse"

	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"
	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/config"
	"copsh/internal/sys"
	"copsh/shell/capture"
)

func onTerminal() bool { return xterm.IsTerminal(0) && xterm.IsTerminal(1) && xterm.IsTerminal(2) }

func inForeground() bool {
	foreground, err := unix.IoctlGetInt(0, unix.TIOCGPGRP)
	return err == nil && foreground == syscall.Getpgrp()
}

// isAssisted reports whether a person typed what the shell is to run.
func (inv *invocation) isAssisted(environ []string) bool {
	switch {
	case inv.noAssist || !inv.command && !inv.fromStdin:
		return false
	case !inv.command:
		return inv.interactive
	case inv.assist:
		return true
	case !onTerminal() || !inForeground() || syscall.Getpgrp() != os.Getpid():
		return false
	}
	// sshd and tmux start the user's shell with -c, in a session of its own.
	session, _ := unix.Getsid(0)
	return session != os.Getpid() || !namesThisProgram(lookup(environ)("SHELL"))
}

func namesThisProgram(path string) bool {
	self, _ := os.Executable()
	a, errA := os.Stat(self)
	b, errB := os.Stat(path)
	return errA == nil && errB == nil && os.SameFile(a, b) || filepath.Base(path) == "copsh"
}

func wantsCapture(environ []string) bool {
	if !onTerminal() || !inForeground() || isCommandersShell(lookup(environ)) {
		return false
	}
	// The shell reports a problem with the settings once it runs.
	settings, _ := config.Load(lookup(environ))
	return settings.Capture && settings.Assist
}

// isCommandersShell reports whether this is the subshell of Midnight Commander, or runs on its terminal. That has to
// be the shell's own: mc waits for its child to stop before each prompt, and then flushes the input.
func isCommandersShell(env config.Env) bool {
	session, err := unix.Getsid(0)
	return err == nil && env("MC_SID") == strconv.Itoa(session)
}

// mayStartRelay reports false for a line whose jobs would be left with no controlling terminal when the relay ends.
func (inv *invocation) mayStartRelay() bool { return !inv.command || !leavesJobs(inv.operands[0]) }

// leavesJobs reports whether a line starts something that may outlive it.
func leavesJobs(line string) bool {
	if file := parse.Tree(line); file != nil {
		for n := range syntax.Preorder(file) {
			if stmt, ok := n.(*syntax.Stmt); ok && stmt.Background {
				return true
			}
		}
	}
	return false
}

// runRelayed runs the shell behind a relay, and ends as that did. If no relay can be had, it reports false.
func runRelayed(inv *invocation, args, environ []string) (status int, relayed bool) {
	ending, err := capture.Run(args, environ, inv.interactive)
	if err != nil {
		complain(inv.name, fmt.Errorf("going on without capture: %w", err))
		return 0, false
	}
	reportLostKeys(inv.name, ending.LostKeys)
	if ending.Crashed && !inv.command {
		rescue(inv.name, environ)
	}
	if ending.Change == sys.Killed {
		dieOf(ending.Signal)
		return 128 + int(ending.Signal), true
	}
	return ending.Code, true
}

// dieOf lets the parent see a death by signal, or a loop around `copsh -c` would survive Ctrl-C. It returns for a
// signal that Go cannot die of quietly, and in process 1, which no signal of its own can kill.
func dieOf(sig syscall.Signal) {
	if sig != syscall.SIGINT && sig != syscall.SIGHUP && sig != syscall.SIGTERM || os.Getpid() == 1 {
		return
	}
	signal.Reset(sig)
	if sys.SignalSelf(sig) == nil {
		time.Sleep(time.Second)
	}
}

func reportLostKeys(name string, reason error) {
	if reason != nil {
		complain(name, fmt.Errorf("what you typed ahead could not be passed on, so type it again: %w", reason))
	}
}

// rescue replaces a shell that has crashed, so that nobody is locked out. It returns only if there is no other.
func rescue(name string, environ []string) {
	for _, other := range []string{"bash", "/bin/sh"} {
		if path, err := exec.LookPath(other); err == nil && !namesThisProgram(path) {
			complain(name, fmt.Errorf("the shell has crashed; starting %s", path))
			complain(name, syscall.Exec(path, []string{path}, environ))
		}
	}
}
