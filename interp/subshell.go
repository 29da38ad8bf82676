package interp

import (
	"syscall"

	"copsh/interp/proc"
)

// runSubshell runs f in a subshell that fork has returned, while its parent waits. It ends the subshell, and returns
// its status.
func (sh *Shell) runSubshell(f func(sub *Shell)) int {
	status := sh.runToEnd(f)
	sh.parent.proc.Follow(sh.proc)
	sh.parent.pollInterrupt()
	return status
}

// runToEnd runs f in a subshell inside the process, then runs its EXIT trap and releases what it holds. It returns the
// status. An exit or a fatal error in f unwinds no further than this.
func (sh *Shell) runToEnd(f func(sub *Shell)) int {
	defer sh.proc.End()
	how := sh.catch(func() {
		sh.depth += costlyDepth - 1 // descend adds the last one
		sh.descend()
		f(sh)
		sh.poll()
	})
	if how == interrupted && sh.proc.Death().Signal == 0 {
		sh.proc.MarkDying(proc.Ending{Signal: syscall.SIGINT})
	}
	if sh.traps.isSet(trapExit) && sh.proc.Death().Signal != syscall.SIGKILL {
		sh.flow = flowOn
		sh.catch(sh.runExitTrap)
	}
	if death := sh.proc.Death(); death.Signal != 0 {
		return death.Status
	}
	return sh.status
}

// parenthesized is a subshell that is written as ( commands ).
type parenthesized struct {
	site
	code *code
}

func (p *parenthesized) run(sh *Shell) {
	sh.line = p.line
	sub := sh.fork()
	sub.loops = 0
	// Under job control the subshell is a job, so that Ctrl-Z can stop it.
	if sh.ControlsJobs() || sh.needsProcess(p.code) {
		j := sh.newJob(proc.Foreground, &p.site)
		sh.startJob(j, []*stage{sub.subshellStage(p.code, j)})
		status := sh.waitForeground(j)
		sh.typed.record(sh, &simple{site: p.site}, nil, status)
		sh.finish(status)
		return
	}
	status := sub.runSubshell(p.code.runAsAll)
	sh.reportDeath(sub.proc.Death(), &p.site, false)
	sh.finish(status)
}

// runAsProcess hands all that a subshell has to do to a real process, and waits for that.
func (sh *Shell) runAsProcess(c *code) {
	copied := sh.fork()
	// The copy only carries the state to the new process, so it must not count as a further subshell.
	copied.level = sh.level
	copied.traps.shown = sh.traps.shown
	program := copied.processStage(c).program
	sh.status = sh.runFinalProgram(program, false)
}
