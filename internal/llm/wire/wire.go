// Package wire holds what the protocols of all providers have in common.
//
// Start with [Protocol], which each protocol's package implements. [Events] and [Pages] do the HTTP for it, and turn
// a failure into a [StatusError], a [Problem], a [Refusal] or [ErrCutOff].
package wire

import (
	"context"
	"encoding/json"
	"net/http"
)

// Endpoint is a model at a provider.
type Endpoint struct {
	BaseURL   string
	Model     string
	Key       string // "" if the server needs none
	Transport http.RoundTripper
	// Program and Environ are for a provider that is a process.
	Program string
	Environ []string
}

// Message is a turn of the user or the assistant.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// The roles.
const (
	User      = "user"
	Assistant = "assistant"
)

// Request is a conversation that the model is to continue.
// It has no sampling parameters such as temperature, since some models refuse them.
type Request struct {
	System   string // the instructions
	Messages []Message
	// Schema, if set, is the JSON Schema of the answer. It is only sent to Ollama, which can enforce it.
	Schema json.RawMessage
	// Cache says that the next request will start with this one. A provider that caches only on request is asked to.
	Cache bool
}

// CacheControl returns the member cache_control, or nil. At the top of a request it has Anthropic, also through
// OpenRouter, cache all of that request for five minutes.
func (r Request) CacheControl() json.RawMessage {
	if !r.Cache {
		return nil
	}
	return json.RawMessage(`{"type":"ephemeral"}`)
}

// All returns the messages, with the instructions as the first.
func (r Request) All() []Message {
	if r.System == "" {
		return r.Messages
	}
	return append([]Message{{Role: "system", Content: r.System}}, r.Messages...)
}

// Tokens estimates the size of a request. It counts bytes and not characters, since other scripts than English
// need both more bytes and more tokens for a character.
func (r Request) Tokens() (tokens int) {
	const (
		bytesPerToken    = 4
		tokensPerMessage = 4
	)
	for _, m := range r.All() {
		tokens += len(m.Content)/bytesPerToken + tokensPerMessage
	}
	return tokens
}

// Model is an entry of a provider's list.
type Model struct {
	ID   string
	Free bool
	// Remote is set if a local server only forwards the requests for it to the cloud.
	Remote bool
}

// Protocol is a way to talk to models.
type Protocol struct {
	// Stream sends a request, and passes on each piece of the answer as it comes. An empty piece only shows that
	// the server is still working.
	// It returns the tokens of the request and the answer, or 0, and no error only if the model finished normally.
	Stream func(ctx context.Context, e Endpoint, r Request, emit func(text string)) (tokens int, err error)
	// List returns the models of all pages.
	List func(ctx context.Context, e Endpoint) ([]Model, error)
}
