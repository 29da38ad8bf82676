package llm

import (
	"cmp"
	"context"

	"copsh/internal/llm/ollama"
)

// The sizes of context, in tokens, that are assumed where a server does not tell.
const (
	// unknownLocalContext is for a server such as llama.cpp, which refuses a request that is too long.
	unknownLocalContext = 16 << 10
	// unknownHostedContext is for a compatible server on another machine, and for a model in Ollama's cloud.
	unknownHostedContext = 32 << 10
	// ollamaCompatibleContext is for Ollama's Chat Completions. That cannot be given a size, and silently drops the
	// start of a long request.
	ollamaCompatibleContext = 8 << 10
)

// maxOllamaContext is the most that Ollama is asked for on the user's own machine, where a context takes memory.
const maxOllamaContext = 32 << 10

// maxAnswerRoom is the most tokens that are left for an answer with its reasoning.
const maxAnswerRoom = 16000

// RequestRoom returns how large a request may be, as [Request.Tokens] counts, to leave room for the answer in the
// model's context. It makes no request but the one by which Ollama's model is chosen, if the settings name none.
func (c *Client) RequestRoom(ctx context.Context) (int, error) {
	if err := c.chooseOllamaModel(ctx, Progress{}); err != nil {
		return 0, err
	}
	size := c.contextSize()
	forRequest := size - min(size/4, maxAnswerRoom)
	// Code and output have more tokens than the estimate says.
	return forRequest * 3 / 4, nil
}

func (c *Client) contextSize() int {
	isForwarded := c.place.ForwardedTo != "" || ollama.IsCloud(c.Provider.Model) || c.server() == ollama.CloudHost
	switch {
	case c.Provider.context > 0:
		return c.Provider.context
	case isForwarded:
		return cmp.Or(c.place.Context, unknownHostedContext)
	case c.Provider.Name == Ollama:
		return min(cmp.Or(c.place.Context, unknownLocalContext), maxOllamaContext)
	case c.mayBeOllama:
		return ollamaCompatibleContext
	case c.isOnLoopback():
		return unknownLocalContext
	}
	return unknownHostedContext
}
