package llm

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"copsh/internal/config"
	"copsh/internal/dev/harness"
)

// oddity is a failure that only some providers have.
type oddity struct {
	provider      string
	status        int
	body, message string
}

func TestOddFailures(t *testing.T) {
	for _, o := range append(geminiOddities, []oddity{
		{
			"gemini", 400, `[{"error":{"code":400,"message":"API key not valid."}}]`,
			"API key not valid; check the API key",
		},
		{"gemini", 429, `{"error":{"details":[{"@type":"x"},{"retryDelay":"45s"}]}}`, "try again in 45s"},
		{"openai", 429, `{"error":{"type":"insufficient_quota","message":"no"}}`, "out of credit"},
		{"openai", 200, events(`{"type":"error","message":"no such tool"}`), "no such tool"},
		{"openrouter", 402, `{"error":{"code":402,"message":"no"}}`, "out of credit"},
		{Compatible, 200, `{"error":"no such model"}`, "no such model"},
		{Compatible, 200, harness.Delta("rm -rf ") + events("[DONE]"), "cut off"},
		{Ollama, 404, `{"error":"model 'small' not found"}`, "copsh model"},
	}...) {
		newTrial(t, o.provider, key, sending(o.status, o.body)).fails(1, o.message)
	}
}

func TestReasoningIsDroppedInAnyPieces(t *testing.T) {
	for text, want := range map[string]string{
		"\n<think>```sh\nreboot\n```</think>\n\nUse ls.": "Use ls.",
		"<thinking>a</thinking><think>b</think>c":        "c", "<th": "<th",
		"<b>bold</b>": "<b>bold</b>", "<think>never ends": "",
	} {
		for size := 1; size <= len(text); size++ {
			var a answerText
			shown := ""
			for at := 0; at < len(text); at += size {
				shown += a.add(text[at:min(at+size, len(text))])
			}
			harness.Equal(t, text, shown+a.flush(), want)
		}
	}
	var a answerText
	a.add("Maybe ```sh\nreboot\n```</think>Use ls.")
	harness.Equal(t, "reasoning that the template opened", a.final(), "Use ls.")
}

func TestTheProviderThatHasAKeyIsChosen(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct{ provider, inEnv, inDotEnv, want string }{
		{want: "gemini"},
		{inEnv: "GROQ_API_KEY", want: "groq"},
		{inEnv: "GROQ_API_KEY GEMINI_API_KEY", want: "gemini"},
		{inEnv: "COPSH_API_KEY OPENAI_API_KEY", want: "gemini"},
		{inEnv: "XAI_API_KEY", inDotEnv: "GEMINI_API_KEY", want: "xai"},
		{inDotEnv: "OPENAI_API_KEY", want: "openai"},
		{inEnv: "COPILOT_GITHUB_TOKEN OLLAMA_API_KEY", want: "gemini"},
		{provider: "ollama", inEnv: "GROQ_API_KEY", want: "ollama"},
	} {
		variables := map[string]string{"XDG_STATE_HOME": dir}
		for name := range strings.FieldsSeq(c.inEnv) {
			variables[name] = key
		}
		keys := config.Keys{Env: func(name string) string { return variables[name] }}
		if c.inDotEnv != "" {
			keys.DotEnv = config.EnvFiles{{c.inDotEnv: key}}
		}
		p, _ := Chosen(config.Settings{Provider: c.provider}, keys)
		harness.Equal(t, c.inEnv, p.Name, c.want)
	}
}

// TestRealCopilot runs GitHub's own CLI, offline, with a server on loopback as its model.
func TestRealCopilot(t *testing.T) {
	program := os.Getenv("COPSH_TEST_COPILOT")
	if program == "" {
		t.Skip("set COPSH_TEST_COPILOT to the path of the copilot program")
	}
	body := events(`{"id":"x","choices":[{"index":0,"delta":{"role":"assistant","content":"ok"}}]}`,
		`{"id":"x","choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}`, "[DONE]")
	for _, status := range []int{200, 401} {
		tr := newTrial(t, Copilot, "", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			sending(status, body)(w, r)
		})
		tr.endpoint.Program, _ = filepath.Abs(program)
		tr.endpoint.Environ = []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "COPILOT_OFFLINE=true",
			"COPILOT_PROVIDER_BASE_URL=" + tr.server.URL,
		}
		if status == 200 {
			tr.succeeds(1)
			harness.Lacks(t, tr.server.Requests()[0].Body, `"function"`)
		} else if _, err := tr.ask(); err == nil || !strings.Contains(err.Error(), "copilot login") {
			t.Errorf("got %q and %v", tr.shown, err)
		}
	}
}
