package display

import (
	"slices"
	"strings"
)

// View is what the editor wants to be shown.
type View struct {
	// Prompt stands before the text, and Continuation after each of its newlines. They may have several rows and any
	// escapes. What is between HiddenStart and HiddenEnd is sent to the terminal, and taken to need no room.
	Prompt, Continuation string

	Text   []rune
	Cursor int
	// Look returns the character to draw for a position of the text, and the escapes for its colour. Without those it
	// has the colour that the prompt ends in. The only control characters that it may return are tab and newline.
	Look func(position int) (shown rune, style string)

	// Suggestion is shown faintly after the text, as far as the window has room.
	Suggestion []rune
	// Below, unless it is nil, returns the rows to show below the text. They may have colours.
	Below func(width, height int) []string
	// ScrollsSideways keeps a text that has no newline in one row, of which the part around the cursor is shown.
	ScrollsSideways bool
}

// noCursor is the Cursor of a view that needs no place for it.
const noCursor = -1

// point is a place on the screen, counted from the start of a frame.
type point struct{ row, column int }

// frame is what stands on the screen.
type frame struct {
	rows   []row
	cursor point
}

// frame lays the view out for a window. If the text is too tall, the rows start as near to the position top as they can
// with the cursor among them.
func (v View) frame(width, height, top int) frame {
	if v.ScrollsSideways && !slices.Contains(v.Text, '\n') {
		v = v.inOneRow(width)
	}
	var f frame
	l := newLayout(width)
	l.rowDone = func(r row) { f.rows = append(f.rows, r) }
	from, to := v.nearCursor(width, height)
	l.addView(v, from, to)
	if to == len(v.Text) {
		l.addSuggestion(v, height)
	}
	l.endRow(false)
	f.cursor = l.cursor
	if len(v.Suggestion) > 0 {
		f.cutSuggestion(width, height)
	}

	var below []string
	if v.Below != nil {
		room := max(height-len(f.rows), height/2)
		below = v.Below(width, room)
		below = below[:min(len(below), room)]
	}
	f.scroll(height-len(below), top)
	for _, text := range below {
		f.rows = append(f.rows, clippedRow(text, width))
	}
	return f
}

// shownText returns the characters that are drawn for a part of the text.
func (v View) shownText(from, to int) string {
	var text strings.Builder
	for position := from; position < to; position++ {
		shown, _ := v.Look(position)
		text.WriteRune(shown)
	}
	return text.String()
}

// nearCursor returns a part of the text that has all that a window with the cursor in it can show. Laying out only that
// keeps a key quick however long the text is.
func (v View) nearCursor(width, height int) (from, to int) {
	screenful := width * height
	from = v.Cursor
	for lines := 0; from > 0 && lines < height && v.Cursor-from < screenful; from-- {
		if v.Text[from-1] == '\n' {
			lines++
		}
	}
	lineStart := from
	for lineStart > 0 && v.Text[lineStart-1] != '\n' {
		lineStart--
	}
	// Inside a very long line the start moves in big steps, so that the rows do not shift with each key.
	from -= (from - lineStart) % screenful

	to = v.Cursor
	for lines := 0; to < len(v.Text) && lines < height && to-v.Cursor < screenful; to++ {
		if v.Text[to] == '\n' {
			lines++
		}
	}
	return from, to
}

// cutSuggestion drops the rows of a suggestion that would push the text out of the window, and marks the cut.
func (f *frame) cutSuggestion(width, height int) {
	kept := max(height, f.cursor.row+1)
	if len(f.rows) <= kept {
		return
	}
	f.rows = f.rows[:kept]
	last := &f.rows[kept-1]
	if last.width() == width && len(last.cells) > 0 {
		last.cells = last.cells[:len(last.cells)-1]
	}
	if last.width() < width {
		last.cells = append(last.cells, cell{text: "…", style: faint, width: 1})
	}
}

// scroll keeps as many rows as a height allows.
func (f *frame) scroll(height, top int) {
	first := slices.IndexFunc(f.rows, func(r row) bool { return r.start >= top })
	if first < 0 {
		first = len(f.rows)
	}
	if f.rows[f.cursor.row].start == 0 {
		first = 0 // the upper rows of the prompt come back with the first row of the text
	}
	first = min(first, f.cursor.row, len(f.rows)-height)
	first = max(first, f.cursor.row-height+1, 0)
	f.rows = f.rows[first:min(first+height, len(f.rows))]
	f.rows[len(f.rows)-1].wraps = false
	f.cursor.row -= first
}
