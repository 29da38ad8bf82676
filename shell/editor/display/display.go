// Package display keeps a prompt and the line that is being edited on the screen.
//
// Start at [Screen.Draw]. view.go and layout.go turn a [View] into a frame, which is the rows that the terminal should
// show. paint.go finds the escapes that make the last frame into the new one, and resize.go finds the last frame again
// after the window has changed its size.
//
// A frame is never taller than the window, so none of its rows can scroll out of reach. The cursor is moved only
// relative to where it is, so the frame may stand anywhere on the screen.
package display

import (
	"io"

	"copsh/internal/term"
)

// Terminal is what a Screen has to know of the terminal. [term.Keyboard] implements it.
type Terminal interface {
	Width() int
	Height() int
	AskForCursor() (report term.CursorReport, answered bool)
}

// Screen is the part of a terminal's screen that the editor draws on. It starts where the cursor is.
type Screen struct {
	Out      io.Writer
	Terminal Terminal
	// Rewraps is set if the terminal is known to wrap its lines afresh when its width changes.
	Rewraps bool

	shown         frame
	width, height int // of the window when it was last drawn on
	top           int // the position in the text of the first row that is shown
}

// Draw brings the screen up to date, in one write. Of a text that is taller than the window, it shows the part around
// the cursor.
func (s *Screen) Draw(view View) {
	p := s.begin()
	next := view.frame(s.width, s.height, s.top)
	p.update(s.shown.rows, next.rows)
	p.moveTo(next.cursor)
	p.setStyle(plain)
	s.shown = next
	s.top = next.rows[0].start
	s.send(p)
}

// Finish draws a text for the last time, whole however tall it is, and leaves the cursor on the next row.
func (s *Screen) Finish(view View) {
	p := s.begin()
	view.Cursor = noCursor
	var firstRows []row
	l := newLayout(s.width)
	// Only the rows that the window can hold are compared. The rest are written as they are laid out.
	l.rowDone = func(r row) {
		if len(firstRows) > s.height {
			p.appendRow(r)
			return
		}
		firstRows = append(firstRows, r)
		if len(firstRows) > s.height {
			p.update(s.shown.rows, firstRows)
		}
	}
	l.addView(view, 0, len(view.Text))
	l.endRow(false)
	if len(firstRows) <= s.height {
		p.update(s.shown.rows, firstRows)
		p.moveToRow(len(firstRows) - 1)
	}
	p.newRow()
	p.setStyle(l.promptStyle) // as in bash, a colour that the prompt leaves on is that of the command's output too
	s.send(p)
	s.Forget()
}

// Leave keeps what is on the screen, and moves the cursor to the row below it.
func (s *Screen) Leave() {
	p := s.begin()
	if len(s.shown.rows) > 0 {
		p.moveToRow(len(s.shown.rows) - 1)
		p.newRow()
	}
	s.send(p)
	s.Forget()
}

// Erase takes all that was drawn off the screen, and leaves the cursor where it started.
func (s *Screen) Erase() {
	p := s.begin()
	s.erase(p)
	s.send(p)
}

func (s *Screen) erase(p *painter) {
	if len(s.shown.rows) == 0 {
		return
	}
	p.at = point{row: s.rowsAboveCursor(p.width)}
	p.out.WriteString("\r")
	p.moveTo(point{})
	p.erase(term.EraseToEndOfScreen)
	s.Forget()
}

// Forget makes the next drawing start afresh, wherever the cursor is then.
func (s *Screen) Forget() { s.shown = frame{} }

// IsResized reports whether the window has another size than when it was last drawn on.
func (s *Screen) IsResized() bool {
	return s.width != 0 && (s.width != s.windowWidth() || s.height != s.Terminal.Height())
}

func (s *Screen) windowWidth() int {
	const widestCharacter = 2
	return max(s.Terminal.Width(), widestCharacter)
}

// begin starts a write. After a resize, that first erases the last frame.
func (s *Screen) begin() *painter {
	width, height := s.windowWidth(), s.Terminal.Height()
	p := &painter{width: width, at: s.shown.cursor}
	if width != s.width || height != s.height {
		s.erase(p)
	}
	s.width = width
	s.height = height
	return p
}

// send drops the error of the write: if the terminal has gone, reading the next key will show that.
func (s *Screen) send(p *painter) {
	const (
		hideCursor = "\x1b[?25l"
		showCursor = "\x1b[?25h"
	)
	output := p.out.String()
	if p.repainted {
		output = hideCursor + output + showCursor
	}
	if output != "" {
		_, _ = io.WriteString(s.Out, output)
	}
}
