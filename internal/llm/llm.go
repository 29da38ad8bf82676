// Package llm is the one way to a model. Features get a [Client] and never a provider, so no request skips masking.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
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
	// Request is a conversation that waits for the model's turn.
	Request = wire.Request
	// Message is one turn.
	Message = wire.Message
	// Model is an entry of a provider's list.
	Model = wire.Model
)

// The roles of a message.
const (
	User      = wire.User
	Assistant = wire.Assistant
)

// maxAnswer bounds the bytes of an answer.
const maxAnswer = 1 << 20

var (
	// ErrNoKey is a provider that needs a key and has none.
	ErrNoKey = errors.New("no API key")
	// ErrEmpty is an answer that is whole, and says nothing.
	ErrEmpty = errors.New("the answer was empty; ask again, or choose another model with copsh model")
)

// Client asks one model.
type Client struct {
	// Provider is where the model is served. Its Model is the one that is asked.
	Provider Provider
	// Masker hides the secrets in every request and error.
	Masker *secret.Masker

	endpoint wire.Endpoint
	keys     []string // the one that last worked first; "" alone if there is none
	patience time.Duration
}

// Progress tells the caller how a request is getting on. Either member may be nil.
type Progress struct {
	// Text receives each piece of the answer as it arrives. A piece is never empty.
	Text func(piece string)
	// Waiting is called before the client pauses to try a busy server again.
	Waiting func(pause time.Duration)
}

func (p Progress) text(piece string) {
	if p.Text != nil && piece != "" {
		p.Text(piece)
	}
}

func (p Progress) waiting(pause time.Duration) {
	if p.Waiting != nil {
		p.Waiting(pause)
	}
}

// New returns the client that the settings describe, for a shell in which a command would run as here does.
// It adds its keys to the masker.
func New(ctx context.Context, s config.Settings, keys config.Keys, here cmdline.Command, masker *secret.Masker) (*Client, error) {
	p, err := Chosen(s, keys)
	if err != nil {
		return nil, err
	}
	c := &Client{Provider: p, Masker: masker, patience: time.Duration(s.TimeoutSeconds) * time.Second}
	c.Provider.Model = cmp.Or(s.Model, p.Model)
	c.endpoint = wire.Endpoint{BaseURL: strings.TrimRight(cmp.Or(s.BaseURL, p.baseURL), "/"), Transport: web.Transport(keys.Env)}
	if p.Name == Copilot {
		if c.endpoint.Environ = here.Env; here.Which("copilot") != "" {
			c.endpoint.Program = here.Dir.Path(here.Which("copilot"))
		}
	} else if !web.IsAddress(c.endpoint.BaseURL) {
		return nil, fmt.Errorf("base_url is %q; it must be the server's address, such as http://localhost:8080/v1", masker.Mask(c.endpoint.BaseURL))
	}
	switch c.keys, err = keys.Of(ctx, p.Name, p.Variable); {
	case err != nil:
		return nil, err
	case len(c.keys) == 0 && p.KeyPage != "":
		return nil, ErrNoKey
	case len(c.keys) == 0:
		c.keys = []string{""}
	}
	masker.Hide(c.keys...)
	return c, nil
}

// Host returns where requests end up.
func (c *Client) Host() string {
	if ollama.IsCloud(c.Provider.Model) && (c.Provider.Name == Ollama || c.Provider.Name == Compatible) {
		return "ollama.com"
	}
	return c.server()
}

// server returns where they go first.
func (c *Client) server() string {
	if c.Provider.Name == Copilot {
		return "GitHub Copilot"
	}
	address, _ := url.Parse(c.endpoint.BaseURL)
	return address.Host
}

// Local reports whether requests stay on this machine. A hosted provider's never count as doing so, since a server
// on loopback that stands for one is likely a proxy.
func (c *Client) Local() bool {
	if c.Provider.Name != Ollama && c.Provider.Name != Compatible || ollama.IsCloud(c.Provider.Model) {
		return false
	}
	address, _ := url.Parse(c.endpoint.BaseURL)
	return address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
}

// Masked returns a request as it would be sent.
func (c *Client) Masked(r Request) Request {
	r.System, r.Messages = c.Masker.Mask(r.System), slices.Clone(r.Messages)
	for i, m := range r.Messages {
		r.Messages[i].Content = c.Masker.Mask(m.Content)
	}
	return r
}

// Answer is what a model has said, without its reasoning.
type Answer struct {
	Text string
	// Tokens is the size of the request and the answer, or 0 if the provider does not tell.
	Tokens int
}

// Ask sends a request, passes on the answer as it comes, and returns all of it. With an error,
// whatever came is incomplete and must not be acted on.
func (c *Client) Ask(ctx context.Context, r Request, progress Progress) (a Answer, err error) {
	if err := c.settleModel(ctx, progress); err != nil {
		return a, err
	}
	r = c.Masked(r)
	var text answerText
	err = c.try(ctx, progress, func(ctx context.Context, e wire.Endpoint, alive func()) (begun bool, err error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		received := 0
		a.Tokens, err = c.Provider.protocol.Stream(ctx, e, r, func(piece string) {
			alive()
			if received += len(piece); received > maxAnswer {
				cancel()
			} else if visible := text.add(piece); visible != "" {
				progress.text(visible)
			}
		})
		if received > maxAnswer {
			err = fmt.Errorf("the answer is longer than %d bytes", maxAnswer)
		}
		return received > 0, err
	})
	if err != nil {
		return Answer{}, err
	}
	if rest := text.flush(); rest != "" {
		progress.text(rest)
	}
	if a.Text = text.final(); a.Text == "" {
		return Answer{}, ErrEmpty
	}
	return a, nil
}

// Models returns the provider's list.
func (c *Client) Models(ctx context.Context, progress Progress) (models []Model, err error) {
	err = c.try(ctx, progress, func(ctx context.Context, e wire.Endpoint, _ func()) (begun bool, err error) {
		models, err = c.Provider.protocol.List(ctx, e)
		return false, err
	})
	return models, err
}

// settleModel gives Ollama, which has no default, the latest model that runs on this machine.
func (c *Client) settleModel(ctx context.Context, progress Progress) error {
	if c.Provider.Model != "" || c.Provider.Name != Ollama {
		return nil
	}
	models, err := c.Models(ctx, progress)
	i := slices.IndexFunc(models, func(m Model) bool { return !m.Remote && !strings.Contains(m.ID, "embed") })
	if i < 0 {
		return cmp.Or(err, errors.New("no model is installed in Ollama; get one with ollama pull, or name one with copsh model"))
	}
	c.Provider.Model = models[i].ID
	return nil
}
