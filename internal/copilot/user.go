package copilot

import (
	"context"

	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/rule"
)

// User is the person whom the core helps. Where there is nobody to ask, every question is answered with no.
type User interface {
	// Presence says how the user can be reached now.
	Presence() Presence
	// Notify tells the user something.
	Notify(Notice)

	// Choose offers some fixes and then some other choices. It returns an index that counts through both, or
	// [Dismissed].
	Choose(fixes []rule.Fix, others ...string) int
	// Offer shows one quiet line, and what can be done about it, without waiting. If the user chooses an action at the
	// next prompt, the shell calls [Copilot.TakeOffer].
	Offer(text string, actions []string)
	// Pick offers a list of any length with one item selected. It returns an index, or [Dismissed].
	Pick(title string, items []string, selected int) int
	// ReadLine asks for a line of text, which is not shown if it is hidden.
	ReadLine(prompt string, hidden bool) (line string, ok bool)
	// ConfirmRisks reports whether the user typed yes to some risks. With no risks it is true, and nothing is asked.
	ConfirmRisks(risk.List) bool
	// ConfirmCorrection asks whether to run a fix in place of a command that does not exist.
	ConfirmCorrection(name string, fix rule.Fix) CorrectionReply

	// Wait does slow work, and meanwhile shows the activity unless that is "". If the user cancels the work, Wait
	// returns [context.Canceled].
	Wait(activity string, work func(context.Context, Progress) error) error
}

// Dismissed is the choice of no item.
const Dismissed = -1

// Presence is how the user can be reached.
type Presence struct {
	// HasTerminal is set if the shell started on a terminal.
	HasTerminal bool
	// CanAsk is set if the shell is in the foreground of that terminal.
	CanAsk bool
	// SeesAnswers is set if a model's answer goes to the terminal, and not into a pipe or a file.
	SeesAnswers bool
}

// Progress shows the user how slow work is going.
type Progress interface {
	// SetActivity replaces the description of what is being waited for.
	SetActivity(text string)
	// Print adds a piece of a model's answer, in Markdown.
	Print(piece string)
}

// CorrectionReply is the answer to "Run git status?".
type CorrectionReply int

// The replies to a correction.
const (
	KeepTyped CorrectionReply = iota
	RunCorrected
	EditCorrected
	// NeverCorrect keeps what was typed, now and whenever this name is typed again.
	NeverCorrect
	CancelLine
)

// Notice is something that the user is told.
type Notice struct {
	Kind NoticeKind
	Text string
	// Detail is the remedy of a warning, the cause of a failure, or the title of a preview.
	Detail string
}

// NoticeKind says how a notice is to be shown.
type NoticeKind int

// The kinds of notice.
const (
	Note NoticeKind = iota
	Warning
	Failure
	Success
	// Running is a line that is about to run.
	Running
	// Preview is text that is about to be sent to a model.
	Preview
	// Answer is a whole answer of a model, in Markdown.
	Answer
	// Error is a fault that the core carries on after.
	Error
	// Instructions tell the user what to do about an error.
	Instructions
	// OutputEnded has no text. It says that copsh speaks next, after output that may have stopped in mid-line.
	OutputEnded
)

func (c *Copilot) note(text string) { c.user.Notify(Notice{Kind: Note, Text: text}) }

func (c *Copilot) warn(text, remedy string) {
	c.user.Notify(Notice{Kind: Warning, Text: text, Detail: remedy})
}

// cancellable does slow work that the user can cancel, and shows nothing meanwhile.
func (c *Copilot) cancellable(work func(context.Context) error) error {
	return c.user.Wait("", func(ctx context.Context, _ Progress) error { return work(ctx) })
}

// chooseFix offers some fixes and some other choices. It returns the fix that the user agreed to run, or nil, and the
// index of the other choice that was taken, or else [Dismissed].
func (c *Copilot) chooseFix(fixes []rule.Fix, others ...string) (chosen *rule.Fix, other int) {
	if len(fixes) == 0 && len(others) == 0 {
		return nil, Dismissed
	}
	for i, fix := range fixes {
		// A rule has looked at this machine, and a model has not.
		if fix.Source == rule.FromModel || fix.Explanation != "" {
			fixes[i].Missing = c.missingPrograms(fix.Line())
		}
	}
	index := c.user.Choose(fixes, others...)
	if index == Dismissed {
		return nil, Dismissed
	}
	if index >= len(fixes) {
		return nil, index - len(fixes)
	}
	fix := fixes[index]
	if !c.user.ConfirmRisks(fix.Risks) {
		return nil, Dismissed
	}
	return &fix, Dismissed
}
