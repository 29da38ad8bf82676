package interp

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
	"mvdan.cc/sh/v3/syntax"
)

type pipeline struct {
	site
	stages []*code
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

func (c compiler) pipeline(cmd *syntax.BinaryCmd) *pipeline {
	p := &pipeline{site: c.site(cmd.Pos(), cmd.End())}
	var add func(s *syntax.Stmt, merged bool)
	add = func(s *syntax.Stmt, merged bool) {
		if inner, ok := s.Cmd.(*syntax.BinaryCmd); ok && isPipe(inner) {
			add(inner.X, inner.Op == syntax.PipeAll)
			add(inner.Y, merged)
			return
		}
		stage := c.bare(s)
		stage.merged = merged
		p.stages = append(p.stages, stage)
	}
	add(&syntax.Stmt{Cmd: cmd}, false)
	return p
}

// stage is a command of a job that is ready to start: a program, a goroutine, or neither if it is already over.
type stage struct {
	sh      *Shell
	program *program
	code    *code
	status  int
}

// goroutineStages counts the stages that would be lost if the process were replaced.
var goroutineStages atomic.Int32

// prepare makes a stage of a subshell that fork returned. A simple command that names a program is expanded
// here and started directly. Anything else runs on a goroutine where that is allowed, and else in a new process.
func (sh *Shell) prepare(c *code, goroutine bool) *stage {
	if st := sh.prepareProgram(c); st != nil {
		sh.closeFiles()
		return st
	}
	if !goroutine || sh.needsProcess(c) {
		return sh.processStage(c)
	}
	sh.detach()
	return &stage{sh: sh, code: c}
}

func (sh *Shell) prepareProgram(c *code) *stage {
	s, ok := c.compiled().(*simple)
	if !ok || s.name == nil || !c.inspect().ends || c.ownProcess || sh.builtin(s.name.Lit()) != nil || sh.HasFunction(s.name.Lit()) {
		return nil
	}
	// The attempt has a subshell of its own, so that its expansions leave no trace if it is given up.
	attempt := sh.fork()
	defer attempt.closeFiles()
	st := &stage{sh: sh}
	attempt.level, attempt.stage = sh.level, st
	switch attempt.catch(func() { s.run(attempt) }) {
	case mustFork:
		return nil
	case interrupted:
		panic(interrupted)
	}
	st.status = attempt.status
	return st
}

// printsOnly are the builtins that end by themselves and leave the terminal alone. Under job control only
// they may be a goroutine, since Ctrl-Z cannot stop one. So too in a typed line, since a goroutine has no handlers.
var printsOnly = []string{
	"alias", "bind", "compgen", "complete", "declare", "dirs", "echo", "export", "hash", "help", "history", "jobs",
	"printf", "pwd", "set", "shopt", "trap", "type",
}

func (sh *Shell) mayShareProcess(c *code) bool {
	s, ok := c.compiled().(*simple)
	return !sh.controlsJobs() && sh.typed == nil ||
		ok && s.name != nil && c.inspect().ends && slices.Contains(printsOnly, s.name.Lit()) && !sh.HasFunction(s.name.Lit())
}

// prepare connects the stages. With keepLast, the last is left out, and the end of the pipe is returned for it.
func (p *pipeline) prepare(sh *Shell, background, keepLast bool) (stages []*stage, input *file) {
	var sub *Shell
	defer func() {
		if sub != nil {
			sub.closeFiles()
			input.release()
			for _, st := range stages {
				st.discard()
			}
		}
	}()
	for i, c := range p.stages[:len(p.stages)-failure(keepLast)] {
		if s, ok := c.compiled().(*simple); ok {
			sh.begin(&s.site)
		}
		sub = sh.fork()
		sub.traps = sub.stageTraps(c)
		if background {
			sub.sendToBackground(sh, i == 0)
		}
		if input != nil {
			sub.setFile(0, input)
			input = nil
		}
		if i < len(p.stages)-1 {
			var output *file
			input, output = sh.pipe()
			sub.setFile(1, output)
		}
		stages = append(stages, sub.prepare(c, !background && sh.mayShareProcess(c)))
	}
	sub = nil
	return stages, input
}

// stageTraps leaves out the DEBUG and ERR traps for a simple command: they are its parent's to run.
func (sh *Shell) stageTraps(c *code) *traps {
	if s, ok := c.compiled().(*simple); ok && sh.traps.Any && (s.name == nil || !sh.HasFunction(s.name.Lit())) {
		return sh.traps.with(trapDebug, "", false).with(trapErr, "", false)
	}
	return sh.traps
}

// sendToBackground shields a subshell from the terminal, where no process group does that.
func (sh *Shell) sendToBackground(parent *Shell, first bool) {
	sh.loops = 0
	if parent.controlsJobs() {
		return
	}
	shielded := *sh.traps
	shielded.Ignored |= bit(syscall.SIGINT) | bit(syscall.SIGQUIT)
	sh.traps = &shielded
	// As in bash, a stdin that the script has redirected or piped is kept.
	if first && (sh.file(0) == nil || sh.file(0).fd == 0) {
		null, err := sh.open(os.DevNull, unix.O_RDONLY)
		sh.check(err)
		sh.setFile(0, null)
	}
}

func (st *stage) discard() {
	if st.program != nil {
		releaseAll(st.program.files)
	} else if st.code != nil {
		st.sh.closeFiles()
	}
}

func (p *pipeline) run(sh *Shell) {
	sh.line = p.line
	lastHere := sh.opts[optLastpipe] && !sh.controlsJobs()
	stages, input := p.prepare(sh, false, lastHere)
	j := &Job{site: &p.site}
	sh.startJob(j, stages)
	if lastHere {
		j.procs = append(j.procs, &process{state: done, status: p.runLast(sh, input)})
	}
	status := sh.waitForeground(j)
	sh.pipeStatus = j.statuses()
	if i := j.decisive(); sh.typed != nil {
		culprit, _ := p.stages[i].compiled().(*simple)
		sh.typed.record(sh, cmp.Or(culprit, &simple{site: p.site}), j.procs[i].args, status)
	}
	if sh.status, sh.line = status, p.line; status != 0 {
		sh.failed()
	}
}

func (p *pipeline) runLast(sh *Shell, input *file) int {
	defer sh.restoreFiles([]savedFile{{0, sh.swapFile(0, input)}})
	p.stages[len(p.stages)-1].compiled().run(sh)
	return sh.status
}

// background is a command that ends in &.
type background struct{ *pipeline }

func (b *background) run(sh *Shell) {
	sh.line = b.line
	stages, _ := b.prepare(sh, true, false)
	sh.startInBackground(&Job{site: &b.site}, stages)
}

func (sh *Shell) startInBackground(j *Job, stages []*stage) {
	j.background = true
	sh.startJob(j, stages)
	sh.jobs.add(j)
	sh.lastPid, sh.status = j.procs[len(j.procs)-1].pid, 0
	if sh.Interactive() && sh.controlsJobs() {
		sh.Warn("[" + strconv.Itoa(j.id) + "] " + strconv.Itoa(sh.lastPid) + "\n")
	}
}

type coprocess struct {
	site
	name string
	code *code
}

func (c compiler) coprocess(cmd *syntax.CoprocClause) node {
	n := &coprocess{c.site(cmd.Pos(), cmd.End()), "COPROC", c.bare(cmd.Stmt)}
	if cmd.Name != nil {
		n.name = c.unit.Of(cmd.Name)
	}
	return n
}

func (c *coprocess) run(sh *Shell) {
	if sh.line = c.line; !IsName(c.name) {
		sh.finish(sh.Errorf("`%s': not a valid identifier", c.name))
		return
	}
	sub := sh.fork()
	sub.sendToBackground(sh, false)
	theirInput, input := sh.pipe()
	output, theirOutput := sh.pipe()
	sub.setFile(0, theirInput)
	sub.setFile(1, theirOutput)
	sh.startInBackground(&Job{site: &c.site}, []*stage{sub.prepare(c.code, false)})
	var numbers []string
	for _, f := range []*file{output, input} {
		fd := sh.freeDescriptor(60)
		f.private = fd
		sh.setFile(fd, f)
		numbers = append(numbers, strconv.Itoa(fd))
	}
	sh.SetArray(c.name, numbers)
	sh.Set(c.name+"_PID", strconv.Itoa(sh.lastPid))
}
