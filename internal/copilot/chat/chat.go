// Package chat is what copsh chat knows apart from the terminal: a conversation within its budget, the rules that
// shape it, and the picture of a project.
package chat

import (
	"errors"
	"slices"
	"strings"

	"copsh/internal/copilot/answer"
	"copsh/internal/copilot/brief"
	"copsh/internal/llm"
	"copsh/internal/plaintext"
)

const instructions = "You talk with someone in a terminal. Put code in fenced blocks that name their language. " + brief.Data

// Conversation is the rules, the turns so far, and what waits to go with the next.
type Conversation struct {
	// Budget is the most tokens that a request should have.
	Budget int

	rules   []Rule
	turns   []llm.Message
	waiting []string
	// sent are the texts that the user did not type, each with the host that last had it.
	sent map[string]string
}

// Add puts a rule in force. The default persona gives way to any other.
func (c *Conversation) Add(r Rule) {
	c.rules = slices.DeleteFunc(c.rules, func(old Rule) bool { return old.Name == r.Name || old.isDefault && r.isPersona })
	if r.Text != "" {
		c.rules = append(c.rules, r)
	}
}

// RuleNames returns those of the rules in force.
func (c *Conversation) RuleNames() (names []string) {
	for _, r := range c.rules {
		names = append(names, r.Name)
	}
	return names
}

// Room returns how many characters an attachment may have: three quarters of the budget.
func (c *Conversation) Room() int {
	const most = 4 << 20
	return min(c.Budget*3, most)
}

func tokensOf(text string) int { return llm.Request{System: text}.Tokens() }

// Attach adds a text to the next message, and returns its tokens.
func (c *Conversation) Attach(name, text string) (tokens int, err error) {
	text = "Contents of " + name + ":\n" + strings.TrimRight(text, "\n") + "\n(End of " + name + ".)"
	if slices.Contains(c.waiting, text) {
		return tokensOf(text), nil
	} else if len(c.waiting) > 0 && tokensOf(strings.Join(c.waiting, "")+text) > c.Budget {
		return 0, errors.New(name + " does not fit beside what is attached; send that first, or raise chat_token_budget")
	}
	c.waiting = append(c.waiting, text)
	return tokensOf(text), nil
}

// Withdraw drops the attachments that wait.
func (c *Conversation) Withdraw() { c.waiting = nil }

func (c *Conversation) request() llm.Request {
	system := instructions
	for _, r := range c.rules {
		system += "\n\n" + r.Text
	}
	return llm.Request{System: system, Messages: slices.Clip(c.turns)}
}

// Request returns the one for a message. Past the budget the oldest turns are left out, and it says how many.
// The rules and the message always stay.
func (c *Conversation) Request(message string) (r llm.Request, dropped int) {
	r = c.request()
	r.Messages = append(r.Messages, llm.Message{Role: llm.User, Content: strings.Join(append(slices.Clip(c.waiting), message), "\n\n")})
	for ; len(r.Messages) > 1 && r.Tokens() > c.Budget; dropped++ {
		r.Messages = r.Messages[2:]
	}
	return r, dropped
}

// extras returns the texts that the user did not type and that may still be sent.
func (c *Conversation) extras() (texts []string) {
	for _, r := range c.rules {
		if r.isFetched {
			texts = append(texts, r.Text)
		}
	}
	for text := range c.sent {
		if slices.ContainsFunc(c.turns, func(m llm.Message) bool { return m.Role == llm.User && strings.Contains(m.Content, text) }) &&
			!slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return append(texts, c.waiting...)
}

// Unseen returns what a host would be sent for the first time, beyond what the user has typed.
func (c *Conversation) Unseen(host string) string {
	return strings.Join(slices.DeleteFunc(c.extras(), func(text string) bool { return c.sent[text] == host }), "\n\n")
}

// Record adds a request that a host has answered.
func (c *Conversation) Record(r llm.Request, answer, host string) {
	c.turns = append(slices.Clip(r.Messages), llm.Message{Role: llm.Assistant, Content: answer})
	sent := map[string]string{}
	for _, text := range c.extras() {
		sent[text] = host
	}
	c.sent, c.waiting = sent, nil
}

// Tokens estimates the size of the conversation.
func (c *Conversation) Tokens() int { return c.request().Tokens() }

// FileName returns the name that a block gives itself, after its fence or in a comment on its first line, or "".
// It is never hidden, nor outside the directory.
func FileName(b answer.Block) string {
	const name = `((?:\w[\w-]*/)*\w[\w-]*\.[A-Za-z]\w*)`
	if found := plaintext.FirstMatch(`(?:^|[\s:="])`+name+`"?$`, b.Info); found != "" {
		return found
	}
	return plaintext.FirstMatch(`^(?:#|//|--) *(?i:file(?:name)?: *)?`+name+` *\n`, b.Code)
}
