package editor

import (
	"fmt"
	"os"
	"time"
)

// bell tells the user that a key could not do its work, in the way that readline's bell-style asks for.
func (e *editor) bell() {
	const (
		reverseScreen = "\x1b[?5h"
		normalScreen  = "\x1b[?5l"
		flashTime     = 100 * time.Millisecond
	)
	switch e.keys.Setting("bell-style") {
	case "audible":
		fmt.Fprint(os.Stderr, "\a")
	case "visible":
		fmt.Fprint(os.Stderr, reverseScreen)
		e.UI.Keys.WaitForKey(flashTime)
		fmt.Fprint(os.Stderr, normalScreen)
	}
}
