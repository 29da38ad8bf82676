package llm

import (
	"context"
	"fmt"
	"strings"
	"time"

	"copsh/internal/llm/anthropic"
	"copsh/internal/llm/ollama"
	"copsh/internal/llm/wire"
)

// maxAnswerBytes stops a model or a server that never ends its answer.
const maxAnswerBytes = 1 << 20

// Answer is what a model has said, without its reasoning.
type Answer struct {
	Text string
	// Tokens is the size of the request and the answer, or 0 if the provider does not tell.
	Tokens int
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

// Ask masks a request, sends it, and returns the whole answer. After an error, the pieces that progress has received
// are incomplete and must not be acted on: `rm -rf build/tmp` may have been cut off after `build`.
func (c *Client) Ask(ctx context.Context, r Request, progress Progress) (Answer, error) {
	if err := c.chooseOllamaModel(ctx, progress); err != nil {
		return Answer{}, err
	}
	r = c.Masked(r)
	if c.Host() == ollama.CloudHost {
		r.Schema = nil // only an Ollama that runs the model can enforce it
	}
	r.Cache = r.Cache && c.cachesOnlyOnRequest()
	var text answerText
	var tokens int
	send := func(ctx context.Context, e wire.Endpoint, resetTimeout func()) (begun bool, err error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		text = answerText{} // an earlier attempt may have got as far as its reasoning
		received := 0
		tokens, err = c.Provider.protocol.Stream(ctx, e, r, func(piece string) {
			resetTimeout()
			received += len(piece)
			if received > maxAnswerBytes {
				cancel()
				return
			}
			progress.text(text.add(piece))
		})
		if received > maxAnswerBytes {
			err = fmt.Errorf("the answer is longer than %d bytes", maxAnswerBytes)
		}
		return text.shown.Len() > 0, err
	}
	if err := c.withRetries(ctx, progress, send); err != nil {
		return Answer{}, err
	}
	progress.text(text.flush())
	answer := Answer{Text: text.final(), Tokens: tokens}
	if answer.Text == "" {
		return Answer{}, ErrEmpty
	}
	return answer, nil
}

// cachesOnlyOnRequest is true for Anthropic's models. Other providers cache unasked, and some refuse a request that
// has a member which they do not know.
func (c *Client) cachesOnlyOnRequest() bool {
	isThroughOpenRouter := c.Provider.Name == openRouter && strings.Contains(c.Provider.Model, "anthropic/")
	return c.Provider.protocol == &anthropic.Protocol || isThroughOpenRouter
}

// Models returns the models that the provider offers.
func (c *Client) Models(ctx context.Context, progress Progress) ([]Model, error) {
	var models []Model
	list := func(ctx context.Context, e wire.Endpoint, _ func()) (begun bool, err error) {
		models, err = c.Provider.protocol.List(ctx, e)
		return false, err
	}
	err := c.withRetries(ctx, progress, list)
	return models, err
}
