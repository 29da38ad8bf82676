package interp

import (
	"slices"

	"copsh/interp/proc"
)

// stage is a command of a job that is ready to start. It takes one of three forms: a program, a subshell that is to
// run on a goroutine, or only a status, if the command ended while it was being prepared.
type stage struct {
	program *proc.Program

	sh   *Shell // the subshell for the goroutine
	code *code  // what that runs

	status int
}

// prepareStage makes the stage that runs c. sh is a subshell that fork has returned, and the stage takes it over.
// A simple command that names a program is expanded here, and later started directly.
func (sh *Shell) prepareStage(c *code, j *proc.Job) *stage {
	if st := sh.prepareProgram(c); st != nil {
		sh.proc.End()
		return st
	}
	return sh.subshellStage(c, j)
}

// prepareProgram tries to make a stage that needs no subshell, as each command of `ls | wc -l` does. It runs a simple
// command with sh.preparingStage set, so that it stops short of starting its program. Whatever cannot be done that
// early panics with unwindNeedsFork. The result is nil if c needs a subshell after all.
func (sh *Shell) prepareProgram(c *code) *stage {
	s, name, ok := asSimpleCommand(c)
	if !ok || sh.builtin(name) != nil || sh.HasFunction(name) {
		return nil
	}
	// The attempt has a subshell of its own, so that its expansions leave no trace if it is given up.
	attempt := sh.fork()
	defer attempt.proc.End()
	st := &stage{}
	attempt.subshellLevel = sh.subshellLevel
	attempt.preparingStage = st
	how := attempt.catch(func() { s.run(attempt) })

	endedEarly := st.program == nil && how != unwindNeedsFork && how != unwindInterrupt
	if how == unwindNone || endedEarly {
		st.status = attempt.status
		return st
	}
	st.discard()
	if how == unwindInterrupt {
		sh.parent.pollInterrupt()
		panic(unwindInterrupt)
	}
	return nil
}

// asSimpleCommand returns c as a simple command, with its name if that is literal text. It returns false if c is
// another kind of command, has no words, or holds a command substitution.
func asSimpleCommand(c *code) (s *simpleCommand, name string, ok bool) {
	s, ok = c.compiled().(*simpleCommand)
	if !ok || s.name == nil || c.analyze().hasCommandSubst {
		return nil, "", false
	}
	return s, s.name.Lit(), true
}

// subshellStage makes a stage that runs c in sh, a subshell that fork has returned: on a goroutine if it can, and
// otherwise in a new process.
func (sh *Shell) subshellStage(c *code, j *proc.Job) *stage {
	if !sh.tryGoroutine(c, j) {
		return sh.processStage(c)
	}
	sh.detach()
	sh.typedLine = sh.typedLine.forStage(c, j.Kind)
	return &stage{sh: sh, code: c}
}

// printingBuiltins end by themselves and never read the terminal, so job control need not be able to stop them.
var printingBuiltins = []string{
	"alias", "bind", "compgen", "complete", "declare", "dirs", "echo", "export", "hash", "help", "history", "jobs",
	"printf", "pwd", "set", "shopt", "trap", "type",
}

// tryGoroutine reports whether a subshell that is a part of a job can run on a goroutine, which is much cheaper than
// a new process. Where that needs a stand-in in the job's process group, it enrols one.
func (sh *Shell) tryGoroutine(c *code, j *proc.Job) bool {
	switch {
	case j.Kind == proc.Background || sh.needsProcess(c):
		return false
	case j.Kind == proc.Hidden:
		// A process substitution needs a pid, which becomes $!.
		return sh.proc.CanStandIn() || sh.isConfined()
	case !j.Grouped || sh.onlyPrints(c):
		return true
	}
	// A job that the user has typed outside any loop or function gets a real process. That cost is paid only once,
	// and the job may later be disowned, to outlive the shell.
	mayRepeat := sh.parent.loopDepth > 0 || len(sh.frames) > 0
	if !sh.interactive || !mayRepeat || sh.mayUseTerminal(c) {
		return false
	}
	return j.AddToGroup(sh.proc)
}

// onlyPrints reports whether c is a call of one of the printingBuiltins.
func (sh *Shell) onlyPrints(c *code) bool {
	_, name, ok := asSimpleCommand(c)
	return ok && slices.Contains(printingBuiltins, name) && !sh.HasFunction(name)
}

// isPlainProgram reports whether the stage is a program that the script has named, and not this executable started
// again as a subshell.
func (st *stage) isPlainProgram() bool {
	return st.program != nil && st.program.Path != proc.SelfPath()
}

// discard gives up a stage that is not going to start.
func (st *stage) discard() {
	if st.program != nil {
		st.program.Release()
	} else if st.sh != nil {
		st.sh.proc.End()
	}
}

// startJob starts the stages of a job.
func (sh *Shell) startJob(j *proc.Job, stages []*stage) {
	// A signal may kill this subshell halfway through, and then the remaining stages have to be released.
	started := 0
	defer func() {
		for _, st := range stages[started:] {
			st.discard()
		}
		j.Launch()
	}()
	for _, st := range stages {
		switch {
		case st.program != nil:
			if err := j.Start(st.program); err != nil {
				j.AddEnded(sh.reportStartFailure(st.program, err))
			}
			st.program.Release()
		case st.sh != nil:
			j.AddSubshell(st.sh.proc, st.runGoroutine)
		default:
			j.AddEnded(st.status)
		}
		started++
	}
}

// runGoroutine runs the stage's subshell, and returns its status.
func (st *stage) runGoroutine() int {
	releaseHandlers := st.sh.installOwnHandlers()
	defer releaseHandlers()
	return st.sh.runAndExit(st.code.runAsSubshell)
}
