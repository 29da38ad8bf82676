package shell

import (
	"os"

	"copsh/internal/config"
	"copsh/internal/copilot/imports"
	"copsh/internal/store"
	"copsh/internal/term"
	"copsh/interp"
)

// hasStore reports whether an interactive copsh has made its store, and so has been started before.
func hasStore(sh *interp.Shell) bool {
	_, err := os.Stat(store.Path(config.StateDir(sh.Get)))
	return err == nil
}

// welcome says in two lines what copsh can do. It is for a person at a terminal.
func welcome(sh *interp.Shell, ui *term.UI) {
	if ui.Keys == nil {
		return
	}
	ui.Note("copsh runs your bash set-up, mends typos and broken commands, and can undo.")
	if others := imports.Find(sh.Get); len(others) > 0 {
		ui.Note("Try Tab, Ctrl-R or copsh help. copsh history --import takes in " + others[0].Name + "'s history.")
		return
	}
	ui.Note("Try Tab, Ctrl-R, or ?? before a question. copsh help tells the rest.")
}
