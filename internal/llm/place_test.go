package llm

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"copsh/internal/config"
	"copsh/internal/dev/harness"
	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
)

// ollamaServer lists some models. Asked about one, it says that it can chat, unless its name is "vectors".
func ollamaServer(t *testing.T, models string) *harness.Server {
	return harness.NewServer(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case r.URL.Path == "/api/tags":
			harness.Send(w, `{"models":[`+models+`]}`)
		case r.URL.Path == "/api/chat":
			dialects()[Ollama].answering()(w, r)
		case strings.Contains(string(body), "vectors"):
			harness.Send(w, `{"capabilities":["embedding"]}`)
		default:
			harness.Send(w, `{"capabilities":["completion"]}`)
		}
	})
}

func clientWith(t *testing.T, provider, model, baseURL, ollamaHost string) (*Client, error) {
	settings := config.Defaults()
	settings.Provider, settings.Model, settings.BaseURL = provider, model, baseURL
	variables := map[string]string{"OLLAMA_HOST": ollamaHost, "XDG_STATE_HOME": t.TempDir()}
	keys := config.Keys{Env: func(name string) string { return variables[name] }}
	return New(t.Context(), settings, keys, cmdline.Command{}, &secret.Masker{})
}

func TestOllamaDefaultsToAChatModelOnThisMachine(t *testing.T) {
	for want, models := range map[string]string{
		"embedded-coder": `{"name":"bge-m3","capabilities":["embedding"]},{"name":"paint","capabilities":["image"]},` +
			`{"name":"copy","remote_host":"https://ollama.com:443","capabilities":["completion"]},` +
			`{"name":"embedded-coder","capabilities":["completion","tools"]}`,
		// An older server lists no capabilities.
		"own": `{"name":"big:1t-cloud"},{"name":"text-embed"},{"name":"minilm","details":{"family":"bert"}},` +
			`{"name":"vectors"},{"name":"own"}`,
		"": `{"name":"bge-m3","capabilities":["embedding"]},{"name":"big:cloud"}`,
	} {
		server := ollamaServer(t, models)
		client, _ := clientWith(t, Ollama, "", server.URL, "")
		_, err := client.Ask(t.Context(), conversation, Progress{})
		harness.Equal(t, "the model", client.Provider.Model, want)
		harness.Equal(t, "it has answered", err == nil, want != "")
		harness.Equal(t, "it is local", client.Local(), true)
	}
}

func TestOllamaListsOnlyModelsThatChat(t *testing.T) {
	server := ollamaServer(t, `{"name":"bge-m3","capabilities":["embedding"]},{"name":"copy","remote_host":"x"}`)
	client, _ := clientWith(t, Ollama, "", server.URL, "")
	models, _ := client.Models(t.Context(), Progress{})
	harness.Equal(t, "the number of models", len(models), 1)
	harness.Equal(t, "the model", models[0], Model{ID: "copy", Remote: true})
}

func TestOnlyAModelThatOllamaRunsIsLocal(t *testing.T) {
	server := ollamaServer(t, `{"name":"own:latest"},{"name":"hf.co/Org/Own:Q4"},{"name":"mine:1b"},`+
		`{"name":"mine:latest","remote_host":"https://far.example:443"}`)
	here := strings.TrimPrefix(server.URL, "http://")
	for _, c := range []struct {
		model, host string
		local       bool
	}{
		{"own", here, true},
		{"Registry.ollama.ai/library/OWN:latest", here, true},
		{"hf.co/org/own:q4", here, true},
		{"mine:1b", here, true},
		{"mine", "far.example", false},
		{"library/Mine", "far.example", false},
		{"own:cloud", "ollama.com", false},
		{"big:1t-cloud", "ollama.com", false},
		{"unlisted", here, false},
	} {
		for provider, baseURL := range map[string]string{Ollama: "", Compatible: server.URL + "/v1"} {
			client, _ := clientWith(t, provider, c.model, baseURL, here)
			harness.Equal(t, c.model+" is local before the server is asked", client.Local(), false)
			harness.Equal(t, "the error", client.Locate(t.Context()), nil)
			harness.Equal(t, c.model+" is local", client.Local(), c.local)
			harness.Equal(t, "the host of "+c.model, client.Host(), c.host)
		}
	}
}

func TestOllamasCloudIsSentNoSchema(t *testing.T) {
	for model, wanted := range map[string]bool{"own": true, "copy": false, "big:cloud": false} {
		server := ollamaServer(t, `{"name":"own"},{"name":"copy","remote_host":"https://ollama.com:443"}`)
		client, _ := clientWith(t, Ollama, model, server.URL, "")
		harness.Equal(t, "the error", client.Locate(t.Context()), nil)
		_, err := client.Ask(t.Context(), Request{Schema: []byte("{}")}, Progress{})
		harness.Equal(t, "the error", err, nil)
		requests := server.Requests()
		harness.Equal(t, model+" gets the schema", strings.Contains(requests[len(requests)-1].Body, `"format"`), wanted)
	}
}

func TestAServerThatDoesNotTellWhereItsModelRuns(t *testing.T) {
	for _, handler := range []http.HandlerFunc{sending(404, ""), sending(500, ""), sending(200, "<html>")} {
		client, _ := clientWith(t, Ollama, "own", harness.NewServer(t, handler).URL, "")
		harness.Equal(t, "the error", client.Locate(t.Context()), nil)
		harness.Equal(t, "it is local", client.Local(), false)
	}

	other := harness.NewServer(t, sending(404, "")).URL
	client, _ := clientWith(t, Compatible, "own", other, other)
	harness.Equal(t, "the error", client.Locate(t.Context()), nil)
	harness.Equal(t, "another server on Ollama's port is local", client.Local(), true)

	hangsUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	client, _ = clientWith(t, Ollama, "own", harness.NewServer(t, hangsUp).URL, "")
	harness.Equal(t, "no answer is an error", client.Locate(t.Context()) != nil, true)
}

// These clients are only made, and send nothing.
func TestOllamaHost(t *testing.T) {
	for _, c := range []struct {
		value, address string
		local          bool
	}{
		{"", "http://localhost:11434", true},
		{":8080", "http://localhost:8080", true},
		{"0.0.0.0", "http://127.0.0.1:11434", true},
		{"http://0.0.0.0:8080/", "http://127.0.0.1:8080", true},
		{"[::]:8080", "http://[::1]:8080", true},
		{"::1", "http://[::1]:11434", true},
		{"[::1]", "http://[::1]:11434", true},
		{` "127.0.0.1:66000" `, "http://127.0.0.1:11434", true},
		{"gpu.example", "http://gpu.example:11434", false},
		{"'gpu.example:8080/ollama'\r", "http://gpu.example:8080/ollama", false},
		{"http://gpu.example", "http://gpu.example", false},
		{"https://gpu.example/ollama/", "https://gpu.example/ollama", false},
		{"ollama.com", "https://ollama.com", false},
	} {
		client, err := clientWith(t, Ollama, "", "", c.value)
		if err != nil {
			t.Fatalf("%q: %v", c.value, err)
		}
		harness.Equal(t, c.value, client.endpoint.BaseURL, c.address)
		harness.Equal(t, c.value+" is local", client.Local(), c.local)
	}
	client, _ := clientWith(t, Ollama, "", "http://set.example", "gpu.example")
	harness.Equal(t, "base_url comes first", client.Host(), "set.example")
	if _, err := clientWith(t, Ollama, "", "", "unix:///run/ollama"); err == nil {
		t.Error("an address that is not HTTP is accepted")
	}
}
