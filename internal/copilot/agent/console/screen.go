package console

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"
)

// MaxLines is how many lines are kept after they have scrolled off the screen.
const MaxLines = 1000

// Text returns the lines that have scrolled off the screen, followed by the screen itself. A line that the terminal
// wrapped is joined again, since a secret that was split over two rows would not be masked.
func (c *Console) Text() string {
	screen := c.screen.drawn()
	var rows []string
	if !screen.IsAltScreen() {
		for _, line := range screen.Scrollback().Lines() {
			rows = append(rows, line.String())
		}
	}
	// Once the scrollback is full its oldest line may have lost its start, so that line is left out.
	inOldestLine := len(rows) >= MaxLines
	rows = append(rows, strings.Split(screen.String(), "\n")...)

	var text strings.Builder
	for _, row := range rows {
		row = strings.TrimRight(row, " ")
		// A row counts as wrapped even with one column free, which may have held a space.
		freeColumns := screen.Width() - uniseg.StringWidth(row)
		isWrapped := freeColumns <= 1
		switch {
		case inOldestLine:
			inOldestLine = isWrapped
		case isWrapped:
			text.WriteString(row + strings.Repeat(" ", max(freeColumns, 0)))
		default:
			text.WriteString(row + "\n")
		}
	}
	return strings.TrimRight(text.String(), "\n ")
}

// Replace wipes the screen and the lines that have scrolled off it, and puts some text in their place.
func (c *Console) Replace(text string) {
	// The first byte ends any escape sequence that a program has left unfinished.
	const wipe = "\x18\x1b[?1049l\x1b[r\x1b[H\x1b[2J"
	c.Draw([]byte(wipe))
	c.screen.drawn().ClearScrollback()
	c.Draw([]byte(strings.ReplaceAll(text+"\n", "\n", "\r\n")))
}

// Prompt returns the text to the left of the cursor, such as "Continue? [y/N] ".
func (c *Console) Prompt() string {
	screen := c.screen.drawn()
	cursor := screen.CursorPosition()
	var text strings.Builder
	for x := range cursor.X {
		if cell := screen.CellAt(x, cursor.Y); cell != nil {
			text.WriteString(cell.Content)
		}
	}
	return text.String()
}

// Rows returns the height of the screen.
func (c *Console) Rows() int { return c.screen.emulator.Height() }

// IsFullScreen reports whether a program has switched to the alternate screen, as editors do.
func (c *Console) IsFullScreen() bool { return c.screen.drawn().IsAltScreen() }

// Render returns the output that draws the screen on another terminal, and leaves the cursor where it is here.
func (c *Console) Render() string {
	const (
		clearScreen  = "\x1b[H\x1b[2J"
		resetColours = "\x1b[m"
	)
	screen := c.screen.drawn()
	cursor := screen.CursorPosition()
	moveCursor := fmt.Sprintf("\x1b[%d;%dH", cursor.Y+1, cursor.X+1)
	return clearScreen + strings.ReplaceAll(screen.Render(), "\n", "\r\n") + resetColours + moveCursor
}
