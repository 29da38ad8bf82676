package editor

import (
	"strconv"

	"copsh/internal/term"
)

// offer is the widget that gives the offers above a prompt the keys of a menu. It shows nothing: selecting an offer
// puts its number into the line, where Enter takes it.
type offer struct {
	editor   *editor
	selected int // counted from 1, or 0
}

func (*offer) rows(int, int) []string { return nil }

func (o *offer) press(key string) bool {
	e := o.editor
	count := e.UI.Offers()
	switch {
	case key == term.KeyDown:
		o.selectNumber(o.selected%count + 1)
		return true
	case key == term.KeyUp && o.selected > 0:
		o.selectNumber((o.selected+count-2)%count + 1)
		return true
	case key == term.KeyEnter || key == term.KeyNewline:
		e.unread(key)
		return false
	}

	if o.selected > 0 {
		e.setText("")
	}
	// A number that is pasted or recalled is a command.
	if _, err := strconv.Atoi(key); err != nil {
		e.UI.WithdrawOffer()
	}
	// In vi mode Esc also has to leave insert mode.
	if key != term.KeyEscape || e.Shell.Option("vi") {
		e.unread(key)
	}
	return false
}

func (o *offer) selectNumber(number int) {
	o.selected = number
	o.editor.setText(strconv.Itoa(number))
}
