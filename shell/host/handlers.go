// Package host is the help that a typed line gets while it runs: the handlers that each of its programs passes,
// and the decision whether the line is a command at all.
package host

import (
	"context"
	"strings"

	mvdan "mvdan.cc/sh/v3/interp"

	"copsh/builtins/copsh"
	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/risk/dryrun"
	"copsh/interp"
)

// Assistant helps one shell.
type Assistant struct {
	*copsh.Copilot
	sh *interp.Shell
}

// Install puts the chain of handlers into a shell: correct, guard and preflight. The shell's own launcher ends it.
func Install(sh *interp.Shell, c *copsh.Copilot) *Assistant {
	a := &Assistant{Copilot: c, sh: sh}
	sh.SetHandlers(a.correct, a.guard, a.preflight)
	sh.SeparateHandlers(installApart)
	return a
}

// installApart gives a subshell on another goroutine an assistant of its own, as one in a new process has.
func installApart(sub *interp.Shell) (release func()) {
	c := &copsh.Copilot{InSubshell: true}
	Install(sub, c)
	return c.Close
}

// correct offers another command for one that does not exist. The line then goes on from that point.
func (a *Assistant) correct(next mvdan.ExecHandlerFunc) mvdan.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		step := interp.StepOf(ctx)
		sh := step.Shell
		// The shell says better what is wrong with a path, and the menu follows.
		if !step.Typed || step.Handled || strings.Contains(args[0], "/") || sh.IsCommandWord(args[0]) || sh.Option("autocd") && sh.IsDir(args[0]) {
			return next(ctx, args)
		}
		if settings, _ := a.Settings(sh); settings.Assist {
			args = a.correctInTurn(step, args)
		}
		if args == nil {
			return context.Canceled
		}
		return next(ctx, args)
	}
}

func (a *Assistant) correctInTurn(step *interp.Step, args []string) []string {
	done, ok := step.Shell.TakeTurn()
	if !ok {
		return args
	}
	defer done()
	return a.Correct(step, args)
}

// guard stops a catastrophe for a typed yes, wherever in the line or its functions that stands. Anything else
// gives up the whole line, since what follows would count on it.
func (a *Assistant) guard(next mvdan.ExecHandlerFunc) mvdan.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		step := interp.StepOf(ctx)
		dangers := risk.Catastrophes(dryrun.Call{Args: args, Dir: step.Dir, Env: mvdan.HandlerCtx(ctx).Env, Source: step.Source})
		if len(dangers) == 0 {
			return next(ctx, args)
		}
		settings, _ := a.Settings(step.Shell)
		if settings.Assist && !a.insist(step, dangers.Strings()) {
			return context.Canceled
		}
		return next(ctx, args)
	}
}

// insist reports whether the user has typed a yes to some dangers.
func (a *Assistant) insist(step *interp.Step, dangers []string) bool {
	done, hasTurn := step.Shell.TakeTurn()
	if hasTurn {
		defer done()
	}
	u := a.UI(step.Shell)
	u.FreshLine()
	u.Warn("stopped before "+step.Source, "")
	if !hasTurn || !u.CanAsk() {
		u.Fail("this "+strings.Join(dangers, ", and "), "it needs a yes, typed in the foreground of a terminal")
		return false
	}
	return u.ConfirmRisks(dangers)
}

// preflight prints the plugins' warnings, which never stop the command.
func (a *Assistant) preflight(next mvdan.ExecHandlerFunc) mvdan.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		step := interp.StepOf(ctx)
		if !step.Typed || step.Handled {
			return next(ctx, args)
		}
		settings, plugins := a.Settings(step.Shell)
		if !settings.Assist {
			return next(ctx, args)
		}
		// A failure's output is then its own, without the warnings and what earlier steps printed.
		if a.Preflight(step.Shell, plugins, args); a.Recorder != nil {
			a.Recorder.Discard()
		}
		err := next(ctx, args)
		if err == nil {
			a.Ran(step.Shell, args)
		}
		return err
	}
}
