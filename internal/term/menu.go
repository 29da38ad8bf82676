package term

import (
	"fmt"
	"strconv"
	"strings"

	"copsh/internal/plaintext"

	"github.com/muesli/termenv"
	"github.com/rivo/uniseg"
)

// Item is an entry of the menu.
type Item struct {
	Text string
	// Command is set if Text is a line that can be run or edited.
	Command bool
	Risks   []string
	// Verified marks a fix that has worked before.
	Verified bool
	// Remark is anything else to know of it.
	Remark string
	// IfEdited is said when the command goes to the editor.
	IfEdited string
}

// Dismissed is the choice of no item.
const Dismissed = -1

// menu is a menu on the screen. The cursor rests below it.
type menu struct {
	*UI
	items    []Item
	selected int
	typed    string // the digits so far, which may turn out to start the next line
	rows     int
}

// Choose shows a menu, with Cancel added, and returns the index of the chosen item. Nothing is selected at first.
// Tab puts a command in the editor. Any key that is not the menu's dismisses it and starts the next line,
// and so do keys that were typed ahead. With no terminal the commands are only listed.
func (u *UI) Choose(items []Item) int {
	m := &menu{UI: u, items: append(items[:len(items):len(items)], Item{Text: "Cancel"}), selected: Dismissed}
	restore, err := u.listen()
	if err != nil {
		for i, item := range items {
			if item.Command {
				u.print(m.entry(i), "\n")
			}
		}
		return Dismissed
	}
	defer restore()
	m.draw()
	for len(u.Keys.held) == 0 {
		if done := m.press(u.Keys.answer()); done {
			break
		}
		m.redraw()
	}
	if len(u.Keys.held) > 0 || m.selected >= len(items) {
		return Dismissed
	}
	return m.selected
}

func (m *menu) press(key string) (done bool) {
	n, _ := strconv.Atoi(key)
	switch count := len(m.items); {
	case key == "\r":
		return true
	case 1 <= n && n <= count:
		m.selected, m.typed = n-1, m.typed+key
	case key == "\x1b[B" || key == "\x1bOB":
		m.selected, m.typed = (m.selected+1)%count, ""
	case (key == "\x1b[A" || key == "\x1bOA") && m.selected != Dismissed:
		m.selected, m.typed = (m.selected+count-1)%count, ""
	case key == "\t":
		if item := m.items[max(m.selected, 0)]; item.Command {
			m.edit(item)
		}
		fallthrough
	case key == keyEscape || key == keyInterrupt || key == pasteStart:
		m.selected = Dismissed
		return true
	default:
		m.Keys.held = append(m.Keys.held, m.typed+key...)
	}
	return false
}

func (m *menu) edit(item Item) {
	m.Prefill = item.Text
	if item.IfEdited != "" {
		m.print(m.Faint(item.IfEdited), "\r\n")
	}
}

func (m *menu) entry(i int) string {
	item := m.items[i]
	marker, text := "  ", strings.NewReplacer("\n", "\n     ", "\t", "    ").Replace(item.Text)
	switch {
	case i == m.selected:
		marker, text = m.paint(termenv.ANSICyan, "❯ "), m.bold(text)
	case item.Command:
		text = plaintext.Safe(text)
	default:
		text = m.Faint(text)
	}
	if item.Verified {
		text += m.paint(termenv.ANSIGreen, "  ✓ worked before")
	}
	if item.Remark != "" {
		text += m.Faint("  " + item.Remark)
	}
	if len(item.Risks) > 0 {
		text += m.paint(termenv.ANSIRed, "  ⚠ "+strings.Join(item.Risks, "; "))
	}
	return fmt.Sprintf("%s%d  %s", marker, i+1, text)
}

func (m *menu) draw() {
	m.rows = 0
	width := m.Keys.Width()
	for i := range m.items {
		for line := range strings.SplitSeq(m.entry(i), "\n") {
			m.print(line, "\r\n")
			m.rows += max(uniseg.StringWidth(plaintext.Safe(line))-1, 0)/width + 1
		}
	}
}

func (m *menu) redraw() {
	if len(m.Keys.held) > 0 {
		m.selected = Dismissed
	}
	if m.Keys.Redraws {
		m.print("\x1b[", strconv.Itoa(m.rows), "A\x1b[J")
		m.draw()
	}
}
