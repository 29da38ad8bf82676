package llm

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"copsh/internal/config"
	"copsh/internal/harness"
)

const key = "made-up-key-1"

// ask puts a question to a server, and returns the pieces of the answer.
func ask(t *testing.T, provider, url, keys, question string) (pieces string, err error) {
	t.Helper()
	env := func(name string) string { return map[string]string{"COPSH_API_KEY": keys}[name] }
	client, err := New(config.Settings{Provider: provider, BaseURL: url, Model: "small"}, env, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	_, err = client.Ask(t.Context(), "Be brief.", question, func(text string) { pieces += text + "|" })
	return pieces, err
}

type exchange struct {
	status        int
	body          string
	pieces, error string
}

func (e exchange) check(t *testing.T, provider string) harness.Request {
	t.Helper()
	server := harness.NewServer(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(max(e.status, http.StatusOK))
		harness.Send(w, e.body)
	})
	pieces, err := ask(t, provider, server.URL, key, "Why is "+key+" refused?")
	if e.error == "" && (err != nil || pieces != e.pieces) || e.error != "" && (err == nil || !strings.Contains(err.Error(), e.error)) {
		t.Errorf("%s: got %q and %v", e.body, pieces, err)
	}
	if err != nil {
		harness.Lacks(t, err.Error(), key)
	}
	harness.Equal(t, "requests", len(server.Requests()), 1)
	request := server.Requests()[0]
	harness.Lacks(t, request.URL+request.Body, key, "temperature")
	harness.Contains(t, request.Body, "Be brief.", "Why is [masked-secret] refused?")
	return request
}

func TestChatCompletions(t *testing.T) {
	half := harness.Delta("rm -rf ")
	for _, e := range []exchange{
		{body: ": PROCESSING\n\n" + harness.Delta("a") + harness.Delta("b") + harness.Finish("stop"), pieces: "a|b||"},
		{body: strings.ReplaceAll(harness.Delta("a")+harness.Finish("stop"), "\n", "\r\n"), pieces: "a||"},
		{body: half, error: "cut off"},
		{body: half + "data: [DONE]\n\n", error: "cut off"},
		{body: half + harness.Finish("length"), error: "finish reason: length"},
		{body: half + `data: {"error":{"message":"overloaded","code":502}}` + "\n\n", error: "overloaded"},
		{body: `{"error":"no such model"}`, error: "no such model"},
		{body: harness.Finish("stop"), error: "empty"},
		{body: strings.Repeat(harness.Delta(strings.Repeat("x", 1<<16)), 17), error: "longer than"},
		{status: 401, body: `{"error":{"message":"bad key ` + key + `","code":null}}`, error: "check the API key"},
		{status: 502, body: "<html>", error: "Bad Gateway"},
		{status: 307, error: "base_url"},
	} {
		request := e.check(t, "openai-compatible")
		harness.Equal(t, "path", request.URL, "/chat/completions")
		harness.Equal(t, "authorization", request.Header.Get("Authorization"), "Bearer "+key)
	}
}

func TestTheNextKeyIsTriedAfter429(t *testing.T) {
	server := harness.NewServer(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer second" {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		harness.Send(w, harness.Delta("ok")+harness.Finish("stop"))
	})
	if pieces, err := ask(t, "openai-compatible", server.URL, "first, second,third", "?"); err != nil || pieces != "ok||" {
		t.Errorf("got %q and %v", pieces, err)
	}
	harness.Equal(t, "requests", len(server.Requests()), 2)
}

func TestCommands(t *testing.T) {
	for answer, want := range map[string][]string{
		"<think>```sh\nreboot\n```</think>Use this.\n```sh\ndu -sh .\n```": {"du -sh ."},
		"Run du -sh . there.":                            nil,
		"```python\nprint(1)\n```\n```Bash\r\nls\r\n```": {"ls"},
		"1. First:\n   ```\n   cd a\n   make\n   ```":    {"cd a\nmake"},
		"```console\n$ pwd\n/home\n```\n```sh\nrm -rf ":  {"pwd"},
		"```sh\necho [masked-secret] >app.conf\n```\n":   nil,
	} {
		if got := Commands(answer); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", answer, got)
		}
	}
}
