// Package responses speaks the Responses protocol of OpenAI and xAI. Start at stream.
package responses

import (
	"cmp"
	"context"

	"copsh/internal/llm/chatcompletions"
	"copsh/internal/llm/wire"
)

// Protocol is the Responses API. Its list of models is that of Chat Completions.
var Protocol = wire.Protocol{Stream: stream, List: chatcompletions.List}

// event has the members of all kinds of event that matter here.
type event struct {
	Type     string
	Delta    any
	Message  wire.Problem
	Response struct {
		Status     string
		Error      wire.Problem
		Incomplete struct{ Reason string } `json:"incomplete_details"`
		Usage      struct {
			Total int `json:"total_tokens"`
		}
	}
}

func stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (tokens int, err error) {
	// Unless store is false, both providers keep the conversation for 30 days.
	request := map[string]any{"model": e.Model, "input": r.All(), "stream": true, "store": false}
	err = wire.Events(ctx, e, "/responses", e.Bearer(), request, func(ev *event) error {
		if ev == nil {
			return wire.ErrCutOff
		}
		switch ev.Type {
		case "response.output_text.delta", "response.refusal.delta":
			text, _ := ev.Delta.(string)
			emit(text)
		case "response.completed":
			tokens = ev.Response.Usage.Total
			return wire.EndStream(cmp.Or(ev.Response.Status, "completed"), "completed")
		case "response.incomplete":
			return wire.Finish(ev.Response.Incomplete.Reason, "completed")
		case "response.failed", "error":
			return cmp.Or(ev.Response.Error, ev.Message, "the model failed")
		default:
			emit("") // the model is working, perhaps on its reasoning
		}
		return nil
	})
	return tokens, err
}
