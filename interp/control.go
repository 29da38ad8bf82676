package interp

import (
	"strconv"
	"strings"

	"copsh/interp/proc"
)

// numericOperand reads the one optional number of break, continue, shift, return or exit. It reports one that is not
// a number, and then returns false. Too many operands abort the whole command line, as in bash.
func numericOperand(sh *Shell, args []string, byDefault int) (int, bool) {
	operands := dropDashes(args[1:])
	if len(operands) == 0 {
		return byDefault, true
	}
	n, err := strconv.Atoi(strings.TrimSpace(operands[0]))
	if err != nil {
		sh.Errorf("%s: %s: numeric argument required", args[0], operands[0])
		return 0, false
	}
	if len(operands) > 1 {
		sh.status = sh.Errorf("%s: too many arguments", args[0])
		if sh.inputFlag == "c" && !sh.interactive {
			sh.Exit(1)
		}
		panic(unwindOverflow)
	}
	return n, true
}

// breakOrContinue is break and continue. It only sets the shell's flow, which the enclosing lists and loops act on.
func breakOrContinue(sh *Shell, args []string) int {
	if sh.handleHelpOption(args) {
		return 2
	}
	if sh.loopDepth == 0 {
		if !sh.opts[optPosix] {
			sh.Errorf("%s: only meaningful in a `for', `while', or `until' loop", args[0])
		}
		return 0
	}
	levels, ok := numericOperand(sh, args, 1)
	if !ok {
		// `break x` ends a script, with 128 added to the last status.
		sh.status |= 128
		if sh.Interactive() {
			panic(unwindAbort)
		}
		sh.Exit(sh.status)
	}
	sh.flow = flowBreak
	if levels < 1 {
		// Both `break 0` and `continue 0` leave every loop.
		sh.flowLevels = sh.loopDepth
		return sh.Errorf("%s: %d: loop count out of range", args[0], levels)
	}
	sh.flowLevels = min(levels, sh.loopDepth)
	if args[0] == "continue" {
		sh.flow = flowContinue
	}
	return 0
}

// returnBuiltin is return. Without an operand it keeps $?, which in a trap is the status from before the trap.
func returnBuiltin(sh *Shell, args []string) int {
	if sh.handleHelpOption(args) {
		return 2
	}
	lastStatus := sh.status
	if sh.traps.anyRunning() && !sh.traps.running[trapDebug] {
		lastStatus = sh.traps.savedStatus
	}
	status, ok := numericOperand(sh, args, lastStatus)
	if !sh.frames.canReturn() {
		sh.Errorf("return: can only `return' from a function or sourced script")
		return sh.specialBuiltinError(2)
	}
	sh.flow = flowReturn
	sh.frames.top().statusBeforeReturn = sh.status
	if !ok {
		return 2
	}
	return status & 0xff
}

// specialBuiltinError handles the error of a special builtin, which in POSIX mode ends a script. Otherwise it returns
// status. As in bash, the script goes on if it tests the status, or ran the builtin through `command` or `builtin`.
func (sh *Shell) specialBuiltinError(status int) int {
	if sh.errexitOff > 0 {
		return status
	}
	return sh.sourceError(status)
}

// sourceError is specialBuiltinError for commands that eval or source cannot read. Such an error ends the script even
// if the status is tested.
func (sh *Shell) sourceError(status int) int {
	excused := sh.wrappedBuiltin != nil && sh.currentCommand == sh.wrappedBuiltin
	if sh.opts[optPosix] && !sh.Interactive() && !excused {
		sh.Exit(status)
	}
	return status
}

// exit is exit and logout. In the EXIT trap, the default status is the one that the shell was exiting with.
func exit(sh *Shell, args []string) int {
	if sh.handleHelpOption(args) {
		return 2
	}
	if args[0] == "logout" && !sh.Option("login_shell") {
		return sh.Errorf("logout: not login shell: use `exit'")
	}
	lastStatus := sh.status
	if sh.traps.running[trapExit] {
		lastStatus = sh.traps.savedStatus
	}
	status, ok := numericOperand(sh, args, lastStatus)
	if !ok {
		status = 2
	}
	typedAtPrompt := sh.Interactive() && sh.inputFlag == "s" && len(sh.frames) == 0
	if typedAtPrompt && !sh.ConfirmExit() {
		return 1
	}
	sh.Exit(status)
	return status
}

// ConfirmExit prints "exit" or "logout", as an interactive shell does when it ends, and reports whether it may end.
// If there are stopped jobs, or running ones under checkjobs, it warns of them and returns false, unless the line
// before has warned of them or listed them.
func (sh *Shell) ConfirmExit() bool {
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
	lineBefore := sh.typedLineCount
	if sh.typedLine != nil {
		lineBefore-- // the count includes the running line
	}
	if warning == "" || sh.proc.Jobs.ShownSince(lineBefore) {
		return true
	}
	if sh.Option("checkjobs") {
		for _, j := range sh.Jobs() {
			warning += sh.DescribeJob(j, false)
		}
	}
	sh.PrintStderr(warning)
	sh.proc.Jobs.MarkShown(sh.typedLineCount)
	return false
}

// shift drops positional parameters. Shifting more than there are fails silently, unless shift_verbose is on.
func shift(sh *Shell, args []string) int {
	if sh.handleHelpOption(args) {
		return 2
	}
	n, ok := numericOperand(sh, args, 1)
	if !ok {
		return 1
	}
	if 0 <= n && n <= len(sh.params) {
		sh.params = sh.params[n:]
		return 0
	}
	if n > 0 && !sh.opts[optShiftVerbose] {
		return 1
	}
	if len(dropDashes(args[1:])) == 0 {
		return sh.Errorf("shift: shift count out of range")
	}
	return sh.Errorf("shift: %d: shift count out of range", n)
}
