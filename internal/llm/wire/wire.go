// Package wire holds what the protocols of all providers have in common.
package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// Endpoint is a model at a provider.
type Endpoint struct {
	BaseURL, Model, Key string
	Transport           http.RoundTripper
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

// Request is a conversation that waits for the assistant's turn. It has no sampling parameters, which some models refuse.
type Request struct {
	System   string
	Messages []Message
	// Schema, if set, is the JSON Schema of the answer. Only a server that can hold any model to it is told.
	Schema json.RawMessage
}

// All returns the messages, with the instructions as the first.
func (r Request) All() []Message {
	if r.System == "" {
		return r.Messages
	}
	return append([]Message{{"system", r.System}}, r.Messages...)
}

// Tokens estimates the size of a request. English has about four bytes to a token, and other scripts fewer characters.
func (r Request) Tokens() (tokens int) {
	const bytesPerToken, perMessage = 4, 4
	for _, m := range r.All() {
		tokens += len(m.Content)/bytesPerToken + perMessage
	}
	return tokens
}

// Model is an entry of a provider's list.
type Model struct {
	ID   string
	Free bool
	// Remote is set if a local server only forwards to it.
	Remote bool
}

// Protocol is a way to talk to models.
type Protocol struct {
	// Stream sends a request, and passes on each piece of the answer as it comes. An empty piece is a sign of life.
	// It returns the tokens of the request and the answer, or 0, and no error only if the model finished normally.
	Stream func(ctx context.Context, e Endpoint, r Request, emit func(text string)) (tokens int, err error)
	// List returns the models of all pages.
	List func(ctx context.Context, e Endpoint) ([]Model, error)
}

// ErrCutOff is an answer that stopped before its end.
var ErrCutOff = errors.New("the answer was cut off")

// Finish returns nil for a protocol's normal reason to stop, and else ErrCutOff.
func Finish(reason, normal string) error {
	switch reason {
	case normal:
		return nil
	case "":
		return ErrCutOff
	}
	return fmt.Errorf("%w (finish reason: %s)", ErrCutOff, reason)
}
