package editor

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/reeflective/readline"
)

// libraryCommands are the commands of the library that the editor uses. They only work on the line. The others read
// standard input, print, or need the library's own history or menus. Even a change of its keymap prints an escape to
// standard output, so the editor keeps the mode itself.
const libraryCommands = `
	beginning-of-line end-of-line delete-word delete-horizontal-whitespace kill-buffer quote-line quote-region
	keyword-increase keyword-decrease

	vi-backward-end-word vi-backward-end-bigword vi-end-of-line vi-back-to-indent vi-first-print
	select-a-word select-in-word select-a-blank-word select-in-blank-word select-keyword-next select-keyword-prev
	vi-backward-delete-char vi-change-case vi-kill-eol vi-kill-line vi-yank-whole-line vi-put-after vi-put-before`

// newLibrary starts the library without letting it read an inputrc file. It would read that of the process's user,
// which may not be the one in the shell's $HOME. Programs get the shell's environment, so they never see the change.
func newLibrary() *readline.Shell {
	_ = os.Setenv("INPUTRC", os.DevNull) // the name is valid
	rl := readline.NewShell()
	used := strings.Fields(libraryCommands)
	commands := rl.Keymap.Commands()
	maps.DeleteFunc(commands, func(name string, _ func()) bool { return !slices.Contains(used, name) })
	for name, command := range commands {
		commands[name] = func() {
			// These commands change the line in place, and tracked needs the old one to recover from a fault.
			rl.Line().Set(slices.Clone(*rl.Line())...)
			command()
		}
	}
	return rl
}

// resetLibrary empties the line, and forgets what undo could bring back of the last one.
func (e *editor) resetLibrary() {
	e.rl.History.Revert()
	e.rl.History.Reset()
	e.rl.Line().Set()
	e.rl.Cursor().ResetMark()
	e.rl.Selection().Reset()
	e.rl.Buffers.Reset()
	e.moveTo(0)
	e.saveUndoPoint()
}

// saveUndoPoint makes the line as it is now a state that undo returns to. The library keeps those in its history.
func (e *editor) saveUndoPoint() { e.rl.History.Save() }
