package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"copsh/builtins/copsh"
	"copsh/completion"
	"copsh/internal/sys"
	"copsh/interp"
	"copsh/interp/parse"
	"copsh/shell/editor"
)

func (s *session) edits() bool { return s.canEdit && (s.sh.Option("emacs") || s.sh.Option("vi")) }

// read returns the next command, which may have several lines.
func (s *session) read() (string, error) {
	prompt := s.prompt("PS1")
	s.waitsSince = time.Now()
	switch {
	case s.sh.Ended():
		return "", io.EOF
	case s.edits():
		return s.edit(prompt)
	}
	return s.readPlainly(prompt)
}

// edit reads with the editor. If that breaks, the shell goes on without one.
func (s *session) edit(prompt string) (line string, err error) {
	defer func() {
		if r := recover(); r != nil {
			fmt.Fprintf(os.Stderr, "\ncopsh: the line editor has failed, and lines are now read plainly: %v\n", r)
			s.canEdit, line, err = false, "", nil
		}
	}()
	completer := completion.Completer{Shell: s.sh, Subcommands: copsh.Subcommands()}
	return editor.Read(editor.Request{
		Shell: s.sh, UI: s.UI(s.sh), Prompt: s.marked(prompt), Continuation: s.prompt("PS2"),
		Complete: completer.Complete, History: s.journal, Unfinished: s.unfinished,
	})
}

// hungUp reports whether the input is a terminal that has been closed.
func hungUp() bool {
	info, err := os.Stdin.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0 && sys.HasHungUp(syscall.Stdin)
}

// idle lets a signal or $TMOUT end the shell while it waits for a key.
func (s *session) idle() bool {
	if seconds, _ := s.sh.LimitVariable("TMOUT"); seconds > 0 && !s.waitsSince.IsZero() && time.Since(s.waitsSince).Seconds() > float64(seconds) {
		s.waitsSince = time.Time{}
		s.sh.PrintStderr("\r\ntimed out waiting for input: auto-logout\r\n")
		s.exit()
	}
	s.sh.ClearInterrupt()
	if s.sh.Process().Pending() {
		s.sh.RunHook("")
	}
	return !s.sh.Ended()
}

func (s *session) unfinished(text string) bool {
	return parse.Incomplete(text, s.sh.ParseOptions()) && !s.IsComplete(text)
}

// readPlainly leaves editing to the terminal, if there is one.
func (s *session) readPlainly(prompt string) (text string, err error) {
	u := s.UI(s.sh)
	if u.Prefill != "" {
		u.Note(u.Prefill)
	}
	text, u.Prefill = u.Keys.Release(), ""
	for s.sh.PrintStderr(editor.Printable(prompt) + text); ; s.sh.PrintStderr(editor.Printable(s.prompt("PS2"))) {
		var line []byte
		err = editor.ErrInterrupted
		s.sh.RunHookFunc(func() { line, err = s.sh.Input(0).ReadUntil(nil, '\n') })
		if text += string(line); errors.Is(err, io.EOF) && text != "" {
			return text, nil
		}
		if err != nil || !s.unfinished(text) {
			return text, err
		}
		text += "\n"
	}
}

// installEditor lets read -e and the subcommands read lines that are data.
func installEditor(sh *interp.Shell, pilot *copsh.Copilot) {
	pilot.Edit = func(sh *interp.Shell, prompt, initial string, earlier []string) (string, error) {
		u := pilot.UI(sh)
		if u.Keys == nil || !u.Keys.Redraws {
			return "", errors.ErrUnsupported
		}
		defer func(prefill string) { u.Prefill = prefill }(u.Prefill)
		u.Prefill = initial
		line, err := editor.Read(editor.Request{
			Shell: sh, UI: u, Prompt: prompt, Earlier: earlier,
			Complete: func(line string, cursor int) completion.Result { return completion.Files(sh, line, cursor) },
		})
		if errors.Is(err, editor.ErrInterrupted) {
			err = context.Canceled
		}
		return line, err
	}
	sh.EditLine = func(sh *interp.Shell, prompt, initial string) (string, error) {
		line, err := pilot.Edit(sh, prompt, initial, nil)
		if errors.Is(err, context.Canceled) {
			// The terminal was raw, and did not send it.
			return "", errors.Join(sh.Process().InterruptGroup(), syscall.EINTR)
		}
		return line, err
	}
}
