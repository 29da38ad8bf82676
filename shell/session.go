package shell

import (
	"errors"
	"io"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"

	xterm "golang.org/x/term"

	"copsh/internal/copilot"
	"copsh/interp"
	"copsh/shell/editor"
	"copsh/shell/history"
	"copsh/shell/host"
	"copsh/shell/prompt"
)

// statusInterrupted is the status after Ctrl-C at the prompt.
const statusInterrupted = 128 + int(syscall.SIGINT)

// defaultIgnoredEOFs is how many Ctrl-Ds bash ignores if $IGNOREEOF is set to no number.
const defaultIgnoredEOFs = 10

// session is the prompt loop of an interactive shell.
type session struct {
	sh      *interp.Shell
	host    *host.Host
	prompt  *prompt.Prompt
	journal *history.Journal
	// annex has the completion files that Tab has loaded by itself.
	annex interp.Annex
	// eofs counts how often in a row the input has ended.
	eofs int
	// hasSeenSignal is set between finding a signal at the prompt and running its trap.
	hasSeenSignal bool
}

// newSession does what has to come before the start-up files, which look at $PS1 and $- to tell that they have a user.
func newSession(inv *invocation, sh *interp.Shell, h *host.Host) *session {
	if inv.noEditing {
		sh.SetOption("emacs", false, false)
	}
	// The editor uses the process's own descriptors, wherever the shell's may be sent.
	sh.PinStandardFiles()
	s := &session{sh: sh, host: h, prompt: prompt.New(sh)}
	if xterm.IsTerminal(0) {
		editor.InitSize(sh)
	}
	if xterm.IsTerminal(0) || xterm.IsTerminal(2) {
		if err := sh.TakeTerminal(); err != nil {
			sh.Errorf("no job control in this shell: %s", interp.ErrorText(err))
		}
	}
	return s
}

// loop reads and runs lines until the shell ends.
func (s *session) loop() {
	sh := s.sh
	ui := s.host.UI(sh)
	if sh.EditsLines() {
		editor.InitSize(sh)
	}
	s.host.WarnOfSettings(sh)
	isFirstStart := !hasStore(sh)
	s.journal = history.Open(sh, ui)
	defer s.journal.Close()
	// Where no store can be made, every start would look like the first.
	if isFirstStart && hasStore(sh) {
		welcome(sh, ui)
	}
	s.host.UsePrompt(s.journal, s.prompt)
	stopListening := s.host.Listen(sh)
	defer stopListening()

	s.prompt.Keys = ui.Keys
	s.prompt.CanEdit = ui.Keys != nil && ui.Keys.Redraws
	if s.prompt.CanEdit {
		ui.Keys.Watch(s)
		sh.Process().OnJobChange(ui.Keys.Wake)
	}
	for !sh.Ended() {
		s.withRecovery(s.beforePrompt)
		line, err := s.read()
		offer, takesOffer := ui.TakeOffer(line)
		if sh.Ended() {
			return
		}
		if err != nil {
			s.handleReadError(err)
			continue
		}
		s.eofs = 0
		if takesOffer {
			s.withRecovery(func() { s.host.TakeOffer(sh, offer) })
		} else if strings.TrimSpace(line) != "" {
			s.withRecovery(func() { s.handle(line) })
		}
	}
}

// handleReadError deals with Ctrl-C, Ctrl-D and a terminal that has gone.
func (s *session) handleReadError(err error) {
	sh := s.sh
	if errors.Is(err, editor.ErrInterrupted) {
		s.eofs = 0
		sh.SetStatus(statusInterrupted)
		return
	}
	s.eofs++
	switch {
	case hasHungUp():
		// The read can fail before SIGHUP comes, and the jobs must still get the signal.
		sh.Process().Raise(syscall.SIGHUP)
		sh.RunHook("")
		s.exit()
	case errors.Is(err, io.EOF) && s.eofs <= s.ignoredEOFs():
		command := "exit"
		if sh.Option("login_shell") {
			command = "logout"
		}
		sh.PrintStderr(`Use "` + command + `" to leave the shell.` + "\n")
	case sh.ConfirmExit():
		s.exit()
	}
}

// exit ends the shell with the status of its last command.
func (s *session) exit() { s.sh.RunTopLevel(func() { s.sh.Exit(s.sh.Status()) }) }

// withRecovery calls f so that a fault of copsh's own costs one line, and not the shell.
func (s *session) withRecovery(f func()) {
	defer func() {
		if fault := recover(); fault != nil {
			s.sh.SetStatus(s.sh.Errorf("internal error: %v\n%s", fault, debug.Stack()))
		}
	}()
	f()
}

// ignoredEOFs returns how many Ctrl-Ds in a row do not end the shell.
func (s *session) ignoredEOFs() int {
	if count, isNumber := s.sh.LimitVariable("IGNOREEOF"); isNumber {
		return count
	}
	if _, isSet := s.sh.Lookup("IGNOREEOF"); isSet || s.sh.Option("ignoreeof") {
		return defaultIgnoredEOFs
	}
	return 0
}

// beforePrompt reports on jobs, runs $PROMPT_COMMAND, and brings the history up to date.
func (s *session) beforePrompt() {
	sh := s.sh
	sh.ClearInterrupt()
	s.prompt.MarkEndOfOutput()
	sh.PrintStderr(sh.JobNotices())
	if width, height, err := xterm.GetSize(0); err == nil && width > 0 && sh.Option("checkwinsize") {
		sh.Set("COLUMNS", strconv.Itoa(width))
		sh.Set("LINES", strconv.Itoa(height))
	}
	// A hook may change the array.
	for _, hook := range slices.Clone(sh.Array("PROMPT_COMMAND")) {
		sh.RunHook(hook)
	}
	s.journal.Sync()
	s.host.UpdateBoard(sh)
}

func (s *session) handle(line string) {
	s.sh.ClearInterrupt()
	if expanded, runs := s.expandHistory(line); runs {
		s.host.Handle(s.sh, expanded)
	}
}

// expandHistory replaces !! and its kin, shows the result, and reports whether that is to run now.
func (s *session) expandHistory(line string) (expanded string, runs bool) {
	sh := s.sh
	if !sh.Option("histexpand") || !sh.Option("history") {
		return line, true
	}
	// The text of a question is literal.
	if _, isQuestion := copilot.ParseQuestion(line); isQuestion {
		return line, true
	}

	expanded, printOnly, err := sh.ExpandHistory("", line)
	if err != nil {
		s.reportFailedExpansion(line, err)
		return "", false
	}
	if printOnly {
		// As in bash, !!:p adds the line to the history without running it.
		storeStatus := s.journal.Start(expanded)
		storeStatus(0)
		sh.PrintStderr(expanded + "\n")
		return "", false
	}
	if expanded == line {
		return line, true
	}
	if s.prompt.UsesEditor() && sh.Option("histverify") {
		s.host.UI(sh).Prefill = expanded
		return "", false
	}
	sh.PrintStderr(expanded + "\n")
	return expanded, true
}

// reportFailedExpansion leaves $? as it was, as bash does.
func (s *session) reportFailedExpansion(line string, err error) {
	sh := s.sh
	status := sh.Status()
	sh.Errorf("%v", err)
	sh.SetStatus(status)
	if s.prompt.UsesEditor() && sh.Option("histreedit") {
		s.host.UI(sh).Prefill = line
	}
}
