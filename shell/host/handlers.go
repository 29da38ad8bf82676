package host

import (
	"context"
	"strings"

	mvdan "mvdan.cc/sh/v3/interp"

	"copsh/internal/copilot"
	"copsh/interp"
)

// Install puts the chain of handlers into a shell: correct, guard, preflight, share and save. The shell's launcher ends
// it. Only a typed line passes the chain, so a script gets no help unless it calls copsh run.
func (h *Host) Install(sh *interp.Shell) {
	sh.SetHandlers(h.correct, h.guard, h.preflight, outsideTraps(h.share), outsideTraps(h.save))
	sh.SetWriteHook(h.beforeWriting)
	sh.SetProcessHook(h.beforeStarting)
	sh.SetHandlerFactory(h.installInSubshell)
	WatchForSecrets(sh, (*interp.Shell).MarkLine)
}

// outsideTraps returns a handler that the commands of a trap skip.
func outsideTraps(handler interp.Handler) interp.Handler {
	return func(next mvdan.ExecHandlerFunc) mvdan.ExecHandlerFunc {
		handled := handler(next)
		return func(ctx context.Context, args []string) error {
			if interp.StepOf(ctx).InTrap {
				return next(ctx, args)
			}
			return handled(ctx, args)
		}
	}
}

// installInSubshell gives a subshell on another goroutine a host of its own, as one in a new process has.
func (h *Host) installInSubshell(sub *interp.Shell) (release func()) {
	own := NewForSubshell()
	own.servedTranscript = h.servedTranscript
	own.keepsTypos = h.keepsTypos
	own.leftovers = h.leftovers
	own.noteSlip = h.noteSlip
	own.Install(sub)
	return func() {
		if ui := own.terminal.Opened(); ui != nil {
			own.leftovers.TakeFrom(ui)
		}
		own.Close()
	}
}

// correct offers another command for one that does not exist. The line then goes on from that point.
func (h *Host) correct(next mvdan.ExecHandlerFunc) mvdan.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		step := interp.StepOf(ctx)
		if h.keepsTypos || !mayBeTypo(step, args[0]) || !h.core(step.Shell).Settings().Assist {
			return next(ctx, args)
		}
		corrected := h.askToCorrect(step, args)
		if corrected == nil {
			return context.Canceled
		}
		return next(ctx, corrected)
	}
}

// mayBeTypo reports whether a name that the user typed is no command. It is false if the line handles the failure
// itself, as `name || true` does.
func mayBeTypo(step *interp.Step, name string) bool {
	sh := step.Shell
	// A path is left to fail, since the shell's own error says what is wrong with it. The menu of fixes follows.
	if !step.Typed || step.Handled || strings.Contains(name, "/") {
		return false
	}
	if sh.IsCommandWord(name) {
		return false
	}
	return !sh.Option("autocd") || !sh.IsDir(name)
}

// askToCorrect returns the arguments to go on with, or nil if the line is to be given up.
func (h *Host) askToCorrect(step *interp.Step, args []string) []string {
	// Only one stage of a pipeline may ask at a time.
	done, hasTurn := step.Shell.LockTerminal()
	if !hasTurn {
		return args
	}
	defer done()

	h.collectOutput()
	correction := h.core(step.Shell).Correct(coreStep(step, args))
	h.discardOutput()
	if correction.ToEdit != "" {
		h.UI(step.Shell).Prefill = correction.ToEdit
	}
	return correction.Args
}

// preflight prints the plugins' warnings, which never stop the command.
func (h *Host) preflight(next mvdan.ExecHandlerFunc) mvdan.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		step := interp.StepOf(ctx)
		if !step.Typed || step.Handled {
			return next(ctx, args)
		}
		core := h.core(step.Shell)
		if !core.Settings().Assist {
			return next(ctx, args)
		}

		h.warn(step.Shell, core.Preflight(args))
		err := next(ctx, args)
		if err == nil {
			core.Succeeded(args)
		}
		return err
	}
}

// warn prints some warnings, if there are any. A new piece of output starts here, so that a failure is judged without
// them and without earlier output.
func (h *Host) warn(sh *interp.Shell, problems []copilot.Problem) {
	h.collectOutput()
	for _, problem := range problems {
		h.UI(sh).Warn(problem.Message, problem.Hint)
	}
	if len(problems) > 0 {
		h.discardOutput()
	}
}
