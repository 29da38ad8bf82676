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
)

// libraryInput is where the library reads keys. It offers no way to set that, and left to itself it reads past
// Enter, which steals a command's input, and deadlocks on a stray report of the cursor's position.
//
//go:linkname libraryInput github.com/reeflective/readline/internal/core.Stdin
var libraryInput io.ReadCloser

// newLibrary keeps the library from the inputrc of the process's user, which may not be that of the shell's $HOME.
// Programs get the shell's environment and never see the change.
func newLibrary() *readline.Shell {
	_ = os.Setenv("INPUTRC", os.DevNull) // the name is valid
	return readline.NewShell()
}

// mend works around the faults of reeflective/readline v1.3.0.
func (e *editor) mend() {
	libraryInput = input{e}
	maps.Copy(e.rl.Config.Vars, map[string]any{
		// The probe hangs on a terminal that does not answer, and costs a round trip for each key.
		"cursor-position-probe": false,
		// Without these a character such as é is dropped.
		"convert-meta": false, "input-meta": true, "output-meta": true,
		// It takes a # between quotes for a comment. This pattern never matches.
		"comment-begin": `\b\B`,
		// It would make the cursor blink, and keep each line's changes for ever.
		"cursor-emacs": "default", "revert-all-at-newline": true,
	})
	// Selecting a shell word may never end.
	for _, binds := range e.rl.Config.Binds {
		maps.DeleteFunc(binds, func(_ string, b inputrc.Bind) bool { return strings.HasSuffix(b.Action, "-shell-word") })
	}
	e.rl.History.Add("none", noHistory{})
	e.rl.Prompt.Primary(e.prompt)
	e.rl.Prompt.Secondary(func() string { return "" })
	e.rl.SyntaxHighlighter = e.paint
	e.rl.Hint.SetProvider(e.beforeDrawing)
}

// makeRoom scrolls the screen if a line would reach its bottom. Without the probe the library takes a row below
// the input for granted, and would erase the output above.
func (e *editor) makeRoom(line string) {
	rows := 0
	for text := range strings.SplitSeq(line, "\n") {
		rows += (uniseg.StringWidth(text)+e.rl.Prompt.LastUsed())/e.UI.Keys.Width() + 1
	}
	rows = min(rows, e.UI.Keys.Height()-1)
	fmt.Fprintf(os.Stderr, "%s\x1b[%dA", strings.Repeat("\x1bD", rows), rows)
}

// noHistory stands in for a history, which the library would scan at each key. This package walks the real one.
type noHistory struct{}

func (noHistory) Len() int                    { return 0 }
func (noHistory) Dump() any                   { return nil }
func (noHistory) Write(string) (int, error)   { return 0, nil }
func (noHistory) GetLine(int) (string, error) { return "", errors.ErrUnsupported }
