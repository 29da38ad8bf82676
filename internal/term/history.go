package term

import (
	"slices"
	"strings"
	"unicode"
)

// HistoryRow is a line of the history with what is known of it. What is not known is empty.
type HistoryRow struct {
	Line, Dir, When, Duration string
	Status                    *int
}

// HistoryPage is the part of the history's list that is in view. It is not a [List], which holds all of its items.
type HistoryPage struct {
	Rows []HistoryRow
	// Selected is an index into Rows. Any other number selects nothing.
	Selected int
	// Words are highlighted, in any case.
	Words []string
	// Hints are shown in the last row, as many of them as fit.
	Hints []string
}

// RowsMovedBy returns how many rows a key moves down a list whose pages have some size. That is negative for a key
// that moves up, and 0 for any other.
func RowsMovedBy(key string, pageSize int) int {
	switch normalizeArrow(key) {
	case KeyDown, KeyCtrlN:
		return 1
	case KeyUp, KeyCtrlP:
		return -1
	case csi + "6~":
		return pageSize
	case csi + "5~":
		return -pageSize
	}
	return 0
}

// historyColumns has the width of each column. One that is 0 is left out.
type historyColumns struct{ line, when, status, duration, dir int }

// RenderHistory returns the rows that show a page in a window of some width.
func (u *UI) RenderHistory(page HistoryPage, width int) []string {
	// Text in the last column would wrap.
	room := max(width-len(indent)-1, 1)
	// No more of a line is searched for a word to show, since a pasted one may have megabytes.
	const maxLineBytes = 8 << 10
	widest := u.style.widestDetails(page.Rows)
	cells := slices.Clone(page.Rows)
	for i, row := range cells {
		cells[i].Line = OneRow(row.Line[:min(len(row.Line), maxLineBytes)])
		cells[i].Dir = OneRow(row.Dir)
		widest.line = max(widest.line, TextWidth(cells[i].Line))
	}
	columns := widest.within(room)

	var rows []string
	for i, row := range cells {
		marker := indent
		if i == page.Selected {
			marker = u.style.cyan(pointer)
		}
		line := fit(scrolledToWords(row.Line, page.Words, columns.line), columns.line)
		text := marker + u.style.highlight(line, page.Words, i == page.Selected) + u.style.details(row, columns)
		rows = append(rows, strings.TrimRight(text, " "))
	}
	return append(rows, indent+u.style.faint(joinWithin(page.Hints, room)))
}

// widestDetails returns the widths that some rows need for all but their lines.
func (p palette) widestDetails(rows []HistoryRow) (widest historyColumns) {
	for _, row := range rows {
		widest.dir = max(widest.dir, TextWidth(OneRow(row.Dir)))
		widest.when = max(widest.when, TextWidth(row.When))
		widest.status = max(widest.status, TextWidth(p.status(row.Status)))
		widest.duration = max(widest.duration, TextWidth(row.Duration))
	}
	return widest
}

// within returns the columns that fit in some room. The directory gives way to the line first, and the age last.
func (c historyColumns) within(room int) historyColumns {
	const (
		minLineWidth = 24
		minDirWidth  = 12
	)
	wholeDir := c.dir
	c.dir = min(c.dir, minDirWidth)
	isFull := false
	for _, column := range []*int{&c.when, &c.status, &c.duration, &c.dir} {
		if *column == 0 {
			continue
		}
		isFull = isFull || room-*column-len(gridGap) < min(c.line, minLineWidth)
		if isFull {
			*column = 0
		} else {
			room -= *column + len(gridGap)
		}
	}
	if c.dir > 0 {
		// The directory grows by what the lines leave over, or else by a little of their room.
		growth := min(wholeDir-c.dir, max(room-c.line, (room-minLineWidth)/4))
		c.dir += growth
		room -= growth
	}
	c.line = min(c.line, room)
	return c
}

// details returns the columns that follow a line.
func (p palette) details(row HistoryRow, columns historyColumns) string {
	text := ""
	if columns.when > 0 {
		text += gridGap + alignRight(p.faint(row.When), columns.when)
	}
	if columns.status > 0 {
		text += gridGap + alignLeft(p.status(row.Status), columns.status)
	}
	if columns.duration > 0 {
		text += gridGap + alignRight(p.faint(row.Duration), columns.duration)
	}
	if columns.dir > 0 {
		text += gridGap + p.faint(keepEnd(row.Dir, columns.dir))
	}
	return text
}

// highlight marks each place where a text has one of some words. The rest is bold in the selected row.
func (p palette) highlight(text string, words []string, isSelected bool) string {
	runes := []rune(text)
	marked := markWords(runes, words)
	var styled strings.Builder
	for start := 0; start < len(runes); {
		length := slices.Index(marked[start:], !marked[start])
		if length < 0 {
			length = len(runes) - start
		}
		piece := string(runes[start : start+length])
		if marked[start] {
			piece = p.profile.String(p.cyan(piece)).Underline().String()
		} else if isSelected {
			piece = p.bold(piece)
		}
		styled.WriteString(piece)
		start += length
	}
	return styled.String()
}

// markWords reports for each character of a text whether it is a part of one of some words, in any case.
func markWords(text []rune, words []string) []bool {
	sameLetter := func(a, b rune) bool { return unicode.ToUpper(a) == unicode.ToUpper(b) }
	marked := make([]bool, len(text))
	for _, word := range words {
		wanted := []rune(word)
		for start := 0; start+len(wanted) <= len(text); start++ {
			if !slices.EqualFunc(text[start:start+len(wanted)], wanted, sameLetter) {
				continue
			}
			for i := range wanted {
				marked[start+i] = true
			}
		}
	}
	return marked
}

// scrolledToWords drops the start of a line in which none of some words would be in view.
func scrolledToWords(line string, words []string, width int) string {
	runes := []rune(line)
	first := slices.Index(markWords(runes, words), true)
	// Some of the word, and the ellipsis after it, have to fit too.
	const margin = 4
	if first < 0 || TextWidth(line) <= width || TextWidth(string(runes[:first])) < width-margin {
		return line
	}
	return keepEnd(string(runes[:first]), width/2) + string(runes[first:])
}

// keepEnd cuts the start off a text that is wider than a width, and puts "…" in its place.
func keepEnd(text string, width int) string {
	if TextWidth(text) <= width {
		return text
	}
	runes := []rune(text)
	runes = runes[max(len(runes)-width, 0):]
	for len(runes) > 0 && TextWidth(string(runes)) >= width {
		runes = runes[1:]
	}
	return "…" + string(runes)
}

// joinWithin joins as many hints as fit in a width. The first is cut if it has to be.
func joinWithin(hints []string, width int) string {
	const separator = " · "
	for len(hints) > 1 && TextWidth(strings.Join(hints, separator)) > width {
		hints = hints[:len(hints)-1]
	}
	return strings.TrimRight(fit(strings.Join(hints, separator), width), " ")
}
