package interp

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"copsh/internal/sys"
	"copsh/interp/history"
	"copsh/interp/parse"
	"copsh/interp/proc"
	"copsh/interp/vars"
	"copsh/interp/wire"
)

// SubshellVariable is the environment variable that makes the executable start as a subshell. Its value is the
// descriptor that holds the state. A flag would not do: as after a fork, a subshell has the same command line as its
// shell, for ps and pkill to find.
const SubshellVariable = "COPSH_SUBSHELL"

// handoff is the state of a subshell on its way to a new process. Package wire encodes it.
type handoff struct {
	Inherited    inherited
	ProcessName  string
	ReadyFd      int    // the descriptor that the process closes when it is ready for signals
	UsesHandlers bool   // it runs on behalf of a typed line, and so needs the handlers
	Typed        bool   // its task stands in that line itself
	InTrap       bool   // see [Step]
	Line         string // see [Shell.TypedLine]
	Marks        sharedMarks

	Variables vars.Snapshot
	Functions []savedFunction
	Tables    [tableCount]map[string]string
	History   history.List

	Units []savedUnit // the source of the task and of the functions
	Task  savedCode   // what the subshell is to run
}

// savedFunction is a function in a handoff.
type savedFunction struct {
	Name, File string
	Line       int
	Attr       vars.Attr
	Body       savedCode
}

// newHandoff collects what a new process needs to run task as the subshell sh.
func newHandoff(sh *Shell, task *code) *handoff {
	h := &handoff{
		Inherited:    sh.inherited,
		ProcessName:  proc.Name(),
		UsesHandlers: sh.typedLine != nil,
		Typed:        sh.typedLine.contains(task.unit),
		InTrap:       sh.typedLine.inTrap(),
		Line:         sh.TypedLine(),
		Variables:    sh.vars.Snapshot(),
	}
	// The history is large, and few subshells look at it.
	usesHistory := func(s *analysis) bool { return s.callsAny("history", "fc") }
	if task.anyReachable(sh.functions.entries, usesHistory) {
		sh.History.LoadAll()
	}
	mayUseHistory := func(s *analysis) bool { return s.runsUnknownCommands || usesHistory(s) }
	if task.anyReachable(sh.functions.entries, mayUseHistory) {
		h.History = sh.History
	}
	var archive codeArchive
	h.Task = archive.save(task)
	for name, f := range sh.functions.entries {
		saved := savedFunction{Name: name, File: f.file, Line: f.line, Attr: f.attr, Body: archive.save(f.body())}
		h.Functions = append(h.Functions, saved)
	}
	for i, t := range sh.tables {
		h.Tables[i] = t.entries
	}
	h.Units = archive.units
	return h
}

// restore gives the state to the shell of the new process, and returns its task.
func (h *handoff) restore(sh *Shell) *code {
	sh.inherited = h.Inherited
	sh.joinMarks(h.Marks)
	archive := &codeArchive{units: h.Units}
	sys.SetName(h.ProcessName)
	sh.History = h.History
	sh.restoreVariables(h.Variables)
	for _, f := range h.Functions {
		body := func() *code { return archive.load(f.Body) }
		sh.functions.writable(sh)[f.Name] = newFunction(body, f.File, f.Line, f.Attr)
	}
	for i, entries := range h.Tables {
		sh.tables[i].entries = entries
	}
	return archive.load(h.Task)
}

// processStage makes a stage that runs c in a new process, by starting this executable again. sh is a subshell that
// fork returned: the process gets its state, and sh itself is ended.
func (sh *Shell) processStage(c *code) *stage {
	defer sh.proc.End()
	if sh.isConfined() {
		return &stage{status: statusCannotExecute}
	}
	// A process costs far more than a call, so it counts for more against the limit on nesting.
	const processDepth = 20
	sh.depth += processDepth
	sh.increaseDepth()
	sh.lastPid = sh.lastJobPid()

	if sh.typedLine.isOwn() && sh.handlers.beforeProcess != nil {
		sh.handlers.beforeProcess(sh)
	}

	const firstAfterStderr = 3
	h := newHandoff(sh, c)
	readiness, childEnd := sh.pipe()
	defer readiness.Release()
	h.ReadyFd = sh.proc.Files.FirstFree(firstAfterStderr)
	sh.setFile(h.ReadyFd, childEnd)
	h.Marks = sh.shareMarks(firstAfterStderr)

	state, err := proc.FileHolding(wire.Encode(h))
	sh.abortOnError(err)
	fd := sh.proc.Files.FirstFree(firstAfterStderr)
	sh.setFile(fd, state)
	environ := append(os.Environ(), SubshellVariable+"="+strconv.Itoa(fd))
	program := sh.newProgram(proc.SelfPath(), os.Args, environ)
	program.AwaitReadiness(readiness.Retain())
	return &stage{program: program}
}

// RunSubshellProcess is the whole life of a process that was started with [SubshellVariable] set: it runs the subshell,
// and returns its status. If the subshell is part of a typed line, assist is called first, to install the handlers.
func RunSubshellProcess(builtins map[string]Builtin, assist func(*Shell)) (int, error) {
	fd, _ := proc.ParseNumber(os.Getenv(SubshellVariable))
	if err := os.Unsetenv(SubshellVariable); err != nil {
		return 2, err
	}
	sh := newShell(builtins)
	h, err := readHandoff(sh, fd)
	if err != nil {
		return 2, fmt.Errorf("%s is for the shell's own use: %w", SubshellVariable, err)
	}
	task := h.restore(sh)
	if h.UsesHandlers {
		sh.typedLine = &typedLine{offsets: map[*parse.Unit]int{}, state: &lineState{text: h.Line, inTrap: h.InTrap}}
		if h.Typed {
			sh.typedLine.offsets[task.unit] = unknownOffset
		}
		assist(sh)
	}
	sh.arrangeReadiness(h.ReadyFd, task)
	sh.runTopLevel(func() {
		task.runAsSubshell(sh)
		sh.pollSignals()
	})
	return sh.Close(), nil
}

// arrangeReadiness closes the descriptor by which the parent learns that it may send signals. If the task may set
// traps, that is put off until its first command other than trap, so that on a busy machine no signal overtakes them.
func (sh *Shell) arrangeReadiness(fd int, task *code) {
	defer sh.setFile(fd, nil)
	setsTraps := func(s *analysis) bool { return s.callsAny("trap") }
	if !task.anyReachable(sh.functions.entries, setsTraps) {
		return
	}
	pipe := sh.proc.Files.Get(fd).Retain()
	sh.reportReady = sync.OnceFunc(pipe.Release)
	// The task may go on for long without running a command itself, as when it waits for a pipeline.
	const longestDelay = 500 * time.Millisecond
	time.AfterFunc(longestDelay, sh.reportReady)
}

// readHandoff reads the state from a descriptor, and closes the descriptor.
func readHandoff(sh *Shell, fd int) (*handoff, error) {
	defer sh.setFile(fd, nil)
	var data strings.Builder
	if _, err := io.Copy(&data, sh.Input(fd)); err != nil {
		return nil, err
	}
	h := &handoff{}
	return h, wire.Decode(data.String(), h)
}
