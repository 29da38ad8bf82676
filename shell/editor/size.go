package editor

import (
	"strconv"

	xterm "golang.org/x/term"

	"copsh/interp"
)

// InitSize gives $COLUMNS and $LINES a value if they have none, as bash does when it first sets readline up.
// Without a terminal they get the usual size.
func InitSize(sh *interp.Shell) {
	width, height, err := xterm.GetSize(0)
	if err != nil || width <= 0 || height <= 0 {
		width, height = 80, 24
	}
	for name, value := range map[string]int{"COLUMNS": width, "LINES": height} {
		if sh.Get(name) == "" {
			sh.Set(name, strconv.Itoa(value))
		}
	}
}
