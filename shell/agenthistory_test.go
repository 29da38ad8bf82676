package shell_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"copsh/internal/dev/harness"
)

func TestEachStepKeepsItsOutputInAHistoryThatOnlyGrows(t *testing.T) {
	h := newHome(t)
	h.Write("a.py", "x = 1\n")
	h.Stub("check", `printf 'first\terror\n'; seq 3000; echo FAILED test_sum; exit 1`)
	told := script(t, h, run("check"), reading("a.py"), "Hm.", editing("a.py", "1", "2"),
		run("echo before; read -p 'Name? ' name; echo hello $name"), typing("Ada"), run("mkdir sub; cd sub"), done)
	harness.Equal(t, "status", agent(h).Status, 0)
	for n := 2; n <= 8; n++ {
		if !strings.HasPrefix(told(n), told(n-1)) {
			t.Errorf("request %d does not start with the one before:\n%s", n, told(n))
		}
	}
	harness.Contains(t, told(8), "$ check\nfirst\terror\n", "FAILED test_sum", "1\tx = 1", "assistant: Hm.")
	harness.Equal(t, "the copies of an output", strings.Count(told(8), "\nbefore\n"), 1)
	harness.Contains(t, newest(told(7)), "hello $name → exit status 0", "Screen:\nName? Ada\nhello Ada\n")
}

func TestASecretThatIsLearntLaterIsMaskedInOldSteps(t *testing.T) {
	h := newHome(t)
	h.Write("word", "marmalade\n")
	told := script(t, h, run("cat word"), reading("word"), run("export MY_TOKEN=$(cat word)"), done)
	harness.Equal(t, "status", agent(h).Status, 0)
	harness.Contains(t, told(3), "\nmarmalade\n")
	harness.Lacks(t, told(4), "marmalade")
}

// longSteps returns actions that each print some 7,000 bytes, and then done.
func longSteps(count int) (actions []string) {
	for step := range count {
		actions = append(actions, run(fmt.Sprintf("seq -f 'step %d prints line %%g' 300", step+1)))
	}
	return append(actions, done)
}

func TestTheAgentsBudget(t *testing.T) {
	hosted := []string{"COPSH_PROVIDER=groq", "GROQ_API_KEY=made-up-groq-key", "COPSH_PREVIEW_BEFORE_SEND=false"}
	for name, c := range map[string]struct {
		settings []string
		tokens   int
	}{
		"an unknown server": {nil, 9216},
		"a hosted model":    {hosted, 64000},
		"the chat's":        {append([]string{"COPSH_CHAT_TOKEN_BUDGET=6000"}, hosted...), 6000},
		"its own":           {[]string{"COPSH_CHAT_TOKEN_BUDGET=2000", "COPSH_AGENT_TOKEN_BUDGET=30000"}, 30000},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			told := script(t, h, longSteps(10)...)
			h.Setenv(c.settings...)
			harness.Equal(t, "status", agent(h).Status, 0)
			for n := 2; n <= 11; n++ {
				harness.Equal(t, "the request is within the budget", len(told(n)) < c.tokens*4, true)
				harness.Contains(t, newest(told(n)), fmt.Sprintf("step %d prints line 300\n", n-1))
			}
			keepsAll := strings.Contains(told(11), "step 1 prints line 150\n")
			harness.Equal(t, "the first output is whole", keepsAll, c.tokens >= 30000)
		})
	}
}

func TestARequestThatIsTooLongIsShortened(t *testing.T) {
	h := newHome(t)
	actions := longSteps(6)
	var answered, limit atomic.Int64
	limit.Store(16000)
	h.Serve(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if int64(len(body)) > limit.Load() {
			const report = `{"error":{"message":"the request exceeds the available context size"}}`
			http.Error(w, report, http.StatusBadRequest)
			return
		}
		harness.Answer(w, actions[answered.Add(1)-1])
	})
	r := agent(h)
	harness.Equal(t, "status", r.Status, 0)
	harness.Contains(t, r.Stderr, "too long for the model, and is shortened")

	limit.Store(100)
	r = agent(h)
	harness.Equal(t, "status with no room at all", r.Status, 1)
	harness.Contains(t, r.Stdout, "exceeds the available context size")
}

func TestATestThatFailsAfterEachEditIsNoLoop(t *testing.T) {
	h := newHome(t)
	var actions []string
	for try := range 6 {
		actions = append(actions, writing("a.py", fmt.Sprint(try)), run("false"))
	}
	told := script(t, h, append(actions, done)...)
	harness.Equal(t, "status", agent(h).Status, 0)
	harness.Lacks(t, told(0), "repeated this action")
}
