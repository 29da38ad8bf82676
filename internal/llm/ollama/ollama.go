// Package ollama speaks Ollama's own protocol, which unlike its others can set the size of the context.
package ollama

import (
	"cmp"
	"context"
	"strings"

	"copsh/internal/llm/wire"
)

// Protocol is Ollama's.
var Protocol = wire.Protocol{Stream: stream, List: list}

// maxTokens ends the answer of a small model that has begun to repeat itself.
const maxTokens = 4096

// IsCloud reports whether a model's name says that Ollama forwards its requests to ollama.com.
func IsCloud(model string) bool {
	model = strings.ToLower(model)
	return strings.HasSuffix(model, "-cloud") || strings.HasSuffix(model, ":cloud")
}

// root accepts the addresses of the server's other protocols too.
func root(e wire.Endpoint) wire.Endpoint {
	e.BaseURL = strings.TrimSuffix(strings.TrimSuffix(e.BaseURL, "/v1"), "/api")
	return e
}

// window returns a context that holds a request, whose size is only an estimate. It has few sizes, since each
// change loads the model again.
func window(r wire.Request) int {
	size := 8192
	for size < r.Tokens()*3/2+maxTokens/2 {
		size *= 2
	}
	return size
}

type event struct {
	Message wire.Message
	Done    bool
	Reason  string `json:"done_reason"`
	In      int    `json:"prompt_eval_count"`
	Out     int    `json:"eval_count"`
}

func stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (tokens int, err error) {
	// The server would silently drop the start of a request that is too long.
	request := map[string]any{
		"model": e.Model, "messages": r.All(), "stream": true, "truncate": false, "shift": false,
		"options": map[string]int{"num_ctx": window(r), "num_predict": maxTokens},
	}
	if r.Schema != nil && !IsCloud(e.Model) {
		request["format"] = r.Schema
	}
	err = wire.Events(ctx, root(e), "/api/chat", e.Bearer(), request, func(ev *event) error {
		if ev == nil {
			return wire.ErrCutOff
		}
		if emit(ev.Message.Content); !ev.Done {
			return nil
		}
		tokens = ev.In + ev.Out
		return cmp.Or(wire.Finish(ev.Reason, "stop"), wire.ErrDone)
	})
	return tokens, err
}

type page struct {
	Models []struct {
		Name   string
		Remote string `json:"remote_host"`
	}
}

func list(ctx context.Context, e wire.Endpoint) (models []wire.Model, err error) {
	err = wire.Pages(ctx, root(e), "/api/tags", "", e.Bearer(), func(p page) string {
		for _, m := range p.Models {
			models = append(models, wire.Model{ID: m.Name, Remote: m.Remote != "" || IsCloud(m.Name)})
		}
		return ""
	})
	return models, err
}
