package llm

import (
	"errors"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestTheRoomForARequestFollowsOllamasModel(t *testing.T) {
	server := ollamaServer(t, `{"name":"small","capabilities":["completion"],"details":{"context_length":4096}},`+
		`{"name":"large","details":{"context_length":262144}},{"name":"untold"},`+
		`{"name":"far","remote_host":"https://ollama.com:443","details":{"context_length":262144}}`)
	for model, want := range map[string]int{"": 2304, "small": 2304, "large": 18432, "untold": 9216, "far": 184608} {
		client, err := clientWith(t, Ollama, model, server.URL, "")
		if err := errors.Join(err, client.Locate(t.Context())); err != nil {
			t.Fatal(err)
		}
		before := len(server.Requests())
		room, err := client.RequestRoom(t.Context())
		harness.Equal(t, "the error", err, nil)
		harness.Equal(t, "the room of "+model, room, want)
		harness.Equal(t, "a request was made", len(server.Requests()) > before, model == "")
	}
}

func TestOllamaIsAskedForNoMoreThanTheLargestContext(t *testing.T) {
	server := ollamaServer(t, `{"name":"large","capabilities":["completion"],"details":{"context_length":262144}}`)
	client, _ := clientWith(t, Ollama, "", server.URL, "")
	room, _ := client.RequestRoom(t.Context())
	full := Request{Messages: []Message{{Role: User, Content: strings.Repeat("the ", room)}}}
	_, _ = client.Ask(t.Context(), full, Progress{})
	harness.Contains(t, server.Requests()[1].Body, `"num_ctx":32768`)
}

func TestOnlyAnthropicsModelsAreAskedToCache(t *testing.T) {
	for _, c := range []struct {
		provider, model string
		cache, want     bool
	}{
		{"anthropic", "small", true, true},
		{"anthropic", "small", false, false},
		{"openrouter", "anthropic/small", true, true},
		{"openrouter", "openrouter/auto", true, false},
		{Compatible, "anthropic/small", true, false},
		{"groq", "small", true, false},
	} {
		tr := newTrial(t, c.provider, key, dialects()[c.provider].answering())
		tr.Provider.Model = c.model
		request := conversation
		request.Cache = c.cache
		_, err := tr.Ask(t.Context(), request, Progress{})
		harness.Equal(t, "the error", err, nil)
		isMarked := strings.Contains(tr.server.Requests()[0].Body, `"cache_control":{"type":"ephemeral"}`)
		harness.Equal(t, c.provider+" "+c.model, isMarked, c.want)
	}
}

func TestARequestThatIsTooLongIsRecognised(t *testing.T) {
	for _, o := range []oddity{
		{"anthropic", 400, `{"error":{"message":"prompt is too long: 3 tokens > 2 maximum"}}`, "send less"},
		{"groq", 413, `{"error":{"message":"Request too large for model on tokens per minute"}}`, "send less"},
		{"openai", 429, `{"error":{"message":"Request too large for small on tokens per min"}}`, "too large"},
		{"openai", 200, events(`{"type":"error","message":"Your input exceeds the context window"}`), "send less"},
		{Ollama, 400, `{"error":"the input length exceeds the context length"}`, "send less"},
	} {
		_, err := newTrial(t, o.provider, key, sending(o.status, o.body)).ask()
		if !errors.Is(err, ErrTooLong) || !strings.Contains(err.Error(), o.message) {
			t.Errorf("for %s, got %v", o.body, err)
		}
	}
	_, err := newTrial(t, "groq", key, sending(400, `{"error":{"message":"no such model"}}`)).ask()
	harness.Equal(t, "another error counts", errors.Is(err, ErrTooLong), false)
}
