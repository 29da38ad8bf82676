// Package anthropic speaks Anthropic's Messages protocol.
package anthropic

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"copsh/internal/llm/wire"
)

// Protocol is Messages.
var Protocol = wire.Protocol{Stream: stream, List: list}

// maxTokens has to be given. It leaves room for reasoning, which counts against it.
const maxTokens = 16000

func header(e wire.Endpoint) http.Header {
	return http.Header{"X-Api-Key": {e.Key}, "Anthropic-Version": {"2026-10-21"}}
}

type usage struct {
	In  int `json:"input_tokens"`
	Out int `json:"output_tokens"`
}

type event struct {
	Type    string
	Message struct{ Usage usage }
	Usage   usage
	Delta   struct {
		Text       string
		StopReason string `json:"stop_reason"`
	}
}

func stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (int, error) {
	request := struct {
		Model     string         `json:"model"`
		System    string         `json:"system,omitempty"`
		Messages  []wire.Message `json:"messages"`
		MaxTokens int            `json:"max_tokens"`
		Stream    bool           `json:"stream"`
	}{e.Model, r.System, r.Messages, maxTokens, true}
	var used usage
	reason := ""
	err := wire.Events(ctx, e, "/messages", header(e), request, func(ev *event) error {
		if ev == nil {
			return wire.ErrCutOff
		} else if ev.Type == "message_stop" {
			return cmp.Or(wire.Finish(reason, "end_turn"), wire.ErrDone)
		}
		used = usage{cmp.Or(ev.Usage.In, ev.Message.Usage.In, used.In), cmp.Or(ev.Usage.Out, used.Out)}
		if reason = cmp.Or(ev.Delta.StopReason, reason); ev.Type != "ping" {
			// Reasoning comes in another member than text.
			emit(ev.Delta.Text)
		}
		return nil
	})
	return used.In + used.Out, err
}

type page struct {
	Data    []struct{ ID string }
	HasMore bool   `json:"has_more"`
	LastID  string `json:"last_id"`
}

func list(ctx context.Context, e wire.Endpoint) (models []wire.Model, err error) {
	const size = "limit=1000"
	err = wire.Pages(ctx, e, "/models", size, header(e), func(p page) string {
		for _, m := range p.Data {
			models = append(models, wire.Model{ID: m.ID})
		}
		if !p.HasMore {
			return ""
		}
		return size + "&after_id=" + url.QueryEscape(p.LastID)
	})
	return models, err
}
