package context

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/internal/llm"
	"copsh/internal/secret"
)

// outputOf returns some lines that name their step.
func outputOf(step, lines int) string {
	var output []string
	for line := range lines {
		output = append(output, fmt.Sprintf("step %d prints line %d of its output", step, line+1))
	}
	return strings.Join(output, "\n")
}

func textOf(r llm.Request) (text string) {
	for _, m := range r.Messages {
		text += m.Content + "\n"
	}
	return text
}

func extends(later, earlier llm.Request) bool {
	start := first(later.Messages, len(earlier.Messages))
	return later.System == earlier.System && slices.Equal(start, earlier.Messages)
}

func addStep(h *AgentHistory, start AgentNews, step int, output string) {
	start.Steps = []string{fmt.Sprintf("%d. run step%d → exit status 0", step, step)}
	start.Output = output
	h.Add(fmt.Sprintf(`{"action":"run","command":"step%d"}`, step), start)
}

func TestTheOldestOutputsAreShortenedFirstAndSeldom(t *testing.T) {
	start := AgentNews{Dir: dirWith(t, nil), StepsLeft: 99}
	h := builder.AgentHistory(AgentTask{Text: "Build it.", Briefing: "the briefing"}, start, 32000)
	breaks := 0
	for step := 1; step <= 100; step++ {
		before := h.Request()
		addStep(h, start, step, outputOf(step, 100))
		if !extends(h.Request(), before) {
			breaks++
		}
	}
	if breaks == 0 || breaks > 6 {
		t.Errorf("the start of the request changed %d times", breaks)
	}
	text := textOf(h.Request())
	harness.Contains(t, text, "the briefing", "1. run step1 → exit status 0", outputOf(100, 100))
	harness.Lacks(t, text, "step 1 prints")
	for step := 1; step < 100; step++ {
		linesOf := func(step int) int { return strings.Count(text, fmt.Sprintf("step %d prints", step)) }
		// A longer number leaves room for a line or two less.
		if linesOf(step) > linesOf(step+1)+2 {
			t.Errorf("step %d keeps more than the next", step)
		}
	}
}

func TestAnyHistoryFitsItsBudgetAndKeepsTheLatest(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		budget := 2000 + random.IntN(8000)
		start := AgentNews{Dir: dirWith(t, nil), StepsLeft: 99}
		h := builder.AgentHistory(AgentTask{Text: "Build it.", Briefing: outputOf(0, random.IntN(900))}, start, budget)
		for step := 1; step <= 60; step++ {
			news := start
			news.Steps = []string{fmt.Sprintf("%d. run step%d %s", step, step, strings.Repeat("x", random.IntN(300)))}
			news.Output = strings.Repeat(strings.Repeat("é", random.IntN(900))+"\n", random.IntN(40)) + "the last row"
			if step == 1 {
				news.Notes = []string{"the first note"}
			}
			text, _ := json.Marshal(outputOf(step, random.IntN(2)*random.IntN(900)))
			h.Add(`{"action":"write","note":"the first note","text":`+string(text)+`}`, news)
			harness.Contains(t, h.Latest(), "the last row", fmt.Sprintf("%d. run step%d", step, step))
			if random.IntN(4) == 0 {
				h.AddMalformed(strings.Repeat("z", 5000), errors.New("it is not JSON"))
			}
			checkRequest(t, h.Request(), budget)
		}
		harness.Contains(t, textOf(h.Request()), "Task: Build it.")
		harness.Contains(t, textOf(h.opening()), "(earlier ones are left out)", "Your notes:\nthe first note")
	}
}

func checkRequest(t *testing.T, r llm.Request, budget int) {
	t.Helper()
	if r.Tokens() > budget {
		t.Fatalf("got %d tokens with a budget of %d", r.Tokens(), budget)
	}
	for i, m := range r.Messages {
		isOutOfTurn := (m.Role == llm.User) != (i%2 == 0)
		isBroken := strings.HasPrefix(m.Content, "{") && !json.Valid([]byte(m.Content))
		if isOutOfTurn || isBroken || m.Content == "" {
			t.Fatalf("message %d is %+v", i, m)
		}
	}
}

func TestLoweringTheBudgetComesToAnEnd(t *testing.T) {
	start := AgentNews{Dir: dirWith(t, nil), StepsLeft: 99}
	h := builder.AgentHistory(AgentTask{Text: "Build it.", Briefing: outputOf(0, 300)}, start, 64000)
	for step := 1; step <= 10; step++ {
		addStep(h, start, step, outputOf(step, 400))
	}
	tries := 0
	for h.LowerBudget() {
		tries++
	}
	if tries < 2 || tries > 12 {
		t.Errorf("it took %d tries", tries)
	}
	harness.Contains(t, h.Latest(), "step 10 prints line 1 ", "step 10 prints line 400 ", "Task: Build it.")
}

func TestLinesKeepTheirNumbersAfterASecretOfSeveralLines(t *testing.T) {
	masker := &secret.Masker{}
	masker.Hide("plum\notter\n4471")
	lines := Builder{Masker: masker}.MaskedLines("one\r\nx = plum\r\notter\r\n4471;\r\nfive\x1b]0;\nsix")
	text, to := Numbered(lines, 2, 400, 1000)
	harness.Equal(t, "the last line", to, 6)
	harness.Contains(t, text, "2\tx = [masked-secret];\n", "5\tfive", "6\tsix\n")
	harness.Lacks(t, text, "plum", "otter", "4471", "\x1b")
}

func TestTheNearestInstructionsAlwaysHaveRoom(t *testing.T) {
	files := []InstructionFile{{Name: "../AGENTS.md", Text: outputOf(1, 900)}, {Name: "AGENTS.md", Text: "Use tabs."}}
	briefing := Instructions(files, 1000)
	harness.Equal(t, "the contents", strings.Join(briefing.Contents, ", "), "../AGENTS.md (its start), AGENTS.md")
	harness.Contains(t, briefing.Text, "line 20 ", "[the rest is left out]\n(End of", "AGENTS.md:\nUse tabs.")
	harness.Lacks(t, briefing.Text, "line 40 ")
}
