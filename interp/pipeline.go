package interp

import (
	"os"

	"golang.org/x/sys/unix"
	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/proc"
)

// pipeline is commands joined by | or |&. A single command that ends in & is a pipeline of one stage.
type pipeline struct {
	location
	stages []*code
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

func (c compiler) pipeline(cmd *syntax.BinaryCmd) *pipeline {
	return &pipeline{
		location: c.location(cmd.Pos(), cmd.End()),
		stages:   c.appendStages(nil, &syntax.Stmt{Cmd: cmd}, false),
	}
}

// appendStages flattens the parser's tree of pipes to a list of commands. pipesStderr says that |& follows s.
func (c compiler) appendStages(stages []*code, s *syntax.Stmt, pipesStderr bool) []*code {
	if pipe, ok := s.Cmd.(*syntax.BinaryCmd); ok && isPipe(pipe) {
		stages = c.appendStages(stages, pipe.X, pipe.Op == syntax.PipeAll)
		return c.appendStages(stages, pipe.Y, pipesStderr)
	}
	command := c.statementCode(s)
	command.pipesStderr = pipesStderr
	return append(stages, command)
}

// prepare makes a subshell for each of the first count commands, and connects them with pipes. Nothing starts yet.
// If count leaves out the last command, input is the end of the pipe that it is to read.
func (p *pipeline) prepare(sh *Shell, j *proc.Job, count int) (stages []*stage, input *proc.File) {
	// If an error unwinds this function, sub is still set, and all that was prepared has to be released.
	var sub *Shell
	defer func() {
		if sub != nil {
			sub.proc.End()
			input.Release()
			for _, st := range stages {
				st.discard()
			}
		}
	}()
	for i, c := range p.stages[:count] {
		if s, ok := c.compiled().(*simpleCommand); ok {
			sh.beginCommand(&s.location)
		}
		sub = sh.fork()
		dropParentTraps(sub, c)
		if j.Kind == proc.Background {
			sub.prepareForBackground(sh, i == 0)
		}
		if input != nil {
			sub.setFile(0, input)
			input = nil
		}
		if i < len(p.stages)-1 {
			var output *proc.File
			input, output = sh.pipe()
			sub.setFile(1, output)
		}
		stages = append(stages, sub.prepareStage(c, j))
	}
	sub = nil
	return stages, input
}

// dropParentTraps removes the DEBUG and ERR traps from the subshell that runs c, if that is a simple command which
// calls no function. The parent runs those traps for it.
func dropParentTraps(sub *Shell, c *code) {
	s, isSimple := c.compiled().(*simpleCommand)
	if !isSimple || !sub.traps.table.everChanged {
		return
	}
	if s.name != nil && sub.HasFunction(s.name.Lit()) {
		return
	}
	sub.traps.remove(trapDebug)
	sub.traps.remove(trapErr)
}

// prepareForBackground readies a subshell for a job that ends in &. Without job control, the job has no process group
// to keep it from the terminal, so it has to ignore Ctrl-C and must not read the keyboard. first is set for the first
// command of a pipeline.
func (sh *Shell) prepareForBackground(parent *Shell, first bool) {
	sh.loopDepth = 0
	sh.inBackground = true
	if parent.ControlsJobs() {
		return
	}
	sh.traps.markIgnored(sh.proc.IgnoreKeyboardSignals())
	// The job reads from /dev/null. As in bash, a stdin that the script has redirected or piped is kept.
	if first && (sh.file(0) == nil || sh.file(0).IsOriginalInput()) {
		null, err := sh.open(os.DevNull, unix.O_RDONLY)
		sh.abortOnError(err)
		sh.setFile(0, null)
	}
}

func (p *pipeline) run(sh *Shell) {
	sh.line = p.line
	count := len(p.stages)
	if sh.opts[optLastpipe] && !sh.ControlsJobs() {
		// The last command runs in the shell itself, so that `echo a | read x` sets x.
		count--
	}
	j := sh.newJob(proc.Foreground, &p.location)
	stages, input := p.prepare(sh, j, count)
	sh.startJob(j, stages)
	if count < len(p.stages) {
		j.AddEnded(p.runLast(sh, input))
	}
	status := sh.waitForeground(j)
	sh.pipeStatus = j.Statuses()
	if sh.typedLine != nil {
		p.record(sh, stages, j.StatusIndex(), status)
	}
	sh.status = status
	sh.line = p.line
	if status != 0 {
		sh.handleFailure()
	}
}

// record notes the command that decided the status of a typed pipeline, so that a failure can be diagnosed.
func (p *pipeline) record(sh *Shell, stages []*stage, decisive, status int) {
	var args []string
	if decisive < len(stages) && stages[decisive].isPlainProgram() {
		args = stages[decisive].program.Args
	}
	cmd, ok := p.stages[decisive].compiled().(*simpleCommand)
	if !ok {
		cmd = &simpleCommand{location: p.location}
	}
	sh.typedLine.record(sh, cmd, args, status)
}

// runLast runs the last stage in the shell itself, for lastpipe.
func (p *pipeline) runLast(sh *Shell, input *proc.File) int {
	stdin := sh.proc.Files.Swap(0, input)
	defer sh.restoreFiles([]savedFile{{fd: 0, old: stdin}})
	p.stages[len(p.stages)-1].compiled().run(sh)
	return sh.status
}

// backgroundJob is a command that ends in &.
type backgroundJob struct{ *pipeline }

func (b *backgroundJob) run(sh *Shell) {
	sh.line = b.line
	j := sh.newJob(proc.Background, &b.location)
	stages, _ := b.prepare(sh, j, len(b.stages))
	sh.startJob(j, stages)
	sh.addBackgroundJob(j)
}
