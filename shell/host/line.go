package host

import (
	"syscall"
	"time"

	"copsh/builtins/copsh"
	"copsh/internal/copilot"
	"copsh/internal/copilot/classify"
	"copsh/internal/copilot/transcript"
	"copsh/internal/plaintext"
	"copsh/internal/term"
	"copsh/interp"
	"copsh/plugins"
)

// Handle runs a line that was typed at the prompt, or answers it if it is a question.
func (h *Host) Handle(sh *interp.Shell, line string) {
	defer h.leftovers.GiveTo(h.UI(sh))
	if question, isExplicit := copilot.ParseQuestion(line); isExplicit {
		h.askTyped(sh, line, question)
		return
	}
	switch h.core(sh).Classify(line) {
	case classify.Question:
		h.askTyped(sh, line, copilot.Question{Text: line, Guessed: true})
	case classify.Unsure:
		switch h.UI(sh).AskOrGoOn("This reads as English. Run it, ask the model, or neither?", "raN", "") {
		case 'r':
			h.Run(sh, line)
		case 'a':
			h.askTyped(sh, line, copilot.Question{Text: line})
		case term.Cancelled:
			cancelLine(sh)
		}
	default:
		h.runMended(sh, line)
	}
}

// runMended runs a line, after offering to mend first what could not be mended afterwards.
func (h *Host) runMended(sh *interp.Shell, line string) {
	mended, reply := h.core(sh).CorrectLine(line)
	switch reply {
	case copilot.RunCorrected:
		if mended != "" || line == "" {
			h.Run(sh, mended)
		}
	case copilot.EditCorrected:
		h.UI(sh).Prefill = mended
	case copilot.KeepTyped, copilot.NeverCorrect:
		h.keepsTypos = true
		defer func() { h.keepsTypos = false }()
		h.core(sh).RunWithoutFixes(line)
	case copilot.CancelLine:
		cancelLine(sh)
	}
}

// cancelLine gives a line up, after Ctrl-C at a question about it.
func cancelLine(sh *interp.Shell) {
	sh.PrintStderr("\n")
	sh.SetStatus(128 + int(syscall.SIGINT))
}

// Run runs a line with help: typos are corrected, warnings are shown, and fixes are offered if it fails.
func (h *Host) Run(sh *interp.Shell, line string) { h.core(sh).Run(line) }

// TakeOffer does what the user has chosen of the offers that followed the last line.
func (h *Host) TakeOffer(sh *interp.Shell, index int) {
	defer h.leftovers.GiveTo(h.UI(sh))
	h.core(sh).TakeOffer(index)
}

// Ask answers a question. The shell's status becomes that of the command that was chosen, or else of the asking.
func (h *Host) Ask(sh *interp.Shell, question copilot.Question) {
	sh.RunTopLevel(func() { sh.SetStatus(copsh.Ask(h.env(sh), question)) })
}

// askTyped is Ask for a question that belongs in the history and the transcript.
func (h *Host) askTyped(sh *interp.Shell, line string, question copilot.Question) {
	entry := transcript.Entry{Line: line, Dir: sh.Dir(false), Started: time.Now(), Kind: transcript.Question}
	lineEnded := h.startLine(line)
	defer func() { lineEnded(sh.Status()) }()

	ask := func() { h.Ask(sh, question) }
	output := h.record(sh, line, func() { sh.RunAsPartOf(line, ask) })
	entry.Ended = time.Now()
	entry.Status = sh.Status()
	h.core(sh).Record(entry, output.whole)
}

// startLine tells the history and the prompt of a line that is about to run, and returns the function that tells them
// how it ended.
func (h *Host) startLine(line string) (ended func(status int)) {
	if h.prompt == nil {
		return func(int) {}
	}
	storeStatus := h.journal.Start(line)
	stopTimer := h.prompt.StartLine()
	return func(status int) {
		stopTimer()
		storeStatus(status)
	}
}

// IsQuestion reports whether a text is meant for the model. An apostrophe in a question opens no quotation, so the
// editor must not wait for the rest of it.
func (h *Host) IsQuestion(sh *interp.Shell, text string) bool {
	if _, isExplicit := copilot.ParseQuestion(text); isExplicit {
		return true
	}
	return h.core(sh).Classify(text) != classify.Command
}

// NotFoundHint returns the remark that follows "command not found" in a shell that asks nothing, or "".
func (*Host) NotFoundHint(sh *interp.Shell, name string) string {
	nearest := copilot.NearestCommand(shell{sh: sh}, plugins.All(), name)
	if nearest == "" {
		return ""
	}
	return " (did you mean " + plaintext.Safe(nearest) + "?)"
}
