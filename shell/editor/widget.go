package editor

// widget is a mode of the editor that shows rows below the line and takes the keys, as the list of completions does.
type widget interface {
	// rows returns what to show, within a width and a height. The rows may have colours, and no other escapes.
	rows(width, height int) []string
	// press applies a key, and reports whether the widget stays open. It may change the line, or unread the key.
	press(key string) (open bool)
}

// runWidget draws a widget and gives it the keys, until it closes.
func (e *editor) runWidget(w widget) {
	e.widget = w
	defer func() { e.widget = nil }()
	for open := true; open; {
		e.redraw()
		open = w.press(e.nextKey())
	}
}
