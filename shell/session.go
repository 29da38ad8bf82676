package shell

import (
	"errors"
	"io"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"

	xterm "golang.org/x/term"

	"copsh/builtins/copsh"
	"copsh/interp"
	"copsh/shell/editor"
	"copsh/shell/history"
	"copsh/shell/host"
)

// session is an interactive shell.
type session struct {
	*host.Assistant
	sh      *interp.Shell
	journal *history.Journal
	canEdit bool

	ran        bool          // a line has run since the last prompt
	took       time.Duration // for so long
	waitsSince time.Time     // when the user was last given the turn
	ends       int           // how often in a row the input has ended
}

// newSession does what has to precede the start-up files, which look at $PS1 and $- to tell that they have a user.
func newSession(inv *invocation, sh *interp.Shell, assistant *host.Assistant) *session {
	s := &session{Assistant: assistant, sh: sh}
	if inv.noEditing {
		sh.SetOption("emacs", false, false)
	}
	// The editor uses the process's own descriptors, wherever the script's may go.
	sh.PinStandardFiles()
	s.setDefaultPrompts()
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

func (s *session) loop() {
	sh, u := s.sh, s.UI(s.sh)
	if sh.Option("emacs") || sh.Option("vi") {
		editor.InitSize(sh)
	}
	s.Settings(sh)
	s.journal = history.Open(sh, func(err error, consequence string) { u.Warn("copsh: "+err.Error(), consequence) })
	defer s.journal.Close()
	s.Remember = s.start
	if s.canEdit = u.Keys != nil && u.Keys.Redraws; s.canEdit {
		u.Keys.Idle = s.idle
	}
	for !sh.Ended() {
		s.turn()
	}
}

// turn reads a line and deals with it. A fault of copsh's own costs that line and not the shell.
func (s *session) turn() {
	sh := s.sh
	s.guard(s.beforePrompt)
	line, err := s.read()
	if s.ends++; err == nil {
		s.ends = 0
	}
	switch {
	case sh.Ended():
	case errors.Is(err, editor.ErrInterrupted):
		s.ends = 0
		sh.SetStatus(130)
	case err != nil && hungUp():
		// The read can fail before SIGHUP comes, and the jobs must still get it.
		sh.Process().Raise(syscall.SIGHUP)
		sh.RunHook("")
		s.exit()
	case errors.Is(err, io.EOF) && s.ends <= s.ignoredEnds():
		sh.PrintStderr("Use \"" + map[bool]string{true: "logout", false: "exit"}[sh.Option("login_shell")] + "\" to leave the shell.\n")
	case err != nil:
		if sh.MayExit() {
			s.exit()
		}
	case strings.TrimSpace(line) != "":
		s.guard(func() { s.handle(line) })
	}
}

// exit ends the shell with the status of its last command.
func (s *session) exit() { s.sh.RunTopLevel(func() { s.sh.Exit(s.sh.Status()) }) }

func (s *session) guard(f func()) {
	defer func() {
		if r := recover(); r != nil {
			s.sh.SetStatus(s.sh.Errorf("internal error: %v\n%s", r, debug.Stack()))
		}
	}()
	f()
}

// ignoredEnds is how many Ctrl-Ds in a row do not end the shell.
func (s *session) ignoredEnds() int {
	if n, given := s.sh.LimitVariable("IGNOREEOF"); given {
		return n
	}
	if _, set := s.sh.Lookup("IGNOREEOF"); set || s.sh.Option("ignoreeof") {
		return 10
	}
	return 0
}

func (s *session) beforePrompt() {
	sh := s.sh
	sh.ClearInterrupt()
	if s.ran {
		s.mark("D;" + strconv.Itoa(sh.Status()))
	}
	sh.PrintStderr(sh.JobNotices())
	if width, height, err := xterm.GetSize(0); err == nil && width > 0 && sh.Option("checkwinsize") {
		sh.Set("COLUMNS", strconv.Itoa(width))
		sh.Set("LINES", strconv.Itoa(height))
	}
	for _, hook := range append([]string{}, sh.Array("PROMPT_COMMAND")...) {
		sh.RunHook(hook)
	}
	s.journal.Sync()
	s.setFacts()
	if s.ran, s.took = false, 0; s.Recorder != nil {
		s.Recorder.Discard()
	}
}

func (s *session) handle(line string) {
	s.sh.ClearInterrupt()
	if line, runs := s.expandHistory(line); runs {
		s.Handle(line)
	}
}

// start is called as each line is about to run, be it typed or a fix.
func (s *session) start(line string) (finished func(status int)) {
	record := s.journal.Start(line)
	s.sh.PrintStderr(editor.Printable(s.prompt("PS0")))
	if !s.ran {
		s.mark("C")
	}
	started := time.Now()
	s.ran, s.waitsSince = true, time.Time{}
	return func(status int) {
		s.took, s.waitsSince = time.Since(started), time.Now()
		record(status)
	}
}

// expandHistory replaces !! and its kin, shows the result, and reports whether that is to run.
// The text of a question is literal.
func (s *session) expandHistory(line string) (expanded string, runs bool) {
	sh := s.sh
	if !sh.Option("histexpand") || !sh.Option("history") {
		return line, true
	}
	if _, isQuestion := copsh.Explicit(line); isQuestion {
		return line, true
	}
	expanded, printOnly, err := sh.ExpandHistory("", line)
	switch {
	case err != nil:
		status := sh.Status()
		sh.Errorf("%v", err)
		if sh.SetStatus(status); s.edits() && sh.Option("histreedit") {
			s.UI(sh).Prefill = line
		}
		return "", false
	case expanded == line && !printOnly:
		return line, true
	case s.edits() && sh.Option("histverify") && !printOnly:
		s.UI(sh).Prefill = expanded
		return "", false
	case printOnly:
		s.journal.Start(expanded)(0)
	}
	sh.PrintStderr(expanded + "\n")
	return expanded, !printOnly
}
