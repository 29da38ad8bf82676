// Package chat holds the state of `copsh chat`, apart from the terminal.
//
// Start at [Conversation], which has the turns so far and the files attached to them. rules.go finds the standing
// instructions, such as a persona, that shape a conversation.
package chat

import (
	"errors"
	"slices"
	"strings"

	"copsh/internal/copilot/answer"
	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/llm"
	"copsh/internal/plaintext"
)

// maxAttachmentChars limits an attachment however large the budget is.
const maxAttachmentChars = 4 << 20

// Conversation is the rules in force, the turns so far, and the attachments that wait for the next message.
type Conversation struct {
	// Budget is the most tokens that a request should have.
	Budget int
	// Briefing goes with the next message only. It is not kept in the turns, which would soon be full of old ones.
	Briefing string

	rules   []Rule
	turns   []llm.Message
	pending []string // attachments
	// sentTo has each text that was sent though the user did not type it, with the host that it last went to.
	sentTo map[string]string
}

// Add puts a rule in force, in place of any of the same name. A persona also replaces the default persona.
func (c *Conversation) Add(r Rule) {
	c.rules = slices.DeleteFunc(c.rules, func(old Rule) bool {
		return old.Name == r.Name || old.isDefault && r.isPersona
	})
	if r.Text != "" {
		c.rules = append(c.rules, r)
	}
}

// RuleNames returns the names of the rules in force.
func (c *Conversation) RuleNames() []string {
	var names []string
	for _, r := range c.rules {
		names = append(names, r.Name)
	}
	return names
}

func (c *Conversation) ruleTexts() []string {
	var texts []string
	for _, r := range c.rules {
		texts = append(texts, r.Text)
	}
	return texts
}

// MaxAttachmentChars returns how many characters an attachment may have. At about four characters to a token, that is
// three quarters of the budget.
func (c *Conversation) MaxAttachmentChars() int { return min(c.Budget*3, maxAttachmentChars) }

func estimateTokens(text string) int { return llm.Request{System: text}.Tokens() }

// Attach adds a text to the next message, unless it is there already, and returns its size in tokens.
func (c *Conversation) Attach(name, text string) (tokens int, err error) {
	text = modelcontext.Attached(name, text)
	if slices.Contains(c.pending, text) {
		return estimateTokens(text), nil
	}
	if len(c.pending) > 0 && estimateTokens(strings.Join(c.pending, "")+text) > c.Budget {
		return 0, errors.New(name +
			" does not fit beside what is attached; send that first, or raise chat_token_budget")
	}
	c.pending = append(c.pending, text)
	return estimateTokens(text), nil
}

// DropAttachments drops the attachments that have not been sent.
func (c *Conversation) DropAttachments() { c.pending = nil }

// Request returns the request for a new message, and how many of the oldest exchanges were left out to keep it within
// the budget. The conversation does not change until [Conversation.Record] is called.
func (c *Conversation) Request(message string) (r llm.Request, dropped int) {
	turn := llm.Message{Role: llm.User, Content: modelcontext.Briefed(c.Briefing, c.withAttachments(message))}
	return modelcontext.ChatWithin(c.Budget, c.ruleTexts(), append(slices.Clone(c.turns), turn))
}

func (c *Conversation) withAttachments(message string) string {
	return strings.Join(append(slices.Clone(c.pending), message), "\n\n")
}

// Room returns how many bytes the budget has left beside the rules, a new message and its attachments.
func (c *Conversation) Room(message string) int {
	const bytesPerToken = 4
	turn := llm.Message{Role: llm.User, Content: c.withAttachments(message)}
	used := modelcontext.Chat(c.ruleTexts(), []llm.Message{turn}).Tokens()
	return max(c.Budget-used, 0) * bytesPerToken
}

// untypedTexts returns the parts of the next request that the user did not type: rules from files and URLs, and
// attachments, whether new or in a turn that has not yet been dropped.
func (c *Conversation) untypedTexts() []string {
	var texts []string
	for _, r := range c.rules {
		if r.isFetched {
			texts = append(texts, r.Text)
		}
	}
	for text := range c.sentTo {
		if c.isInUserTurn(text) && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return append(texts, c.pending...)
}

func (c *Conversation) isInUserTurn(text string) bool {
	return slices.ContainsFunc(c.turns, func(m llm.Message) bool {
		return m.Role == llm.User && strings.Contains(m.Content, text)
	})
}

// UnsentTo returns the parts of the next request that the user did not type and that are new to a host, so that the
// user can be asked before they are sent.
func (c *Conversation) UnsentTo(host string) string {
	var unseen []string
	for _, text := range c.untypedTexts() {
		if c.sentTo[text] != host {
			unseen = append(unseen, text)
		}
	}
	return strings.Join(unseen, "\n\n")
}

// Record makes the request for a message, with the reply that a host gave to it, the conversation so far.
func (c *Conversation) Record(r llm.Request, message, reply, host string) {
	c.turns = append(slices.Clone(r.Messages[:len(r.Messages)-1]),
		llm.Message{Role: llm.User, Content: c.withAttachments(message)},
		llm.Message{Role: llm.Assistant, Content: reply},
	)
	sentTo := map[string]string{}
	for _, text := range c.untypedTexts() {
		sentTo[text] = host
	}
	c.sentTo = sentTo
	c.pending = nil
}

// Tokens estimates the size of the conversation.
func (c *Conversation) Tokens() int {
	return modelcontext.Chat(c.ruleTexts(), c.turns).Tokens() + estimateTokens(c.Briefing)
}

const (
	// fileNamePattern matches a relative path with an extension, such as src/main.go. No part starts with a dot.
	fileNamePattern = `((?:\w[\w-]*/)*\w[\w-]*\.[A-Za-z]\w*)`
	// nameAfterFence matches the end of what follows a fence, as in `python:app.py` or `python title="app.py"`.
	nameAfterFence = `(?:^|[\s:="])` + fileNamePattern + `"?$`
	// nameInComment matches a first line such as `# app.py` or `// File: main.go`.
	nameInComment = `^(?:#|//|--) *(?i:file(?:name)?: *)?` + fileNamePattern + ` *\n`
)

// FileName returns the name that a block of code gives itself, or "". The name is never that of a hidden file, nor of
// one outside the working directory.
func FileName(b answer.Block) string {
	if name := plaintext.FirstMatch(nameAfterFence, b.Info); name != "" {
		return name
	}
	return plaintext.FirstMatch(nameInComment, b.Code)
}
