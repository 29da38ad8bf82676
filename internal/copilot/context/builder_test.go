package context

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"copsh/internal/copilot/rule"
	"copsh/internal/dev/harness"
	"copsh/internal/llm"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

const testSecret = "made-up-secret-value"

var builder = Builder{Masker: testMasker{}}

type testMasker struct{}

func (testMasker) Mask(text string) string { return strings.ReplaceAll(text, testSecret, "$TOKEN") }

func dirWith(t *testing.T, files map[string]string) workdir.Dir {
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return workdir.Dir(dir)
}

func TestTextIsMaskedBeforeItIsCut(t *testing.T) {
	harness.Equal(t, "the start", builder.keepStart(testSecret+" and more", 8), "$TOKEN a\n[the rest is left out]")
	harness.Equal(t, "the end", builder.keepEnd("first the "+testSecret, 8), "[earlier output left out]\ne $TOKEN")
}

func TestALongAttachmentKeepsItsEnds(t *testing.T) {
	input := testSecret + strings.Repeat(" filler", 100_000) + " the very last words"
	attachment, err := ReadAttachment(strings.NewReader(input), 24)
	if err != nil {
		t.Fatal(err)
	}
	text, notice := attachment.Text(builder.Masker)
	harness.Equal(t, "the text", text, "$TOKEN\n[the middle is left out]\nhe very last words")
	harness.Contains(t, notice, fmt.Sprintf("has %d bytes", len(input)), "first 6 and last 18 characters")

	_, err = ReadAttachment(strings.NewReader("ELF\x00"), 24)
	if !errors.Is(err, errBinary) {
		t.Errorf("for binary input, got %v", err)
	}
}

func TestAReportHasSourceLinesOnlyWithIncludeProject(t *testing.T) {
	dir := dirWith(t, map[string]string{"main.c": "int a;\nint b = " + testSecret + "\n", ".env": "A=hidden\n"})
	failures := []rule.Failure{{
		Command: cmdline.Command{Dir: dir, Args: []string{"cc", "main.c"}},
		Line:    "cc main.c",
		Status:  1,
		Output:  "main.c:2: error\n.env:1: note\n",
	}}
	const basic = "Command: cc main.c\nExit status: 1\nOutput:\nmain.c:2: error\n.env:1: note\n\n"
	harness.Equal(t, "the report", builder.FailureReport(failures), basic)

	withProject := builder
	withProject.IncludeProject = true
	report := withProject.FailureReport(failures)
	if !strings.HasSuffix(report, "\nmain.c, around line 2:\n   1  int a;\n   2  int b = $TOKEN\n") {
		t.Errorf("got %q", report)
	}
}

func TestAChatDropsItsOldestExchanges(t *testing.T) {
	var messages []llm.Message
	for i := range 7 {
		messages = append(messages, llm.Message{Content: fmt.Sprint(i, strings.Repeat("x", 400))})
	}
	rules := []string{"Be brief."}
	request, dropped := ChatWithin(Chat(rules, messages[4:]).Tokens(), rules, messages)
	harness.Equal(t, "the exchanges dropped", dropped, 2)
	harness.Equal(t, "the oldest message", request.Messages[0].Content, messages[4].Content)

	request, _ = ChatWithin(1, rules, messages)
	harness.Equal(t, "the messages that always stay", len(request.Messages), 1)
	harness.Contains(t, request.System, "Be brief.")
}
