package term

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// menuKeys leave Up alone until something is selected, so that it recalls the last command as it always does.
var menuKeys = ListKeys{
	Next:     []string{KeyDown},
	Previous: []string{KeyUp},
	Accept:   []string{KeyEnter},
	Cancel:   []string{KeyEscape, KeyCtrlC, KeyPasteStart},
}

// menu is a [Numbered] list on the screen. The cursor rests below it.
type menu struct {
	ui         *UI
	list       *List
	digits     string // the digits typed so far, which may turn out to start the next line, as in "2to3"
	screenRows int    // how many rows it took when it was last drawn
}

// Choose shows a numbered menu, with Cancel added, and returns the index of the chosen item or [Dismissed].
// Nothing is selected at first, so that a stray Enter runs nothing. Tab puts a command in the editor.
// Any key that is not the menu's dismisses it and starts the next line, and so do keys that were typed ahead.
// With no terminal the commands are only listed.
func (u *UI) Choose(items []Item) int {
	withCancel := append(slices.Clone(items), Item{Text: "Cancel"})
	m := &menu{ui: u, list: u.NewList(Numbered, menuKeys, withCancel)}
	if u.CanAsk() && m.isTallerThanScreen() {
		m.list = u.NewList(Numbered, menuKeys, u.showDiffsFirst(withCancel))
	}
	restore, err := u.beginQuestion()
	if err != nil {
		m.printCommands()
		return Dismissed
	}
	defer restore()
	run := m.run
	if u.sendsLines() {
		run = m.runByLine
	}
	choice := run()
	if choice == len(items) {
		return Dismissed
	}
	return choice
}

// isTallerThanScreen reports whether the menu would scroll, and so could not be drawn again in its place.
func (m *menu) isTallerThanScreen() bool {
	width, height := m.ui.Keys.Width(), m.ui.Keys.Height()
	return screenRows(m.list.Render(width, height), width) >= height
}

// screenRows returns how many rows of a window some lines take, as they wrap.
func screenRows(lines []string, width int) int {
	rows := 0
	for _, line := range lines {
		rows += 1 + max(TextWidth(line)-1, 0)/width
	}
	return rows
}

// showDiffsFirst prints the diffs of some items, and returns the items without them.
func (u *UI) showDiffsFirst(items []Item) []Item {
	for i, item := range items {
		if item.Diff != "" {
			u.Note("The edit of " + strconv.Itoa(i+1) + ":")
			u.ShowDiff(item.Diff)
			items[i].Diff = ""
		}
	}
	return items
}

// run handles keys until the menu ends, and returns the index of the accepted item or Dismissed.
func (m *menu) run() int {
	keyboard := m.ui.Keys
	m.draw()
	for !keyboard.hasHeldKeys() {
		key := keyboard.readAnswer()
		outcome := m.list.Press(key)
		switch {
		case outcome == ListAccepted:
			return m.list.Selected()
		case outcome == ListCancelled || key == KeyEnter:
			return Dismissed
		case key == KeyTab:
			m.sendToEditor()
			return Dismissed
		case outcome == KeyIgnored:
			keyboard.hold(m.nextLineKeys(key))
			m.list.Select(Dismissed)
		case isNumber(key):
			m.digits += key
		default:
			m.digits = ""
		}
		m.redraw()
	}
	return Dismissed
}

// nextLineKeys returns the keys that start the next line, once one has dismissed the menu. The digits before a key such
// as Ctrl-L were a choice, and no part of a command.
func (m *menu) nextLineKeys(key string) string {
	if isTextKey(key) {
		return m.digits + key
	}
	return key
}

// runByLine is run for a terminal that sends lines. A line that is not an item's number is the next command.
func (m *menu) runByLine() int {
	keyboard := m.ui.Keys
	m.draw()
	if keyboard.hasHeldKeys() {
		return Dismissed
	}
	line, end := m.ui.readSentLine()
	if index, isItem := numberedIn(line, len(m.list.items)); isItem && end == KeyEnter {
		return index
	}
	if end == KeyEnter && line != "" && !isNo(line) {
		keyboard.hold(line + KeyEnter)
	}
	return Dismissed
}

// numberedIn returns the index of the item whose number a line is, among count items that are numbered from 1.
func numberedIn(line string, count int) (index int, ok bool) {
	number, err := strconv.ParseUint(strings.TrimSpace(line), 10, 16)
	index = int(number) - 1
	return index, err == nil && 0 <= index && index < count
}

func isNumber(key string) bool {
	_, err := strconv.Atoi(key)
	return err == nil
}

// sendToEditor makes the selected command, or else the first, the start of the next line.
func (m *menu) sendToEditor() {
	item := m.list.items[max(m.list.Selected(), 0)]
	if !item.Command {
		return
	}
	m.ui.Prefill = cmp.Or(item.Line, item.Text)
	if item.IfEdited != "" {
		m.ui.print(m.ui.Faint(item.IfEdited), "\r\n")
	}
}

func (m *menu) printCommands() {
	for i, item := range m.list.items {
		if item.Command {
			m.ui.print(m.list.numberedEntry(i), "\n")
		}
	}
}

func (m *menu) draw() {
	width := m.ui.Keys.Width()
	rows := m.list.Render(width, m.ui.Keys.Height())
	for _, row := range rows {
		m.ui.print(row, "\r\n")
	}
	m.screenRows = screenRows(rows, width)
}

func (m *menu) redraw() {
	m.ui.print(CursorUp(m.screenRows), EraseToEndOfScreen)
	m.draw()
}
