//go:build !lean

// Package gemini reaches Gemini through generative-ai-go. That SDK is no longer maintained,
// so it stays inside this package, behind a transport that makes up for its faults.
package gemini

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/generative-ai-go/genai"
	"google.golang.org/api/iterator"
	"google.golang.org/api/option"

	"copsh/internal/llm/wire"
)

// Stream implements [wire.Stream].
func Stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) error {
	guard := &transport{key: e.Key}
	// Without a key of its own the SDK looks for cloud credentials. It never gets the real one.
	client, err := genai.NewClient(ctx, option.WithAPIKey("unused"), option.WithHTTPClient(wire.Client(guard)),
		option.WithEndpoint(strings.TrimSuffix(e.BaseURL, "/v1beta")))
	if err != nil {
		return err
	}
	defer client.Close()
	model := client.GenerativeModel(e.Model)
	model.SystemInstruction = &genai.Content{Parts: []genai.Part{genai.Text(r.System)}}
	responses := model.GenerateContentStream(ctx, genai.Text(r.User))
	// The SDK takes a stream that breaks off for one that has finished, so only the finish reason counts.
	for finish := genai.FinishReasonUnspecified; ; {
		response, err := responses.Next()
		switch {
		case err == nil:
			finish = cmp.Or(emitText(response, emit), finish)
		case guard.failure != nil:
			return guard.failure
		case !errors.Is(err, iterator.Done):
			return err
		case finish != genai.FinishReasonStop:
			return fmt.Errorf("%w (finish reason: %s)", wire.ErrCutOff, strings.TrimPrefix(finish.String(), "FinishReason"))
		default:
			return nil
		}
	}
}

func emitText(response *genai.GenerateContentResponse, emit func(string)) genai.FinishReason {
	if len(response.Candidates) == 0 {
		return genai.FinishReasonUnspecified
	}
	candidate := response.Candidates[0]
	if candidate.Content != nil {
		for _, part := range candidate.Content.Parts {
			if text, ok := part.(genai.Text); ok {
				emit(string(text))
			}
		}
	}
	return candidate.FinishReason
}
