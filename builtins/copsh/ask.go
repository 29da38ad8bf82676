package copsh

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	modelcontext "copsh/internal/copilot/context"
	"copsh/interp"
)

// The limits on a question, in characters: of what is piped to it, and of its own text.
const (
	maxAttached = 16000
	maxQuestion = 256 << 10
)

func (c *Copilot) ask(sh *interp.Shell, args []string) int {
	question := strings.TrimSpace(strings.Join(args, " "))
	if question == "" {
		newFlags(sh, "ask").Usage()
		return misuse
	}
	l, err := c.connect(sh)
	attached := ""
	if err == nil && isPiped(sh) {
		attached, err = l.attach(inputName(sh), sh.Input(0), maxAttached)
	}
	if err != nil {
		return complain(sh, err)
	}
	return l.answer(question, attached)
}

// inputName returns the file that stdin is, where the system tells.
func inputName(sh *interp.Shell) string {
	if path := sh.Process().Files.Get(0).Name(); strings.HasPrefix(path, "/") {
		return sh.AbbreviateHome(path)
	}
	return "the input"
}

// attach returns what is sent of an input.
func (l *link) attach(name string, input io.Reader, chars int) (string, error) {
	ends, err := modelcontext.ReadAttachment(input, chars)
	return l.excerpt(name, ends, err)
}

func (l *link) excerpt(name string, ends *modelcontext.Attachment, err error) (string, error) {
	if err != nil {
		return "", fmt.Errorf("%s %w", name, err)
	}
	text, notice := ends.Text(l.Mask)
	if notice != "" {
		l.c.UI(l.sh).Warn(name+" "+notice, "")
	}
	return text, nil
}

// Ask answers a line with ?? in it, or one that was taken for a question. It returns the status of the command that
// was chosen, or else of the asking.
func (c *Copilot) Ask(sh *interp.Shell, q Question) int {
	if q.Text == "" && q.Feeder == "" {
		return c.explain(sh, nil)
	}
	l, err := c.connect(sh)
	attached := ""
	switch {
	case err != nil && q.Guessed:
		complain(sh, err)
		return notFound
	case err != nil:
	case q.Guessed:
		err = l.agree(q.Text)
	case q.Feeder != "":
		attached, err = l.feed(q.Feeder)
	}
	if err != nil {
		return complain(sh, err)
	} else if q.Text == "" {
		q.Text = "Explain this output."
	}
	return l.answer(q.Text, attached)
}

// feed runs the commands before `| ??` as the stage of a pipeline that they are, and returns what is sent of their output.
func (l *link) feed(commands string) (string, error) {
	var ends *modelcontext.Attachment
	var output *os.File
	done := make(chan error, 1)
	l.sh.WithCapturedOutput(1, func(_ int, pipe *os.File) {
		output = pipe
		go func() {
			var err error
			ends, err = modelcontext.ReadAttachment(pipe, maxAttached)
			pipe.Close()
			done <- err
		}()
	}, func() { l.c.runTyped(l.sh, "( "+commands+"\n)") })
	defer output.Close()
	if status := l.sh.Status(); status == interrupted || status == stopped {
		return "", context.Canceled
	}
	var unread error
	if err := l.c.interruptible(l.sh, func(ctx context.Context) error {
		select {
		case unread = <-done:
		case <-ctx.Done():
		}
		return nil
	}); err != nil {
		return "", err
	}
	return l.excerpt("the output of "+strings.TrimSpace(commands), ends, unread)
}

// answer streams the answer to a question, and offers its commands.
func (l *link) answer(question, attached string) int {
	if len(question) > maxQuestion {
		return complain(l.sh, fmt.Errorf("the question is longer than %d KiB; pipe the long part in", maxQuestion>>10))
	}
	request := l.builder().Question(question, attached, l.earlier())
	question = l.builder().QuestionText(question, attached)
	answer, err := l.consult(request, false)
	if err != nil {
		return l.c.stopping(l.sh, err)
	}
	if l.remember(question, answer.Text); !l.c.showsMenus(l.sh) {
		return 0
	}
	chosen, _ := l.c.choose(l.sh, l.secrets.vet(l.fixesIn(answer.Text)))
	if chosen.Command == "" {
		return 0
	}
	l.c.mend(l.sh, chosen.Command, l.c.runFix(l.sh, chosen))
	return l.sh.Status()
}
