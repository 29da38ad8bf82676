package shell

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"time"

	"copsh/builtins/copsh"
	"copsh/completion"
	"copsh/internal/sys"
	"copsh/interp/parse"
	"copsh/shell/editor"
	"copsh/shell/history"
)

// read returns the next command, which may have several lines.
func (s *session) read() (string, error) {
	prompt := s.prompt.Primary()
	defer s.prompt.Leave()
	s.prompt.IdleSince = time.Now()
	// Expanding the prompt may have run exit.
	if s.sh.Ended() {
		return "", io.EOF
	}
	if s.prompt.UsesEditor() {
		line, err := s.readWithEditor(prompt)
		if errors.Is(err, editor.ErrInterrupted) {
			s.sh.RunInterruptTrap()
		}
		return line, err
	}
	return s.readPlainly(prompt)
}

// readWithEditor reads with the line editor. If that crashes, the shell goes on without one.
func (s *session) readWithEditor(prompt string) (line string, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintf(os.Stderr, "\ncopsh: the line editor has failed, and lines are now read plainly: %v\n", fault)
			s.prompt.CanEdit = false
			line, err = "", nil
		}
	}()
	suggester := editor.NewSuggester(s.host.UI(s.sh).Keys.Wake, s.journal.Suggest, s.guess)
	defer suggester.Stop()
	return editor.Read(editor.Request{
		Shell:        s.sh,
		UI:           s.host.UI(s.sh),
		Prompt:       s.prompt.WithMarks(prompt),
		Continuation: s.prompt.Continuation(),
		Language:     s,
		History:      editorHistory{Journal: s.journal, session: s},
		Suggester:    suggester,
		News:         s.news,
	})
}

// editorHistory is the journal as the editor has it.
type editorHistory struct {
	*history.Journal
	session *session
}

// Forget also has the rest of copsh drop the line, at once.
func (h editorHistory) Forget(line string) (keptIn string, err error) {
	defer h.session.host.UpdateBoard(h.session.sh)
	return h.Journal.Forget(line)
}

// news returns what has changed while the editor waits for a key: a prompt to show in place of the present one, with
// its marks, and a notice to print above it. Either may be empty.
func (s *session) news() (prompt, notice string) {
	prompt = s.prompt.Revised()
	return prompt, s.sh.UrgentJobNotices()
}

// readPlainly leaves editing to the terminal, if there is one.
func (s *session) readPlainly(prompt string) (string, error) {
	sh := s.sh
	ui := s.host.UI(sh)
	// A line cannot be put up for editing here, so it is only shown.
	if ui.Prefill != "" {
		ui.Note(ui.Prefill)
		ui.Prefill = ""
	}
	sh.PrintStderr(editor.Printable(prompt))
	text := ""
	for {
		row, err := s.readRow()
		text += row
		if errors.Is(err, io.EOF) && text != "" {
			return text, nil
		}
		if err != nil || !s.IsUnfinished(text) {
			return text, err
		}
		text += "\n"
		sh.PrintStderr(editor.Printable(s.prompt.Continuation()))
	}
}

// readRow reads stdin up to a newline. What was typed at a question, and did not answer it, comes first.
func (s *session) readRow() (string, error) {
	keyboard := s.host.UI(s.sh).Keys
	if line, isWhole := keyboard.TakeHeldLine(); isWhole {
		s.sh.PrintStderr(line + "\n")
		return line, nil
	}
	start := keyboard.TakeHeldText()
	s.sh.PrintStderr(start)

	var row []byte
	// Ctrl-C unwinds the function below, and this error is what remains.
	err := editor.ErrInterrupted
	s.sh.RunHookFunc(func() {
		input := s.sh.Input(0)
		input.WhileWaiting = s.sh.ReportJobsAtOnce
		row, err = input.ReadUntil(nil, '\n')
	})
	return start + string(row), err
}

// IsUnfinished reports whether more lines have to be read before a text can run.
func (s *session) IsUnfinished(text string) bool {
	return parse.Incomplete(text, s.sh.ParseOptions()) && !s.host.IsQuestion(s.sh, text)
}

// mayBeProse reports whether a line with an @ in it is for the model, or may yet turn out to be.
func (s *session) mayBeProse(line string) bool {
	if !strings.Contains(line, "@") {
		return false
	}
	firstWord := strings.Fields(line)[0]
	isPlainWord := !strings.ContainsAny(firstWord, "=/$({")
	isNoCommand := isPlainWord && !s.sh.IsCommandWord(firstWord)
	return isNoCommand || strings.Contains(line, "copsh ") || s.host.IsQuestion(s.sh, line)
}

// Complete returns the candidates for the word at the cursor of a command.
func (s *session) Complete(line string, cursor int) completion.Result {
	if s.mayBeProse(line) {
		if mention, ok := completion.Mention(s.sh, line, cursor); ok {
			return mention
		}
	}
	completer := completion.Completer{
		Shell:      s.sh,
		OwnChoices: copsh.Choices,
		Annex:      &s.annex,
		Known:      s.host.KnownChoices(s.sh),
	}
	return completer.Complete(line, cursor)
}

// hasHungUp reports whether the input is a terminal that has been closed.
func hasHungUp() bool {
	info, err := os.Stdin.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0 && sys.HasHungUp(syscall.Stdin)
}

// KeepWaiting is called now and then while the shell waits for a key. It runs pending traps, and reports false if a
// signal or $TMOUT has ended the shell.
func (s *session) KeepWaiting() bool {
	sh := s.sh
	if s.hasTimedOut() {
		s.prompt.IdleSince = time.Time{}
		sh.PrintStderr("\r\ntimed out waiting for input: auto-logout\r\n")
		s.exit()
	}
	sh.ClearInterrupt()
	// The editor is asked just before the shell, and may have missed a signal that has only now come. One more round
	// lets it take the line off the screen before a trap prints.
	if s.hasSeenSignal {
		s.hasSeenSignal = false
		sh.RunHook("")
	} else if sh.Process().Pending() {
		s.hasSeenSignal = true
		s.host.UI(sh).Keys.Wake()
	}
	return !sh.Ended()
}

func (s *session) hasTimedOut() bool {
	seconds, _ := s.sh.LimitVariable("TMOUT")
	since := s.prompt.IdleSince
	return seconds > 0 && !since.IsZero() && time.Since(since).Seconds() > float64(seconds)
}
