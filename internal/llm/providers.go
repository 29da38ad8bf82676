package llm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"copsh/internal/config"
	"copsh/internal/llm/acp"
	"copsh/internal/llm/anthropic"
	"copsh/internal/llm/chatcompletions"
	"copsh/internal/llm/gemini"
	"copsh/internal/llm/ollama"
	"copsh/internal/llm/responses"
	"copsh/internal/llm/wire"
)

// Provider is a service or a program that serves models.
type Provider struct {
	// Name is its value in the settings.
	Name string
	// Title is what to call it in a sentence.
	Title string
	// Variable is the usual environment variable for its API key.
	Variable string
	// KeyPage is the web page on which to get a key. It is "" if the provider can do without one.
	KeyPage string
	// Model is the default model. Providers retire a model within months, so an alias is better where there is one.
	Model string

	baseURL  string
	protocol *wire.Protocol
	// context is how many tokens its current models for chat hold at least. It is 0 if that depends on the server.
	context int
}

func (p Provider) needsKey() bool { return p.KeyPage != "" }

// isSelfHosted reports whether the provider is a server that users may run themselves.
func (p Provider) isSelfHosted() bool { return p.Name == Ollama || p.Name == Compatible }

// The names of the providers that need special handling.
const (
	Ollama     = "ollama"
	Copilot    = "copilot"
	Compatible = "openai-compatible"
	openRouter = "openrouter"
)

// Providers lists every provider. The first is the default.
var Providers = []Provider{
	{
		Name:     "gemini",
		Title:    "Gemini",
		Variable: "GEMINI_API_KEY",
		KeyPage:  "aistudio.google.com/apikey",
		Model:    "gemini-flash-latest",
		baseURL:  "https://generativelanguage.googleapis.com/v1beta",
		protocol: &gemini.Protocol,
		context:  1_000_000,
	},
	{
		Name:     openRouter,
		Title:    "OpenRouter",
		Variable: "OPENROUTER_API_KEY",
		KeyPage:  "openrouter.ai/keys",
		Model:    "openrouter/auto",
		baseURL:  "https://openrouter.ai/api/v1",
		protocol: &chatcompletions.Protocol,
		context:  128_000,
	},
	{
		Name:     "openai",
		Title:    "OpenAI",
		Variable: "OPENAI_API_KEY",
		KeyPage:  "platform.openai.com/api-keys",
		Model:    "gpt-6-luna",
		baseURL:  "https://api.openai.com/v1",
		protocol: &responses.Protocol,
		context:  128_000,
	},
	{
		Name:     "xai",
		Title:    "xAI",
		Variable: "XAI_API_KEY",
		KeyPage:  "console.x.ai",
		Model:    "grok-latest",
		baseURL:  "https://api.x.ai/v1",
		protocol: &responses.Protocol,
		context:  128_000,
	},
	{
		Name:     "groq",
		Title:    "Groq",
		Variable: "GROQ_API_KEY",
		KeyPage:  "console.groq.com/keys",
		Model:    "openai/gpt-oss-120b",
		baseURL:  "https://api.groq.com/openai/v1",
		protocol: &chatcompletions.Protocol,
		context:  128_000,
	},
	{
		Name:     "anthropic",
		Title:    "Anthropic",
		Variable: "ANTHROPIC_API_KEY",
		KeyPage:  "platform.claude.com",
		Model:    "claude-haiku-5-5",
		baseURL:  "https://api.anthropic.com/v1",
		protocol: &anthropic.Protocol,
		context:  200_000,
	},
	{
		Name:     Ollama,
		Title:    "Ollama",
		Variable: "OLLAMA_API_KEY",
		protocol: &ollama.Protocol,
	},
	{
		Name:     Copilot,
		Title:    "Copilot",
		Variable: "COPILOT_GITHUB_TOKEN",
		protocol: &acp.Protocol,
		context:  64_000,
	},
	{
		Name:     Compatible,
		Title:    "the model",
		protocol: &chatcompletions.Protocol,
	},
}

// Named returns the provider with a name, in any case. With an error, the result has only a Title.
func Named(name string) (Provider, error) {
	for _, p := range Providers {
		if strings.EqualFold(p.Name, name) {
			return p, nil
		}
	}
	return Provider{Title: "the model"}, fmt.Errorf("provider is %q; it must be one of %s", name, Names())
}

// Names lists the providers for a message.
func Names() string {
	var names []string
	for _, p := range Providers {
		names = append(names, p.Name)
	}
	return strings.Join(names, ", ")
}

// Chosen returns the provider that the settings name. If they name none, it is the one whose key comes from the place
// with the best [config.Rank], and without any key it is the default.
func Chosen(s config.Settings, keys config.Keys) (Provider, error) {
	if s.Provider != "" {
		return Named(s.Provider)
	}
	// A model that was set for the default provider means nothing to another.
	if strings.Contains(s.Model, "gemini") {
		return Providers[0], nil
	}
	rank := func(p Provider) config.Rank {
		if !p.needsKey() {
			return config.Nowhere
		}
		found, _ := keys.Source(p.Name, p.Variable)
		return found
	}
	return slices.MinFunc(Providers, func(a, b Provider) int { return cmp.Compare(rank(a), rank(b)) }), nil
}
