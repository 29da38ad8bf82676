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

// Provider is a place where models are served.
type Provider struct {
	// Name is its value in the settings, and Title what to call it in a sentence.
	Name, Title string
	// Variable is the usual one for its key.
	Variable string
	// KeyPage is where to get a key. It is "" if the provider can do without.
	KeyPage string
	// Model is the default. Names die within months, so aliases are preferred.
	Model string

	baseURL  string
	protocol *wire.Protocol
}

// The providers that are treated apart.
const (
	Ollama     = "ollama"
	Copilot    = "copilot"
	Compatible = "openai-compatible"
)

// Providers are all, the default first.
var Providers = []Provider{
	{
		"gemini", "Gemini", "GEMINI_API_KEY", "aistudio.google.com/apikey",
		"gemini-flash-latest", "https://generativelanguage.googleapis.com/v1beta", &gemini.Protocol,
	},
	{
		"openrouter", "OpenRouter", "OPENROUTER_API_KEY", "openrouter.ai/keys",
		"openrouter/auto", "https://openrouter.ai/api/v1", &chatcompletions.Protocol,
	},
	{"openai", "OpenAI", "OPENAI_API_KEY", "platform.openai.com/api-keys", "gpt-6-luna", "https://api.openai.com/v1", &responses.Protocol},
	{"xai", "xAI", "XAI_API_KEY", "console.x.ai", "grok-latest", "https://api.x.ai/v1", &responses.Protocol},
	{"groq", "Groq", "GROQ_API_KEY", "console.groq.com/keys", "openai/gpt-oss-120b", "https://api.groq.com/openai/v1", &chatcompletions.Protocol},
	{"anthropic", "Anthropic", "ANTHROPIC_API_KEY", "platform.claude.com", "claude-haiku-5-5", "https://api.anthropic.com/v1", &anthropic.Protocol},
	{Ollama, "Ollama", "OLLAMA_API_KEY", "", "", "http://localhost:11434", &ollama.Protocol},
	{Copilot, "Copilot", "COPILOT_GITHUB_TOKEN", "", "", "", &acp.Protocol},
	{Compatible, "the model", "", "", "", "", &chatcompletions.Protocol},
}

// Named returns the provider of a name.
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

// Chosen returns the provider that the settings name. If they name none, it is the one whose key comes from the
// most deliberate place, and else Gemini.
func Chosen(s config.Settings, keys config.Keys) (Provider, error) {
	// A model that was set for the default provider means nothing to another.
	if s.Provider != "" || strings.Contains(s.Model, "gemini") {
		return Named(cmp.Or(s.Provider, Providers[0].Name))
	}
	rank := func(p Provider) config.Rank {
		if found, _ := keys.Source(p.Name, p.Variable); p.KeyPage != "" {
			return found
		}
		return config.Nowhere
	}
	return slices.MinFunc(Providers, func(a, b Provider) int { return int(rank(a) - rank(b)) }), nil
}
