package agent

import (
	"encoding/json"
	"net/http"
	"testing"

	"copsh/internal/dev/harness"
)

func TestKeys(t *testing.T) {
	keys, err := keystrokes([]string{"C-c", "ctrl+D", "^[", "Return", "esc", "Escape", "UP", "é", "^", "Backspace"})
	harness.Equal(t, "keys", keys, "\x03\x04\x1b\r\x1b\x1b\x1b[Aé^\x7f")
	harness.Equal(t, "the error", err, nil)
	for _, name := range []string{"", "rm -rf", "C-", "C-é", "\n"} {
		if _, err := keystrokes([]string{name}); err == nil {
			t.Errorf("%q is taken for a key", name)
		}
	}
}

func TestBrave(t *testing.T) {
	server := harness.NewServer(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Subscription-Token") != "made-up-key" {
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
		harness.Send(w, `{"web":{"results":[{"title":"Q &amp; A","url":"u","description":"Use <strong>jq</strong>"}]}}`)
	})
	s := Search{URL: server.URL + "/search", Key: "made-up-key", Env: func(string) string { return "" }}
	found, _ := s.find(t.Context(), "a&b")
	harness.Contains(t, found, "- Q & A (u): Use jq\n")
	harness.Equal(t, "the request", server.Requests()[0].URL, "/search?q=a%26b")
	s.Key = "wrong"
	_, err := s.find(t.Context(), "a")
	harness.Contains(t, err.Error(), "422", "BRAVE_API_KEY")
}

func FuzzParse(f *testing.F) {
	f.Add(`{"action":"run","command":"ls","note":"n"}`)
	f.Add(`x {"a":{}} {"Action":"TYPE","text":""}`)
	f.Add(`{"action":"keys","keys":["C-c",1]}`)
	f.Add(`{"action":"output","lines":-1}`)
	f.Add(`{"action":"read","path":"a","from":2}`)
	f.Add(`{"action":"edit","path":"a","old":"b","new":""}`)
	f.Add(`{"action":"write","path":"a","text":null}`)
	f.Fuzz(func(t *testing.T, answer string) {
		a, err := parseAction(answer)
		if err == nil && (a.String() == "" || !json.Valid(schema([]string{a.Action}, true))) {
			t.Errorf("got %+v", a)
		}
		if err == nil && a.Action == "run" {
			programs(a.Command)
		}
	})
}
