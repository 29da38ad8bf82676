package term

import (
	"cmp"
	"strings"

	"copsh/internal/plaintext"

	"github.com/muesli/termenv"
	"github.com/rivo/uniseg"
)

// Report is text for a subcommand's output.
type Report struct {
	*UI
	text  strings.Builder
	width int
}

// NewReport returns an empty report. With a width of 0, long lines stay whole.
func NewReport(colour bool, width int) *Report {
	r := &Report{width: width}
	r.UI = New(&r.text, nil, colour)
	return r
}

// Take returns the text so far, and starts again.
func (r *Report) Take() string {
	defer r.text.Reset()
	return r.text.String()
}

// Show prints a report that is copsh's own talk, and no subcommand's output.
func (u *UI) Show(r *Report) { u.print(r.Take()) }

// column is where a field's value starts.
const column = 9

func (r *Report) label(name string) string {
	return r.Faint(name + strings.Repeat(" ", max(column-len(name), 1)))
}

// Field adds a line with a name and its value.
func (r *Report) Field(name, value string) {
	r.print(r.label(name), strings.ReplaceAll(plaintext.Safe(value), "\n", "\n"+strings.Repeat(" ", column)), "\n")
}

// Verdict adds a field that is green or red.
func (r *Report) Verdict(name, value string, good bool) {
	colour := termenv.ANSIRed
	if good {
		colour = termenv.ANSIGreen
	}
	r.print(r.label(name), r.paint(colour, value), "\n")
}

// Check adds the result of a check.
func (r *Report) Check(ok bool, name, message, hint string) {
	mark := r.paint(termenv.ANSIGreen, "✓ ")
	if !ok {
		mark = r.paint(termenv.ANSIRed, "✗ ")
	}
	if hint != "" {
		hint = r.Faint(" · " + hint)
	}
	r.print(mark, r.bold(name), ": ", plaintext.Safe(message), hint, "\n")
}

// Panel adds a text in a frame. The frame is open to the right, so that a narrower window does not break it.
func (r *Report) Panel(title, text string) {
	const rule = 40
	r.print(r.Faint("╭─ "), r.bold(title), r.Faint(" "+strings.Repeat("─", max(min(rule, cmp.Or(r.width, rule))-len(title)-4, 2))), "\n")
	for line := range strings.Lines(plaintext.Safe(text)) {
		for _, row := range fold(strings.TrimSuffix(line, "\n"), r.width-2) {
			r.print(r.Faint("│ "), row, "\n")
		}
	}
	r.print(r.Faint("╰─"), "\n")
}

// fold breaks a line into rows of some columns, or with none to speak of leaves it whole.
func fold(line string, columns int) (rows []string) {
	const narrowest, tab = 8, 8
	if columns < narrowest {
		return []string{line}
	}
	var row strings.Builder
	used := 0
	for cluster, state, width := "", -1, 0; line != ""; {
		if cluster, line, width, state = uniseg.FirstGraphemeClusterInString(line, state); cluster == "\t" {
			width = tab - used%tab
			cluster = strings.Repeat(" ", width)
		}
		if used+width > columns {
			rows, used = append(rows, row.String()), 0
			row.Reset()
		}
		used += width
		row.WriteString(cluster)
	}
	return append(rows, row.String())
}
