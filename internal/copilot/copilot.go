// Package copilot is the core of copsh's help. It checks a command before it runs, finds fixes when it fails, offers
// them until one works, and puts questions to a model.
//
// The core knows neither the interpreter nor the terminal. It reaches the shell through [Shell] and the person through
// [User], and returns its results as values. The prompt and the subcommands are thin fronts on it.
//
// Start at [Copilot.Run], which runs a typed line and goes on to the repair loop in repairloop.go. The other ways in
// are [Copilot.Check], [Copilot.Diagnose], [Copilot.Explain] and [Copilot.Connect]. copilot_test.go drives the core
// with a shell and a user of its own.
package copilot

import (
	"errors"
	"time"

	"copsh/internal/copilot/failures"
	"copsh/internal/copilot/learning"
	"copsh/internal/copilot/plugin"
	"copsh/internal/copilot/transcript"
	"copsh/internal/sys/cmdline"
)

// ErrDeclined means that the user said no. It needs no message.
var ErrDeclined = errors.New("declined")

// Session is what the core remembers from one line to the next. It reads and opens nothing until it is used, and
// only one goroutine may use it at a time.
type Session struct {
	allPlugins func() plugin.Set
	transcript *transcript.Transcript
	memory     memoryHandle
	// readOnly keeps failures out of the memory. See [Copilot.ForGuest].
	readOnly bool

	line         lineState
	lastFailure  *keptFailure
	lastAnswer   exchange
	checkpoints  checkpoints
	unmendedRows unmendedRows
	learner      learning.Learner
	// hasPrompt is set if a prompt follows each line, and offer is what the last line has left to choose there.
	hasPrompt bool
	offer     *quietOffer

	// settings and secretFiles hold what has been read from files for the current line.
	settings    *loadedSettings
	secretFiles map[string]secretFiles // by directory

	shownWarnings      map[checkInDir]string // the problem that was last shown for each check
	shownSettingsError string
	shownRuleErrors    []string
	// These are set when the user has chosen "Always send", in case the settings file could not be changed.
	skipsPreviews, alwaysShares bool
}

// lineState is what is known of the line that is running, or that has just run.
type lineState struct {
	typed   failures.Place
	running bool
	// declined is set when the user has turned down help with this line. No more is offered.
	declined bool
	// private is set for a line that the history leaves out. Nothing of it is kept.
	private bool
	// dotEnvValues are the values from .env files that were set for this line, which is a fix. They stay secret even if
	// the line goes to a directory that has no such file.
	dotEnvValues []string
	// checkTime is how long the line has waited for checks.
	checkTime time.Duration
	// productionWarnings are those that the line has had, each after the source of its command.
	productionWarnings []string
	// corrections maps a mistyped command to the one that the user agreed to run in its place.
	corrections map[string]string
	// succeeded holds the first few programs of the line that ended well.
	succeeded []cmdline.Command
}

// NewSession returns the state for a new shell. The list of plugins is only built when help is first needed, so that
// a script does not pay for it.
func NewSession(allPlugins func() plugin.Set) *Session {
	return &Session{allPlugins: allPlugins, transcript: &transcript.Transcript{}}
}

// Fork returns a session for a subshell that may run beside its parent. The two share the transcript, and the
// subshell can explain its parent's last failure.
func (s *Session) Fork() *Session {
	return &Session{allPlugins: s.allPlugins, transcript: s.transcript, lastFailure: s.lastFailure}
}

// Transcript returns the recent lines with their output.
func (s *Session) Transcript() *transcript.Transcript { return s.transcript }

// Reload makes the next use of the settings and the secrets read their files again. Each line starts with it.
func (s *Session) Reload() {
	s.settings = nil
	s.secretFiles = nil
}

// Close closes the memory of failures and the checkpoint of a subshell's line, if those were opened.
func (s *Session) Close() {
	s.memory.close()
	s.checkpoints.leave()
}

// Copilot helps one user in one shell. It is cheap to make, since all that lasts is in the [Session].
type Copilot struct {
	session *Session
	shell   Shell
	user    User
}

// New returns a copilot for a shell, or for one of its subshells.
func New(session *Session, shell Shell, user User) *Copilot {
	return &Copilot{session: session, shell: shell, user: user}
}

// InLine reports whether the core was called by a command of a typed line, as in `copsh ask why; echo done`.
func (c *Copilot) InLine() bool { return c.session.line.running }
