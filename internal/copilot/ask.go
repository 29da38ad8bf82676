package copilot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/copilot/rule"
	"copsh/internal/llm"
)

const (
	// MaxAttachment is how many characters are sent of what is piped to a question.
	MaxAttachment = 16000
	// maxMentionedChars is how many are sent of all the files that it names with an @.
	maxMentionedChars = 2 * MaxAttachment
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
	// hasContext is set if more was sent than a typed question, or if that was private.
	hasContext bool
	// isAboutOutput is set if the question came with a command's output. lastFailure was the shell's latest then.
	isAboutOutput bool
	lastFailure   *keptFailure
}

// Ask answers a typed question, and offers the commands in the answer. It returns the status of the one that ran, or
// 0 if none did.
func (m *ModelSession) Ask(question Question) (status int, err error) {
	attached := ""
	if question.Feeder != "" {
		attached, err = m.attachOutput(question.Feeder)
	}
	if err != nil {
		return 0, err
	}
	if question.Text == "" {
		question.Text = "Explain this output."
	}
	return m.answer(question, attached)
}

// AskAbout is Ask for a question with some input attached. The name is for messages about that input.
func (m *ModelSession) AskAbout(question, name string, input io.Reader) (status int, err error) {
	attached, err := m.attach(name, input, MaxAttachment)
	if err != nil {
		return 0, err
	}
	if attached != "" && (holdsSecrets(name) || m.copilot.linePrintsSecrets()) {
		attached = m.withhold(name)
	}
	return m.answer(Question{Text: question}, attached)
}

// attachOutput runs the commands before `| ??` in a subshell, as the stage of a pipeline that they are, and returns
// what is sent of their output.
func (m *ModelSession) attachOutput(commands string) (string, error) {
	result := m.copilot.run(RunRequest{Line: "( " + commands + "\n)", Output: ToModel})
	outcome := result.Outcome
	name := "the output of " + strings.TrimSpace(commands)
	if errors.Is(outcome.AttachmentError, context.Canceled) {
		return "", context.Canceled
	}
	if outcome.AttachmentError != nil {
		return "", fmt.Errorf("%s %w", name, outcome.AttachmentError)
	}
	if result.Entry.PrintsSecrets {
		return m.withhold(name), nil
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
	m.learnSecrets()
	text, cutNotice := attachment.Text(m.secrets.masker)
	if cutNotice != "" {
		m.copilot.warn(name+" "+cutNotice, "")
	}
	return text
}

func (m *ModelSession) answer(question Question, attached string) (status int, err error) {
	if len(question.Text) > maxQuestion {
		return 0, fmt.Errorf("the question is longer than %d KiB; pipe the long part in", maxQuestion>>10)
	}
	request := shareRequest{
		subject:       "my question",
		typed:         question.Text,
		briefingBytes: modelcontext.MaxBriefing,
		fileChars:     maxMentionedChars,
	}
	if question.Guessed {
		// The line may have been meant as a command, and not for the model's eyes.
		request.untyped = question.Text
	}
	var others []string
	hasAttachment := strings.TrimSpace(attached) != ""
	if hasAttachment {
		request.subject = "my question and its piped input"
		others = append(others, "piped input")
	}
	earlier := m.earlierTurns()
	request.followsUp = earlier != nil
	along, err := m.share(request)
	if err != nil {
		return 0, err
	}
	if along.isRefused && m.copilot.session.lastAnswer.hasContext {
		earlier = nil
	}
	if earlier != nil {
		others = append(others, "last answer")
	}
	m.noteShared(along, others...)

	builder := m.contextBuilder()
	turn := along.files.text() + builder.QuestionText(question.Text, attached)
	toModel := builder.Question(along.briefing.Text, turn, earlier)
	reply, err := m.ask(toModel, showAsItComes)
	if err != nil {
		return 0, err
	}
	c := m.copilot
	m.keepForFollowUp(exchange{
		question:      turn,
		answer:        reply.Text,
		hasContext:    hasAttachment || along.text() != "" || c.shell.InPrivateLine(),
		isAboutOutput: hasAttachment,
	})

	if !c.user.Presence().SeesAnswers {
		return 0, nil
	}
	proposed := m.proposeAfter(toModel, reply.Text, editSite{here: c.Command()})
	chosen, _ := c.chooseFix(c.vetFixes(m.secrets, m.fixesIn(proposed, rule.Failure{})))
	if chosen == nil {
		return 0, nil
	}
	return c.runChosen(*chosen), nil
}

// runChosen carries out a command or an edit from an answer, offers fixes if that fails, and returns the last status.
func (c *Copilot) runChosen(fix rule.Fix) (status int) {
	result, ranLine := c.runFix(fix, c.shell.Dir())
	if !ranLine {
		return result.Outcome.Status
	}
	return c.Repair(result)
}

// keepForFollowUp lets the next question refer to this one, as in `?? and on macOS`. The briefing is not kept, since
// the next question gets its own.
func (m *ModelSession) keepForFollowUp(e exchange) {
	e.question = m.mask(e.question)
	e.host = m.client.Host()
	e.at = time.Now()
	e.lastFailure = m.copilot.session.lastFailure
	m.copilot.session.lastAnswer = e
}

// earlierTurns returns the last exchange, if it is recent and this host has already seen it.
func (m *ModelSession) earlierTurns() []llm.Message {
	last := m.copilot.session.lastAnswer
	if last.host != m.client.Host() || time.Since(last.at) >= followUpTime {
		return nil
	}
	// Once something else has failed, "why did that fail" no longer means the output of the last exchange.
	if last.isAboutOutput && last.lastFailure != m.copilot.session.lastFailure {
		return nil
	}
	m.secrets.masker.AssumeMasked(last.question)
	return []llm.Message{{Role: llm.User, Content: last.question}, {Role: llm.Assistant, Content: last.answer}}
}
