package term

import (
	"fmt"
	"slices"
	"strings"

	"copsh/internal/plaintext"

	"github.com/muesli/termenv"
	"github.com/rivo/uniseg"
)

// picker is a long list on the screen, below the row in which it is narrowed. The cursor rests in that row.
type picker struct {
	*UI
	title, filter string
	items         []string
	matches       []int
	selected      int // among the matches
}

// Pick lets the user choose from a list of any length, by arrows and by typing parts of an item. It starts at one
// item, and returns the index of the chosen one, or Dismissed.
func (u *UI) Pick(title string, items []string, start int) int {
	restore, err := u.listen()
	if err != nil {
		return Dismissed
	}
	defer restore()
	p := &picker{UI: u, title: title, items: items}
	p.narrow("")
	for p.selected = max(start, 0); ; {
		p.draw()
		switch key, count := u.Keys.answer(), max(len(p.matches), 1); {
		case key == "\r" && len(p.matches) > 0:
			p.close(items[p.matches[p.selected]])
			return p.matches[p.selected]
		case key == keyEscape || key == keyInterrupt || key == keyEnd || key == pasteStart:
			p.close("")
			return Dismissed
		case key == "\x1b[B" || key == "\x1bOB" || key == "\t":
			p.selected = (p.selected + 1) % count
		case key == "\x1b[A" || key == "\x1bOA":
			p.selected = (p.selected + count - 1) % count
		default:
			p.narrow(edit(p.filter, key))
		}
	}
}

// narrow keeps the items that hold each word, and selects one whose name is exactly the filter.
func (p *picker) narrow(filter string) {
	p.filter, p.matches, p.selected = filter, nil, 0
	words := strings.Fields(strings.ToLower(filter))
	for i, item := range p.items {
		if item = strings.ToLower(item); !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(item, word) }) {
			if name, _, _ := strings.Cut(item, " "); slices.Equal(words, []string{name}) {
				p.selected = len(p.matches)
			}
			p.matches = append(p.matches, i)
		}
	}
}

func (p *picker) fit(text string) string {
	return fold(strings.ReplaceAll(plaintext.Safe(text), "\n", " "), p.Keys.Width()-3)[0]
}

func (p *picker) draw() {
	const most = 10
	size := max(min(most, p.Keys.Height()-3), 1)
	first := max(min(p.selected-size/2, len(p.matches)-size), 0)
	var rows []string
	for i := first; i < min(first+size, len(p.matches)); i++ {
		row := "  " + p.fit(p.items[p.matches[i]])
		if i == p.selected {
			row = p.paint(termenv.ANSICyan, "❯ ") + p.bold(row[2:])
		}
		rows = append(rows, row)
	}
	rows = append(rows, p.Faint(p.fit(fmt.Sprintf("  %d of %d · type to narrow, Enter to choose", len(p.matches), len(p.items)))))
	head := p.fit(p.title + " " + p.filter)
	if !p.Keys.Redraws {
		p.print("\r\n", strings.Join(rows, "\r\n"), "\r\n", head)
		return
	}
	p.print("\r\x1b[J", p.bold(head), "\r\n", strings.Join(rows, "\r\n"), fmt.Sprintf("\x1b[%dA\r\x1b[%dC", len(rows), uniseg.StringWidth(head)))
}

func (p *picker) close(chosen string) {
	if p.Keys.Redraws {
		p.print("\r\x1b[J", p.bold(p.title), " ", plaintext.Safe(chosen))
	}
	p.print("\r\n")
}
