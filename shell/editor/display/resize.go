package display

// rowsAboveCursor returns how far above the cursor the last frame starts, in a window that may have a new width.
//
// Most terminals have then wrapped its lines afresh, but some, such as xterm, keep the rows as they were. The cursor's
// column usually tells which has happened. In doubt the answer is the smaller one, which may leave a row of the old
// frame but erases no output.
func (s *Screen) rowsAboveCursor(width int) int {
	kept := point{row: s.shown.cursor.row, column: min(s.shown.cursor.column, width-1)}
	rewrapped, isAfterFullRow := kept, false
	if width != s.width {
		rewrapped, isAfterFullRow = s.shown.cursorAtWidth(width)
	}
	if kept.row == 0 && rewrapped.row == 0 {
		return 0
	}
	report, answered := s.Terminal.AskForCursor()
	if isAfterFullRow && (!answered || report.Column != 0) {
		// The terminal has left the cursor at the end of that row.
		rewrapped = point{row: rewrapped.row - 1, column: width - 1}
	}
	isKept := answered && report.Column == kept.column
	isRewrapped := answered && min(report.Column, width-1) == rewrapped.column
	switch {
	case answered && report.Column == 0 && !isKept && !isRewrapped:
		return 0 // something else has printed a line, such as a job in the background
	case isKept && !isRewrapped:
		return kept.row
	case isRewrapped && !isKept, report.Rewraps, s.Rewraps:
		return rewrapped.row
	}
	return min(kept.row, rewrapped.row)
}

// cursorAtWidth returns where the cursor is once the frame's lines are wrapped at another width.
func (f frame) cursorAtWidth(width int) (cursor point, isAfterFullRow bool) {
	advance := func(columns int) {
		if cursor.column+columns > width {
			cursor = point{row: cursor.row + 1}
		}
		cursor.column += columns
	}
	for i, r := range f.rows[:f.cursor.row+1] {
		for range r.lead.width {
			advance(1)
		}
		column := r.lead.width
		for _, c := range r.cells {
			if i == f.cursor.row && column >= f.cursor.column {
				break
			}
			advance(c.width)
			column += c.width
		}
		if i < f.cursor.row && !r.wraps {
			cursor = point{row: cursor.row + 1}
		}
	}
	if cursor.column == width {
		return point{row: cursor.row + 1}, true
	}
	return cursor, false
}
