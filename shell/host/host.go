// Package host joins the interpreter to the copilot core. It is the only package that knows both.
//
// Start at [Host.Handle], which takes a typed line. shell.go presents the interpreter as a [copilot.Shell], and
// handlers.go has the chain that each program of a typed line passes.
package host

import (
	"slices"

	"copsh/builtins/copsh"
	"copsh/internal/copilot"
	"copsh/internal/copilot/live"
	"copsh/internal/copilot/transcript"
	"copsh/internal/sys/startup"
	"copsh/internal/term"
	"copsh/interp"
	"copsh/plugins"
	"copsh/shell/capture"
	"copsh/shell/history"
	"copsh/shell/prompt"
)

// Host is the help of one shell. It reads and opens nothing until help is needed.
type Host struct {
	session  *copilot.Session
	terminal *copsh.Terminal

	// hasEditor is false in a subshell and in the agent's shell, where lines are left to the terminal.
	hasEditor bool
	// capture is nil if the shell does not see what its programs print.
	capture *capture.Client
	// journal and prompt are nil until an interactive shell has read its start-up files.
	journal *history.Journal
	prompt  *prompt.Prompt
	// noteSlip is that of the journal. The hosts of the shell's pipelines have it too.
	noteSlip func(line, meant string)

	startupFiles []startup.File
	// linesRun counts the lines of text that have been run, for $LINENO.
	linesRun int
	// keepsTypos is set while a line runs whose correction the user has turned down.
	keepsTypos bool
	// leftovers is shared with the hosts of a line's subshells.
	leftovers *term.Leftovers
	// recording collects the output of the line that is running, if there is one.
	recording *recording

	// board and server are nil except in the main host of an interactive shell.
	board  *live.Board
	server *live.Server
	// servedTranscript is the transcript of that board. The hosts of the shell's pipelines have it too.
	servedTranscript *transcript.Transcript
}

// New returns the host for a shell's main process.
func New() *Host {
	return &Host{session: copilot.NewSession(plugins.All), terminal: &copsh.Terminal{}, leftovers: &term.Leftovers{}}
}

// NewForSubshell returns a host for a part of a typed line that runs beside the shell, on a goroutine or in a process
// of its own.
func NewForSubshell() *Host {
	h := New()
	h.terminal.InSubshell = true
	return h
}

// UseCapture lets the host see what programs print.
func (h *Host) UseCapture(client *capture.Client) { h.capture = client }

// UsePrompt makes each line that runs from now on, typed or a fix, pass through the history and the prompt.
func (h *Host) UsePrompt(journal *history.Journal, p *prompt.Prompt) {
	h.journal = journal
	h.noteSlip = journal.NoteSlip
	h.prompt = p
	h.session.SilenceStoreErrors()
	h.session.UsePrompt()
}

// AddStartupFile notes a file that the shell has read, for copsh doctor.
func (h *Host) AddStartupFile(file startup.File) { h.startupFiles = append(h.startupFiles, file) }

// Close closes what the help has opened.
func (h *Host) Close() { h.session.Close() }

// ReturnKeys gives the terminal back any keys that a question has read and not used. It is for a subshell that is a
// process, whose shell reads them next.
func (h *Host) ReturnKeys() {
	if ui := h.terminal.Opened(); ui != nil {
		_ = ui.Keys.Close() // the kernel may refuse, and the keys are then lost
	}
}

// UI returns the way to the user.
func (h *Host) UI(sh *interp.Shell) *term.UI { return h.terminal.UI(sh) }

// core returns the core for a shell. sh may also be a subshell that its parent waits for, such as that of $(...).
func (h *Host) core(sh *interp.Shell) *copilot.Copilot {
	return copilot.New(h.session, shell{host: h, sh: sh}, copsh.NewUser(sh, h.terminal))
}

// WarnOfSettings warns of any setting that is wrong.
func (h *Host) WarnOfSettings(sh *interp.Shell) { h.core(sh).WarnOfSettings() }

// Builtin is the copsh builtin.
func (h *Host) Builtin(sh *interp.Shell, args []string) int {
	if len(args) > 1 && args[1] == "explain" {
		h.beforeExplaining()
	}
	if sh.InProcessSubshell() {
		// The subshell may be running beside the shell that h belongs to.
		own := &Host{session: h.session.Fork(), terminal: &copsh.Terminal{}, startupFiles: slices.Clip(h.startupFiles)}
		own.board = h.board
		defer own.Close()
		return copsh.Run(own.env(sh), args)
	}
	return copsh.Run(h.env(sh), args)
}

// RunSubcommand runs the subcommand that the program was started for.
func (h *Host) RunSubcommand(sh *interp.Shell, args []string) int {
	env := h.env(sh)
	env.IsWholeProcess = true
	return copsh.Run(env, args)
}

// env returns what a subcommand or a question runs with.
func (h *Host) env(sh *interp.Shell) copsh.Env {
	// In a script, or late in a line, the files may have changed since they were read.
	h.session.Reload()
	return copsh.Env{
		Shell:        sh,
		Copilot:      h.core(sh),
		Terminal:     h.terminal,
		Editor:       h,
		StartupFiles: h.startupFiles,
		HasPrompt:    h.prompt != nil,
		Captures:     h.capture != nil,
		Board:        h.board,
	}
}
