// Package responses speaks the Responses protocol of OpenAI and xAI.
package responses

import (
	"cmp"
	"context"

	"copsh/internal/llm/chatcompletions"
	"copsh/internal/llm/wire"
)

// Protocol is Responses.
var Protocol = wire.Protocol{Stream: stream, List: chatcompletions.List}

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
	// Both providers would keep the conversation for 30 days.
	request := map[string]any{"model": e.Model, "input": r.All(), "stream": true, "store": false}
	err = wire.Events(ctx, e, "/responses", e.Bearer(), request, func(ev *event) error {
		if ev == nil {
			return wire.ErrCutOff
		}
		switch text, _ := ev.Delta.(string); ev.Type {
		case "response.output_text.delta", "response.refusal.delta":
			emit(text)
		case "response.completed":
			tokens = ev.Response.Usage.Total
			return cmp.Or(wire.Finish(cmp.Or(ev.Response.Status, "completed"), "completed"), wire.ErrDone)
		case "response.incomplete":
			return wire.Finish(ev.Response.Incomplete.Reason, "completed")
		case "response.failed", "error":
			return cmp.Or(ev.Response.Error, ev.Message, "the model failed")
		default:
			emit("")
		}
		return nil
	})
	return tokens, err
}
