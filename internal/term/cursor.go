package term

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// CursorReport is what a terminal says when it is asked where its cursor is.
type CursorReport struct {
	Column int // from 0
	// Rewraps is set if the terminal is of a kind that wraps its lines afresh when its width changes.
	Rewraps bool
}

// AskForCursor asks the terminal where its cursor is, and what kind of terminal it is. Keys that come before the answer
// are held. It does not ask while keys are waiting, since those may be meant for a program.
func (k *Keyboard) AskForCursor() (report CursorReport, answered bool) {
	const (
		askKind   = csi + ">c"
		askCursor = csi + "6n"
		timeout   = 250 * time.Millisecond
	)
	if k.isSilent || k.Pending() {
		return report, false
	}
	if _, err := k.tty.WriteString(askKind + askCursor); err != nil {
		return report, false
	}
	deadline := time.Now().Add(timeout)
	for time.Now().Before(deadline) && k.ready(max(time.Until(deadline), 0)) {
		key, err := k.readSequence(false)
		switch {
		case err != nil:
			return report, false
		case isKindReport(key):
			report.Rewraps = isKindThatRewraps(key)
		case isCursorReport(key):
			var row, column int
			_, err := fmt.Sscanf(key, csi+"%d;%dR", &row, &column)
			report.Column = column - 1
			return report, err == nil
		default:
			k.hold(key)
		}
	}
	k.isSilent = true
	return report, false
}

// isKindReport reports whether key is a terminal's "secondary device attributes", as "\x1b[>84;0;0c".
func isKindReport(key string) bool {
	return strings.HasPrefix(key, csi+">") && strings.HasSuffix(key, "c")
}

func isKindThatRewraps(report string) bool {
	const tmux, screen, vte, newerVTE = "84", "83", "65", "61"
	kind, _, _ := strings.Cut(strings.TrimPrefix(report, csi+">"), ";")
	return slices.Contains([]string{tmux, screen, vte, newerVTE}, kind)
}
