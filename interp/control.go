package interp

import (
	"strconv"
	"strings"

	"copsh/interp/proc"
)

// count reads the one optional number of break, shift, return or exit. It reports a bad one.
func (sh *Shell) count(args []string, fallback int) (int, bool) {
	operands := dropDashes(args[1:])
	if len(operands) == 0 {
		return fallback, true
	}
	n, err := strconv.Atoi(strings.TrimSpace(operands[0]))
	if err != nil {
		sh.Errorf("%s: %s: numeric argument required", args[0], operands[0])
		return 0, false
	}
	if len(operands) > 1 {
		sh.status = sh.Errorf("%s: too many arguments", args[0])
		if sh.source == "c" && !sh.interactive {
			sh.Exit(1)
		}
		panic(overflowed)
	}
	return n, true
}

// leaveLoop is break and continue.
func leaveLoop(sh *Shell, args []string) int {
	if sh.askedForHelp(args) {
		return 2
	}
	if sh.loops == 0 {
		if !sh.opts[optPosix] {
			sh.Errorf("%s: only meaningful in a `for', `while', or `until' loop", args[0])
		}
		return 0
	}
	n, ok := sh.count(args, 1)
	if !ok {
		sh.status = 128 | sh.status
		if sh.Interactive() {
			panic(abandoned)
		}
		sh.Exit(sh.status)
	}
	sh.flow, sh.flowLevels = flowBreak, min(n, sh.loops)
	if n < 1 {
		sh.flowLevels = sh.loops
		return sh.Errorf("%s: %d: loop count out of range", args[0], n)
	}
	if args[0] == "continue" {
		sh.flow = flowContinue
	}
	return 0
}

func leaveFunction(sh *Shell, args []string) int {
	if sh.askedForHelp(args) {
		return 2
	}
	fallback := sh.status
	if sh.trapStatus >= 0 && !sh.inTrap[trapDebug] {
		fallback = sh.trapStatus
	}
	status, ok := sh.count(args, fallback)
	if !sh.canReturn() {
		sh.Errorf("return: can only `return' from a function or sourced script")
		return sh.specialFailure(2)
	}
	sh.flow = flowReturn
	sh.topFrame().StatusBeforeReturn = sh.status
	if !ok {
		return 2
	}
	return status & 0xff
}

// specialFailure ends a script in POSIX mode, where the error of a special builtin is fatal.
// As in bash, it is not where the status is tested, or after `command` or `builtin`.
func (sh *Shell) specialFailure(status int) int {
	if sh.tested > 0 {
		return status
	}
	return sh.sourceFailure(status)
}

// sourceFailure is specialFailure for commands that eval or source cannot read. Testing the status does not excuse it.
func (sh *Shell) sourceFailure(status int) int {
	excused := sh.excused != nil && sh.command == sh.excused
	if sh.opts[optPosix] && !sh.Interactive() && !excused {
		sh.Exit(status)
	}
	return status
}

func exit(sh *Shell, args []string) int {
	if sh.askedForHelp(args) {
		return 2
	}
	if args[0] == "logout" && !sh.Option("login_shell") {
		return sh.Errorf("logout: not login shell: use `exit'")
	}
	fallback := sh.status
	if sh.inTrap[trapExit] {
		fallback = sh.trapStatus
	}
	status, ok := sh.count(args, fallback)
	if !ok {
		status = 2
	}
	if sh.Interactive() && sh.source == "s" && len(sh.frames) == 0 && !sh.MayExit() {
		return 1
	}
	sh.Exit(status)
	return status
}

// MayExit announces that an interactive shell is about to end. The first time that there are stopped jobs,
// it warns of them and says no.
func (sh *Shell) MayExit() bool {
	if sh.Option("login_shell") {
		sh.PrintStderr("logout\n")
	} else {
		sh.PrintStderr("exit\n")
	}
	var warning string
	if sh.proc.Jobs.Any(proc.Stopped) {
		warning = "There are stopped jobs.\n"
	} else if sh.Option("checkjobs") && sh.proc.Jobs.Any(proc.Running) {
		warning = "There are running jobs.\n"
	}
	if warning == "" || !sh.proc.Jobs.WarnOnce() {
		return true
	}
	sh.PrintStderr(warning)
	return false
}

func shift(sh *Shell, args []string) int {
	if sh.askedForHelp(args) {
		return 2
	}
	n, ok := sh.count(args, 1)
	switch {
	case !ok:
		return 1
	case n > len(sh.params) && sh.opts[optShiftVerbose] && len(dropDashes(args[1:])) == 0:
		return sh.Errorf("shift: shift count out of range")
	case n < 0, n > len(sh.params) && sh.opts[optShiftVerbose]:
		return sh.Errorf("shift: %d: shift count out of range", n)
	case n > len(sh.params):
		return 1
	}
	sh.params = sh.params[n:]
	return 0
}
