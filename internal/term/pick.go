package term

import (
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"copsh/internal/plaintext"
)

var pickerKeys = ListKeys{
	Next:     []string{KeyDown, KeyTab},
	Previous: []string{KeyUp},
	Accept:   []string{KeyEnter},
	Cancel:   []string{KeyEscape, KeyCtrlC, KeyCtrlD, KeyPasteStart},
}

// Pick lets the user choose from a list of any length, with the arrows or by typing parts of an item.
// The item at index start, or else the first, is selected to begin with. It returns the index of the chosen item,
// or [Dismissed].
func (u *UI) Pick(title string, texts []string, start int) int {
	restore, err := u.beginQuestion()
	if err != nil {
		return Dismissed
	}
	defer restore()

	items := make([]Item, len(texts))
	for i, text := range texts {
		items[i] = Item{Text: text}
	}
	list := u.NewList(Filtered, pickerKeys, items)
	list.Select(max(start, 0))
	if u.sendsLines() {
		return u.pickByLine(title, list)
	}
	for {
		u.drawPicker(title, list)
		outcome := list.Press(u.Keys.readAnswer())
		if outcome == ListAccepted {
			u.closePicker(title, texts[list.Selected()])
			return list.Selected()
		}
		if outcome == ListCancelled {
			u.closePicker(title, "")
			return Dismissed
		}
	}
}

// drawPicker draws the title and the filter with the list below them, and leaves the cursor after the filter.
func (u *UI) drawPicker(title string, list *List) {
	width := u.Keys.Width()
	rows := list.Render(width, u.Keys.Height())
	heading := clipFilteredRow(title+" "+list.filter, width)
	backToFilter := CursorUp(len(rows)) + "\r" + cursorRight(uniseg.StringWidth(heading))
	u.print("\r", EraseToEndOfScreen, u.style.bold(heading), "\r\n", strings.Join(rows, "\r\n"), backToFilter)
}

// closePicker replaces the picker by one row that says what was chosen.
func (u *UI) closePicker(title, chosen string) {
	u.print("\r", EraseToEndOfScreen, u.style.bold(title), " ", plaintext.Safe(chosen), "\r\n")
}

// pickByLine is Pick for a terminal that sends lines. A line is an item's number, or words that narrow the list.
// An empty line takes the marked item.
func (u *UI) pickByLine(title string, list *List) int {
	for {
		for position, index := range list.matches {
			marker := indent
			if index == list.Selected() {
				marker = pointer
			}
			u.print(marker, strconv.Itoa(position+1), "  ", plaintext.Safe(list.items[index].Text), "\n")
		}
		u.print(title, " ")
		line, end := u.readSentLine()
		if end != KeyEnter || isNo(line) {
			return Dismissed
		}
		if line == "" {
			return list.Selected()
		}
		if position, isItem := numberedIn(line, len(list.matches)); isItem {
			return list.matches[position]
		}
		list.setFilter(line)
		if len(list.matches) == 1 {
			return list.Selected()
		}
	}
}
