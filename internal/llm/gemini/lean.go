//go:build lean

package gemini

import (
	"context"

	"copsh/internal/llm/chatcompletions"
	"copsh/internal/llm/wire"
)

// stream reaches Gemini through its Chat Completions endpoint, so that the program starts without the SDK.
func stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (int, error) {
	e.BaseURL = root(e) + "/v1beta/openai"
	return chatcompletions.Stream(ctx, e, r, emit)
}
