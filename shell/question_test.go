package shell_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

const answer = "<think>Maybe ```sh\nreboot\n```</think>Make the file. It is quick.\n```sh\ntouch answered\n```\n"

const noContext = "COPSH_INCLUDE_PROJECT_CONTEXT=false"

func TestQuestionsOfferTheirCommands(t *testing.T) {
	for _, line := range []string{
		"?? how do I undo a commit", "?? what's $(touch expanded) *", "how do I undo a commit", "why doesn't it work?",
	} {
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
	harness.Slow(t)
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
	h.Stub("which", "")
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

func TestAQuestionRunsNothing(t *testing.T) {
	h := newHome(t)
	h.Write(".env", "PIN=plum-4471-otter\n")
	h.Setenv("COPSH_AUTO_EXECUTE=true")
	model := h.Model("```sh\ncat .env; touch ran\n```", "It is a setting.")
	term := h.Shell()
	term.Type("?? how can I view my env file\r")
	term.Dismiss()
	term.Run("cat .env")
	term.Run("?? explain that")
	harness.Equal(t, "it ran", h.Exists("ran"), false)
	harness.Lacks(t, model.Sent(1)+model.Sent(2), "plum-4471-otter")
}

func TestAFollowUpHasTheLastExchange(t *testing.T) {
	h := newHome(t)
	h.Setenv(noContext)
	model := h.Model("# First\n- **one** `two`", "Second.")
	term := h.Shell()
	term.Check("echo attached | ?? apples", "Sent along: piped input\nFirst\n• one two\n")
	harness.Contains(t, term.Raw(), "Asking 127.0.0.1", "\x1b[1mone")
	term.Run("?? pears")
	term.Run("?? plums")
	harness.Contains(t, model.Sent(2), "user: apples\n\nAttached output:\nattached\n", "assistant: # First",
		"user: pears")
	harness.Lacks(t, model.Sent(3), "apples")
	other := harness.NewHome(t).Model("Third.")
	term.Run("COPSH_BASE_URL=" + other.URL)
	term.Run("?? figs")
	harness.Lacks(t, other.Sent(1), "plums")
}

func TestAskIntoAPipe(t *testing.T) {
	h := newHome(t)
	model := h.Model("**Because.**")
	harness.Equal(t, "ask", h.Run("the log", harness.Copsh, "ask", "why?"), harness.Result{Stdout: "**Because.**\n"})
	harness.Equal(t, "-c", h.Run("", harness.Copsh, "-c", "cd /; pwd | ?? what's up"),
		harness.Result{Stdout: "**Because.**\n"})
	harness.Contains(t, model.Sent(1), "why?", "the log")
	harness.Contains(t, model.Sent(2), "what's up\n\nAttached output:\n/\n")
}

func TestLongAndBinaryInput(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	model := h.Model("Fine.")
	const long = "{ echo first; yes a line of the log | head -c 100000000; echo last; }"
	for i, line := range []string{long + " | copsh ask why", long + " | ?? why"} {
		cmd := h.Command(harness.Copsh, "-c", line)
		out, err := cmd.CombinedOutput()
		harness.Contains(t, fmt.Sprint(string(out), err), "has 100000011 bytes, and is cut", "Fine.\n<nil>")
		harness.Contains(t, model.Sent(i+1), "first\n", "left out", "last\n")
		harness.Equal(t, "the request is short", len(model.Sent(i+1)) < 20000, true)
	}
	h.Write("photo.png", "\x89PNG\x00\x00")
	harness.Contains(t, h.Run("", harness.Copsh, "-c", "copsh ask why <photo.png").Stderr, "~/photo.png is binary")
	harness.Contains(t, h.Run("", harness.Copsh, "-c", "cat photo.png | ?? why").Stderr, "cat photo.png is binary")
	harness.Contains(t, h.Run("", harness.Copsh, "-c", "yes | ?? why").Stderr, "longer than 1 GiB")
	harness.Equal(t, "requests", len(model.Requests()), 2)
}

func TestCtrlCStopsWhatFeedsAQuestion(t *testing.T) {
	h := newHome(t)
	model := h.Model("Fine.")
	term := h.Shell()
	term.Type("sh -c 'echo begun$((1+1)) >&2; exec sleep 600' | ?? why\r")
	term.Expect("begun2")
	term.Type("\x03")
	term.Prompt()
	term.Check("echo $?", "130\n")
	harness.Equal(t, "requests", len(model.Requests()), 0)
}

func TestWithoutAModel(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Type("?? how do I undo a commit\r")
	harness.Contains(t, term.Dismiss(), "copsh auth", "GEMINI_API_KEY", "~/.config/copsh/config.yaml")
	term.Run("GEMINI_API_KEY=made-up-key COPSH_SHARE_TRANSCRIPT=never")
	harness.Contains(t, term.Run("?? anything"), "cannot reach 127.0.0.1:1")
	h.Write(".config/copsh/config.yaml", "provider: [")
	harness.Contains(t, term.Run("?? anything"), "nothing is sent")
}

func TestAProxyFromTheLiveShellIsUsed(t *testing.T) {
	h := newHome(t)
	proxy := h.Model("Through.")
	r := h.Run("", harness.Copsh, "-c", "http_proxy="+proxy.URL+" COPSH_BASE_URL=http://model.invalid; copsh ask why")
	harness.Equal(t, "the answer", r.Stdout, "Through.\n")
	harness.Equal(t, "the address", proxy.Requests()[0].URL, "http://model.invalid/chat/completions")
}

func TestProseIsWrappedBetweenWords(t *testing.T) {
	h := newHome(t)
	h.Serve(func(w http.ResponseWriter, _ *http.Request) {
		for _, r := range "Use `git reset --soft` to keep **all the changes** staged.\n```\n" +
			"an output that is longer than a row\n```" {
			harness.Send(w, harness.Delta(string(r)))
		}
		harness.Send(w, harness.Finish("stop"))
	})
	h.Setenv(noContext)
	term := h.Shell()
	term.Resize(20, 24)
	term.Check("?? how",
		"Use\ngit reset --soft\nto keep all the\nchanges staged.\nan output that is lo\nnger than a row\n")
}
