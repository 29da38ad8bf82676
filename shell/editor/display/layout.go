package display

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

const tabWidth = 8

// cell is a character on the screen, with any marks that combine with it.
type cell struct {
	text  string
	style string
	width int
}

// lead is the part of a prompt that falls in one row. It is written as it is, so that all its escapes take effect.
type lead struct {
	text                    string
	width                   int
	styleBefore, styleAfter string
}

// row is one row of the screen.
type row struct {
	lead  lead
	cells []cell
	wraps bool // it is full, and the next row goes on with the same line
	start int  // the position in the text that it starts at
}

// columnOf returns the column that a cell starts in.
func (r row) columnOf(index int) int {
	column := r.lead.width
	for _, c := range r.cells[:index] {
		column += c.width
	}
	return column
}

func (r row) width() int { return r.columnOf(len(r.cells)) }

// layout breaks prompts and text into rows, as the terminal will.
type layout struct {
	width   int
	rowDone func(row)

	row         row    // the one that is being filled
	next        point  // where the next character goes
	position    int    // of that character in the text
	promptStyle string // what the prompts so far have left on
	cursor      point
}

func newLayout(width int) *layout { return &layout{width: width} }

func (l *layout) endRow(wraps bool) {
	l.row.wraps = wraps
	l.rowDone(l.row)
	l.row = row{start: l.position}
	l.next = point{row: l.next.row + 1}
}

// makeRoom starts a new row unless this one has some columns left. A wide character is never split between rows.
func (l *layout) makeRoom(columns int) {
	if l.next.column+columns <= l.width {
		return
	}
	for l.next.column < l.width {
		l.addCell(cell{text: " ", width: 1})
	}
	l.endRow(true)
}

func (l *layout) addCell(c cell) {
	l.makeRoom(c.width)
	l.row.cells = append(l.row.cells, c)
	l.next.column += c.width
}

// addView adds a part of a view's text, with the prompts that belong to it.
func (l *layout) addView(v View, from, to int) {
	l.position = from
	l.row.start = from
	switch {
	case from == 0:
		l.addPrompt(v.Prompt)
	case v.Text[from-1] == '\n':
		l.addPrompt(v.Continuation)
	}
	for character, width := range characters(v.shownText(from, to)) {
		end := l.position + utf8.RuneCountInString(character)
		if l.position <= v.Cursor && v.Cursor < end {
			l.placeCursor(width)
		}
		_, style := v.Look(l.position)
		l.addCharacter(cell{text: character, style: cmp.Or(style, l.promptStyle), width: width}, v.Continuation)
		l.position = end
	}
	if v.Cursor == to {
		l.placeCursor(1)
	}
}

// placeCursor puts the cursor where a character of some width is about to go.
func (l *layout) placeCursor(width int) {
	l.makeRoom(max(width, 1))
	l.cursor = l.next
}

// addSuggestion adds a view's suggestion, or a little more of it than a window can show.
func (l *layout) addSuggestion(v View, height int) {
	for character, width := range characters(string(v.Suggestion)) {
		if l.next.row > l.cursor.row+height {
			return
		}
		l.addCharacter(cell{text: character, style: faint, width: width}, v.Continuation)
	}
}

func (l *layout) addCharacter(c cell, continuation string) {
	switch {
	case c.text == "\n":
		l.position++
		l.endRow(false)
		l.addPrompt(continuation)
	case c.text == "\t":
		l.makeRoom(1)
		for range l.columnsToTabStop() {
			l.addCell(cell{text: " ", style: c.style, width: 1})
		}
	case c.width == 0:
		// A mark with nothing to combine with could not be seen, or erased again.
		l.addCell(cell{text: "◌" + c.text, style: c.style, width: 1})
	default:
		l.addCell(c)
	}
}

func (l *layout) columnsToTabStop() int {
	return min(tabWidth-l.next.column%tabWidth, l.width-l.next.column)
}

// addPrompt adds a prompt at the start of a row.
func (l *layout) addPrompt(prompt string) {
	for p := range pieces(prompt) {
		switch {
		case p.text == "\n":
			l.endRow(false)
		case p.isHidden:
			l.addToLead(p.text, 0)
		case p.text == "\r":
			l.next.column = 0
			l.addToLead(p.text, 0)
		case p.text == "\b":
			l.addToLead(p.text, -min(l.next.column, 1))
		case p.text == "\t":
			columns := l.columnsToTabStop()
			l.addToLead(strings.Repeat(" ", columns), columns)
		default:
			l.addToLead(p.text, p.width)
		}
	}
}

func (l *layout) addToLead(text string, width int) {
	if l.next.column+width > l.width {
		padding := l.width - l.next.column
		l.addToLead(strings.Repeat(" ", padding), padding)
		l.endRow(true)
	}
	lead := &l.row.lead
	if lead.text == "" {
		lead.styleBefore = l.promptStyle
	}
	l.next.column += width
	l.promptStyle = applyEscape(l.promptStyle, text)
	lead.text += text
	lead.width = l.next.column
	lead.styleAfter = l.promptStyle
}

// clippedRow returns as much of a text with colours as fits in one row.
func clippedRow(text string, width int) row {
	var r row
	style := plain
	for p := range pieces(text) {
		style = applyEscape(style, p.text)
		if p.width > width {
			break
		}
		if p.width > 0 {
			r.cells = append(r.cells, cell{text: p.text, style: style, width: p.width})
			width -= p.width
		}
	}
	return r
}
