package term

import (
	"strings"

	"copsh/internal/plaintext"
)

// Report builds the text of a subcommand's output. It prints nothing: the caller takes the text and writes it to
// standard output, which may be redirected.
type Report struct {
	text  strings.Builder
	ui    *UI // writes to text
	width int
}

// NewReport returns an empty report for a window of the given width. With a width of 0, long lines stay whole.
func NewReport(colour bool, width int) *Report {
	r := &Report{width: width}
	r.ui = New(&r.text, nil, colour)
	return r
}

// Take returns the text so far, and empties the report.
func (r *Report) Take() string {
	text := r.text.String()
	r.text.Reset()
	return text
}

// Show prints a report on the terminal and empties it. It is for a notice that is no part of a subcommand's output.
func (u *UI) Show(r *Report) { u.print(r.Take()) }

// Note adds a remark, as [UI.Note] prints it.
func (r *Report) Note(text string) { r.ui.Note(text) }

// Warn adds a warning, as [UI.Warn] prints it.
func (r *Report) Warn(message, hint string) { r.ui.Warn(message, hint) }

// Fail adds an error, as [UI.Fail] prints it.
func (r *Report) Fail(message, cause string) { r.ui.Fail(message, cause) }

// Done adds a success, as [UI.Done] prints it.
func (r *Report) Done(message string) { r.ui.Done(message) }

// valueColumn is where a field's value starts.
const valueColumn = 9

func (r *Report) label(name string) string {
	padding := max(valueColumn-len(name), 1)
	return r.ui.style.faint(name + strings.Repeat(" ", padding))
}

// Field adds a name and its value. Further lines of the value are indented to start below the first.
func (r *Report) Field(name, value string) {
	indented := strings.ReplaceAll(plaintext.Safe(value), "\n", "\n"+strings.Repeat(" ", valueColumn))
	r.ui.print(r.label(name), indented, "\n")
}

// Verdict adds a field whose value is green if it is good, and red if not.
func (r *Report) Verdict(name, value string, good bool) {
	paint := r.ui.style.red
	if good {
		paint = r.ui.style.green
	}
	r.ui.print(r.label(name), paint(value), "\n")
}

// Check adds the result of a check, with a hint unless that is empty.
func (r *Report) Check(ok bool, name, message, hint string) {
	style := r.ui.style
	mark := style.green("✓ ")
	if !ok {
		mark = style.red("✗ ")
	}
	if hint != "" {
		hint = style.faint(" · " + hint)
	}
	r.ui.print(mark, style.bold(name), ": ", plaintext.Safe(message), hint, "\n")
}

// Panel adds a text in a frame. The frame is open to the right, so that making the window narrower does not break it.
func (r *Report) Panel(title, text string) {
	const (
		maxTopWidth = 40
		titleMargin = 4 // "╭─ " before the title, and a space after it
		textMargin  = 2 // "│ "
		minDashes   = 2
	)
	topWidth := maxTopWidth
	if r.width != 0 {
		topWidth = min(maxTopWidth, r.width)
	}
	dashes := strings.Repeat("─", max(topWidth-len(title)-titleMargin, minDashes))

	style := r.ui.style
	r.ui.print(style.faint("╭─ "), style.bold(title), style.faint(" "+dashes), "\n")
	for line := range strings.Lines(plaintext.Safe(text)) {
		for _, row := range fold(strings.TrimSuffix(line, "\n"), r.width-textMargin) {
			r.ui.print(style.faint("│ "), row, "\n")
		}
	}
	r.ui.print(style.faint("╰─"), "\n")
}
