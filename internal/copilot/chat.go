package copilot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"copsh/internal/config"
	"copsh/internal/copilot/answer"
	"copsh/internal/copilot/chat"
	"copsh/internal/copilot/rule"
	"copsh/internal/llm"
	"copsh/internal/secret"
)

// Chat is a conversation with a model.
type Chat struct {
	model        *ModelSession
	conversation *chat.Conversation
	rules        chat.Rules
	lastShared   chatShare
}

// chatShare is what went along with a chat's last message.
type chatShare struct {
	shared
	host string
	// lastLine is the number of the transcript's last entry at that time.
	lastLine int
}

// ChatReply is the model's answer to a message, with the size of the conversation after it.
type ChatReply struct {
	Text string
	// Tokens is the provider's count, unless IsEstimate is set.
	Tokens     int
	IsEstimate bool
	Budget     int
	// DroppedTurns is how many of the oldest turns were left out to stay within the budget.
	DroppedTurns int

	proposed proposal
}

// StartChat starts a conversation with the default persona.
func (c *Copilot) StartChat() (*Chat, error) {
	model, err := c.Connect()
	if err != nil {
		return nil, err
	}
	started := &Chat{model: model, rules: chat.Rules{Dir: config.Dir(c.get), Here: c.Command(), Env: c.get}}
	return started, started.Clear()
}

// Model returns the model's name, which may be "", and the host that serves it.
func (ch *Chat) Model() (name, host string) {
	return ch.model.client.Provider.Model, ch.model.client.Host()
}

// Clear starts again, with the default persona.
func (ch *Chat) Clear() error {
	persona, err := ch.rules.Default()
	ch.conversation = &chat.Conversation{Budget: ch.model.settings.ChatTokenBudget}
	ch.conversation.Add(persona)
	ch.lastShared = chatShare{}
	return err
}

// RulesInForce returns the names of the conversation's rules.
func (ch *Chat) RulesInForce() []string { return ch.conversation.RuleNames() }

// KnownRules returns the names of the personas and of the user's aliases.
func (ch *Chat) KnownRules() ([]string, error) { return ch.rules.Names() }

// AddRule puts a persona, an alias, a file or a URL in force.
func (ch *Chat) AddRule(name string) error {
	return ch.model.copilot.cancellable(func(ctx context.Context) error {
		found, err := ch.rules.Find(ctx, name)
		if err != nil {
			return err
		}
		ch.conversation.Add(found)
		return nil
	})
}

// AttachFile adds the content of a file to the next message, and returns its size in tokens. name is the file as the
// user wrote it, and path is absolute.
func (ch *Chat) AttachFile(name, path string, content io.Reader) (tokens int, err error) {
	// Another project's .env file has secrets that the shell does not know.
	if base := filepath.Base(name); secret.IsSecretFile(base) && strings.Contains(base, ".env") {
		values, _ := config.ReadDotEnv(path) // whatever looks like a secret is still masked
		for variable, value := range values {
			ch.model.secrets.masker.AddDotEnvEntry(variable, value, false)
		}
	}
	text, err := ch.model.attach(name, content, ch.conversation.MaxAttachmentChars())
	if err != nil {
		return 0, err
	}
	return ch.conversation.Attach(name, text)
}

// AttachProject adds the project's tree and key files to the next message, and returns their size in tokens.
func (ch *Chat) AttachProject() (tokens int, err error) {
	c := ch.model.copilot
	// A misspelt plugin would leave its files out, so the user is told.
	c.WarnOfSettings()
	text := ch.model.contextBuilder().Project(c.Command(), ch.conversation.MaxAttachmentChars())
	return ch.conversation.Attach("the project", text)
}

// ChangeModel goes on with another model, for this chat only.
func (ch *Chat) ChangeModel(request ModelRequest) (ModelChoice, error) {
	c := ch.model.copilot
	choice, err := c.pickModel(ch.model.settings, request)
	if err != nil || !choice.IsChosen {
		return choice, err
	}
	next, err := c.connectTo(choice.settings)
	if errors.Is(err, llm.ErrNoKey) {
		return ModelChoice{}, fmt.Errorf("%w; run copsh auth %s", err, choice.settings.Provider)
	}
	if err != nil {
		return ModelChoice{}, err
	}
	// The turns so far were masked with the old secrets.
	next.switchSecrets(ch.model.secrets)
	ch.model = next
	return choice, nil
}

// Say sends a message with what is attached to it, and shows the answer as it comes.
func (ch *Chat) Say(message string) (ChatReply, error) {
	if len(message) > maxQuestion {
		const advice = "put it in a file, and /read that"
		return ChatReply{}, fmt.Errorf("the message is longer than %d KiB; %s", maxQuestion>>10, advice)
	}
	host := ch.model.client.Host()
	if err := ch.addShared(message, host); err != nil {
		ch.conversation.DropAttachments()
		return ChatReply{}, err
	}
	result, err := ch.exchange(ch.model.mask(message))
	if err != nil {
		return ChatReply{}, err
	}
	askAgain := func(reason string) (string, error) {
		second, err := ch.exchange(ch.model.mask(reason))
		if err == nil {
			second.DroppedTurns += result.DroppedTurns
			result = second
		}
		return second.Text, err
	}
	proposed := ch.model.propose(result.Text, editSite{here: ch.model.copilot.Command()}, askAgain)
	result.proposed = proposed
	return result, nil
}

// exchange sends a masked message, and adds it to the conversation with its answer.
func (ch *Chat) exchange(message string) (ChatReply, error) {
	request, dropped := ch.conversation.Request(message)
	reply, err := ch.model.ask(request, showAsItComes)
	if err != nil {
		return ChatReply{}, err
	}
	ch.conversation.Record(request, message, reply.Text, ch.model.client.Host())

	result := ChatReply{Text: reply.Text, Tokens: reply.Tokens, Budget: ch.conversation.Budget, DroppedTurns: dropped}
	if reply.Tokens == 0 {
		result.Tokens = ch.conversation.Tokens()
		result.IsEstimate = true
	}
	return result, nil
}

// addShared gives the next message its briefing and the files that it names, with the user's agreement.
func (ch *Chat) addShared(message, host string) error {
	m := ch.model
	room := ch.conversation.Room(message)
	request := shareRequest{
		subject:       "my message",
		typed:         message,
		untyped:       ch.conversation.UnsentTo(host),
		briefingBytes: min(briefingWithin(ch.conversation.Budget), room),
	}
	request.fileChars = min(room-request.briefingBytes, ch.conversation.MaxAttachmentChars())
	if request.untyped != "" {
		request.subject = "my message and what I attached"
	}

	// The user is not asked at each message. A refusal lasts, and so does a briefing until another line has run.
	previous := ch.lastShared
	lastLine := m.copilot.session.transcript.LastNumber()
	isSettled := previous.isRefused || previous.briefing.Text != "" && previous.lastLine == lastLine
	keepsPrevious := m.sharing() == config.ShareAsk && previous.host == host && isSettled
	if keepsPrevious {
		request.briefingBytes = 0
	}
	along, err := m.share(request)
	if err != nil {
		return err
	}
	if keepsPrevious && !along.isRefused {
		along.briefing = previous.briefing
		along.isRefused = previous.isRefused
	}

	for _, file := range along.files {
		if _, err := ch.conversation.Attach(file.name, file.text); err != nil {
			return err
		}
	}
	ch.conversation.Briefing = along.briefing.Text
	ch.lastShared = chatShare{shared: along, host: host, lastLine: lastLine}
	m.noteShared(along)
	return nil
}

// Commands returns the edits and the commands in a reply that can be offered.
func (ch *Chat) Commands(reply ChatReply) []rule.Fix {
	c := ch.model.copilot
	if !c.user.Presence().SeesAnswers {
		return nil
	}
	return c.vetFixes(ch.model.secrets, ch.model.fixesIn(reply.proposed, rule.Failure{}))
}

// Remaining returns some commands without one that has run. Their risks are judged again, since it may have changed
// the directory or the files.
func (ch *Chat) Remaining(commands []rule.Fix, ran rule.Fix) []rule.Fix {
	for i := range commands {
		commands[i].Risks = nil
	}
	return ch.model.copilot.vetFixes(ch.model.secrets, commands, ran.Command)
}

// Offer shows a menu of some commands and some other choices. It runs the command that is chosen and returns that, or
// else returns the index of the other choice, which may be [Dismissed].
func (ch *Chat) Offer(commands []rule.Fix, others []string) (ran *rule.Fix, other int) {
	c := ch.model.copilot
	ran, other = c.chooseFix(commands, others...)
	if ran != nil {
		c.runChosen(*ran)
	}
	return ran, other
}

// Undoably runs a function that writes the file at an absolute path, after saving a checkpoint of that.
func (ch *Chat) Undoably(path string, write func() error) error {
	saved := ch.model.copilot.beginCheckpoint("save " + filepath.Base(path))
	defer saved.end()
	saved.saveFiles(path)
	return write()
}

// CodeToSave returns a block of an answer as it may be written to a file. Where a secret was shown as $NAME, only a
// shell script is of any use, since nothing else expands the name.
func (ch *Chat) CodeToSave(block answer.Block) (string, error) {
	masker := ch.model.secrets.masker
	standIn := masker.FindStandIn(block.Code)
	restored, ok := masker.Restore(block.Code)
	if ok && block.IsShell() && standIn != secret.Placeholder {
		return restored, nil
	}
	if standIn != "" {
		return "", fmt.Errorf("this block has %s where a secret belongs, and is not saved", standIn)
	}
	return block.Code, nil
}
