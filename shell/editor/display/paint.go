package display

import (
	"fmt"
	"strings"

	"copsh/internal/term"
)

// painter collects the output of one write, and follows what that does to the terminal's cursor.
type painter struct {
	out   strings.Builder
	width int
	// at is where the cursor is. After a full row its column is the width: the terminal wraps at the next character.
	at        point
	style     string
	wraps     bool // the last row that was written goes on in the next
	repainted bool // whole rows were written, and the cursor should not be seen to fly over them
}

// update changes the rows on the screen into others. While both have the same shape it overwrites the cells that
// differ. From the first row where they do not, it writes everything again. That way the terminal knows which rows are
// one line, as it has to for copying them and for wrapping them afresh.
func (p *painter) update(old, rows []row) {
	if len(old) == 0 {
		p.writeRow(rows[0])
		p.appendRows(rows[1:])
		return
	}
	lastShared := min(len(old), len(rows)) - 1
	for i, r := range rows {
		sameShape := r.lead == old[i].lead && r.wraps == old[i].wraps
		if !sameShape || i == lastShared && len(old) != len(rows) {
			p.rewriteRow(i, old[i], r)
			p.appendRows(rows[i+1:])
			return
		}
		p.patchRow(i, old[i], r)
	}
}

func sharedStart(a, b []cell) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// patchRow overwrites the cells of a row that have changed.
func (p *painter) patchRow(index int, old, r row) {
	from := sharedStart(old.cells, r.cells)
	to := len(r.cells)
	if from == to && from == len(old.cells) {
		return
	}
	if r.width() == old.width() {
		for oldTo := len(old.cells); to > from && oldTo > from && r.cells[to-1] == old.cells[oldTo-1]; oldTo-- {
			to--
		}
	}
	p.moveTo(point{row: index, column: r.columnOf(from)})
	p.writeCells(r.cells[from:to])
	if r.width() < old.width() {
		p.erase(term.EraseToEndOfRow)
	}
}

// rewriteRow erases the screen from the first change in a row, and writes the rest of that row.
func (p *painter) rewriteRow(index int, old, r row) {
	from := sharedStart(old.cells, r.cells)
	if r.columnOf(from) == p.width {
		from-- // the cursor cannot be moved past the last column, and gets there only by writing it
	}
	if r.lead != old.lead || from < 0 {
		p.moveTo(point{row: index})
		p.erase(term.EraseToEndOfScreen)
		p.writeRow(r)
		return
	}
	p.moveTo(point{row: index, column: r.columnOf(from)})
	p.erase(term.EraseToEndOfScreen)
	p.writeCells(r.cells[from:])
	p.wraps = r.wraps
}

func (p *painter) appendRows(rows []row) {
	for _, r := range rows {
		p.appendRow(r)
	}
}

// appendRow writes a row below the one that has just been written. At the bottom, that scrolls the screen.
func (p *painter) appendRow(r row) {
	if !p.wraps {
		p.newRow()
		p.writeRow(r)
		return
	}
	if r.width() == 0 {
		p.setStyle(plain)
		p.out.WriteString(" \r") // it takes a character to make the terminal wrap
	}
	p.at = point{row: p.at.row + 1}
	p.writeRow(r)
}

func (p *painter) newRow() {
	p.setStyle(plain)
	p.out.WriteString("\r\n")
	p.at = point{row: p.at.row + 1}
}

func (p *painter) writeRow(r row) {
	if r.lead.text != "" {
		p.setStyle(r.lead.styleBefore)
		p.out.WriteString(r.lead.text)
		p.style = r.lead.styleAfter
		p.at.column = r.lead.width
		p.repainted = true
	}
	p.writeCells(r.cells)
	p.wraps = r.wraps
}

func (p *painter) writeCells(cells []cell) {
	for _, c := range cells {
		p.setStyle(c.style)
		p.out.WriteString(c.text)
		p.at.column += c.width
	}
}

func (p *painter) setStyle(style string) {
	const reset = "\x1b[0m"
	if style == p.style {
		return
	}
	if p.style != plain {
		p.out.WriteString(reset)
	}
	p.out.WriteString(style)
	p.style = style
}

// erase sends an escape that erases from the cursor on. It never does so from the first column. There tmux would take
// the row for the start of a new line, and in the top row would copy the whole screen into the scrollback.
func (p *painter) erase(escape string) {
	p.setStyle(plain)
	if p.at.column == 0 {
		escape = " " + escape + "\b"
	}
	p.out.WriteString(escape)
}

// moveTo moves the cursor to a row that is on the screen already.
func (p *painter) moveTo(to point) {
	p.moveToRow(to.row)
	if to.column == p.at.column-1 {
		p.out.WriteString("\b")
	} else {
		p.moveBy(to.column-p.at.column, 'D', 'C')
	}
	p.at = to
}

func (p *painter) moveToRow(index int) {
	if p.at.column >= p.width {
		// Terminals disagree about which column this is.
		p.out.WriteString("\r")
		p.at.column = 0
	}
	p.moveBy(index-p.at.row, 'A', 'B')
	p.at.row = index
}

// moveBy moves the cursor by a distance. The letters end the escapes for the two directions.
func (p *painter) moveBy(distance int, back, forward byte) {
	switch {
	case distance < 0:
		fmt.Fprintf(&p.out, "\x1b[%d%c", -distance, back)
	case distance > 0:
		fmt.Fprintf(&p.out, "\x1b[%d%c", distance, forward)
	}
}
