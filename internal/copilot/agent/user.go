package agent

import (
	"context"

	"copsh/internal/copilot/risk"
)

// User is the person who watches the agent and answers its questions. The agent calls it from one goroutine.
type User interface {
	Display
	Dialog
}

// Display mirrors the agent's terminal on the user's.
type Display interface {
	// Terminal describes the user's terminal.
	Terminal() Terminal
	// Begin takes over the terminal for a job. Until end is called, a question also ends when ctx is cancelled.
	Begin(ctx context.Context) (end func())
	// Show draws raw output of the agent's terminal.
	Show(output []byte)
	// Pause gives the terminal its usual modes back, and Resume takes it over again. Of the methods of [Dialog], all
	// but CanAsk are called between the two. A job ends with a Pause.
	Pause()
	Resume()
	// ShowBusy shows that the agent is waiting for a model or a search, until stop or Show is called.
	ShowBusy() (stop func())
	// PendingKey returns a key that the user has pressed, if there is one. An error means that input has ended.
	PendingKey() (key string, pressed bool, err error)
}

// Terminal describes the user's terminal.
type Terminal struct {
	// Exists is false if copsh runs without one, as under cron. There is then no size.
	Exists        bool
	Columns, Rows int
	Coloured      bool
}

// Dialog talks to the user. Where a method returns an error, Ctrl-C gives [context.Canceled].
type Dialog interface {
	// CanAsk reports whether there is anybody to answer.
	CanAsk() bool
	// Note shows a remark.
	Note(text string)
	// Approve asks whether a line may run. If programs is not empty, the user may also allow those for good.
	Approve(line string, programs []string) (Approval, error)
	// ShowChange shows an edit: a title such as "edit main.go", and a unified diff with the file's own bytes.
	ShowChange(title, diff string)
	// ApproveOrAlways asks a question whose answers are yes, skip and always.
	ApproveOrAlways(question string) (Consent, error)
	// Confirm asks a question whose answer is yes or no.
	Confirm(question string) (bool, error)
	// ConfirmRisks shows a risky command, and reports whether the user allows it.
	ConfirmRisks(command string, risks risk.List) bool
	// ReportRefusal shows a risky command that was refused because nobody could be asked.
	ReportRefusal(command, reason string)
	// ReadLine and ReadPassword read a line, and report false if the user gives up. A password is not shown.
	ReadLine(prompt string) (string, bool)
	ReadPassword(prompt string) (string, bool)
}

// Consent is the user's answer about reading or changing a file.
type Consent int

// The answers. Always covers the same kind of action for the rest of the job.
const (
	Skip Consent = iota
	Once
	Always
)

// Approval is the user's answer about a line.
type Approval struct {
	// Line is what may run, which the user may have edited. It is empty if the line is skipped.
	Line string
	// Always lets the line's programs run without approval for the rest of the job.
	Always bool
}
