package editor

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"

	"copsh/completion"
	"copsh/internal/plaintext"
	"copsh/internal/term"
)

const (
	menuGap = 2
	// maxMenuRows keeps the menu from pushing the output above out of sight.
	maxMenuRows = 12
)

// menu is completions in columns, below the line.
type menu struct {
	candidates      []completion.Candidate
	name, described int // the widths of the longest name and description
	rows, selected  int // selected is -1 at first
}

// choose shows the menu. Tab and the arrows select, and Enter then takes the selection.
// Any other key closes the menu and does what it always does, so a second Tab from habit changes nothing.
func (e *editor) choose(from int, candidates []completion.Candidate) {
	if len(candidates) == 0 {
		return
	}
	m := &menu{candidates: candidates, selected: -1}
	for _, c := range candidates {
		m.name, m.described = max(m.name, widthOf(c.Display)), max(m.described, widthOf(c.Description))
	}
	e.menu = m
	defer func() { e.menu = nil }()
	for n := len(candidates); ; {
		e.rl.Display.Refresh()
		pressed := e.nextKey()
		switch key, chosen := strings.Replace(pressed, "\x1bO", "\x1b[", 1), m.selected >= 0; {
		case key == "\t" || key == "\x1b[B" || key == "\x0e":
			m.selected = (m.selected + 1) % n
		case key == "\x1b[Z" || chosen && (key == "\x1b[A" || key == "\x10"):
			m.selected = (max(m.selected, 0) + n - 1) % n
		case chosen && key == "\x1b[C":
			m.selected = min(m.selected+m.rows, n-1)
		case chosen && key == "\x1b[D":
			m.selected = max(m.selected-m.rows, 0)
		case chosen && (key == "\r" || key == "\n"):
			e.take(from, candidates[m.selected])
			return
		case key == keyEscape && e.rl.Keymap.IsEmacs():
			return
		default:
			e.unread(pressed)
			return
		}
	}
}

// draw returns the page that has the selection.
func (m *menu) draw(u *term.UI) string {
	room := max(u.Keys.Width()-1, 1)
	name := min(m.name, room)
	described := min(m.described, max(room-name-menuGap, 0))
	cell := name + min(described, 1)*menuGap + described
	columns := (room + menuGap) / (cell + menuGap)
	m.rows = min((len(m.candidates)+columns-1)/columns, maxMenuRows, max(u.Keys.Height()/2, 1))
	perPage := m.rows * columns
	first := max(m.selected, 0) / perPage * perPage
	page := m.candidates[first:min(first+perPage, len(m.candidates))]
	rows := make([]string, m.rows)
	for i, c := range page {
		text, description := fit(c.Display, name), fit(c.Description, described)
		if first+i == m.selected {
			text = "\x1b[7m" + text + "\x1b[27m"
		}
		if described > 0 {
			text += strings.Repeat(" ", menuGap) + u.Faint(description)
		}
		if i >= m.rows {
			text = strings.Repeat(" ", menuGap) + text
		}
		rows[i%m.rows] += text
	}
	if len(page) < len(m.candidates) {
		rows = append(rows, u.Faint(fit(fmt.Sprintf("%d to %d of %d", first+1, first+len(page), len(m.candidates)), room)))
	}
	return strings.Join(rows, "\r\n")
}

// fit pads or cuts a text from outside to a width.
func fit(text string, width int) string {
	text = strings.NewReplacer("\n", " ", "\t", " ").Replace(plaintext.Safe(text))
	if uniseg.StringWidth(text) > width && width > 0 {
		kept := ""
		for g := uniseg.NewGraphemes(text); g.Next() && uniseg.StringWidth(kept)+g.Width() < width; {
			kept += g.Str()
		}
		text = kept + "…"
	}
	return text + strings.Repeat(" ", max(width-uniseg.StringWidth(text), 0))
}
