// Package llm sends requests to language models. It is the only way to one: features get a [Client] and never a
// protocol, so that no request can skip the masking of secrets.
//
// Start with [New] and [Client.Ask]. retry.go has the retries, the rotation of keys and the timeout, errors.go the
// advice that goes with an error, and place.go tells whether requests leave this machine. To add a provider, list it
// in [Providers]. If it speaks a new protocol, write a package beside anthropic and ollama that implements
// [wire.Protocol].
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"copsh/internal/config"
	"copsh/internal/llm/ollama"
	"copsh/internal/llm/wire"
	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/web"
)

type (
	// Request is a conversation that the model is to continue.
	Request = wire.Request
	// Message is one turn of a conversation.
	Message = wire.Message
	// Model is an entry of a provider's list.
	Model = wire.Model
)

// The roles of a message.
const (
	User      = wire.User
	Assistant = wire.Assistant
)

var (
	// ErrNoKey means that the provider needs an API key, and none was found.
	ErrNoKey = errors.New("no API key")
	// ErrEmpty means that the model finished normally and said nothing.
	ErrEmpty = errors.New("the answer was empty; ask again, or choose another model with copsh model")
	// ErrTooLong is what an error matches if the provider has refused the request for its size.
	ErrTooLong = errors.New("the request is too long")
)

// Client asks one model. It is not safe for concurrent use.
type Client struct {
	// Provider is where the model is served. Its Model is the one that is asked.
	Provider Provider
	// Masker hides the secrets in every request and error.
	Masker *secret.Masker

	endpoint wire.Endpoint
	keys     []string      // the one to try next comes first; just "" if the provider is used without a key
	timeout  time.Duration // for how long the server may be silent

	mayBeOllama bool         // the server may forward some models, and can say which
	place       ollama.Place // what it has said of this one
}

// New returns the client that the settings describe, and adds its keys to the masker. A provider that is a program
// is looked for and run with the directory and the environment of runContext.
func New(
	ctx context.Context, settings config.Settings, keys config.Keys, runContext cmdline.Command, masker *secret.Masker,
) (*Client, error) {
	provider, err := Chosen(settings, keys)
	if err != nil {
		return nil, err
	}
	provider.Model = cmp.Or(settings.Model, provider.Model)
	ollamaAddress := ollama.Address(keys.Env(ollama.HostVariable))
	address := cmp.Or(settings.BaseURL, provider.baseURL)
	if provider.Name == Ollama && address == "" {
		if !web.IsAddress(ollamaAddress) {
			return nil, errors.New("OLLAMA_HOST must be a host, a host and a port, or an http or https address")
		}
		address = ollamaAddress
	}
	endpoint := wire.Endpoint{
		BaseURL:   strings.TrimRight(address, "/"),
		Transport: web.Transport(keys.Env),
	}
	if provider.Name == Copilot {
		endpoint.Environ = runContext.Env
		if program := runContext.Which("copilot"); program != "" {
			endpoint.Program = runContext.Dir.Path(program)
		}
	} else if !web.IsAddress(endpoint.BaseURL) {
		const format = "base_url is %q; it must be the server's address, such as http://localhost:8080/v1"
		return nil, fmt.Errorf(format, masker.Mask(endpoint.BaseURL))
	}
	apiKeys, err := keys.Lookup(ctx, provider.Name, provider.Variable)
	if err != nil {
		return nil, err
	}
	if len(apiKeys) == 0 {
		if provider.needsKey() {
			return nil, ErrNoKey
		}
		apiKeys = []string{""}
	}
	masker.Hide(apiKeys...)
	return &Client{
		Provider: provider,
		Masker:   masker,
		endpoint: endpoint,
		keys:     apiKeys,
		timeout:  time.Duration(settings.TimeoutSeconds) * time.Second,

		mayBeOllama: provider.Name == Ollama || (provider.Name == Compatible && hasOllamasPort(address, ollamaAddress)),
	}, nil
}

// Masked returns a request as it would be sent.
func (c *Client) Masked(r Request) Request {
	r.System = c.Masker.Mask(r.System)
	r.Messages = slices.Clone(r.Messages)
	for i, m := range r.Messages {
		r.Messages[i].Content = c.Masker.Mask(m.Content)
	}
	return r
}
