package interp

import (
	"syscall"

	"copsh/interp/proc"
)

// runSubshell runs f in a subshell that fork has returned, while its parent waits. It ends the subshell, and returns
// its status.
func (sh *Shell) runSubshell(f func(sub *Shell)) int {
	status := sh.runAndExit(f)
	sh.parent.proc.AfterSubshell(sh.proc)
	sh.parent.pollInterrupt()
	return status
}

// runAndExit runs f in a subshell inside the process, then runs its EXIT trap and releases what it holds. It returns
// the status. An exit or a fatal error in f unwinds no further than this.
func (sh *Shell) runAndExit(f func(sub *Shell)) int {
	defer sh.proc.End()
	how := sh.catch(func() {
		sh.depth += quadraticDepthCost - 1 // increaseDepth adds the last one
		sh.increaseDepth()
		f(sh)
		sh.pollSignals()
	})
	if how == unwindInterrupt && sh.proc.Death().Signal == 0 {
		sh.proc.MarkDying(proc.Ending{Signal: syscall.SIGINT})
	}
	if sh.traps.isSet(trapExit) && sh.proc.Death().Signal != syscall.SIGKILL {
		sh.flow = flowNormal
		sh.catch(sh.runExitTrap)
	}
	if death := sh.proc.Death(); death.Signal != 0 {
		return death.Status
	}
	return sh.status
}

// subshellCommand is a subshell that is written as ( commands ).
type subshellCommand struct {
	location
	code *code
}

func (p *subshellCommand) run(sh *Shell) {
	sh.line = p.line
	sub := sh.fork()
	sub.loopDepth = 0
	// Under job control the subshell is a job, so that Ctrl-Z can stop it.
	if sh.ControlsJobs() || sh.needsProcess(p.code) {
		j := sh.newJob(proc.Foreground, &p.location)
		sh.startJob(j, []*stage{sub.subshellStage(p.code, j)})
		status := sh.waitForeground(j)
		sh.typedLine.record(sh, &simpleCommand{location: p.location}, nil, status)
		sh.finishCommand(status)
		return
	}
	status := sub.runSubshell(p.code.runAsSubshell)
	sh.reportKilled(sub.proc.Death(), &p.location, false)
	sh.finishCommand(status)
}

// runAsProcess hands all that a subshell has to do to a real process, and waits for that.
func (sh *Shell) runAsProcess(c *code) {
	copied := sh.fork()
	// The copy only carries the state to the new process, so it must not count as a further subshell.
	copied.subshellLevel = sh.subshellLevel
	copied.traps.shown = sh.traps.shown
	program := copied.processStage(c).program
	sh.status = sh.runFinalProgram(program, false)
}
