package llm

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"copsh/internal/config"
	"copsh/internal/dev/harness"
	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
)

const key = "made-up-key-1"

// trial is a client of one provider, and its server.
type trial struct {
	*testing.T
	*Client
	dialect
	server *harness.Server
	shown  string
	pauses []time.Duration
}

func newTrial(t *testing.T, provider, keys string, handle http.HandlerFunc) *trial {
	tr := &trial{T: t, dialect: dialects()[provider], server: harness.NewServer(t, handle)}
	dir := t.TempDir()
	self, err := os.Executable()
	if err := errors.Join(err, os.Symlink(self, filepath.Join(dir, "copilot"))); err != nil {
		t.Fatal(err)
	}
	settings := config.Defaults()
	settings.Provider = provider
	settings.BaseURL = tr.server.URL
	settings.Model = "small"
	env := func(name string) string { return map[string]string{"COPSH_API_KEY": keys, "XDG_STATE_HOME": dir}[name] }
	here := cmdline.Command{Env: []string{
		"PATH=" + dir, "SCRIPT=" + tr.server.URL, "COPILOT_ALLOW_ALL=true", "GORACE=atexit_sleep_ms=0",
	}}
	tr.Client, err = New(t.Context(), settings, config.Keys{Env: env}, here, &secret.Masker{})
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

var conversation = Request{System: "Be brief.", Messages: []Message{
	{Role: User, Content: "Earlier"},
	{Role: Assistant, Content: "Before"},
	{Role: User, Content: "Why is " + key + " refused?"},
}}

func (tr *trial) ask() (Answer, error) {
	return tr.Ask(tr.Context(), conversation, Progress{
		Text:    func(text string) { tr.shown += text },
		Waiting: func(pause time.Duration) { tr.pauses = append(tr.pauses, pause) },
	})
}

func (tr *trial) fails(requests int, parts ...string) {
	tr.Helper()
	answer, err := tr.ask()
	if err == nil || answer.Text != "" {
		tr.Fatalf("got %q and %v", answer.Text, err)
	}
	harness.Contains(tr.T, err.Error(), parts...)
	harness.Lacks(tr.T, err.Error(), key)
	harness.Equal(tr.T, "requests", len(tr.server.Requests()), requests)
}

func (tr *trial) succeeds(requests int) {
	tr.Helper()
	if answer, err := tr.ask(); err != nil || answer.Text != "ok" {
		tr.Errorf("got %q and %v", answer.Text, err)
	}
	harness.Equal(tr.T, "requests", len(tr.server.Requests()), requests)
}

func sending(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		harness.Send(w, body)
	}
}

// contract is what every provider has to do.
var contract = map[string]func(t *testing.T, provider string, d dialect){
	"streams": func(t *testing.T, provider string, d dialect) {
		seen := make(chan struct{})
		tr := newTrial(t, provider, key, func(w http.ResponseWriter, _ *http.Request) {
			harness.Send(w, d.start+d.thought+d.says("one "))
			<-seen
			harness.Send(w, d.says("two")+d.stop)
		})
		answer, err := tr.Ask(t.Context(), conversation, Progress{Text: func(text string) {
			tr.shown += text
			if tr.shown == "one " {
				close(seen)
			}
		}})
		countsTokens := answer.Tokens == 12 || provider == Copilot
		if err != nil || answer.Text != "one two" || tr.shown != answer.Text || !countsTokens {
			t.Fatalf("got %+v, %q and %v", answer, tr.shown, err)
		}
		request := tr.server.Requests()[0]
		path, _, _ := strings.Cut(request.URL, "?")
		harness.Equal(t, "path", path, d.path)
		harness.Equal(t, "key", strings.TrimPrefix(request.Header.Get(d.keyHeader), "Bearer "), key)
		harness.Contains(t, request.URL+request.Body,
			append(d.sends, "small", "Be brief.", "Earlier", "Before", "Why is [masked-secret] refused?")...)
		harness.Lacks(t, request.URL+request.Body, key, "temperature")
	},
	"401": func(t *testing.T, provider string, _ dialect) {
		advice := "copsh auth"
		if provider == Copilot {
			advice = "copilot login"
		}
		newTrial(t, provider, key+",other", sending(401, `{"error":{"message":"bad key `+key+`","code":null}}`)).
			fails(1, "401", "bad key", advice)
	},
	"429 moves to the next key, and stays there": func(t *testing.T, provider string, d dialect) {
		tr := newTrial(t, provider, key+", second-key,third-key", func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasSuffix(r.Header.Get(d.keyHeader), "second-key") {
				w.WriteHeader(http.StatusTooManyRequests)
				return
			}
			harness.Send(w, d.start+d.says("ok")+d.stop)
		})
		tr.succeeds(2)
		tr.succeeds(3)
	},
	"429 with each key": func(t *testing.T, provider string, _ dialect) {
		newTrial(t, provider, key+",second-key", sending(429, "")).fails(2, "429", "try again later")
	},
	"Retry-After": func(t *testing.T, provider string, d dialect) {
		if provider == Copilot {
			t.Skip("its CLI does the waiting")
		}
		var count atomic.Int32
		tr := newTrial(t, provider, key, func(w http.ResponseWriter, _ *http.Request) {
			headers := [][2]string{{"Retry-After", "1"}, {"Retry-After-Ms", "20"}, {}, {"Retry-After", "600"}}
			header := headers[count.Add(1)-1]
			if header[0] != "" {
				w.Header().Set(header[0], header[1])
				w.WriteHeader(http.StatusTooManyRequests)
			}
			harness.Send(w, d.start+d.says("ok")+d.stop)
		})
		tr.succeeds(3)
		tr.fails(4, "try again in 10m0s")
		asked := []time.Duration{time.Second, 20 * time.Millisecond}
		harness.Equal(t, "the pauses are as asked", slices.Equal(tr.pauses, asked), true)
	},
	"5xx that passes": func(t *testing.T, provider string, d dialect) {
		var count atomic.Int32
		newTrial(t, provider, key, func(w http.ResponseWriter, r *http.Request) {
			sending(map[bool]int{true: 503, false: 200}[count.Add(1) == 1], d.start+d.says("ok")+d.stop)(w, r)
		}).succeeds(2)
	},
	"5xx that lasts": func(t *testing.T, provider string, _ dialect) {
		newTrial(t, provider, key, sending(502, "<html>")).fails(3, "Bad Gateway", "try again later")
	},
	"a redirect": func(t *testing.T, provider string, _ dialect) {
		newTrial(t, provider, key, sending(307, "")).fails(1, "307")
	},
	"an error in mid-stream": func(t *testing.T, provider string, d dialect) {
		newTrial(t, provider, key, sending(200, d.start+d.says("rm -rf ")+d.midError)).
			fails(1, "overloaded", "ask again")
	},
	"a body that is cut off": func(t *testing.T, provider string, d dialect) {
		for _, rest := range []string{"", d.says("build")[:20], d.length} {
			newTrial(t, provider, key, sending(200, d.start+d.says("rm -rf ")+rest)).fails(1, "cut off")
		}
	},
	"an empty reply": func(t *testing.T, provider string, d dialect) {
		for _, text := range []string{"", d.says(" \n"), d.says("<think>rm -rf")} {
			newTrial(t, provider, key, sending(200, d.start+text+d.stop)).fails(1, "empty")
		}
	},
	"a reply without end": func(t *testing.T, provider string, d dialect) {
		newTrial(t, provider, key, sending(200, d.start+strings.Repeat(d.says(strings.Repeat("x", 1<<16)), 17))).
			fails(1, "longer than")
	},
	"Ctrl-C": func(t *testing.T, provider string, d dialect) {
		// The server ends with the test only if the client has hung up.
		tr := newTrial(t, provider, key, func(w http.ResponseWriter, r *http.Request) {
			harness.Send(w, d.start+d.says("one "))
			<-r.Context().Done()
		})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := tr.Ask(ctx, conversation, Progress{Text: func(string) { cancel() }})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	},
	"silence": func(t *testing.T, provider string, _ dialect) {
		tr := newTrial(t, provider, key, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		tr.timeout = 50 * time.Millisecond
		if _, err := tr.ask(); err == nil || !strings.Contains(err.Error(), "timeout_seconds") {
			t.Errorf("got %v", err)
		}
	},
	"paging": func(t *testing.T, provider string, d dialect) {
		tr := newTrial(t, provider, key, func(w http.ResponseWriter, r *http.Request) {
			harness.Send(w, d.pages[r.URL.RawQuery])
		})
		models, err := tr.Models(t.Context(), Progress{})
		if err != nil || !slices.Equal(models, []Model{{ID: "a"}, {ID: "b"}, {ID: "c"}}) {
			t.Errorf("got %v and %v", models, err)
		}
	},
}

func TestContract(t *testing.T) {
	for _, p := range Providers {
		for name, check := range contract {
			t.Run(p.Name+"/"+name, func(t *testing.T) {
				t.Parallel()
				check(t, p.Name, dialects()[p.Name])
			})
		}
	}
}
