// Package editor reads lines from a terminal. reeflective/readline holds the line, draws it, matches keys and
// has vi's commands. What depends on the shell, or has to act exactly as in bash, is a command of this package.
package editor

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"

	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"
	xterm "golang.org/x/term"

	"copsh/completion"
	"copsh/internal/term"
	"copsh/interp"
	"copsh/shell/editor/keymap"
)

// ErrInterrupted is Ctrl-C at the prompt.
var ErrInterrupted = readline.ErrInterrupt

// History is the earlier lines.
type History interface {
	// Lines returns those to walk through, the latest last.
	Lines() []string
	// Suggest returns one that goes on from a prefix, or "".
	Suggest(prefix string) string
	// Search returns the nth latest that holds a text.
	Search(text string, n int) (line string, found bool)
}

// Request asks for a line.
type Request struct {
	Shell *interp.Shell
	UI    *term.UI // its keyboard has to be one that redraws
	// The prompts have what takes no room between the bytes 1 and 2.
	Prompt, Continuation string
	Complete             func(line string, cursor int) completion.Result
	// History and Unfinished are nil if the line is data, as for read -e, and not a command.
	History History
	// Earlier are the lines to walk through where there is no History.
	Earlier []string
	// Unfinished reports whether Enter should start another line of the same command.
	Unfinished func(text string) bool
}

// editor is the line editor. A process has one, since the library keeps its terminal in globals.
type editor struct {
	rl       *readline.Shell
	defaults keymap.Defaults
	busy     sync.Mutex

	bindings   map[string]string // the shell's table, as it was when keymaps was made
	keymaps    map[string]keymap.Keys
	binds      map[string]map[string]inputrc.Bind // the same, for the library
	lastChange string                             // the keys that . types in vi mode
	ring       []string                           // killed text, the latest last
	searched   string

	reading
}

// reading is what lasts for one line.
type reading struct {
	Request
	keys   keymap.Map
	cooked *xterm.State // the terminal's modes for commands

	header      string // what has yet to be printed in front of the line
	drawn       string // the line as it is on the screen
	searchLabel string // stands in for the prompt
	menu        *menu
	ending      bool

	previous, current effect // of the last command and the running one
	running           int    // how deep commands are nested
	change            string // the keys since vi's command mode was last at rest
	macros            int    // how many have run since a key was pressed
	mark              int
	inserted          struct{ length, turn int } // what a yank or the like has put before the cursor
	cycling           []completion.Candidate
	walk              walk
}

var shared = sync.OnceValue(func() *editor {
	e := &editor{rl: newLibrary()}
	e.register()
	e.mend()
	e.defaults = e.collectDefaults()
	return e
})

// Bind is the bind builtin.
func Bind(sh *interp.Shell, args []string) int {
	InitSize(sh)
	return shared().defaults.Of(sh).Bind(args)
}

// Read returns a line, or the lines of one command. The error is ErrInterrupted, or ends the input.
// While another line is being edited it is [errors.ErrUnsupported].
func Read(r Request) (string, error) {
	e := shared()
	if !e.busy.TryLock() {
		return "", errors.ErrUnsupported
	}
	defer e.busy.Unlock()
	cooked, err := xterm.GetState(0)
	if err != nil {
		return "", err
	}
	// The library writes to standard output, and a prompt belongs on standard error.
	stdout := os.Stdout
	os.Stdout = os.Stderr
	defer func() { os.Stdout = stdout }()
	e.reading = reading{Request: r, keys: e.defaults.Of(r.Shell), cooked: cooked, header: r.Prompt}
	e.applyBindings()
	e.rl.Keymap.SetMain(e.keys.Main())
	if r.History != nil {
		r.UI.FreshLine()
	}
	// The library would leave a channel behind for each line.
	defer r.Shell.Process().ReleaseSignal(syscall.SIGWINCH)
	line, err := e.rl.Readline()
	return textOf([]rune(line)), err
}

func (e *editor) acceptLine() {
	line := *e.rl.Line()
	if e.Unfinished == nil || !e.Unfinished(e.text()) {
		e.finish(nil)
		return
	}
	// On the last row Enter goes on from the end, as in bash. On a row above, it splits that.
	if e.rowEnd() == len(line) {
		e.moveTo(len(line))
	}
	e.insert("\n")
	e.rl.Keymap.SetMain(e.keys.Main())
}

// finish leaves the line on the screen without what was only offered, and ends Read.
func (e *editor) finish(err error) {
	e.ending = true
	e.rl.Hint.Reset()
	// A text taller than the window leaves a copy above it each time that it is drawn.
	if e.drawn != string(*e.rl.Line()) || e.rl.Selection().IsVisual() {
		e.rl.Selection().Reset()
		e.rl.Display.Refresh()
	}
	e.rl.Display.AcceptLine()
	e.rl.History.Accept(false, false, err)
}

func (e *editor) abort() {
	e.rl.Iterations.Reset()
	e.rl.Selection().Reset()
	if e.rl.Keymap.ResetLocal(); string(e.rl.Keys.Caller()) == keyInterrupt {
		e.setText(e.text() + "^C")
		e.finish(ErrInterrupted)
	}
}

// endOfFile is Ctrl-D. On the empty last row of an unfinished command it ends that, as it does a here-document.
func (e *editor) endOfFile() {
	switch length := e.rl.Line().Len(); {
	case length == 0:
		e.finish(io.EOF)
	case e.rowStart() == length:
		e.finish(nil)
	default:
		e.call("delete-char")
	}
}
