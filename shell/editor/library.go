package editor

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"
	_ "unsafe" // for go:linkname

	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"
	"github.com/rivo/uniseg"

	"copsh/internal/term"
)

// libraryInput is the library's private variable for where it reads keys, which it offers no way to set. Its own
// reader reads past Enter, which steals a command's input, and deadlocks on a stray report of the cursor's position.
//
//go:linkname libraryInput github.com/reeflective/readline/internal/core.Stdin
var libraryInput io.ReadCloser

// newLibrary starts the library without letting it read an inputrc file. It would read that of the process's user,
// which may not be the one in the shell's $HOME. Programs get the shell's environment, so they never see the change.
func newLibrary() *readline.Shell {
	_ = os.Setenv("INPUTRC", os.DevNull) // the name is valid
	return readline.NewShell()
}

// configureLibrary installs the editor's hooks, and works around the faults of reeflective/readline v1.3.0.
func (e *editor) configureLibrary() {
	libraryInput = keyReader{editor: e}
	maps.Copy(e.rl.Config.Vars, map[string]any{
		// Asking where the cursor is hangs on a terminal that does not answer, and costs a round trip for each key.
		"cursor-position-probe": false,
		// Without these a character such as é is dropped.
		"convert-meta": false,
		"input-meta":   true,
		"output-meta":  true,
		// The library greys out comments, and takes a # between quotes for one. This pattern never matches, since
		// no position both is and is not a word boundary.
		"comment-begin": `\b\B`,
		// By default the library makes the cursor blink.
		"cursor-emacs": "default",
		// By default the library keeps each line's changes for ever.
		"revert-all-at-newline": true,
	})
	// The library's commands that select a shell word can loop for ever.
	for _, binds := range e.rl.Config.Binds {
		maps.DeleteFunc(binds, func(_ string, bind inputrc.Bind) bool {
			return strings.HasSuffix(bind.Action, "-shell-word")
		})
	}
	e.rl.History.Add("none", noHistory{})
	e.rl.Prompt.Primary(e.prompt)
	e.rl.Prompt.Secondary(func() string { return "" })
	e.rl.SyntaxHighlighter = e.paint
	e.rl.Hint.SetProvider(e.beforeDrawing)
}

// makeRoom scrolls the screen if a line would reach its bottom. The library does not know where the cursor is,
// so it assumes that there is a row below the input, and would otherwise erase the output above.
func (e *editor) makeRoom(line string) {
	const downOrScroll = "\x1bD"
	rows := 0
	for text := range strings.SplitSeq(line, "\n") {
		width := e.rl.Prompt.LastUsed() + uniseg.StringWidth(text)
		rows += width/e.UI.Keys.Width() + 1
	}
	rows = min(rows, e.UI.Keys.Height()-1)
	fmt.Fprint(os.Stderr, strings.Repeat(downOrScroll, rows)+term.CursorUp(rows))
}

// noHistory is an empty history for the library, which would scan a real one at each key. See history.go instead.
type noHistory struct{}

func (noHistory) Len() int                    { return 0 }
func (noHistory) Dump() any                   { return nil }
func (noHistory) Write(string) (int, error)   { return 0, nil }
func (noHistory) GetLine(int) (string, error) { return "", errors.ErrUnsupported }
