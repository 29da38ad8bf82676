// Package anthropic speaks Anthropic's Messages protocol. Start at stream.
package anthropic

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"copsh/internal/llm/wire"
)

// Protocol is Anthropic's Messages API.
var Protocol = wire.Protocol{Stream: stream, List: list}

// maxTokens limits the answer, which the protocol requires. It leaves room for reasoning, which counts against it.
const maxTokens = 16000

func header(e wire.Endpoint) http.Header {
	return http.Header{"X-Api-Key": {e.Key}, "Anthropic-Version": {"2026-10-21"}}
}

type usage struct {
	In  int `json:"input_tokens"`
	Out int `json:"output_tokens"`
	// In does not count the tokens that go to the cache, or come from it.
	ToCache   int `json:"cache_creation_input_tokens"`
	FromCache int `json:"cache_read_input_tokens"`
}

func (u usage) input() int { return u.In + u.ToCache + u.FromCache }

// event has the members of all kinds of event. The usage comes in the first one and again near the end.
type event struct {
	Type    string
	Message struct{ Usage usage }
	Usage   usage
	Delta   struct {
		Text        string
		StopReason  string      `json:"stop_reason"`
		StopDetails stopDetails `json:"stop_details"`
	}
}

// stopDetails says why the model has refused. Either member may be null.
type stopDetails struct{ Category, Explanation string }

func (d stopDetails) String() string {
	if d.Category == "" {
		return d.Explanation
	}
	return cmp.Or(d.Explanation, "it goes against the provider's policy") + " (category: " + d.Category + ")"
}

func stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (int, error) {
	request := struct {
		Model     string          `json:"model"`
		System    string          `json:"system,omitempty"`
		Messages  []wire.Message  `json:"messages"`
		MaxTokens int             `json:"max_tokens"`
		Stream    bool            `json:"stream"`
		Cache     json.RawMessage `json:"cache_control,omitempty"`
	}{Model: e.Model, System: r.System, Messages: r.Messages, MaxTokens: maxTokens, Stream: true}
	request.Cache = r.CacheControl()
	var used usage
	var reason, explanation string
	err := wire.Events(ctx, e, "/messages", header(e), request, func(ev *event) error {
		if ev == nil {
			return wire.ErrCutOff
		}
		if ev.Type == "message_stop" {
			return wire.EndStream(reason, explanation)
		}
		used.In = cmp.Or(ev.Usage.input(), ev.Message.Usage.input(), used.In)
		used.Out = cmp.Or(ev.Usage.Out, used.Out)
		reason = cmp.Or(ev.Delta.StopReason, reason)
		explanation = cmp.Or(ev.Delta.StopDetails.String(), explanation)
		// A ping does not show that the model is working, so it must not put off the timeout.
		if ev.Type != "ping" {
			emit(ev.Delta.Text) // empty for reasoning, which comes in another member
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
	const pageSize = "limit=1000"
	err = wire.Pages(ctx, e, "/models", pageSize, header(e), func(p page) string {
		for _, m := range p.Data {
			models = append(models, wire.Model{ID: m.ID})
		}
		if !p.HasMore {
			return ""
		}
		return pageSize + "&after_id=" + url.QueryEscape(p.LastID)
	})
	return models, err
}
