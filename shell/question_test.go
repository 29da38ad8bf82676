package shell_test

import (
	"net/http"
	"strings"
	"testing"

	"copsh/internal/harness"
)

const answer = "<think>Maybe ```sh\nreboot\n```</think>Make the file. It is quick.\n```sh\ntouch answered\n```\n"

func TestQuestionsOfferTheirCommands(t *testing.T) {
	for _, line := range []string{"?? how do I undo a commit", "?? what's $(touch expanded) *", "how do I undo a commit", "why doesn't it work?"} {
		t.Run(line, func(t *testing.T) {
			h := newHome(t)
			model := h.Model(answer)
			term := h.Shell()
			term.Type(line + "\r")
			term.Expect("Make the file. It is quick.", "1  touch answered", "2  Cancel")
			harness.Equal(t, "something ran by itself", h.Prepare("ls"), "")
			term.Type("1\r")
			harness.Lacks(t, term.Prompt(), "reboot")
			harness.Equal(t, "the files", h.Prepare("ls"), "answered\n")
			harness.Contains(t, model.Requests()[0].Body, strings.TrimPrefix(line, "?? "))
		})
	}
}

func TestAnAnswerStreamsAndCtrlCStopsIt(t *testing.T) {
	h := newHome(t)
	h.Serve(func(w http.ResponseWriter, r *http.Request) {
		harness.Send(w, harness.Delta("So far \x1b]0;title\a\x1b[2J```sh\nls\n```\n"))
		<-r.Context().Done()
	})
	term := h.Shell()
	term.Type("?? anything\r")
	term.Expect("So far")
	term.Type("\x03")
	harness.Lacks(t, term.Prompt(), "Cancel")
	harness.Lacks(t, term.Raw(), "]0;title", "[2J")
	term.Check("echo $?", "130\n")
}

func TestNothingIsOfferedFromProseOrHalfAnAnswer(t *testing.T) {
	for name, stream := range map[string]string{
		"prose":       harness.Delta("Use du -sh . for that.") + harness.Finish("stop"),
		"cut off":     harness.Delta("```sh\ntouch half\n```\n"),
		"too long":    harness.Delta("```sh\ntouch half\n```\n") + harness.Finish("length"),
		"no command":  harness.Delta("```sh\nif then (\n```\n") + harness.Finish("stop"),
		"placeholder": harness.Delta("```sh\necho [masked-secret] >app.conf\n```\n") + harness.Finish("stop"),
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Serve(func(w http.ResponseWriter, _ *http.Request) { harness.Send(w, stream) })
			harness.Lacks(t, h.Shell().Run("?? anything"), "Cancel")
		})
	}
}

func TestCommandsAreNeverSentUnasked(t *testing.T) {
	h := newHome(t)
	h.Stub("make", "")
	model := h.Model(answer)
	term := h.Shell()
	for _, line := range []string{"history", "time make", "which make", "echo how do I undo a commit", "echo ?? what"} {
		term.Run(line)
	}
	term.Type("make a backup of the files\r")
	term.Expect("Run it, ask the model, or neither?")
	term.Type("\r")
	term.Prompt()
	harness.Equal(t, "requests", len(model.Requests()), 0)
	harness.Equal(t, "runs of make", h.Read("make.log"), "\n")
}

func TestSecretsAreMasked(t *testing.T) {
	h := newHome(t)
	h.Write(".env", "PIN=plum-4471-otter\n")
	model := h.Model("It is a setting.")
	term := h.Shell()
	term.Run("DB_PASSWORD=kiwi-9902-heron")
	harness.Contains(t, term.Run("{ cat .env; echo visible $DB_PASSWORD; } | ?? explain that"), "Secrets were masked.")
	term.Type("cat .env absent\r")
	term.Expect("Cancel")
	term.Type("\r")
	term.Prompt()
	term.Type("??\r")
	term.Expect("Send this to 127.0.0.1")
	harness.Equal(t, "requests before the yes", len(model.Requests()), 1)
	term.Type("y")
	term.Prompt()
	sent := model.Requests()[0].Body + model.Requests()[1].Body
	harness.Contains(t, sent, "visible", "absent: No such file")
	harness.Lacks(t, sent, "plum-4471-otter", "kiwi-9902-heron")
}

func TestAskIntoAPipe(t *testing.T) {
	h := newHome(t)
	model := h.Model("Because.")
	harness.Equal(t, "ask", h.Run("the log", harness.Copsh, "ask", "why?"), harness.Result{Stdout: "Because.\n"})
	harness.Equal(t, "-c", h.Run("", harness.Copsh, "-c", "?? what's up"), harness.Result{Stdout: "Because.\n"})
	harness.Contains(t, model.Requests()[0].Body, "why?", "the log")
}

func TestWithoutAModel(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	advice := term.Run("?? how do I undo a commit")
	harness.Contains(t, advice, "GEMINI_API_KEY", "~/.config/copsh/config.yaml")
	harness.Equal(t, "lines of advice", strings.Count(advice, "\n"), 2)
	term.Run("GEMINI_API_KEY=made-up-key")
	harness.Contains(t, term.Run("?? anything"), "cannot reach 127.0.0.1:1")
	h.Write(".config/copsh/config.yaml", "provider: [")
	harness.Contains(t, term.Run("?? anything"), "nothing is sent")
}
