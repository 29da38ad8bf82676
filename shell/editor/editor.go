// Package editor reads lines from a terminal, as GNU readline does for bash.
//
// It is built on reeflective/readline, which the comments here call the library. The library holds the line, with its
// cursor, and has undo, and vi's selection, text objects, registers and some commands. Reading keys and drawing are
// this package's work, and so is a command that depends on the shell or has to act exactly as in bash.
//
// Start at [Read]. From there input.go reads the keys of a command, run.go runs what commands.go has registered for
// them, and draw.go has package display show the result. library.go says which of the library's commands are used, and
// package keymap has inputrc and the bind builtin.
package editor

import (
	"context"
	"errors"
	"iter"
	"maps"
	"os"
	"slices"
	"sync"
	"syscall"

	"github.com/reeflective/readline"
	xterm "golang.org/x/term"

	"copsh/completion"
	"copsh/internal/store"
	"copsh/internal/term"
	"copsh/interp"
	"copsh/shell/editor/display"
	"copsh/shell/editor/keymap"
)

// ErrInterrupted is returned by [Read] for Ctrl-C at the prompt.
var ErrInterrupted = readline.ErrInterrupt

// History gives the editor the earlier command lines.
type History interface {
	// Lines returns the lines that Up and Down walk through, the latest last.
	Lines() []string
	// Find yields the latest run of each line that a query is for, the latest first. It ends early if ctx does.
	Find(ctx context.Context, q store.Query) iter.Seq[store.Entry]
	// Forget removes every copy of a line. keptIn is a file of the user's own that still has it, or "".
	Forget(line string) (keptIn string, err error)
}

// Language is what the editor has to know of the text that is typed: commands, or data.
type Language interface {
	// Complete returns the candidates for the word at the cursor.
	Complete(line string, cursor int) completion.Result
	// IsUnfinished reports whether Enter should start another line of the same text.
	IsUnfinished(text string) bool
}

// Request is what [Read] needs to read one line.
type Request struct {
	Shell *interp.Shell
	UI    *term.UI // its keyboard has to be one that redraws
	// Prompt and Continuation are $PS1 and $PS2, expanded. What was between \[ and \] is between the bytes 1 and 2.
	Prompt, Continuation string
	Language             Language
	// History is nil if the line is data, as for read -e, and not a command.
	History History
	// Suggester is nil if the line gets no suggestions.
	Suggester *Suggester
	// Earlier are the lines to walk through where there is no History.
	Earlier []string
	Limits  interp.LineLimits
	// News, unless it is nil, is called while the editor waits for a key: at intervals, and after
	// [term.Keyboard.Wake]. A prompt that is not empty replaces Prompt. A notice is printed above the prompt.
	News func() (prompt, notice string)
}

// editor is the line editor. A process has only one, so that killed text and registers last from line to line.
type editor struct {
	rl       *readline.Shell
	defaults keymap.Defaults
	busy     sync.Mutex // held during Read

	bindings    map[string]string          // the shell's table of bindings when keymaps was last built
	keymaps     map[string]keymap.Keys     // by the name of the keymap
	prefixes    map[string]map[string]bool // for each keymap, the sequences that start a longer binding
	lastChange  string                     // the keys that vi's . command types again
	lastFind    characterSearch            // what vi's ; command looks for again
	viMacros    map[rune]string            // what vi's q command has recorded, by register
	viMacroName rune                       // the register that q is recording into
	killRing    []string                   // killed text, the latest last
	lastSearch  string                     // the text of the last Ctrl-R

	hidesSuggestions bool // autosuggest-disable has run

	enteredSearch   string // the text of the last Alt-P, or of vi's /
	lastMacro       string // what Ctrl-X ( has recorded
	prefillDistance int    // how far back in the history the line was that Ctrl-O has filled in
	preserved       preservedCursor
	terminalKeys    terminalKeys // as they were when keymaps was last built

	lineState
}

// lineState is the part of the editor that starts afresh with each call of [Read].
type lineState struct {
	Request
	keys         keymap.Map
	mode         string // the name of the keymap in use
	restoreModes func() // takes the terminal out of raw mode
	ending       bool   // the line has been drawn for the last time
	endError     error  // what Read is to return then
	hasTimedOut  bool   // the deadline of Limits has ended the wait for a key

	screen          display.Screen
	searchPrompt    string // replaces the last row of the prompt, as during Ctrl-R
	widget          widget // the open one, or nil
	onlyLastRow     bool   // the upper rows of the prompt are not to be drawn again
	shownSuggestion []rune // what is on the screen after the line, until the next command has run
	cursorShape     string // the escape that last set it
	isStale         bool   // drawing was put off, because keys were waiting
	undrawnKeys     int    // how many keys have been read since the line was drawn
	awaitsKey       bool   // the editor itself is reading, and not a command that it has started

	sequence          string // the keys that started the running command
	motionFailed      bool   // the last search for a character found none
	previous, current effect // of the last command and the running one
	commandDepth      int    // how many commands are running, each called by the one before
	change            []byte // the keys of the vi command that is being typed
	macroCount        int    // how many macros have run since the user pressed a key
	mark              int
	activeRegion      textRange // what enable-active-region highlights, until the next command
	inserted          insertion
	cycling           cycle // what menu-complete is going through
	walk              historyWalk

	argument     argument // the numeric argument of the running command
	nextArgument argument // that which has been typed for the next one
	argumentYank argumentYank
	overwriting  bool         // typed text replaces what is at the cursor
	overstruck   []string     // the characters that vi-overstrike has replaced
	namedMarks   map[rune]int // the positions that vi's m has named

	undoBase          string // what revert-line goes back to
	typedInStep       int    // how many characters have been typed since the last step of undo
	hasLeftInsertMode bool   // vi's command mode has been entered
}

// insertion describes text that a command has put before the cursor, and that the next command may replace,
// as each further Alt-. does.
type insertion struct {
	length int // in runes
}

var sharedEditor = sync.OnceValue(func() *editor {
	e := &editor{rl: newLibrary()}
	e.registerCommands()
	e.defaults = keymap.NewDefaults(slices.Collect(maps.Keys(e.rl.Keymap.Commands())))
	return e
})

// Bind is the bind builtin.
func Bind(sh *interp.Shell, args []string) int {
	InitSize(sh)
	return sharedEditor().defaults.Of(sh).Bind(args)
}

// Read returns a line, or the lines of one command. [ErrInterrupted] means that the user gave the line up.
// [errors.ErrUnsupported] means that another line is being edited, as when a command of bind -x runs read -e.
// [os.ErrDeadlineExceeded] is for the request's Limits. Any other error is the end of the input.
func Read(r Request) (string, error) {
	e := sharedEditor()
	if !e.busy.TryLock() {
		return "", errors.ErrUnsupported
	}
	defer e.busy.Unlock()
	if _, err := xterm.GetState(syscall.Stdin); err != nil {
		return "", err
	}
	e.lineState = lineState{
		Request: r,
		keys:    e.defaults.Of(r.Shell),
		screen:  display.Screen{Out: os.Stderr, Terminal: r.UI.Keys, Rewraps: isKnownToRewrap(r.Shell)},
	}
	e.mode = e.keys.Main()
	e.applyBindings()
	e.resetLibrary()
	e.setText(r.UI.Prefill)
	r.UI.Prefill = ""
	e.resumeWalk()
	defer e.keepEdits()
	defer e.preserveCursor()

	e.takeTerminal()
	defer e.releaseTerminal()
	stopWatching := e.watch()
	defer stopWatching()
	if r.History != nil {
		r.UI.FreshLine()
	}
	e.draw()
	if r.History != nil && r.UI.Offers() > 0 {
		e.runWidget(&offer{editor: e})
	}
	err := e.runCommands()
	if e.hasTimedOut {
		e.finish(nil)
		return "", os.ErrDeadlineExceeded
	}
	if err != nil {
		return "", err
	}
	return e.text(), e.endError
}
