// Package llm is the one way to a model. Features get a [Client] and never a provider, so no request skips masking.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"copsh/internal/config"
	"copsh/internal/llm/chatcompletions"
	"copsh/internal/llm/gemini"
	"copsh/internal/llm/wire"
	"copsh/internal/secret"
)

type provider struct {
	title, keyVariable string // there is no variable if no key is needed
	baseURL, model     string
	stream             wire.Stream
}

var providers = map[string]provider{
	"gemini":            {"Gemini", "GEMINI_API_KEY", "https://generativelanguage.googleapis.com/v1beta", "gemini-flash-latest", gemini.Stream},
	"openai-compatible": {title: "the model", stream: chatcompletions.Stream},
}

const (
	// patience is how long a model may stay silent. A local one may first have to load.
	patience = 2 * time.Minute
	// maxAnswer bounds the bytes of an answer.
	maxAnswer = 1 << 20
)

// ErrNoKey is a provider that needs a key and has none.
var ErrNoKey = errors.New("no API key")

// Client asks one model.
type Client struct {
	provider
	keys   []string
	masker secret.Masker
}

// Title returns what to call the provider of some settings in a sentence.
func Title(s config.Settings) string {
	return cmp.Or(providers[cmp.Or(s.Provider, "gemini")].title, "the model")
}

// New returns the client that the settings describe. It masks its keys, the values in dotEnv and those in secrets.
func New(s config.Settings, env config.Env, dotEnv map[string]string, secrets []string) (*Client, error) {
	p, known := providers[cmp.Or(s.Provider, "gemini")]
	if !known {
		return nil, fmt.Errorf("provider is %q; it must be gemini or openai-compatible", s.Provider)
	}
	p.baseURL, p.model = strings.TrimRight(cmp.Or(s.BaseURL, p.baseURL), "/"), cmp.Or(s.Model, p.model)
	c := &Client{provider: p, keys: config.Keys(p.keyVariable, env, dotEnv)}
	switch address, err := url.Parse(p.baseURL); {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, fmt.Errorf("base_url is %q; it must be the server's address, such as http://localhost:11434/v1", p.baseURL)
	case p.keyVariable != "" && len(c.keys) == 0:
		return nil, ErrNoKey
	}
	c.masker.Hide(append(secrets, c.keys...)...)
	for _, value := range dotEnv {
		c.masker.Hide(value)
	}
	return c, nil
}

// Host returns the server that questions go to.
func (c *Client) Host() string {
	address, _ := url.Parse(c.baseURL)
	return address.Host
}

// Local reports whether the server is on this machine.
func (c *Client) Local() bool {
	address, _ := url.Parse(c.baseURL)
	return address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
}

// Mask returns text as it would be sent.
func (c *Client) Mask(text string) string { return c.masker.Mask(text) }

// Ask sends a question, passes on the answer as it comes, and returns all of it. With an error,
// whatever came is incomplete and must not be acted on.
func (c *Client) Ask(ctx context.Context, system, question string, emit func(string)) (string, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() { cancel(fmt.Errorf("%s was silent for %v", c.Host(), patience)) })
	defer silence.Stop()
	var answer strings.Builder
	var err error
	for _, key := range append(c.keys[:len(c.keys):len(c.keys)], "")[:max(len(c.keys), 1)] {
		endpoint := wire.Endpoint{BaseURL: c.baseURL, Model: c.model, Key: key}
		err = c.stream(ctx, endpoint, wire.Request{System: c.Mask(system), User: c.Mask(question)}, func(text string) {
			if silence.Reset(patience); answer.Len()+len(text) > maxAnswer {
				cancel(fmt.Errorf("the answer is longer than %d bytes", maxAnswer))
				return
			}
			answer.WriteString(text)
			emit(text)
		})
		if status := (*wire.StatusError)(nil); !errors.As(err, &status) || status.Code != http.StatusTooManyRequests {
			break
		}
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return "", errors.New(c.Mask(c.explain(err)))
	case strings.TrimSpace(answer.String()) == "":
		return "", errors.New("the answer was empty")
	}
	return answer.String(), nil
}

// explain words an error with what to do next.
func (c *Client) explain(err error) string {
	var status *wire.StatusError
	var network *net.OpError
	switch {
	case errors.As(err, &network):
		return fmt.Sprintf("cannot reach %s: %v; check the network, and base_url in the settings", c.Host(), network.Err)
	case !errors.As(err, &status):
		return err.Error()
	}
	advice := "try again later"
	switch status.Code {
	case http.StatusUnauthorized, http.StatusForbidden:
		advice = "check the API key"
	case http.StatusBadRequest:
		advice = "check the API key, and model in the settings"
	case http.StatusNotFound, http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		advice = "check model and base_url in the settings"
	}
	return fmt.Sprintf("%s answered %s; %s", c.Host(), strings.TrimRight(status.Error(), "."), advice)
}
