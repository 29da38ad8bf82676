package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"copsh/internal/copilot/agent/console"
	"copsh/internal/copilot/transcript"
	"copsh/internal/dev/harness"
	"copsh/internal/llm"
	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// TestMain lets the test binary be the keeper and the shell that a console starts.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 3 && os.Args[1] == console.KeeperFlag:
		status, _ := console.RunKeeper(os.Args[2])
		os.Exit(status)
	case len(os.Args) == 3 && os.Args[1] == console.ShellFlag:
		serveWithSh(os.Args[2])
	default:
		m.Run()
	}
}

// serveWithSh stands in for the agent's shell, and runs each line with sh -c.
func serveWithSh(socket string) {
	status := 0
	ready := func() console.Report {
		return console.Report{Pid: os.Getpid(), Status: status, Dir: os.Getenv("PWD")}
	}
	_ = console.Serve(socket, ready, func(order console.RunRequest) bool {
		cmd := exec.Command("/bin/sh", "-c", order.Line)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
		_ = cmd.Run()
		status = cmd.ProcessState.ExitCode()
		return true
	})
}

// scriptedModel gives its replies in order, and masks nothing.
type scriptedModel struct {
	Model
	replies []string
	asked   []string // the last message of each request
	masker  secret.Masker
}

func (m *scriptedModel) Ask(_ context.Context, r llm.Request) (llm.Answer, error) {
	reply := m.replies[len(m.asked)]
	m.asked = append(m.asked, r.Messages[len(r.Messages)-1].Content)
	return llm.Answer{Text: reply}, nil
}

func (*scriptedModel) NeedsAgreement() bool                 { return false }
func (*scriptedModel) Mask(text string) string              { return text }
func (*scriptedModel) AddSecrets(string, map[string]string) {}
func (m *scriptedModel) Secrets() *secret.Masker            { return &m.masker }

func (*scriptedModel) Prepare(command string) (string, map[string]string, bool) {
	return command, nil, true
}

// fakeUser has no terminal, and answers each request for approval with a function.
type fakeUser struct {
	User
	approve func(line string) Approval
}

func (fakeUser) Terminal() Terminal           { return Terminal{} }
func (fakeUser) Begin(context.Context) func() { return func() {} }
func (fakeUser) Show([]byte)                  {}
func (fakeUser) Pause()                       {}
func (fakeUser) Resume()                      {}
func (fakeUser) ShowBusy() func()             { return func() {} }
func (fakeUser) CanAsk() bool                 { return false }

func (u fakeUser) Approve(line string, _ []string) (Approval, error) { return u.approve(line), nil }

func newJob(t *testing.T, model Model) Job {
	return Job{
		Task:       "Try it.",
		Steps:      10,
		Budget:     4000,
		Here:       cmdline.Command{Dir: workdir.Dir(t.TempDir())},
		Model:      model,
		User:       fakeUser{approve: func(line string) Approval { return Approval{Line: line} }},
		Transcript: &transcript.Transcript{},
	}
}

func runReply(command string) string { return fmt.Sprintf(`{"action":"run","command":%q}`, command) }

func TestCommandsThatRunAreInTheTranscript(t *testing.T) {
	model := &scriptedModel{replies: []string{
		runReply("echo one; exit 3"), runReply("echo skip"), runReply("echo edit"), `{"action":"done","message":"ok"}`,
	}}
	job := newJob(t, model)
	approved := map[string]string{"echo one; exit 3": "echo one; exit 3", "echo edit": "echo two"}
	job.User = fakeUser{approve: func(line string) Approval { return Approval{Line: approved[line]} }}

	summary, err := Run(t.Context(), job)
	harness.Equal(t, "the error", err, nil)
	harness.Equal(t, "the message", summary.Message, "ok")
	harness.Contains(t, model.asked[1], "1. run echo one; exit 3 → exit status 3", "has ended, with exit status 3.")

	var got []string
	for _, e := range job.Transcript.Entries() {
		got = append(got, fmt.Sprintf("%s: %d %q", e.Line, e.Status, e.Output()))
		if e.Dir != string(job.Here.Dir) || e.Started.IsZero() || e.Ended.Before(e.Started) {
			t.Errorf("got %+v", e)
		}
	}
	harness.Equal(t, "the entries", strings.Join(got, ", "), `echo one; exit 3: 3 "one\n", echo two: 0 "two\n"`)
}

func TestTheTranscriptLearnsTheAgentsSecrets(t *testing.T) {
	model := &scriptedModel{replies: []string{runReply("echo marmalade"), `{"action":"done"}`}}
	model.masker.Hide("marmalade")
	job := newJob(t, model)
	_, err := Run(t.Context(), job)
	harness.Equal(t, "the error", err, nil)
	output := job.Transcript.Entries()[0].Output()
	harness.Equal(t, "the output", job.Transcript.Secrets().Mask(output), secret.Placeholder+"\n")
}

func TestAlwaysDoesNotCoverAHiddenCommand(t *testing.T) {
	hiding := []string{`echo "${x:-'$(touch made)'}"`, "echo ${x:-<(touch made)}", "echo `touch made; )`"}
	replies := []string{runReply("echo one"), runReply("echo two")}
	for _, line := range hiding {
		replies = append(replies, runReply(line))
	}
	job := newJob(t, &scriptedModel{replies: append(replies, `{"action":"done"}`)})
	var asked []string
	job.User = fakeUser{approve: func(line string) Approval {
		if line == "echo one" {
			return Approval{Line: line, Always: true}
		}
		asked = append(asked, line)
		return Approval{}
	}}

	_, err := Run(t.Context(), job)
	harness.Equal(t, "the error", err, nil)
	harness.Equal(t, "the lines that needed approval", strings.Join(asked, "\n"), strings.Join(hiding, "\n"))
}

func TestACommandThatOutlastsTheJobIsRecordedAsStopped(t *testing.T) {
	job := newJob(t, &scriptedModel{replies: []string{runReply("printf 'Name? '; read name"), `{"action":"error"}`}})
	summary, err := Run(t.Context(), job)
	entries := job.Transcript.Entries()
	if !errors.Is(err, ErrGaveUp) || len(entries) != 1 {
		t.Fatalf("got %v and %d entries", err, len(entries))
	}
	harness.Equal(t, "the status", entries[0].Status, stoppedStatus)
	harness.Equal(t, "the output", entries[0].Output(), "Name? ")
	harness.Equal(t, "the summary", strings.Join(summary.Commands, "\n"), "printf 'Name? '; read name → stopped")
}
