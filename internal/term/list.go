package term

import (
	"slices"
	"strconv"
	"strings"
)

// Item is an entry of a list. A [Filtered] list shows only its Text.
type Item struct {
	Text string
	// Command is set if Text is a line that can be run or edited.
	Command bool
	// Risks says what running the command may destroy.
	Risks []string
	// Verified marks a fix that has worked before.
	Verified bool
	// Remark is shown faintly after Text.
	Remark string
	// IfEdited is printed if the user sends the command to the editor.
	IfEdited string
	// Diff is a unified diff that is shown below the item. Text then only describes it, and Line is the command.
	Diff, Line string
}

// Dismissed is the index that stands for no item.
const Dismissed = -1

// ListKind says how a list is laid out, and what typing a character does in it.
type ListKind int

const (
	// Numbered shows every item with its number. Typing a digit selects that item.
	Numbered ListKind = iota
	// Filtered shows a few items around the selected one. Typing narrows the list.
	Filtered
	// inGrid is the kind that [UI.NewGrid] makes.
	inGrid
)

// ListKeys says which keys do what in a list. Moving past either end wraps around, except from column to column.
type ListKeys struct {
	// These also work while nothing is selected: Next then selects the first item, and PreviousOrLast the last.
	Next, PreviousOrLast, Cancel []string
	// These scroll a grid, whether or not anything is selected.
	NextPage, PreviousPage []string
	// These are ignored while nothing is selected, so that the caller can give them their usual meaning.
	Previous, NextColumn, PreviousColumn, Accept []string
}

// Outcome is what a key has done to a list.
type Outcome int

const (
	// KeyIgnored means that the list has no use for the key, and is unchanged.
	KeyIgnored Outcome = iota
	// ListChanged means that the list has taken the key, and should be drawn again.
	ListChanged
	// ListAccepted means that the user has chosen the selected item.
	ListAccepted
	// ListCancelled means that the user wants no item.
	ListCancelled
)

// List is the list widget. It holds the items, the filter and the selection, and does no input or output: its caller
// passes each key to [List.Press], and prints the rows from [List.Render].
type List struct {
	kind  ListKind
	keys  ListKeys
	items []Item
	style palette

	filter   string
	matches  []int // the indexes of the items that pass the filter
	selected int   // an index into matches, or Dismissed

	grid gridView
}

// NewList returns a list in the UI's colours, with nothing selected.
func (u *UI) NewList(kind ListKind, keys ListKeys, items []Item) *List {
	l := &List{kind: kind, keys: keys, items: items, style: u.style, selected: Dismissed}
	for i := range items {
		l.matches = append(l.matches, i)
	}
	return l
}

// Selected returns the index of the selected item among all items, or [Dismissed].
func (l *List) Selected() int {
	if l.selected == Dismissed {
		return Dismissed
	}
	return l.matches[l.selected]
}

// Select selects the item at an index among all items. If the list shows no such item, nothing is selected.
func (l *List) Select(index int) { l.selected = slices.Index(l.matches, index) }

// Press applies a key to the list.
func (l *List) Press(key string) Outcome {
	key = normalizeArrow(key)
	if l.grid.Across && l.grid.columns > 1 && l.selected != Dismissed {
		key = turnKey(key)
	}
	switch {
	case slices.Contains(l.keys.Cancel, key):
		return ListCancelled
	case slices.Contains(l.keys.Accept, key) && l.selected != Dismissed:
		return ListAccepted
	}
	if position, ok := l.destination(key); ok {
		l.selected = position
		return ListChanged
	}
	if l.kind == Filtered {
		l.setFilter(editText(l.filter, key))
		return ListChanged
	}
	return KeyIgnored
}

// destination returns the position among the matches that a key selects, or false if the key does not move.
func (l *List) destination(key string) (int, bool) {
	count := len(l.matches)
	if count == 0 {
		return 0, false
	}
	number, _ := strconv.Atoi(key)
	switch {
	case l.kind == Numbered && 1 <= number && number <= count:
		return number - 1, true
	case slices.Contains(l.keys.Next, key):
		return (l.selected + 1) % count, true
	case slices.Contains(l.keys.NextPage, key):
		return l.turnPage(1), true
	case slices.Contains(l.keys.PreviousPage, key):
		return l.turnPage(-1), true
	case l.selected == Dismissed:
		return count - 1, slices.Contains(l.keys.PreviousOrLast, key)
	case slices.Contains(l.keys.Previous, key), slices.Contains(l.keys.PreviousOrLast, key):
		return (l.selected + count - 1) % count, true
	case slices.Contains(l.keys.NextColumn, key):
		return min(l.selected+l.grid.lineSize(), count-1), true
	case slices.Contains(l.keys.PreviousColumn, key):
		return max(l.selected-l.grid.lineSize(), 0), true
	}
	return 0, false
}

// setFilter keeps the items that contain every word of the filter, ignoring case. It selects the first, unless the
// filter is exactly the first word of one: typing "gpt-4" selects gpt-4, even if gpt-4-mini comes before it.
func (l *List) setFilter(filter string) {
	l.filter = filter
	l.matches = nil
	l.selected = 0
	words := strings.Fields(strings.ToLower(filter))
	for i, item := range l.items {
		text := strings.ToLower(item.Text)
		if !containsAll(text, words) {
			continue
		}
		name, _, _ := strings.Cut(text, " ")
		if len(words) == 1 && words[0] == name {
			l.selected = len(l.matches)
		}
		l.matches = append(l.matches, i)
	}
	if len(l.matches) == 0 {
		l.selected = Dismissed
	}
}

func containsAll(text string, words []string) bool {
	for _, word := range words {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}
