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
	Code     any
	Message  string
	Response struct {
		Status     string
		Error      wire.Report
		Incomplete struct{ Reason string } `json:"incomplete_details"`
		Usage      struct {
			Total int `json:"total_tokens"`
		}
	}
}

func stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (tokens int, err error) {
	// Unless store is false, both providers keep the conversation for 30 days.
	request := map[string]any{"model": e.Model, "input": r.All(), "stream": true, "store": false}
	var refusal wire.RefusalText
	err = wire.Events(ctx, e, "/responses", e.Bearer(), request, func(ev *event) error {
		if ev == nil {
			return wire.ErrCutOff
		}
		text, _ := ev.Delta.(string)
		switch ev.Type {
		case "response.output_text.delta":
			emit(text)
		case "response.refusal.delta":
			refusal.Add(text)
			emit("")
		case "response.completed":
			tokens = ev.Response.Usage.Total
			return refusal.EndStream(cmp.Or(ev.Response.Status, "completed"))
		case "response.incomplete":
			return cmp.Or(wire.Finish(ev.Response.Incomplete.Reason, ""), wire.ErrCutOff)
		case "response.failed", "error":
			ofEvent := wire.NewReport(cmp.Or(ev.Message, "the model failed"), ev.Code)
			return cmp.Or(ev.Response.Error.Err(), ofEvent.Err())
		default:
			emit("") // the model is working, perhaps on its reasoning
		}
		return nil
	})
	return tokens, err
}
