// Package ollama speaks Ollama's own protocol. Ollama offers Chat Completions too, but only this protocol can set the
// size of the model's context. Start at stream. models.go tells what each model is, and address.go finds the server.
package ollama

import (
	"context"
	"strings"

	"copsh/internal/llm/wire"
)

// Protocol is Ollama's own API.
var Protocol = wire.Protocol{Stream: stream, List: list}

// maxAnswerTokens ends the answer of a small model that has begun to repeat itself.
const maxAnswerTokens = 4096

// serverRoot removes /v1 or /api from the address, so that the one for any of Ollama's protocols works.
func serverRoot(e wire.Endpoint) wire.Endpoint {
	e.BaseURL = strings.TrimSuffix(strings.TrimSuffix(e.BaseURL, "/v1"), "/api")
	return e
}

// contextSize returns a size of context, in tokens, that holds a request and some of an answer. It is a power of two,
// so that it seldom changes: each change makes Ollama load the model again.
func contextSize(r wire.Request) int {
	// The size of the request is only an estimate, so it gets a margin of a half.
	needed := r.Tokens()*3/2 + maxAnswerTokens/2
	const minSize = 8192
	size := minSize
	for size < needed {
		size *= 2
	}
	return size
}

// event is one line of the answer.
type event struct {
	Message      wire.Message
	Done         bool
	Reason       string `json:"done_reason"`
	InputTokens  int    `json:"prompt_eval_count"`
	OutputTokens int    `json:"eval_count"`
}

func stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (tokens int, err error) {
	request := map[string]any{
		"model":    e.Model,
		"messages": r.All(),
		"stream":   true,
		// Without these two, the server would silently drop the start of a request that is too long.
		"truncate": false,
		"shift":    false,
		"options":  map[string]int{"num_ctx": contextSize(r), "num_predict": maxAnswerTokens},
	}
	if r.Schema != nil {
		request["format"] = r.Schema
	}
	err = wire.Events(ctx, serverRoot(e), "/api/chat", e.Bearer(), request, func(ev *event) error {
		if ev == nil {
			return wire.ErrCutOff
		}
		emit(ev.Message.Content)
		if !ev.Done {
			return nil
		}
		tokens = ev.InputTokens + ev.OutputTokens
		return wire.EndStream(ev.Reason, "")
	})
	return tokens, err
}
