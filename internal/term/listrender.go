package term

import (
	"fmt"
	"strings"

	"copsh/internal/plaintext"
)

const (
	// The selected row of a Numbered or Filtered list starts with the pointer, and the others with the indent.
	pointer = "❯ "
	indent  = "  "

	// maxFilteredRows keeps a list from pushing the output above it out of sight.
	maxFilteredRows = 10
)

// Render returns the rows that show the list in a window of the given size, without line endings.
// The rows of a [Numbered] list may be wider than the window, because a command must be seen whole before it is run.
func (l *List) Render(width, height int) []string {
	switch l.kind {
	case Filtered:
		return l.renderFiltered(width, height)
	case inGrid:
		return l.renderGrid(width, height)
	default:
		return l.renderNumbered()
	}
}

func (l *List) renderNumbered() []string {
	var rows []string
	for i := range l.items {
		rows = append(rows, strings.Split(l.numberedEntry(i), "\n")...)
	}
	return rows
}

// numberedEntry returns one item of a Numbered list. It has as many lines as the item's text.
func (l *List) numberedEntry(index int) string {
	item := l.items[index]
	// Further lines are indented to start below the first.
	const textIndent = "\n     "
	text := strings.NewReplacer("\n", textIndent, "\t", "    ").Replace(item.Text)
	marker := indent
	switch {
	case index == l.Selected():
		marker = l.style.cyan(pointer)
		text = l.style.bold(text)
	case item.Command:
		text = plaintext.Safe(text)
	default:
		text = l.style.faint(text)
	}
	if item.Verified {
		text += l.style.green("  ✓ worked before")
	}
	if item.Remark != "" {
		text += l.style.faint("  " + item.Remark)
	}
	if len(item.Risks) > 0 {
		text += l.style.red("  ⚠ " + strings.Join(item.Risks, "; "))
	}
	if item.Diff != "" {
		text += textIndent + strings.Join(l.style.diffRows(item.Diff), textIndent)
	}
	return fmt.Sprintf("%s%d  %s", marker, index+1, text)
}

// clipFilteredRow cuts a text to leave room for the pointer, and to keep off the last column, where it would wrap.
func clipFilteredRow(text string, width int) string { return clip(text, width-len(indent)-1) }

// renderFiltered shows the matches around the selected one, and below them how many there are.
func (l *List) renderFiltered(width, height int) []string {
	const reservedRows = 3 // the title, the count, and one to spare
	size := max(min(maxFilteredRows, height-reservedRows), 1)
	// The selection stays in the middle, except near either end.
	first := min(l.selected-size/2, len(l.matches)-size)
	first = max(first, 0)
	end := min(first+size, len(l.matches))

	var rows []string
	for position := first; position < end; position++ {
		text := clipFilteredRow(l.items[l.matches[position]].Text, width)
		if position == l.selected {
			rows = append(rows, l.style.cyan(pointer)+l.style.bold(text))
		} else {
			rows = append(rows, indent+text)
		}
	}
	footer := fmt.Sprintf("  %d of %d · type to narrow, Enter to choose", len(l.matches), len(l.items))
	return append(rows, l.style.faint(clipFilteredRow(footer, width)))
}
