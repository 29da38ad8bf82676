package shell

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"golang.org/x/term"

	"copsh/builtins/copilot"
	"copsh/completion"
	"copsh/interp"
	"copsh/interp/parse"
	"copsh/shell/assist"
	"copsh/shell/editor"
)

const defaultPrompt = `\[\e[1;34m\]\w\[\e[0m\] \$ `

// session is an interactive shell.
type session struct {
	*assist.Assistant
	sh      *interp.Shell
	history *history
	editor  *editor.Editor // nil where lines are read plainly
	edits   bool
}

// newSession does what has to precede the start-up files, which look at $PS1 and $- to tell that they have a user.
func newSession(inv *invocation, sh *interp.Shell, pilot *copilot.Copilot) *session {
	s := &session{Assistant: assist.Install(sh, pilot), sh: sh, edits: !inv.noEditing && onTerminal()}
	s.history = &history{sh: sh, warn: func(err error) { s.UI(sh).Warn("copsh: "+err.Error(), "history is not being saved") }}
	sh.History, pilot.Remember = s.history, s.history.start
	// The editor uses the process's own descriptors, wherever the script's may go.
	sh.PinStandardFiles()
	prompt := defaultPrompt
	if sh.Get("NO_COLOR") != "" || sh.Get("TERM") == "dumb" {
		prompt = `\w \$ `
	}
	for name, value := range map[string]string{"PS1": prompt, "PS2": "> "} {
		if _, set := sh.Lookup(name); !set {
			sh.Set(name, value)
		}
	}
	if term.IsTerminal(0) || term.IsTerminal(2) {
		if err := sh.TakeTerminal(); err != nil {
			sh.Errorf("no job control in this shell: %s", interp.Reason(err))
		}
	}
	return s
}

func (s *session) close() { s.history.close() }

func (s *session) loop() {
	sh := s.sh
	s.Settings(sh)
	if u := s.UI(sh); s.edits && u.Keys != nil && u.Keys.Redraws {
		u.Keys.Idle = s.idle
		s.editor = editor.New(editor.Config{
			UI: u, History: s.history.Lines, Unfinished: s.unfinished, Vi: func() bool { return sh.Option("vi") },
			Complete: func(line string, cursor int) completion.Result { return completion.Complete(sh, line, cursor) },
		})
	}
	for !sh.Ended() {
		line, err := s.read()
		switch {
		case sh.Ended():
		case errors.Is(err, editor.ErrInterrupted):
			sh.SetStatus(130)
		case errors.Is(err, io.EOF) && sh.Option("ignoreeof") && term.IsTerminal(0):
			sh.Warn("Use \"exit\" to leave the shell.\n")
		case err != nil:
			if sh.MayLeave() {
				sh.Directly(func() { sh.Exit(sh.Status()) })
			}
		case strings.TrimSpace(line) != "":
			s.handle(line)
		}
	}
}

// handle runs a line. A fault of copsh's own in it costs that line and not the shell.
func (s *session) handle(line string) {
	defer func() {
		if r := recover(); r != nil {
			s.sh.SetStatus(s.sh.Errorf("internal error: %v\n%s", r, debug.Stack()))
		}
	}()
	s.sh.ForgetInterrupt()
	s.sh.Warn(s.prompt("PS0"))
	s.Handle(line)
}

// idle lets a signal end the shell while it waits for a key.
func (s *session) idle() bool {
	if s.sh.ForgetInterrupt(); interp.SignalPending() {
		s.sh.RunHook("")
	}
	return !s.sh.Ended()
}

func (s *session) unfinished(text string) bool {
	return parse.Incomplete(text, s.sh.ParseOptions()) && !s.IsComplete(text)
}

func (s *session) prompt(variable string) (prompt string) {
	status := s.sh.Status()
	s.sh.Aside(func() { prompt = s.sh.ExpandPrompt(s.sh.Get(variable)) })
	s.sh.SetStatus(status)
	return strings.NewReplacer("\x01", "", "\x02", "").Replace(prompt)
}

func (s *session) read() (string, error) {
	sh := s.sh
	sh.ForgetInterrupt()
	sh.Warn(sh.JobNotices())
	if width, height, err := term.GetSize(0); err == nil && width > 0 && sh.Option("checkwinsize") {
		sh.Set("COLUMNS", strconv.Itoa(width))
		sh.Set("LINES", strconv.Itoa(height))
	}
	for _, hook := range append([]string{}, sh.Array("PROMPT_COMMAND")...) {
		sh.RunHook(hook)
	}
	if s.Recorder != nil {
		s.Recorder.Mark()
	}
	prompt := s.prompt("PS1")
	switch {
	case sh.Ended():
		return "", io.EOF
	case s.editor == nil:
		return s.readPlainly(prompt)
	}
	return s.edit(prompt)
}

// edit reads with the editor. If that breaks, the shell goes on without one.
func (s *session) edit(prompt string) (line string, err error) {
	defer func() {
		if r := recover(); r != nil {
			fmt.Fprintf(os.Stderr, "\ncopsh: the line editor has failed, and lines are now read plainly: %v\n", r)
			s.editor, line, err = nil, "", nil
		}
	}()
	return s.editor.Read(prompt, s.prompt("PS2"))
}

// readPlainly leaves editing to the terminal, if there is one.
func (s *session) readPlainly(prompt string) (text string, err error) {
	u := s.UI(s.sh)
	if u.Prefill != "" {
		u.Note(u.Prefill)
	}
	text, u.Prefill = u.Keys.Release(), ""
	for s.sh.Warn(prompt + text); ; s.sh.Warn(s.prompt("PS2")) {
		var line []byte
		err = editor.ErrInterrupted
		s.sh.Aside(func() { line, err = s.sh.Input(0).ReadUntil(nil, '\n') })
		if text += string(line); errors.Is(err, io.EOF) && text != "" {
			return text, nil
		}
		if err != nil || !s.unfinished(text) {
			return text, err
		}
		text += "\n"
	}
}
