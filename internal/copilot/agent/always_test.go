package agent

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestAlwaysCoversNoWriteAndEndsWithADefinition(t *testing.T) {
	var replies []string
	for _, line := range []string{"echo a", "echo b", "echo c >file", "echo d", "echo() { :; }", "echo e"} {
		replies = append(replies, runReply(line))
	}
	job := newJob(t, &scriptedModel{replies: append(replies, `{"action":"done"}`)})
	var asked []string
	job.User = fakeUser{approve: func(line string) Approval {
		asked = append(asked, line)
		return Approval{Line: line, Always: line == "echo a"}
	}}
	_, err := Run(t.Context(), job)
	harness.Equal(t, "the error", err, nil)
	harness.Equal(t, "the questions", strings.Join(asked, ", "), "echo a, echo c >file, echo() { :; }, echo e")
}
