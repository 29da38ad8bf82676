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

	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"
	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/config"
	"copsh/internal/sys"
	"copsh/interp/parse"
	"copsh/shell/capture"
)

func onTerminal() bool { return xterm.IsTerminal(0) && xterm.IsTerminal(1) && xterm.IsTerminal(2) }

func inForeground() bool {
	foreground, err := unix.IoctlGetInt(0, unix.TIOCGPGRP)
	return err == nil && foreground == syscall.Getpgrp()
}

// isTypedByPerson reports whether a person typed what the shell is to run.
func (inv *invocation) isTypedByPerson(environ []string) bool {
	runsScript := !inv.command && !inv.fromStdin
	if inv.noAssist || runsScript {
		return false
	}
	if !inv.command {
		return inv.interactive
	}
	if inv.assist {
		return true
	}
	// A shell with job control makes each command that is typed the leader of the foreground group.
	leadsGroup := syscall.Getpgrp() == os.Getpid()
	if !onTerminal() || !inForeground() || !leadsGroup {
		return false
	}
	// sshd and tmux start the user's shell with -c, in a session of its own.
	session, _ := unix.Getsid(0)
	return session != os.Getpid() || !namesThisProgram(lookup(environ)("SHELL"))
}

// namesThisProgram reports whether a path is that of copsh, under any name.
func namesThisProgram(path string) bool {
	if filepath.Base(path) == "copsh" {
		return true
	}
	self, _ := os.Executable() // without it, the next line fails
	own, ownErr := os.Stat(self)
	other, otherErr := os.Stat(path)
	return ownErr == nil && otherErr == nil && os.SameFile(own, other)
}

// wantsCapture reports whether the shell is to run behind a relay.
func wantsCapture(environ []string) bool {
	if !onTerminal() || !inForeground() || isInMidnightCommander(lookup(environ)) {
		return false
	}
	// The shell reports a problem with the settings once it runs.
	settings, _ := config.Load(lookup(environ))
	return settings.Capture && settings.Assist
}

// isInMidnightCommander reports whether this is the subshell of Midnight Commander, or runs on its terminal. No relay
// may stand in between there: mc waits for its own child to stop before each prompt, and then flushes the input.
func isInMidnightCommander(env config.Env) bool {
	session, err := unix.Getsid(0)
	return err == nil && env("MC_SID") == strconv.Itoa(session)
}

// mayStartRelay reports false for a line whose jobs would be left with no controlling terminal when the relay ends.
func (inv *invocation) mayStartRelay() bool { return !inv.command || !leavesJobs(inv.operands[0]) }

// leavesJobs reports whether a line starts something that may outlive it.
func leavesJobs(line string) bool {
	file := parse.Tree(line)
	if file == nil {
		return false
	}
	for node := range syntax.Preorder(file) {
		if stmt, ok := node.(*syntax.Stmt); ok && stmt.Background {
			return true
		}
	}
	return false
}

// runAsRelay makes this process the relay of a new shell, and returns that shell's exit status.
// If no relay can be had, it reports false.
func runAsRelay(inv *invocation, args, environ []string) (status int, wasRelay bool) {
	ending, err := capture.Run(args, environ, inv.interactive)
	if err != nil {
		printError(inv.name, fmt.Errorf("going on without capture: %w", err))
		return 0, false
	}
	reportLostKeys(inv.name, ending.LostKeys)
	if ending.Crashed && !inv.command {
		rescue(inv.name, environ)
	}
	if ending.Change == sys.Killed {
		dieOfSignal(ending.Signal)
		return 128 + int(ending.Signal), true
	}
	return ending.Code, true
}

// dieOfSignal ends this process with the signal that ended the shell. Otherwise a loop around `copsh -c` would
// survive Ctrl-C. It returns for a signal that Go cannot die of quietly, and in process 1, which cannot kill itself.
func dieOfSignal(sig syscall.Signal) {
	isQuiet := sig == syscall.SIGINT || sig == syscall.SIGHUP || sig == syscall.SIGTERM
	if !isQuiet || os.Getpid() == 1 {
		return
	}
	signal.Reset(sig)
	if sys.SignalSelf(sig) == nil {
		// The signal may take a moment to arrive.
		time.Sleep(time.Second)
	}
}

func reportLostKeys(name string, reason error) {
	if reason != nil {
		printError(name, fmt.Errorf("what you typed ahead could not be passed on, so type it again: %w", reason))
	}
}

// rescue replaces a shell that has crashed, so that nobody is locked out. It returns only if there is no other.
func rescue(name string, environ []string) {
	for _, other := range []string{"bash", "/bin/sh"} {
		if path, err := exec.LookPath(other); err == nil && !namesThisProgram(path) {
			printError(name, fmt.Errorf("the shell has crashed; starting %s", path))
			err := syscall.Exec(path, []string{path}, environ)
			printError(name, err)
		}
	}
}
