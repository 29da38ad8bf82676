// Package assist is the help that a typed line gets while it runs: the handlers that each of its programs passes,
// and the decision whether the line is a command at all.
package assist

import (
	"context"
	"slices"

	mvdan "mvdan.cc/sh/v3/interp"

	"copsh/builtins/copilot"
	"copsh/internal/fix"
	"copsh/internal/risk"
	"copsh/internal/ui"
	"copsh/interp"
)

// Assistant helps one shell.
type Assistant struct {
	*copilot.Copilot
	sh *interp.Shell
	// sendsGuesses is set once the user has agreed that lines which read as English go to the model.
	sendsGuesses bool
}

// Install puts the chain of handlers into a shell: correct, then preflight. The shell's own launcher ends it.
func Install(sh *interp.Shell, c *copilot.Copilot) *Assistant {
	a := &Assistant{Copilot: c, sh: sh}
	sh.SetHandlers(a.correct, a.preflight)
	return a
}

// DidYouMean is the remark on a missing command, for a shell that asks nothing.
func DidYouMean(sh *interp.Shell, name string) string {
	if near := copilot.Corrections(sh, name); len(near) > 0 {
		return " (did you mean " + ui.Safe(near[0]) + "?)"
	}
	return ""
}

// correct offers the nearest command for one that does not exist. The line then goes on from that point.
func (a *Assistant) correct(next mvdan.ExecHandlerFunc) mvdan.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		step := interp.StepOf(ctx)
		sh := step.Shell
		if !step.Typed || step.Handled || sh.Knows(args[0]) || sh.Option("autocd") && sh.IsDir(args[0]) {
			return next(ctx, args)
		}
		// An alias is text, and the line has already been read.
		near := slices.DeleteFunc(copilot.Corrections(sh, args[0]), func(name string) bool { return !sh.Runs(name) })
		if settings, _ := a.Settings(sh); !settings.Assist || len(near) == 0 || a.UI(sh).Keys == nil {
			return next(ctx, args)
		}
		corrected := append([]string{near[0]}, args[1:]...)
		switch a.confirm(sh, fix.Join(corrected...)) {
		case 'y':
			return next(ctx, corrected)
		case 'e':
			a.UI(sh).Prefill = copilot.FailureOf(step).With(corrected...)
			return context.Canceled
		case ui.Cancelled:
			return context.Canceled
		}
		a.Declined = true
		return next(ctx, args)
	}
}

// confirm asks whether to run a line. A risky one is not the default, and needs a typed yes.
func (a *Assistant) confirm(sh *interp.Shell, line string) byte {
	u, risks, letters := a.UI(sh), risk.Of(line), "Yne"
	if len(risks) > 0 {
		letters = "yNe"
	}
	u.FreshLine()
	answer := u.Ask("Run "+line+"?", letters)
	if answer == 'y' && !u.Insist(risks) {
		return 'n'
	}
	return answer
}

// preflight prints the plugins' warnings. They never stop the command.
func (a *Assistant) preflight(next mvdan.ExecHandlerFunc) mvdan.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		step := interp.StepOf(ctx)
		if !step.Typed || step.Handled {
			return next(ctx, args)
		}
		if settings, plugins := a.Settings(step.Shell); settings.Assist {
			for _, check := range plugins.Checks {
				for _, w := range check(fix.Command{Args: args, Dir: mvdan.HandlerCtx(ctx).Dir}) {
					a.UI(step.Shell).Warn(w.Message, w.Hint)
				}
			}
		}
		return next(ctx, args)
	}
}
