//go:build lean

package llm

import (
	"testing"

	"copsh/internal/harness"
)

func TestGemini(t *testing.T) {
	request := exchange{body: harness.Delta("a") + harness.Finish("stop"), pieces: "a||"}.check(t, "gemini")
	harness.Equal(t, "path", request.URL, "/v1beta/openai/chat/completions")
}
