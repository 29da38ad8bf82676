package interp

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/proc"
)

// coprocess is `coproc NAME command`: a background job whose output the shell reads from ${NAME[0]}, and whose input
// it writes to ${NAME[1]}.
type coprocess struct {
	location
	name string
	code *code
}

// runningCoprocess is what the shell has to clear away once a coprocess has ended.
type runningCoprocess struct {
	name string
	job  *proc.Job
	// ends are the shell's ends of the pipes, in the order of the array. HiddenAt is the descriptor of each.
	ends []*proc.File
}

func (c compiler) coprocess(cmd *syntax.CoprocClause) node {
	n := &coprocess{location: c.location(cmd.Pos(), cmd.End()), name: "COPROC", code: c.statementCode(cmd.Stmt)}
	if cmd.Name != nil {
		n.name = c.unit.SourceOf(cmd.Name)
	}
	return n
}

func (c *coprocess) run(sh *Shell) {
	sh.line = c.line
	if !IsName(c.name) {
		sh.finishCommand(sh.Errorf("`%s': not a valid identifier", c.name))
		return
	}
	sub := sh.fork()
	sub.prepareForBackground(sh, false)
	theirInput, input := sh.pipe()
	output, theirOutput := sh.pipe()
	sub.setFile(0, theirInput)
	sub.setFile(1, theirOutput)
	j := sh.newJob(proc.Background, &c.location)
	sh.startJob(j, []*stage{sub.prepareStage(c.code, j)})
	sh.addBackgroundJob(j)

	// bash numbers all four ends from 63 down and keeps the first and the last, so the array is usually (63 60).
	output.HiddenAt = sh.highestFreeFd(highDescriptor)
	input.HiddenAt = output.HiddenAt
	for range 3 {
		input.HiddenAt = sh.highestFreeFd(input.HiddenAt - 1)
	}
	sh.setFile(output.HiddenAt, output)
	sh.setFile(input.HiddenAt, input)
	sh.coprocesses = append(sh.coprocesses, runningCoprocess{name: c.name, job: j, ends: []*proc.File{output, input}})
	sh.SetArray(c.name, []string{strconv.Itoa(output.HiddenAt), strconv.Itoa(input.HiddenAt)})
	sh.Set(c.name+"_PID", strconv.Itoa(sh.lastJobPid()))
}

// closeEndedCoprocesses clears away the coprocesses that have ended and left the table of jobs. bash does that as soon
// as one ends, which loses output that the script has not read yet.
func (sh *Shell) closeEndedCoprocesses() {
	sh.coprocesses = slices.DeleteFunc(sh.coprocesses, func(c runningCoprocess) bool {
		gone := c.job.State() == proc.Done && sh.proc.Jobs.ByPid(c.job.Pid()) == nil
		if gone {
			c.close(sh)
		}
		return gone
	})
}

// close closes the descriptors of a coprocess and unsets its variables, unless they have since been put to other use.
func (c runningCoprocess) close(sh *Shell) {
	for _, end := range c.ends {
		if sh.file(end.HiddenAt) == end {
			sh.setFile(end.HiddenAt, nil)
		}
	}
	if sh.Get(c.name+"_PID") == strconv.Itoa(c.job.Pid()) {
		sh.Unset(c.name)
		sh.Unset(c.name + "_PID")
	}
}

// updateCoprocessArrays puts -1 in a coprocess's array for each descriptor that the script has closed or moved.
func (sh *Shell) updateCoprocessArrays() {
	for _, c := range sh.coprocesses {
		for i, end := range c.ends {
			element := c.name + "[" + strconv.Itoa(i) + "]"
			number, _ := sh.Lookup(element)
			if sh.file(end.HiddenAt) != end && number == strconv.Itoa(end.HiddenAt) {
				sh.Set(element, "-1")
			}
		}
	}
}
