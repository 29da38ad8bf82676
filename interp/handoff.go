package interp

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"copsh/internal/sys"
	"copsh/interp/history"
	"copsh/interp/parse"
	"copsh/interp/proc"
	"copsh/interp/vars"
	"copsh/interp/wire"
)

// ResumeVariable starts the executable as a subshell, whose state is on the descriptor that it names.
// It is no flag because a subshell has the command line of its shell, for ps and pkill to find.
const ResumeVariable = "COPSH_SUBSHELL"

// handoff is the state of a subshell on its way to a new process.
type handoff struct {
	Inherited   inherited
	ProcessName string
	Readiness   int  // the descriptor to close when it is about to run its task
	Assisted    bool // it is a part of a typed line
	Typed       bool // its task stands in that line itself

	Variables vars.Snapshot
	Functions []savedFunction
	Tables    [tableCount]map[string]string
	History   history.List

	Units []savedUnit
	Task  savedCode
}

type savedFunction struct {
	Name, File string
	Line       int
	Attr       vars.Attr
	Body       savedCode
}

func (sh *Shell) save(task *code) *handoff {
	h := &handoff{
		Inherited:   sh.inherited,
		ProcessName: proc.Name(),
		Assisted:    sh.typed != nil,
		Typed:       sh.typed.holds(task.unit),
		Variables:   sh.vars.Snapshot(),
	}
	// The history is large, and few subshells look at it.
	if sh.reaches(task, func(s *survey) bool { return s.unforeseen || s.callsAny("history", "fc") }) {
		h.History = sh.History
	}
	var source codeArchive
	h.Task = source.save(task)
	for name, f := range sh.functions.entries {
		h.Functions = append(h.Functions, savedFunction{name, f.file, f.line, f.attr, source.save(f.body())})
	}
	for i, t := range sh.tables {
		h.Tables[i] = t.entries
	}
	h.Units = source.units
	return h
}

// load takes the state over, and returns the subshell's task.
func (sh *Shell) load(h *handoff) *code {
	sh.inherited = h.Inherited
	source := &codeArchive{units: h.Units}
	sys.SetName(h.ProcessName)
	sh.History = h.History
	sh.restoreVariables(h.Variables)
	for _, f := range h.Functions {
		body := func() *code { return source.load(f.Body) }
		sh.functions.own(sh)[f.Name] = newFunction(body, f.File, f.Line, f.Attr)
	}
	for i, entries := range h.Tables {
		sh.tables[i].entries = entries
	}
	return source.load(h.Task)
}

// processStage makes a stage that starts this executable again, with the state of a subshell that fork returned.
func (sh *Shell) processStage(c *code) *stage {
	defer sh.proc.End()
	// A process costs far more than a call, so it counts for more against the limit on nesting.
	const weight = 20
	sh.depth += weight
	sh.descend()
	sh.lastPid = sh.lastJobPid()

	h := sh.save(c)
	readiness, theirs := sh.pipe()
	defer readiness.Release()
	h.Readiness = sh.proc.Files.FirstFree(3)
	sh.setFile(h.Readiness, theirs)

	state, err := proc.FileHolding(wire.Encode(h))
	sh.check(err)
	fd := sh.proc.Files.FirstFree(3)
	sh.setFile(fd, state)
	program := sh.newProgram(proc.SelfPath(), os.Args, append(os.Environ(), ResumeVariable+"="+strconv.Itoa(fd)))
	program.AwaitReadiness(readiness.Retain())
	return &stage{program: program}
}

// Resume runs the subshell that ResumeVariable names, and returns its status. If the subshell is part of a typed
// line, assist is called first, to install the handlers.
func Resume(builtins map[string]Builtin, assist func(*Shell)) (int, error) {
	fd, _ := descriptorNumber(os.Getenv(ResumeVariable))
	if err := os.Unsetenv(ResumeVariable); err != nil {
		return 2, err
	}
	sh := newShell(builtins)
	h, err := sh.receive(fd)
	if err != nil {
		return 2, fmt.Errorf("%s is for the shell's own use: %w", ResumeVariable, err)
	}
	task := sh.load(h)
	if h.Assisted {
		sh.typed = &typedLine{offsets: map[*parse.Unit]int{}, state: &lineState{}}
		if h.Typed {
			sh.typed.offsets[task.unit] = unknownOffset
		}
		assist(sh)
	}
	sh.setFile(h.Readiness, nil)
	sh.top(func() {
		task.runAsAll(sh)
		sh.poll()
	})
	return sh.Close(), nil
}

// receive reads the state from a descriptor, and closes that.
func (sh *Shell) receive(fd int) (*handoff, error) {
	defer sh.setFile(fd, nil)
	var data strings.Builder
	if _, err := io.Copy(&data, sh.Input(fd)); err != nil {
		return nil, err
	}
	h := &handoff{}
	return h, wire.Decode(data.String(), h)
}
