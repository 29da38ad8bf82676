// Package copsh is the copsh builtin, a file for each subcommand, and the menu loop that they share with the prompt.
package copsh

import (
	"errors"
	"os"
	"time"

	xterm "golang.org/x/term"

	"copsh/internal/config"
	"copsh/internal/copilot/failures"
	"copsh/internal/copilot/plugin"
	"copsh/internal/copilot/rule"
	"copsh/internal/copilot/transcript"
	"copsh/internal/sys/cmdline"
	"copsh/internal/term"
	"copsh/interp"
	"copsh/plugins"
)

// Version is the version of copsh. A release's build sets it from the tag.
var Version = "0.2.0"

// Recorder captures what reaches the terminal.
type Recorder interface {
	// Discard drops the output so far.
	Discard()
	// Take returns the output since the last Take or Discard.
	Take() *transcript.Buffer
}

// Copilot is what the help in one shell remembers. The zero value reads and opens nothing until it is used.
type Copilot struct {
	// Recorder is nil without capture.
	Recorder Recorder
	// Remember, if set, is called as each line starts. What it returns is told how the line ended.
	Remember func(line string) (finished func(status int))
	// Edit, if set, reads a line with the editor. Ctrl-C gives [context.Canceled].
	Edit func(sh *interp.Shell, prompt, initial string, earlier []string) (string, error)
	// Startup lists the start-up files that the shell has read.
	Startup []StartupFile
	// InSubshell is set in a process that runs a part of a typed line, whose descriptors say nothing of the user.
	InSubshell bool

	line    lineState
	memory  *failures.Memory
	forgets bool // the memory has failed for good

	warnedOfMemory bool
	warned         map[string]string // for each check in a directory, the problem that was last shown
	ui             *term.UI
	last           *lastFailure
	exchange       exchange
	trusts         bool // the user wants no more previews
	lines          int
	reported       string // the problem with the settings that was last shown
}

// lineState is what is known of the line that is running.
type lineState struct {
	running   bool
	declined  bool              // the user has turned down help with it, so no more is offered
	private   bool              // nothing of it is to be stored
	waited    time.Duration     // for its checks
	corrected map[string]string // the names whose correction the user has agreed to
	ran       []cmdline.Command // its first few programs that have succeeded
}

// lastFailure is kept for copsh explain, with the secrets that the shell had at the time.
type lastFailure struct {
	rule.Failure
	secrets secrets
	private bool
}

// UI returns the way to the user: the terminal if the process started on one, and else stderr.
func (c *Copilot) UI(sh *interp.Shell) *term.UI {
	if c.ui != nil {
		return c.ui
	}
	c.ui = term.New(os.Stderr, nil, false)
	onTerminal := xterm.IsTerminal(0) && xterm.IsTerminal(2)
	if !onTerminal && !c.InSubshell {
		return c.ui
	}
	// Under su -c there is a terminal, but it controls nothing and has no such name.
	in, out := os.Stdin, os.Stderr
	if tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0); err == nil {
		in, out, onTerminal = tty, tty, true
	}
	if onTerminal {
		c.ui = term.New(out, term.NewKeyboard(in, isCapable(sh)), wantsColour(sh))
	}
	return c.ui
}

func isCapable(sh *interp.Shell) bool { return sh.Get("TERM") != "dumb" && sh.Get("TERM") != "" }

func wantsColour(sh *interp.Shell) bool { return isCapable(sh) && sh.Get("NO_COLOR") == "" }

// Settings returns the settings and the plugins that are in force now. A problem with them is shown once.
func (c *Copilot) Settings(sh *interp.Shell) (config.Settings, plugin.Set) {
	settings, unreadable := config.Load(sh.Get)
	set, unknown := plugins.All().Named(settings.Plugins)
	if err := errors.Join(unreadable, unknown); err == nil {
		c.reported = ""
	} else if err.Error() != c.reported {
		c.reported = err.Error()
		c.UI(sh).Warn("copsh: "+c.reported, "using the default")
	}
	return settings, set
}
