package host

import (
	"context"
	"slices"

	mvdan "mvdan.cc/sh/v3/interp"

	"copsh/internal/config"
	"copsh/internal/copilot"
	"copsh/internal/copilot/live"
	"copsh/interp"
)

// This file keeps the board, from which copsh output and copsh mcp learn of an interactive shell's lines.

// Listen lets the user's other processes ask this shell about its lines, until stop is called. Call it after
// [Host.UsePrompt].
func (h *Host) Listen(sh *interp.Shell) (stop func()) {
	h.board = live.NewBoard(h.session.Transcript(), h.capture != nil)
	h.servedTranscript = h.session.Transcript()
	h.core(sh).AddSecretsTo(h.servedTranscript)
	h.server = live.Listen(h.board, sh.ExpandTilde("~"), config.StateDir(sh.Get))
	return h.server.Close
}

// UpdateBoard passes on what has happened to the secrets and the history since the last prompt.
func (h *Host) UpdateBoard(sh *interp.Shell) {
	h.core(sh).AddSecretsTo(h.servedTranscript)
	for _, text := range sh.History.Forgotten {
		h.board.Forget(text)
		if err := h.core(sh).UnlabelCheckpoints(text); err != nil {
			h.UI(sh).Warn("copsh: "+err.Error(), "a checkpoint may still name the deleted line")
		}
	}
	sh.History.Forgotten = nil
	h.board.KeepOnly(func(yield func(string) bool) {
		for _, entry := range slices.Backward(sh.History.Entries) {
			if !yield(entry.Line) {
				return
			}
		}
	})
}

// postLine puts a line that the history has just been offered on the board, and returns the function that ends it.
func (h *Host) postLine(sh *interp.Shell, text string, output *recording) (ended func()) {
	if h.board == nil {
		return func() {}
	}
	if h.linesRun == 0 {
		// The first line may have been typed ahead, and may call copsh output.
		h.server.AwaitReady()
	}
	start := live.Start{
		Text:     text,
		Dir:      sh.Dir(false),
		Private:  sh.IsPrivate(text) || sh.InPrivateLine(),
		Unlisted: true,
		Jobs:     firstProcesses(sh),
		Progress: output,
	}
	// Under ignoredups this is the entry of an earlier run.
	latest := sh.History.FindNthLast(len(sh.History.Entries), 1)
	if latest >= 0 && sh.History.Entries[latest].Line == text {
		start.Unlisted = false
		start.StoreID = max(sh.History.Entries[latest].ID, 0)
	}
	number := h.board.Begin(start)
	output.whole.SetLabel(number)
	if question, isQuestion := copilot.ParseQuestion(text); isQuestion && question == (copilot.Question{}) {
		h.beforeExplaining()
	}
	return func() {
		h.unlistIfHistoryIsOff(sh)
		h.board.End(firstProcesses(sh))
	}
}

func firstProcesses(sh *interp.Shell) (pids []int) {
	for _, job := range sh.Jobs() {
		pids = append(pids, job.Pid())
	}
	return pids
}

// unlistIfHistoryIsOff is for a line such as `unset HISTFILE; command`, which was not yet private as it started.
func (h *Host) unlistIfHistoryIsOff(sh *interp.Shell) {
	if h.board != nil && (!sh.SavesHistory() || !sh.Option("history")) {
		h.board.Unlist()
	}
}

// beforeExplaining withholds the output of a line that is about to explain the failure of a private one.
func (h *Host) beforeExplaining() {
	if h.board != nil && h.session.LastFailureIsPrivate() {
		h.board.Withhold(live.ShowsPrivateLine)
	}
}

// share is the handler that lets a line be served while it runs.
func (h *Host) share(next mvdan.ExecHandlerFunc) mvdan.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		h.beforeStarting(interp.StepOf(ctx).Shell)
		return next(ctx, args)
	}
}

// beforeStarting is called before each program and each subshell process of a line. In `cd app; export TOKEN=$(vault);
// server`, the secrets that the program may print are not those that the line started with.
func (h *Host) beforeStarting(sh *interp.Shell) {
	if h.servedTranscript != nil {
		h.core(sh).AddSecretsTo(h.servedTranscript)
		h.unlistIfHistoryIsOff(sh)
	}
}
