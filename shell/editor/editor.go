// Package editor reads lines from a terminal, as GNU readline does for bash.
//
// It is built on reeflective/readline, which the comments here call the library. The library holds the line, draws it,
// runs the command that is bound to a key, and has most of vi's commands. A command that depends on the shell, or has
// to act exactly as in bash, is replaced by one of this package.
//
// Start at [Read]. From there a key goes through input.go to the library, which calls a command that commands.go has
// registered, and then draws the line through the hooks in draw.go. library.go has the workarounds for the library's
// faults, and package keymap has inputrc and the bind builtin.
package editor

import (
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"sync"
	"syscall"

	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"
	xterm "golang.org/x/term"

	"copsh/completion"
	"copsh/internal/store"
	"copsh/internal/term"
	"copsh/interp"
	"copsh/shell/editor/keymap"
)

// ErrInterrupted is returned by [Read] for Ctrl-C at the prompt.
var ErrInterrupted = readline.ErrInterrupt

// History gives the editor the earlier command lines.
type History interface {
	// Lines returns the lines that Up and Down walk through, the latest last.
	Lines() []string
	// Suggest returns a longer line that starts with prefix, or "".
	Suggest(prefix string) string
	// Search returns the nth latest line that contains text, counting from 0.
	Search(text string, n int) (line string, found bool)
	// Find yields the latest run of each line that a query is for, the latest first. It ends early if ctx does.
	Find(ctx context.Context, q store.Query) iter.Seq[store.Entry]
	// Forget removes every copy of a line.
	Forget(line string) error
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
	// Earlier are the lines to walk through where there is no History.
	Earlier []string
	// News, unless it is nil, is called while the editor waits for a key: at intervals, and after
	// [term.Keyboard.Wake]. A prompt that is not empty replaces Prompt. A notice is printed above the prompt.
	News func() (prompt, notice string)
}

// editor is the line editor. A process has only one, since the library keeps its terminal in global variables.
type editor struct {
	rl       *readline.Shell
	defaults keymap.Defaults
	busy     sync.Mutex // held during Read

	bindings     map[string]string                  // the shell's table of bindings when keymaps was last built
	keymaps      map[string]keymap.Keys             // by the name of the keymap
	libraryBinds map[string]map[string]inputrc.Bind // the same, in the library's form
	lastChange   string                             // the keys that vi's . command types again
	killRing     []string                           // killed text, the latest last
	lastSearch   string                             // the text of the last Ctrl-R

	lineState
}

// lineState is the part of the editor that starts afresh with each call of [Read].
type lineState struct {
	Request
	keys        keymap.Map
	cookedModes *xterm.State // the terminal's modes before the library made it raw

	unprintedPrompt string // what has yet to be printed in front of the line
	drawn           string // the line as it is on the screen
	searchPrompt    string // replaces the prompt during Ctrl-R
	widget          widget // the open one, or nil
	ending          bool   // the line is being drawn for the last time

	previous, current effect // of the last command and the running one
	commandDepth      int    // how many commands are running, each called by the one before
	change            string // the keys of the vi command that is being typed
	macroCount        int    // how many macros have run since the user pressed a key
	mark              int
	inserted          insertion
	cycling           cycle // what menu-complete is going through
	walk              historyWalk
}

// insertion describes text that a command has put before the cursor, and that the next command may replace,
// as each further Alt-. does.
type insertion struct {
	length int // in runes
	turn   int // which of the alternatives it is
}

var sharedEditor = sync.OnceValue(func() *editor {
	e := &editor{rl: newLibrary()}
	e.registerCommands()
	e.configureLibrary()
	e.defaults = e.collectDefaults()
	return e
})

// Bind is the bind builtin.
func Bind(sh *interp.Shell, args []string) int {
	InitSize(sh)
	return sharedEditor().defaults.Of(sh).Bind(args)
}

// Read returns a line, or the lines of one command. [ErrInterrupted] means that the user gave the line up.
// [errors.ErrUnsupported] means that another line is being edited, as when a command of bind -x runs read -e.
// Any other error is the end of the input.
func Read(r Request) (string, error) {
	e := sharedEditor()
	if !e.busy.TryLock() {
		return "", errors.ErrUnsupported
	}
	defer e.busy.Unlock()
	cookedModes, err := xterm.GetState(syscall.Stdin)
	if err != nil {
		return "", err
	}

	// The library writes to standard output, and a prompt belongs on standard error.
	stdout := os.Stdout
	os.Stdout = os.Stderr
	defer func() { os.Stdout = stdout }()

	e.lineState = lineState{
		Request:         r,
		keys:            e.defaults.Of(r.Shell),
		cookedModes:     cookedModes,
		unprintedPrompt: r.Prompt,
	}
	e.applyBindings()
	e.rl.Keymap.SetMain(e.keys.Main())
	if r.History != nil {
		r.UI.FreshLine()
	}
	// The library subscribes to SIGWINCH for each line and never unsubscribes.
	defer r.Shell.Process().ReleaseSignal(syscall.SIGWINCH)
	stopWatching := r.UI.Keys.Watch(e)
	defer stopWatching()
	line, err := e.rl.Readline()
	return textOf([]rune(line)), err
}

// acceptLine is Enter. It ends the editing, unless the command is unfinished, as "if true; then" is.
func (e *editor) acceptLine() {
	if !e.Language.IsUnfinished(e.text()) {
		e.finish(nil)
		return
	}
	// On the last row, Enter continues from the end wherever the cursor is, as in bash. It splits an earlier row.
	if e.rowEnd() == e.length() {
		e.moveTo(e.length())
	}
	e.insert("\n")
	e.rl.Keymap.SetMain(e.keys.Main())
}

// finish leaves the line on the screen without any suggestion or menu, and makes Read return with err.
func (e *editor) finish(err error) {
	e.ending = true
	e.rl.Hint.Reset()
	// Draw only if needed: a text taller than the window leaves a copy in the scrollback each time it is drawn.
	if e.drawn != string(e.runes()) || e.rl.Selection().IsVisual() {
		e.rl.Selection().Reset()
		e.rl.Display.Refresh()
	}
	e.rl.Display.AcceptLine()
	e.rl.History.Accept(false, false, err)
}

// abort cancels a numeric argument, a selection or a half-typed vi command. For Ctrl-C it also gives the line up.
func (e *editor) abort() {
	e.rl.Iterations.Reset()
	e.rl.Selection().Reset()
	e.rl.Keymap.ResetLocal()
	if e.pressedKeys() == term.KeyCtrlC {
		e.setText(e.text() + "^C")
		e.finish(ErrInterrupted)
	}
}

// endOfFile is Ctrl-D. On the empty last row of an unfinished command it ends that, as it does a here-document.
func (e *editor) endOfFile() {
	switch {
	case e.length() == 0:
		e.finish(io.EOF)
	case e.rowStart() == e.length():
		e.finish(nil)
	default:
		e.call("delete-char")
	}
}
