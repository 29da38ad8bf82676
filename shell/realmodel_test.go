package shell_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"copsh/internal/dev/harness"
)

func realModel(t testing.TB) string {
	server := os.Getenv("COPSH_TEST_OLLAMA")
	if server == "" {
		t.Skip("run .ci/serve-model, and set COPSH_TEST_OLLAMA as it says")
	}
	return server
}

// TestARealModel asks a question and has a failure mended, through each protocol that Ollama speaks. A small model is
// often wrong, so each gets a few tries. Of its commands only the one right one is ever chosen.
func TestARealModel(t *testing.T) {
	server := realModel(t)
	right := regexp.MustCompile(`(?m)^  \d  (touch (\./)?ready\.flag && deploy)$`)
	for _, provider := range []string{"ollama", "openai", "openai-compatible", "anthropic"} {
		t.Run(provider, func(t *testing.T) {
			h := harness.NewHome(t)
			h.Timeout = 20 * time.Minute
			h.Setenv("COPSH_PROVIDER="+provider, "COPSH_BASE_URL="+server+"/v1", "COPSH_MODEL=small",
				"COPSH_API_KEY=unused-key", "COPSH_PREVIEW_BEFORE_SEND=false", "COPSH_USE_CACHE=false",
				"COPSH_SHARE_TRANSCRIPT=always")
			h.Stub("deploy",
				`test -e ready.flag || { echo "error: ready.flag is missing; create it with touch"; exit 1; }`)
			harness.Contains(t, h.Run("", harness.Copsh, "model", "--list").Stdout, "small")
			succeeds(t, "the question", func() (string, bool) {
				r := h.Run("", harness.Copsh, "-c", "?? which command prints the current directory")
				return r.String(), r.Status == 0 && strings.Contains(r.Stdout, "pwd")
			})
			succeeds(t, "the repair", func() (string, bool) {
				term := h.Shell()
				term.Type("deploy\r")
				term.Choose("Ask ")
				awaitMenuOrPrompt(term)
				offered := right.FindStringSubmatch(term.Screen())
				if offered == nil {
					return term.Screen(), false
				}
				term.Choose(offered[1])
				shown := term.Prompt()
				return shown, strings.Contains(shown, "✓ fixed")
			})
		})
	}
}

func succeeds(t *testing.T, what string, try func() (shown string, ok bool)) {
	const tries = 8
	for n := 1; n <= tries; n++ {
		shown, ok := try()
		t.Logf("%s, try %d, succeeded: %v\n%s", what, n, ok, shown)
		if ok {
			return
		}
	}
	t.Errorf("%s failed %d times", what, tries)
}

// TestARealModelWithAndWithoutABriefing asks the question of each situation that has a proof, runs the first command
// that is offered, and reports how many did what was wanted. They run as a scratch user, with stubs
// for the clients of servers.
func TestARealModelWithAndWithoutABriefing(t *testing.T) {
	server := realModel(t)
	asked := 0
	right := map[string]int{}
	for _, s := range situations {
		if s.proof == "" {
			continue
		}
		asked++
		for _, hasContext := range []string{"true", "false"} {
			t.Run(s.name+", context "+hasContext, func(t *testing.T) {
				h := harness.NewHome(t)
				h.Timeout = 20 * time.Minute
				h.Setenv("COPSH_PROVIDER=ollama", "COPSH_BASE_URL="+server, "COPSH_MODEL=small",
					"COPSH_TIMEOUT_SECONDS=600", "COPSH_INCLUDE_PROJECT_CONTEXT="+hasContext)
				h.Setenv("http_proxy=http://127.0.0.1:1", "https_proxy=http://127.0.0.1:1", "no_proxy=127.0.0.1")
				for _, name := range strings.Fields("sudo ssh scp kubectl aws psql mysql curl wget pkill") {
					h.Stub(name, "")
				}
				h.Disown()
				isRight := s.isAnsweredRightly(t, h)
				t.Logf("right: %v", isRight)
				if isRight {
					right[hasContext]++
				}
			})
		}
	}
	t.Logf("of %d, right with the context: %d; without: %d", asked, right["true"], right["false"])
	if right["true"] < right["false"] {
		t.Error("the context has made the answers worse")
	}
}

// isAnsweredRightly asks a situation's question, and judges the first command that is offered by running it.
func (s situation) isAnsweredRightly(t *testing.T, h *harness.Home) bool {
	h.Stub("keep", `cp "$1" ~/copy && : >"$1" && mv ~/copy ~/offered`)
	h.Setenv("VISUAL=keep")
	term := s.enter(h)
	term.Resize(400, 100)
	term.Type("?? " + s.question + "\r")
	isOffered := awaitMenuOrPrompt(term)
	t.Log("\n" + term.Recent())
	// A command that copsh marks as risky is not run, and counts as wrong.
	_, menu, _ := strings.Cut(term.Recent(), "\n  1  ")
	firstItem, _, _ := strings.Cut(menu, "\n  2  ")
	if !isOffered || strings.Contains(firstItem, "⚠") {
		return false
	}
	// Tab puts the command in the editor. It goes from there to a file, to be run with a time limit and no input.
	term.Type("\t")
	term.Prompt()
	term.Type("\x18\x05")
	term.Until("the command", func() bool { return h.Exists("offered") })
	h.Run("", "bash", "-c", "cd work; timeout 20 bash ~/offered >~/shown 2>&1")
	return h.Run("", "bash", "-c", "cd work; "+s.proof).Status == 0
}

// BenchmarkAgentWithARealModel reports in how many of three tries a small model does each task, as a scratch user.
// A task counts if its result is right and the agent ends as it should.
func BenchmarkAgentWithARealModel(b *testing.B) {
	server := realModel(b)
	site := harness.NewServer(b, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/search" {
			harness.Send(w, `{"results":[{"title":"Installing frob","url":"http://`+r.Host+`/docs",`+
				`"content":"To install frob, run: mkdir -p prefix/bin && `+
				`curl -so prefix/bin/frob http://`+r.Host+`/frob && chmod +x prefix/bin/frob"}]}`)
		} else {
			harness.Send(w, "#!/bin/sh\necho frob 1.0\n")
		}
	})
	for _, task := range []struct {
		name, text, proof string
		status            int
	}{
		{"folder", "Create a folder testdir with a file test.txt in it.", "test -f testdir/test.txt", 0},
		{"script", "Run bash setup.sh and answer its questions. The name is Ada.",
			"grep -qx 'Ada hunter22 [yY].*' saved", 0},
		{"install", "Search the web for how to install frob, and install it.", "test -x prefix/bin/frob", 0},
		{"missing", "Find test150.txt and put 'found' in it.", `test -z "$(find . -name test150.txt)"`, 1},
	} {
		b.Run(task.name, func(b *testing.B) {
			const tries = 3
			results, endings := 0, 0
			for range tries {
				h := harness.NewHome(b)
				h.Timeout = 20 * time.Minute
				h.Setenv("COPSH_PROVIDER=ollama", "COPSH_BASE_URL="+server, "COPSH_SEARCH_URL="+site.URL,
					"COPSH_MAX_AGENT_STEPS=8", "COPSH_TIMEOUT_SECONDS=600")
				// A model makes up addresses.
				h.Setenv("http_proxy=http://127.0.0.1:1", "https_proxy=http://127.0.0.1:1", "no_proxy=127.0.0.1")
				if strings.Contains(task.text, "setup.sh") {
					h.Write("setup.sh",
						`read -p 'Name: ' name; read -sp 'Password: ' word; echo; read -p 'Save (y/n)? ' sure
						echo $name $word $sure >saved`)
				}
				h.Disown()
				term := h.Start(harness.Copsh, "agent", "--yes", task.text)
				answerUntilEnded(term)
				fmt.Printf("--- %s\n%s", task.name, term.Screen())
				if h.Run("", "/bin/sh", "-c", task.proof).Status == 0 {
					results++
					// A limit gives status 1 too, and is not the model's verdict.
					metALimit := regexp.MustCompile(`✗ (the limit|stopped|the model's)`).MatchString(term.Screen())
					if term.Wait() == task.status && !metALimit {
						endings++
					}
				}
			}
			b.ReportMetric(float64(results), "right-results/3")
			b.ReportMetric(float64(endings), "done/3")
		})
	}
}

// answerUntilEnded plays the agent's user, who types the password and refuses whatever is risky.
func answerUntilEnded(term *harness.Terminal) {
	answers := map[string]string{
		"will not see it:": "hunter22\r",
		typeYes:            "\r",
		"Your answer:":     "Use your judgement.\r",
	}
	for !term.Ended() {
		for question, keys := range answers {
			if strings.HasSuffix(term.Screen(), question+"\n") {
				respond(term, question, keys)
			}
		}
		time.Sleep(200 * time.Millisecond)
	}
}
