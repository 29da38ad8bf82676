package host

import (
	"context"
	"slices"

	mvdan "mvdan.cc/sh/v3/interp"

	"copsh/internal/copilot"
	"copsh/interp"
	"copsh/interp/proc"
)

// save is the handler that saves what a program is about to lose, for copsh undo.
func (h *Host) save(next mvdan.ExecHandlerFunc) mvdan.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		sh := interp.StepOf(ctx).Shell
		h.core(sh).BeforeProgram(starting(sh), args)
		return next(ctx, args)
	}
}

// beforeWriting does the same for a redirection.
func (h *Host) beforeWriting(sh *interp.Shell, path string, truncates bool) {
	h.core(sh).BeforeWriting(starting(sh), path, truncates)
}

func starting(sh *interp.Shell) copilot.Starting {
	return copilot.Starting{Ticket: sh.LineTag(), Dir: sh.Dir(true), InBackground: sh.InBackgroundJob()}
}

// noteJobs adds to a line's outcome the jobs that it has left behind.
func noteJobs(outcome *copilot.Outcome, before, after []*proc.Job) {
	var left []*proc.Job
	for _, job := range after {
		if job.State() != proc.Done && !slices.Contains(before, job) {
			left = append(left, job)
			outcome.IsStopped = outcome.IsStopped || job.State() == proc.Stopped && outcome.Status == statusStopped
		}
	}
	if len(left) > 0 {
		isAlive := func(job *proc.Job) bool { return job.State() != proc.Done }
		outcome.HasJobs = func() bool { return slices.ContainsFunc(left, isAlive) }
	}
}
