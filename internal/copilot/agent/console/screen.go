package console

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"
)

// MaxLines is how far back the screen's text is kept.
const MaxLines = 1000

// Text returns the screen after what has scrolled off it. A row that is full goes on in the next, so that no secret
// is split where a mask would miss it.
func (c *Console) Text() string {
	var rows []string
	if !c.screen.IsAltScreen() {
		for _, line := range c.screen.Scrollback().Lines() {
			rows = append(rows, line.String())
		}
	}
	var text strings.Builder
	// The oldest line may have lost its start.
	partial := len(rows) >= MaxLines
	for _, row := range append(rows, strings.Split(c.screen.String(), "\n")...) {
		row = strings.TrimRight(row, " ")
		room := c.screen.Width() - uniseg.StringWidth(row)
		switch {
		case partial:
			partial = room <= 1
		case room <= 1:
			text.WriteString(row + strings.Repeat(" ", max(room, 0)))
		default:
			text.WriteString(row + "\n")
		}
	}
	return strings.TrimRight(text.String(), "\n ")
}

// Prompt returns what stands before the cursor in its row.
func (c *Console) Prompt() string {
	at, text := c.screen.CursorPosition(), ""
	for x := range at.X {
		if cell := c.screen.CellAt(x, at.Y); cell != nil {
			text += cell.Content
		}
	}
	return text
}

// Rows returns the height of the screen.
func (c *Console) Rows() int { return c.screen.Height() }

// IsFullScreen reports whether a program has the alternate screen, as editors do.
func (c *Console) IsFullScreen() bool { return c.screen.IsAltScreen() }

// Picture returns the output that draws the screen on another terminal.
func (c *Console) Picture() string {
	at := c.screen.CursorPosition()
	return fmt.Sprintf("\x1b[H\x1b[2J%s\x1b[m\x1b[%d;%dH", strings.ReplaceAll(c.screen.Render(), "\n", "\r\n"), at.Y+1, at.X+1)
}
