package interp

import "runtime/debug"

// A command can end in three ways, which are kept apart. Its exit status is a field of the Shell. break, continue
// and return set the shell's flow, which every list and loop checks. What has to leave everything at once, such as
// exit or an error in an expansion, panics with an unwind.

// unwind is the value of the panic that leaves everything up to the top level or the edge of a subshell.
type unwind uint8

const (
	unwindNone      unwind = iota // there was no panic
	unwindAbort                   // an error aborts the command line
	unwindOverflow                // the same for a limit, except that it does not stop at eval or source
	unwindExit                    // the shell or subshell ends
	unwindInterrupt               // Ctrl-C, or a signal that kills a subshell
	unwindNeedsFork               // a job's command turned out to need a process or a goroutine
)

// flow says whether break, continue or return is leaving the current statement.
type flow uint8

const (
	flowNormal flow = iota // none of them is
	flowBreak
	flowContinue
	flowReturn
)

// maxDepth bounds nested calls of functions, eval, source, traps and subshells, far below Go's stack limit.
const maxDepth = 10000

// quadraticDepthCost is what one level counts for against maxDepth where the cost grows with the square of the depth: a
// subshell copies the call stack, and an error in arithmetic is passed up through each variable that led to it.
const quadraticDepthCost = 10

// nesting is the counters and stacks that commands raise and lower as they run. A panic skips the lowering, so
// whoever recovers from it has to put them back.
type nesting struct {
	loopDepth, errexitOff, failureHandled, depth, traceLevel int
	args, holes, holeBase                                    int // positions in Shell.scratch
}

func nestingOf(sh *Shell) nesting {
	return nesting{
		loopDepth:      sh.loopDepth,
		errexitOff:     sh.errexitOff,
		failureHandled: sh.failureHandled,
		depth:          sh.depth,
		traceLevel:     sh.traceLevel,
		args:           len(sh.scratch.args),
		holes:          len(sh.scratch.holes),
		holeBase:       sh.scratch.holeBase,
	}
}

func (n nesting) restore(sh *Shell) {
	sh.loopDepth = n.loopDepth
	sh.errexitOff = n.errexitOff
	sh.failureHandled = n.failureHandled
	sh.depth = n.depth
	sh.traceLevel = n.traceLevel
	sh.scratch.args = sh.scratch.args[:n.args]
	sh.scratch.holes = sh.scratch.holes[:n.holes]
	sh.scratch.holeBase = n.holeBase
}

// catch runs f, and returns what unwound it, or unwindNone.
func (sh *Shell) catch(f func()) (how unwind) {
	outer := nestingOf(sh)
	defer func() {
		recovered := recover()
		if recovered == nil {
			return
		}
		var isUnwind bool
		how, isUnwind = recovered.(unwind)
		if !isUnwind {
			how = sh.internalError(recovered)
		}
		outer.restore(sh)
		sh.flow = flowNormal
	}()
	f()
	return unwindNone
}

// internalError reports a panic that comes from a bug in copsh. That ends a script or a subshell, but an interactive
// shell only loses the line.
func (sh *Shell) internalError(recovered any) unwind {
	sh.status = sh.Errorf("internal error: %v\n%s", recovered, debug.Stack())
	if sh.interactive && sh.parent == nil {
		return unwindAbort
	}
	return unwindExit
}

// increaseDepth counts one more level of nesting, and aborts the command line if there are too many.
// The caller lowers sh.depth again.
func (sh *Shell) increaseDepth() {
	sh.depth++
	if sh.depth > maxDepth {
		sh.abortTooDeep(maxDepth)
	}
}

// abortTooDeep reports that a limit on nesting was passed. It does not return.
func (sh *Shell) abortTooDeep(limit int) {
	sh.status = sh.Errorf("maximum nesting level exceeded (%d)", limit)
	panic(unwindOverflow)
}

// Exit runs the EXIT trap and ends the shell or subshell. It does not return.
func (sh *Shell) Exit(status int) {
	sh.status = status & 0xff
	sh.runExitTrap()
	panic(unwindExit)
}

// finishCommand records the status of a command, and applies the ERR trap and set -e to it.
func (sh *Shell) finishCommand(status int) {
	sh.status = status
	sh.pipeStatus = append(sh.pipeStatus[:0], status)
	if status != 0 {
		sh.handleFailure()
	}
}

// handleFailure runs the ERR trap and applies set -e after a command has failed, unless its status is being tested.
func (sh *Shell) handleFailure() {
	if sh.errexitOff > 0 || sh.flow != flowNormal {
		return
	}
	// The trap for a signal that came during the command goes first.
	sh.pollSignals()
	sh.runTrap(trapErr)
	if sh.opts[optErrexit] && sh.flow == flowNormal {
		sh.Exit(sh.status)
	}
}

// boolToStatus returns the exit status 0 for true, and 1 for false.
func boolToStatus(ok bool) int {
	if ok {
		return 0
	}
	return 1
}
