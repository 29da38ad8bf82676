package agent

import (
	"strings"

	"copsh/internal/plaintext"
)

// This file keeps the user's terminal a mirror of the agent's, with copsh's own messages and questions in between.

const (
	enterFullScreen = "\x1b[?1049h"
	leaveFullScreen = "\x1b[?1049l"
	boldOn          = "\x1b[1m"
	resetColours    = "\x1b[m"
	showCursor      = "\x1b[?25h"
	wrapLines       = "\x1b[?7h"
	asciiCharset    = "\x1b(B"
	// Resetting the scrolling region moves the cursor, so its position is saved before and restored after.
	resetScrollRegion = "\x1b7\x1b[r\x1b8"

	// resetDrawing undoes whatever a program has done that would garble the text after it.
	resetDrawing = resetColours + showCursor + wrapLines + asciiCharset + resetScrollRegion
)

// show mirrors output that is already on the agent's screen.
func (a *agent) show(output []byte) {
	a.job.User.Show(output)
	// To look at the cursor now would have the console draw each chunk.
	a.midLine = true
}

// endLine moves the user's cursor to the start of a row, unless it is there.
func (a *agent) endLine() {
	if a.midLine && a.console.Prompt() != "" {
		a.job.User.Show([]byte("\r\n"))
	}
	a.midLine = false
}

// echo shows a line on both terminals, as if it had been typed at a prompt.
func (a *agent) echo(line string) {
	text := resetDrawing
	if a.job.User.Terminal().Coloured {
		text += boldOn
	}
	text += "$ " + strings.ReplaceAll(plaintext.Safe(line), "\n", "\r\n") + resetColours + "\r\n"

	a.endLine()
	if a.console.IsFullScreen() {
		text = leaveFullScreen + text
	} else if a.console.Prompt() != "" {
		a.console.Draw([]byte("\r\n"))
	}
	a.console.Draw([]byte(text))
	a.show([]byte(text))
}

// leaveScreen stops the mirroring, and leaves the user's terminal at the start of a line of its main screen.
func (a *agent) leaveScreen() {
	if a.console.IsFullScreen() {
		a.job.User.Show([]byte(leaveFullScreen))
	} else {
		a.endLine()
	}
	a.job.User.Show([]byte(resetDrawing))
	a.midLine = false
	a.job.User.Pause()
}

// pauseScreen readies the user's terminal for a message or a question. Calling resume puts back what the running
// program was showing: its whole screen, or its prompt.
func (a *agent) pauseScreen() (resume func()) {
	a.leaveScreen()
	return func() {
		a.job.User.Resume()
		if a.console.IsFullScreen() && a.job.User.Terminal().Exists {
			a.show([]byte(enterFullScreen + a.console.Render()))
		} else if a.command.running {
			a.show([]byte(a.console.Prompt()))
		}
	}
}

// note tells the user what the agent is doing.
func (a *agent) note(text string) {
	resume := a.pauseScreen()
	defer resume()
	a.job.User.Note("· " + text)
}
