package editor

// commandTable holds editing commands by their readline names, which are what inputrc and bind refer to.
type commandTable = map[string]func()

// effect is the kind of thing that a command did. Some commands act differently just after another of their kind:
// two kills in a row, for example, make one entry of the kill ring.
type effect uint8

const (
	noEffect effect = iota
	typed
	undid
	killed
	yanked
	insertedLastArgument
	completedNothing // a second Tab then shows the menu
	cycledCompletion
	steppedInHistory
	searchedHistory
)

// registerCommands adds this package's commands to the library's, replacing those of the same name.
func (e *editor) registerCommands() {
	tables := []commandTable{
		e.basicCommands(),
		e.wordCommands(),
		e.killCommands(),
		e.historyCommands(),
		e.shellCommands(),
		e.completionCommands(),
		e.viCommands(),
		e.viOperatorCommands(),
		e.characterCommands(),
		e.argumentCommands(),
		e.charCommands(),
		e.typingCommands(),
		e.undoCommands(),
		e.macroCommands(),
		e.describingCommands(),
		e.expansionCommands(),
		e.wordYankCommands(),
		e.textSearchCommands(),
		e.viMotions(),
		e.viEditCommands(),
		e.nonBashCommands(),
	}
	for _, table := range tables {
		e.rl.Keymap.Register(table)
	}
	all := e.rl.Keymap.Commands()
	all["end-of-line"] = e.moveOrAcceptSuggestion(all["end-of-line"], "inline-suggest-accept")
	addSynonyms(all)
	for name, command := range all {
		all[name] = e.tracked(command)
	}
}

func (e *editor) basicCommands() commandTable {
	const (
		eraseScreen     = "\x1b[H\x1b[2J"
		eraseScrollback = "\x1b[3J"
	)
	return commandTable{
		"accept-line":           e.acceptLine,
		"abort":                 e.abort,
		"end-of-file":           e.endOfFile,
		"self-insert":           e.selfInsert,
		"bracketed-paste-begin": e.paste,
		"insert-newline":        e.addRow,
		"clear-screen":          func() { e.clearScreen(eraseScreen) },
		"clear-display":         func() { e.clearScreen(eraseScreen + eraseScrollback) },
		"redraw-current-line":   e.screen.Erase, // it is drawn again after every command
		"emacs-editing-mode":    e.editingModeCommand("emacs"),
		"vi-editing-mode":       e.editingModeCommand("vi"),
		"re-read-init-file":     func() { e.withCookedTerminal(e.keys.ReadInitFile) },

		"inline-suggest-accept":      func() { e.acceptSuggestion(len(e.shownSuggestion)) },
		"inline-suggest-accept-word": e.acceptSuggestedWord,
	}
}

// tracked wraps a command to keep the record of effects and of nesting, and to survive a panic. Several of the
// library's commands index beyond the line when the cursor is at its edge. Such a fault rings the bell, and leaves
// the line as it was.
func (e *editor) tracked(command func()) func() {
	return func() {
		line := e.runes()
		cursor := e.cursor()
		e.previous = e.current
		e.current = noEffect
		e.commandDepth++
		defer func() {
			e.commandDepth--
			fault := recover()
			if fault != nil {
				e.bell()
				e.rl.Selection().Reset()
				e.rl.Line().Set(line...)
				e.moveTo(cursor)
			}
		}()
		command()
	}
}

// call runs a command by its name.
func (e *editor) call(name string) { e.rl.Keymap.Commands()[name]() }

// editingModeCommand returns a command that switches to emacs or vi mode, in the shell's options too.
func (e *editor) editingModeCommand(mode string) func() {
	return func() {
		e.Shell.SetOption(mode, false, true)
		e.rl.Selection().Reset()
		e.mode = e.keys.Main()
	}
}

func (e *editor) selfInsert() {
	key := e.pressedKeys()
	e.rl.History.SkipSave() // one character is not an undo step of its own
	if e.inViCommandMode() {
		return
	}
	text := e.repeated(key)
	if e.Limits.Characters == 0 {
		text += e.readTypedAhead()
	}
	e.typeInSteps(text)
}

// paste inserts a bracketed paste. As in bash, that becomes the region.
func (e *editor) paste() {
	e.mark = e.cursor()
	e.insert(e.readPaste())
	e.activateRegion()
}

// pressedKeys returns the keys that started the running command.
func (e *editor) pressedKeys() string { return e.sequence }
