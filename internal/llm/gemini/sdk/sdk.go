// Package sdk reaches Gemini through generative-ai-go. That SDK is no longer maintained,
// so it stays inside this package, behind a transport that makes up for its faults.
// A program imports it only for its effect, which is to set [gemini.SDK].
//
// Start at stream, which makes one request. transport.go corrects what passes between the SDK and the server.
package sdk

import (
	"context"
	"errors"

	"github.com/google/generative-ai-go/genai"
	"google.golang.org/api/iterator"
	"google.golang.org/api/option"

	"copsh/internal/llm/gemini"
	"copsh/internal/llm/wire"
)

func init() { gemini.SDK = stream }

func stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (int, error) {
	guard := &transport{endpoint: e, ending: wire.ErrCutOff}
	// Without a key of its own the SDK looks for cloud credentials. The transport adds the real key.
	client, err := genai.NewClient(ctx, option.WithAPIKey("unused"), option.WithHTTPClient(wire.Client(guard)),
		option.WithEndpoint(e.BaseURL), option.WithTelemetryDisabled())
	if err != nil {
		return 0, err
	}
	defer client.Close()
	responses := startChat(client.GenerativeModel(e.Model), r).SendMessageStream(ctx, lastTurn(r))
	for {
		response, err := responses.Next()
		if err == nil {
			emitText(response, emit)
			continue
		}
		if guard.failure != nil {
			return 0, guard.failure
		}
		if !errors.Is(err, iterator.Done) {
			return 0, err
		}
		// The SDK also reports Done for a stream that has broken off, so only the finish reason tells them apart.
		return guard.tokens, guard.ending
	}
}

// startChat returns a chat that has the instructions of a request, and all of its turns but the last.
func startChat(model *genai.GenerativeModel, r wire.Request) *genai.ChatSession {
	if r.System != "" {
		model.SystemInstruction = &genai.Content{Parts: []genai.Part{genai.Text(r.System)}}
	}
	chat := model.StartChat()
	for _, m := range r.Messages[:len(r.Messages)-1] {
		role := m.Role
		if role == wire.Assistant {
			role = "model"
		}
		chat.History = append(chat.History, &genai.Content{Role: role, Parts: []genai.Part{genai.Text(m.Content)}})
	}
	return chat
}

func lastTurn(r wire.Request) genai.Text { return genai.Text(r.Messages[len(r.Messages)-1].Content) }

// emitText passes on the text of a response.
func emitText(response *genai.GenerateContentResponse, emit func(string)) {
	emit("") // even a response without text shows that the model is working
	if len(response.Candidates) == 0 {
		return
	}
	candidate := response.Candidates[0]
	if candidate.Content != nil {
		for _, part := range candidate.Content.Parts {
			if text, ok := part.(genai.Text); ok {
				emit(string(text))
			}
		}
	}
}
