package interp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	mvdan "mvdan.cc/sh/v3/interp"

	"copsh/interp/parse"
)

// Handler is a link in the chain that each program of a typed line passes, with its arguments expanded.
// It may change the arguments, or return an [mvdan.ExitStatus] without calling next.
// It returns [context.Canceled] to give up the whole line, as Ctrl-C does.
type Handler func(next mvdan.ExecHandlerFunc) mvdan.ExecHandlerFunc

// Step is a simple command of a typed line.
type Step struct {
	Shell *Shell
	Args  []string // nil for a command that ran out of sight, such as a subshell
	Dir   string
	// Line is the typed line, if this process has it.
	Line string
	// Typed is set if the command stands in the line itself, and not in a function or a script that it ran.
	Typed bool
	// Start is where its name stands in the line, or 0 if that is not known.
	Start int
	// Source is the command as it was written, wherever that was.
	Source string
	// Handled is set if the line deals with its failure, through if, ||, ! or the like.
	Handled bool
	Status  int

	command *simple // nil if the handlers are only shown what the shell itself is about to do
}

type stepKey struct{}

// StepOf returns the step that a Handler was called for.
func StepOf(ctx context.Context) *Step { return ctx.Value(stepKey{}).(*Step) }

// SetHandlers installs the chain, the first handler outermost. Scripts never pass through it.
func (sh *Shell) SetHandlers(handlers ...Handler) {
	sh.launch = launch
	for _, h := range slices.Backward(handlers) {
		sh.launch = h(sh.launch)
	}
}

// launch ends every chain. A corrected name may be that of a function or a builtin.
func launch(ctx context.Context, args []string) error {
	step := StepOf(ctx)
	sh := step.Shell
	if step.command == nil {
		return nil
	}
	var status int
	if name := args[0]; name != step.Args[0] && (sh.HasFunction(name) || sh.builtin(name) != nil) {
		status = sh.dispatch(step.command, args)
	} else {
		status = sh.runPath(step.command, sh.findProgram(name), args)
	}
	if sh.typed.corrected = nil; !slices.Equal(args, step.Args) {
		sh.typed.corrected = args
	}
	if status == 0 {
		return nil
	}
	return mvdan.ExitStatus(status)
}

// announce shows the handlers a program that is started outside the chain, or as the command ">" a device that
// is opened for writing. All that they can do is to give up the line.
func (sh *Shell) announce(args ...string) {
	if sh.typed != nil && sh.launch != nil {
		sh.runThroughHandlers(&Step{Shell: sh, Args: args, Dir: sh.pwd, Source: sh.command.source()}, args)
	}
}

func (sh *Shell) runThroughHandlers(step *Step, args []string) int {
	ctx := mvdan.WithHandlerContext(context.Background(), mvdan.HandlerContext{
		Env: expand.FuncEnviron(sh.Get), Dir: sh.pwd, Stdin: sh.Input(0), Stdout: sh.Writer(1), Stderr: sh.Writer(2),
	})
	var status mvdan.ExitStatus
	switch err := sh.launch(context.WithValue(ctx, stepKey{}, step), args); {
	case err == nil || errors.As(err, &status):
		return int(status)
	case errors.Is(err, context.Canceled):
		panic(interrupted)
	default:
		return sh.Errorf("%s: %v", args[0], err)
	}
}

// typedLine is what a person typed, while it runs.
type typedLine struct {
	text      string
	offsets   map[*parse.Unit]int // where each of its units starts in text; -1 in a process that lacks the text
	last      *Step
	corrected []string // what a handler made of the arguments of the command that has just run
}

func (t *typedLine) holds(unit *parse.Unit) bool {
	if t == nil {
		return false
	}
	_, ok := t.offsets[unit]
	return ok
}

func (t *typedLine) step(sh *Shell, c *simple, args []string) *Step {
	s := &Step{Shell: sh, Args: slices.Clone(args), Dir: sh.pwd, Line: t.text, Source: c.source(), command: c}
	s.Typed, s.Handled = t.holds(c.unit), sh.handled > 0
	if offset := t.offsets[c.unit]; s.Typed && offset >= 0 {
		from := c.from
		if c.name != nil {
			from = c.name.Pos()
		}
		s.Start = offset + c.unit.Origin(from)
	}
	return s
}

// record notes how a command of the line ended.
func (t *typedLine) record(sh *Shell, c *simple, args []string, status int) {
	if t != nil {
		t.recordStep(sh, c, args, status)
	}
}

func (t *typedLine) recordStep(sh *Shell, c *simple, args []string, status int) {
	if t.corrected != nil {
		args, t.corrected = t.corrected, nil
	}
	if t.last = nil; status != 0 && sh.handled == 0 && t.holds(c.unit) {
		t.last = t.step(sh, c, args)
		t.last.Status = status
	}
}

// RunTyped runs what a person typed, through the handlers. If the line ends in a failure that it does not
// deal with itself, RunTyped returns the step that failed.
func (sh *Shell) RunTyped(line string, number int) (failed *Step) {
	t, outer := &typedLine{text: line, offsets: map[*parse.Unit]int{}}, sh.typed
	sh.typed = t
	sh.typedLines++
	defer func() { sh.typed = outer }()
	how := sh.top(func() { sh.readAndRun(parse.LinesOf(strings.TrimSuffix(line, "\n")+"\n"), number, typed) })
	if how != 0 || t.last == nil || t.last.Status != sh.status {
		return nil
	}
	return t.last
}
