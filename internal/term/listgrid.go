package term

import (
	"fmt"
	"slices"
	"strings"

	"github.com/muesli/termenv"

	"copsh/internal/plaintext"
)

const (
	// maxGridRows keeps a grid from pushing the output above it out of sight.
	maxGridRows = 12
	// gridGap separates the columns of a grid, and an item's text from its remark.
	gridGap = "  "
)

// Cell is an item of a grid. Its text is Prefix, Name and Mark, of which the first two may have a style: the parameters
// of an escape sequence that sets colours, such as "01;34".
type Cell struct {
	Prefix, PrefixStyle string
	Name, Style         string
	Mark                string
	Remark              string
	// Detail is shown below the grid while the item is selected.
	Detail string
}

// Grid describes a list that shows its items in columns, and scrolls.
type Grid struct {
	// Indexes are the items to show, in their order.
	Indexes []int
	// Cell returns the item at an index. It is called only for those that are in sight.
	Cell func(index int) Cell
	// TextWidth and RemarkWidth are the columns that an item would like. If the remark of the selected item does not
	// fit there, it is shown below the grid.
	TextWidth, RemarkWidth int
	// MaxWidth, unless it is 0, limits the width that several columns may take.
	MaxWidth int
	// Across makes the items run along each row, and not down each column as those of ls do.
	Across bool
}

// gridView is the part of a grid that is in sight.
type gridView struct {
	Grid
	textWidth, remarkWidth int // as they fit the window
	columns, rows          int
	first                  int // the position of the first item in sight
}

// NewGrid returns a list that is laid out as a grid, with nothing selected. Typing does nothing in it.
func (u *UI) NewGrid(keys ListKeys, grid Grid) *List {
	view := gridView{Grid: grid}
	l := &List{kind: inGrid, keys: keys, style: u.style, matches: grid.Indexes, selected: Dismissed, grid: view}
	l.grid.layOut(DefaultWidth, maxGridRows) // keys may come before it is drawn
	return l
}

// layOut fits the grid into a width and a number of rows.
func (g *gridView) layOut(width, maxRows int) {
	room := max(width-1, 1) // text in the last column would wrap
	g.textWidth = min(g.TextWidth, room)
	g.remarkWidth = min(g.RemarkWidth, max(room-g.textWidth-len(gridGap), 0))
	cellWidth := g.textWidth
	if g.remarkWidth > 0 {
		cellWidth += len(gridGap) + g.remarkWidth
	}
	if g.MaxWidth > 0 {
		room = min(room, g.MaxWidth-1)
	}
	g.columns = max((room+len(gridGap))/(cellWidth+len(gridGap)), 1)
	rowsNeeded := (len(g.Indexes) + g.columns - 1) / g.columns
	g.rows = max(min(rowsNeeded, maxRows), 1)
}

func (g *gridView) pageSize() int { return g.rows * g.columns }

// lineSize returns the number of items by which the grid scrolls: those of a row, or of a column if they run down it.
func (g *gridView) lineSize() int {
	if g.Across || g.columns == 1 {
		return g.columns
	}
	return g.rows
}

// scrollTo moves the view as little as it takes to show a position.
func (g *gridView) scrollTo(position int) {
	line := g.lineSize()
	lineStart := func(position int) int { return position / line * line }
	firstIfLast := func(position int) int { return lineStart(position) + line - g.pageSize() }
	first := min(lineStart(g.first), lineStart(position), firstIfLast(len(g.Indexes)-1))
	g.first = max(first, firstIfLast(position), 0)
}

// turnKey exchanges the arrows for a grid whose items run across, where Right leads to the next one.
func turnKey(key string) string {
	arrows := []string{KeyUp, KeyDown, KeyRight, KeyLeft}
	if i := slices.Index(arrows, key); i >= 0 {
		return arrows[len(arrows)-1-i]
	}
	return key
}

// turnPage scrolls by a page in a direction, which is 1 or -1, and returns where the selection goes with it.
func (l *List) turnPage(direction int) int {
	step := direction * l.grid.pageSize()
	l.grid.first = max(l.grid.first+step, 0)
	return min(max(max(l.selected, 0)+step, 0), len(l.matches)-1)
}

// Scrolls reports whether a grid is too long to be seen at once in a window.
func (l *List) Scrolls(width, height int) bool {
	l.grid.layOut(width, min(maxGridRows, height/2))
	return len(l.matches) > l.grid.pageSize()
}

// RenderAll returns all the rows of a grid, however many they are.
func (l *List) RenderAll(width int) []string {
	l.grid.layOut(width, len(l.matches))
	return l.gridRows()
}

// renderGrid shows the items around the selected one, and below them which those are.
func (l *List) renderGrid(width, height int) []string {
	if len(l.matches) == 0 {
		return nil
	}
	scrolls := l.Scrolls(width, height)
	rows := l.gridRows()

	g := &l.grid
	var notes []string
	if scrolls {
		last := min(g.first+g.pageSize(), len(l.matches))
		notes = append(notes, fmt.Sprintf("%d to %d of %d", g.first+1, last, len(l.matches)))
	}
	if l.selected != Dismissed {
		cell := g.Cell(l.Selected())
		if TextWidth(cell.Remark) > g.remarkWidth {
			notes = append(notes, cell.Remark)
		}
		if cell.Detail != "" {
			notes = append(notes, cell.Detail)
		}
	}
	if len(notes) > 0 && len(rows) < height {
		footer := fit(strings.Join(notes, " · "), max(width-1, 1))
		rows = append(rows, l.style.faint(strings.TrimRight(footer, " ")))
	}
	return rows
}

func (l *List) gridRows() []string {
	g := &l.grid
	g.scrollTo(max(l.selected, 0))
	rows := make([]string, g.rows)
	for i := range min(g.pageSize(), len(l.matches)-g.first) {
		row := i % g.rows
		if g.Across {
			row = i / g.columns
		}
		rows[row] += l.gridCell(g.first+i) + gridGap
	}
	for i, row := range rows {
		rows[i] = strings.TrimRight(row, " ")
	}
	return rows
}

// gridCell returns one item of a grid. The selection is in reverse video, which shows even without colours.
func (l *List) gridCell(position int) string {
	g := &l.grid
	cell := g.Cell(l.matches[position])
	text := fit(cell.Prefix+cell.Name+cell.Mark, g.textWidth)
	if position == l.selected {
		text = reverseVideoOn + text + reverseVideoOff
	} else {
		text = l.style.paintCell(cell, text)
	}
	if g.remarkWidth == 0 {
		return text
	}
	remark, padding := cutPadding(fit(cell.Remark, g.remarkWidth))
	if remark != "" {
		remark = l.style.faint(remark)
	}
	return text + gridGap + remark + padding
}

func cutPadding(padded string) (text, padding string) {
	text = strings.TrimRight(padded, " ")
	return text, padded[len(text):]
}

// paintCell gives its styles to the text of a cell, which has been cut or padded to fit.
func (p palette) paintCell(cell Cell, fitted string) string {
	text, padding := cutPadding(fitted)
	unmarked := strings.TrimSuffix(text, cell.Mark)
	name := strings.TrimPrefix(unmarked, cell.Prefix)
	prefix := strings.TrimSuffix(unmarked, name)
	return p.styled(cell.PrefixStyle, prefix) + p.styled(cell.Style, name) + text[len(unmarked):] + padding
}

// styled returns a text in a style, or as it is if the style would do anything but set colours.
func (p palette) styled(style, text string) string {
	escape := csi + style + "m"
	if style == "" || text == "" || p.profile == termenv.Ascii || plaintext.ColourLength(escape) != len(escape) {
		return text
	}
	return escape + text + csi + "0m"
}
