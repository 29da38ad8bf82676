package editor

import (
	"time"

	"copsh/internal/term"
)

// What is here serves the options of read -e that end a line without Enter.

// delimiterAction returns the command that a key has while -d names a delimiter, or "" if it keeps its own.
func (e *editor) delimiterAction(sequence string) string {
	switch {
	case e.Limits.Delimiter == "":
		return ""
	case sequence == e.Limits.Delimiter:
		return "accept-line"
	case sequence == term.KeyEnter:
		return "insert-newline"
	}
	return ""
}

// finishIfFull ends a line that has as many characters as -n allows.
func (e *editor) finishIfFull() {
	if limit := e.Limits.Characters; limit > 0 && e.length() >= limit {
		e.replace(limit, e.length(), "")
		e.finish(nil)
	}
}

// wakeAtDeadline has the wait for a key interrupted when the time of -t is up.
func (e *editor) wakeAtDeadline() (stop func()) {
	if e.Limits.Deadline.IsZero() {
		return func() {}
	}
	timer := time.AfterFunc(time.Until(e.Limits.Deadline), e.UI.Keys.Wake)
	return func() { timer.Stop() }
}

func (e *editor) isPastDeadline() bool {
	return !e.Limits.Deadline.IsZero() && !time.Now().Before(e.Limits.Deadline)
}
