package ollama

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"copsh/internal/llm/wire"
)

// CloudHost is where Ollama forwards the requests for its cloud models.
const CloudHost = "ollama.com"

// IsCloud reports whether a model's name says that Ollama forwards its requests to [CloudHost]. A copy of such a
// model may have any name, so only [Locate] can tell that a model is local.
func IsCloud(model string) bool {
	model = strings.ToLower(strings.TrimSpace(model))
	return strings.HasSuffix(model, "-cloud") || strings.HasSuffix(model, ":cloud")
}

// installedModel is an entry of /api/tags.
type installedModel struct {
	Name       string
	RemoteHost string `json:"remote_host"`
	// Capabilities are not in the list of an older server, such as 0.24, which has them only in /api/show.
	Capabilities []string
	Details      struct {
		Family string
		// Context is not in the list of an older server either.
		Context int `json:"context_length"`
	}
}

// forwardedTo returns the host that the server passes the model's requests on to, or "".
func (m installedModel) forwardedTo() string {
	if address, err := url.Parse(m.RemoteHost); err == nil && address.Hostname() != "" {
		return address.Hostname()
	}
	if IsCloud(m.Name) {
		return CloudHost
	}
	return m.RemoteHost
}

// canChat is false for a model that makes embeddings or images. Without capabilities it goes by the name and family.
func (m installedModel) canChat() bool {
	if len(m.Capabilities) > 0 {
		return slices.Contains(m.Capabilities, "completion")
	}
	return !strings.Contains(strings.ToLower(m.Name), "embed") && !strings.Contains(m.Details.Family, "bert")
}

// installed returns the server's models, the latest first.
func installed(ctx context.Context, e wire.Endpoint) (models []installedModel, err error) {
	type page struct{ Models []installedModel }
	err = wire.Pages(ctx, serverRoot(e), "/api/tags", "", e.Bearer(), func(p page) string {
		models = p.Models
		return "" // the list is never split
	})
	return models, err
}

func list(ctx context.Context, e wire.Endpoint) ([]wire.Model, error) {
	all, err := installed(ctx, e)
	var models []wire.Model
	for _, m := range all {
		if m.canChat() {
			models = append(models, wire.Model{ID: m.Name, Remote: m.forwardedTo() != ""})
		}
	}
	return models, err
}

// DefaultModel returns the latest model that can chat and that the server runs by itself, or "" if there is none.
func DefaultModel(ctx context.Context, e wire.Endpoint) (string, Place, error) {
	models, err := installed(ctx, e)
	for _, m := range models {
		if m.forwardedTo() != "" || !m.canChat() {
			continue
		}
		if len(m.Capabilities) == 0 {
			m.Capabilities = capabilities(ctx, e, m.Name)
		}
		if m.canChat() {
			return m.Name, Place{OnServer: true, Context: m.Details.Context}, nil
		}
	}
	return "", Place{}, err
}

// capabilities asks what a model can do. It returns nil if the server does not tell.
func capabilities(ctx context.Context, e wire.Endpoint, model string) []string {
	var shown struct{ Capabilities []string }
	_ = wire.Post(ctx, serverRoot(e), "/api/show", e.Bearer(), map[string]string{"model": model}, &shown)
	return shown.Capabilities
}

// Place is where a model runs. The zero value means that the server does not list the model.
type Place struct {
	// OnServer is set if the server runs the model by itself.
	OnServer bool
	// ForwardedTo is the host that the server passes the requests on to, or "".
	ForwardedTo string
	// Context is the most tokens that the model can hold, or 0 if the server does not tell.
	Context int
}

// Locate looks up the endpoint's model in the server's list.
func Locate(ctx context.Context, e wire.Endpoint) (Place, error) {
	models, err := installed(ctx, e)
	var place Place
	for _, m := range models {
		if listedName(m.Name) == listedName(e.Model) {
			place.ForwardedTo = cmp.Or(place.ForwardedTo, m.forwardedTo())
			place.OnServer = place.ForwardedTo == ""
			place.Context = m.Details.Context
		}
	}
	return place, err
}

// listedName returns one spelling for all the names of a model: Qwen3 and registry.ollama.ai/library/qwen3 are both
// qwen3:latest.
func listedName(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	name = strings.TrimPrefix(name, "registry.ollama.ai/")
	name = strings.TrimPrefix(name, "library/")
	lastPart := name[strings.LastIndex(name, "/")+1:]
	if !strings.Contains(lastPart, ":") {
		name += ":latest"
	}
	return name
}
