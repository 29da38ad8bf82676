//go:build lean

// Package gemini reaches Gemini through its Chat Completions endpoint, which spares each start the SDK.
package gemini

import (
	"context"
	"strings"

	"copsh/internal/llm/chatcompletions"
	"copsh/internal/llm/wire"
)

// Stream implements [wire.Stream].
func Stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) error {
	e.BaseURL = strings.TrimSuffix(e.BaseURL, "/v1beta") + "/v1beta/openai"
	return chatcompletions.Stream(ctx, e, r, emit)
}
