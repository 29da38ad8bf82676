package copilot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/llm"
)

const (
	// MaxAttachment is how many characters are sent of what is piped to a question.
	MaxAttachment = 16000
	// maxQuestion is the limit on the bytes of a question or a message of a chat.
	maxQuestion = 256 << 10
	// followUpTime is for how long a question may refer to the one before it.
	followUpTime = 30 * time.Minute
)

// exchange is the last question and its answer, with secrets masked.
type exchange struct {
	question, answer string
	host             string
	at               time.Time
}

// Ask answers a typed question, and offers the commands in the answer. It returns the status of the one that ran, or
// 0 if none did.
func (m *ModelSession) Ask(question Question) (status int, err error) {
	attached := ""
	if question.Guessed {
		// The line may have been meant as a command, and not for the model's eyes.
		err = m.agree(question.Text)
	} else if question.Feeder != "" {
		attached, err = m.attachOutput(question.Feeder)
	}
	if err != nil {
		return 0, err
	}
	if question.Text == "" {
		question.Text = "Explain this output."
	}
	return m.answer(question.Text, attached)
}

// AskAbout is Ask for a question with some input attached. The name is for messages about that input.
func (m *ModelSession) AskAbout(question, name string, input io.Reader) (status int, err error) {
	attached, err := m.attach(name, input, MaxAttachment)
	if err != nil {
		return 0, err
	}
	return m.answer(question, attached)
}

// attachOutput runs the commands before `| ??` in a subshell, as the stage of a pipeline that they are, and returns
// what is sent of their output.
func (m *ModelSession) attachOutput(commands string) (string, error) {
	outcome := m.copilot.run(RunRequest{Line: "( " + commands + "\n)", Output: ToModel}).Outcome
	name := "the output of " + strings.TrimSpace(commands)
	if errors.Is(outcome.AttachmentError, context.Canceled) {
		return "", context.Canceled
	}
	if outcome.AttachmentError != nil {
		return "", fmt.Errorf("%s %w", name, outcome.AttachmentError)
	}
	return m.attachmentText(name, outcome.Attachment), nil
}

// attach reads an input, and returns at most some characters of it, masked.
func (m *ModelSession) attach(name string, input io.Reader, chars int) (string, error) {
	attachment, err := modelcontext.ReadAttachment(input, chars)
	if err != nil {
		return "", fmt.Errorf("%s %w", name, err)
	}
	return m.attachmentText(name, attachment), nil
}

func (m *ModelSession) attachmentText(name string, attachment *modelcontext.Attachment) string {
	text, cutNotice := attachment.Text(m.secrets.masker)
	if cutNotice != "" {
		m.copilot.warn(name+" "+cutNotice, "")
	}
	return text
}

func (m *ModelSession) answer(question, attached string) (status int, err error) {
	if len(question) > maxQuestion {
		return 0, fmt.Errorf("the question is longer than %d KiB; pipe the long part in", maxQuestion>>10)
	}
	builder := m.contextBuilder()
	reply, err := m.ask(builder.Question(question, attached, m.earlierTurns()), showAsItComes)
	if err != nil {
		return 0, err
	}
	m.keepForFollowUp(builder.QuestionText(question, attached), reply.Text)

	c := m.copilot
	if !c.user.Presence().SeesAnswers {
		return 0, nil
	}
	chosen, _ := c.chooseFix(c.vetFixes(m.secrets, m.fixesIn(reply.Text)))
	if chosen == nil {
		return 0, nil
	}
	return c.Repair(c.run(RunRequest{Line: chosen.Command, Variables: chosen.FromDotEnv})), nil
}

// keepForFollowUp lets the next question refer to this one, as in `?? and on macOS`.
func (m *ModelSession) keepForFollowUp(question, answer string) {
	m.copilot.session.lastAnswer = exchange{
		question: m.mask(question),
		answer:   answer,
		host:     m.client.Host(),
		at:       time.Now(),
	}
}

// earlierTurns returns the last exchange, if it is recent and this host has already seen it.
func (m *ModelSession) earlierTurns() []llm.Message {
	last := m.copilot.session.lastAnswer
	if last.host != m.client.Host() || time.Since(last.at) >= followUpTime {
		return nil
	}
	m.secrets.masker.AssumeMasked(last.question)
	return []llm.Message{{Role: llm.User, Content: last.question}, {Role: llm.Assistant, Content: last.answer}}
}
