package llm

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"

	"copsh/internal/llm/ollama"
	"copsh/internal/llm/wire"
)

// Locate asks an Ollama on this machine whether it runs the model or forwards it, and sends nothing of the user's.
// Until that is known, [Client.Local] is false. For any other server Locate does nothing.
//
// It is an error if the server does not answer at all. If its answer does not tell, the model is just not local.
func (c *Client) Locate(ctx context.Context) error {
	if !c.needsLocating() {
		return nil
	}
	locate := func(ctx context.Context, e wire.Endpoint, _ func()) (begun bool, err error) {
		c.place, err = ollama.Locate(ctx, e)
		status, _ := errors.AsType[*wire.StatusError](err)
		if c.Provider.Name == Compatible && status != nil && status.Code == http.StatusNotFound {
			c.mayBeOllama = false
		}
		if _, unanswered := errors.AsType[*url.Error](err); unanswered {
			return false, err
		}
		return false, nil
	}
	return c.withRetries(ctx, Progress{}, locate)
}

// needsLocating reports whether only the server can tell if the model is local. Where Ollama has no model named, the
// client chooses one that is.
func (c *Client) needsLocating() bool {
	return c.mayBeOllama && c.isOnLoopback() && c.Provider.Model != "" && !ollama.IsCloud(c.Provider.Model)
}

// Local reports whether requests are known to stay on this machine. It is false for a provider in the cloud even if
// base_url names localhost, since that server is likely a proxy.
func (c *Client) Local() bool {
	if c.needsLocating() {
		return c.place.OnServer
	}
	return c.Provider.isSelfHosted() && c.isOnLoopback() && !ollama.IsCloud(c.Provider.Model)
}

// Host returns where requests end up, to tell the user. A local Ollama forwards those for its cloud models.
func (c *Client) Host() string {
	if c.place.ForwardedTo != "" {
		return c.place.ForwardedTo
	}
	if c.Provider.isSelfHosted() && ollama.IsCloud(c.Provider.Model) {
		return ollama.CloudHost
	}
	return c.server()
}

// server returns where requests go first.
func (c *Client) server() string {
	if c.Provider.Name == Copilot {
		return "GitHub Copilot"
	}
	address, _ := url.Parse(c.endpoint.BaseURL) // New has checked it
	return address.Host
}

func (c *Client) isOnLoopback() bool {
	address, _ := url.Parse(c.endpoint.BaseURL) // New has checked it
	return address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
}

// hasOllamasPort reports whether an address has Ollama's usual port, or the one that Ollama is set up with.
func hasOllamasPort(address, ollamaAddress string) bool {
	port := func(address string) string {
		parsed, err := url.Parse(address)
		if err != nil {
			return ""
		}
		return parsed.Port()
	}
	return port(address) == ollama.DefaultPort || port(address) == port(ollamaAddress)
}

// chooseOllamaModel makes up for Ollama having no default model.
func (c *Client) chooseOllamaModel(ctx context.Context, progress Progress) error {
	if c.Provider.Name != Ollama || c.Provider.Model != "" {
		return nil
	}
	choose := func(ctx context.Context, e wire.Endpoint, _ func()) (begun bool, err error) {
		c.Provider.Model, c.place, err = ollama.DefaultModel(ctx, e)
		return false, err
	}
	if err := c.withRetries(ctx, progress, choose); err != nil {
		return err
	}
	if c.Provider.Model == "" {
		return errors.New("no model is installed in Ollama that can chat; " +
			"get one with ollama pull, or name one with copsh model")
	}
	return nil
}
