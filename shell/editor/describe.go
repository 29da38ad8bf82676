package editor

import (
	"fmt"
	"os"

	"copsh/internal/plaintext"
	"copsh/interp"
)

// describingCommands returns the commands that print something about the shell or the editor.
func (e *editor) describingCommands() commandTable {
	return commandTable{
		"dump-functions":        func() { e.dump('P', 'p') },
		"dump-macros":           func() { e.dump('S', 's') },
		"dump-variables":        func() { e.dump('V', 'v') },
		"display-shell-version": e.displayVersion,
		// Readline asks the terminal for its status only on systems that can be asked, and elsewhere rings.
		"tty-status": e.bell,
	}
}

// dump prints what an option of bind lists: as sentences, or with an argument in the syntax of inputrc.
func (e *editor) dump(option, optionForInputrc byte) {
	if e.hasCount() {
		option = optionForInputrc
	}
	e.printBelow(e.keys.Listing(option))
}

func (e *editor) displayVersion() {
	const format = "GNU bash, version %s, as implemented by copsh %s\n"
	e.printBelow(fmt.Sprintf(format, interp.BashVersion, e.Shell.Get("COPSH_VERSION")))
}

// printBelow leaves the line on the screen, prints a text under it, and starts the line again after that.
func (e *editor) printBelow(text string) {
	e.screen.Finish(e.lineView())
	fmt.Fprint(os.Stderr, plaintext.Safe(text))
	e.reprintPrompt(e.Prompt)
}
