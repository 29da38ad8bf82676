package shell_test

import (
	"net/http"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// pasted returns the keys that a terminal sends for a paste, followed by Enter.
func pasted(text string) string {
	return "\x1b[200~" + strings.ReplaceAll(text, "\n", "\r") + "\x1b[201~\r"
}

func TestACompoundCommandRunsUnasked(t *testing.T) {
	h := newHome(t)
	model := h.Model("Fine.")
	term := h.Shell()
	term.Run("time for i in 1 2; do touch f$i; done")
	term.Type("time for i in 3 4; do\rtouch f$i\rdone\r")
	term.Prompt()
	term.Type(pasted("time for i in 5\ndo touch f$i\ndone"))
	term.Prompt()
	harness.Equal(t, "the files", h.Prepare("echo f*"), "f1 f2 f3 f4 f5\n")
	harness.Equal(t, "requests", len(model.Requests()), 0)
}

func TestAPastedParagraphIsAQuestion(t *testing.T) {
	h := newHome(t)
	model := h.Model("Fine.")
	term := h.Shell()
	for i, paragraph := range []string{
		"My build doesn't work since yesterday, and if I\ntouch the makefile it starts all over again.\n",
		"Postgres crashed last night and won't come back.\n\nWhat should I look at first?",
		"what does this do?\ntouch made",
	} {
		term.Type(pasted(paragraph))
		term.Expect("Fine.")
		term.Prompt()
		harness.Contains(t, model.Sent(i+1), strings.TrimSpace(paragraph))
	}
	harness.Equal(t, "the files", h.Prepare("ls"), "")
}

func TestAPastedBlockOfCommandsRuns(t *testing.T) {
	h := newHome(t)
	model := h.Model("Fine.")
	term := h.Shell()
	term.Type(pasted("mkdir made\n# why doesn't it work?\ncat >made/note <<EOF\nhow do I undo a commit\nEOF\n"))
	term.Until("the note is written", func() bool { return h.Read("made/note") == "how do I undo a commit\n" })
	term.Prompt()
	term.Type(pasted("Create the two files first:\ntouch one\ntouch two"))
	term.Expect("Run it, ask the model, or neither?")
	harness.Equal(t, "it has run", h.Exists("one"), false)
	harness.Equal(t, "requests", len(model.Requests()), 0)
}

func TestAModelThatOllamaForwardsIsPreviewed(t *testing.T) {
	h := newHome(t)
	server := harness.NewServer(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			harness.Send(w, `{"models":[{"name":"own:latest"},`+
				`{"name":"copy:latest","remote_host":"https://ollama.com:443"}]}`)
			return
		}
		harness.Send(w, `{"message":{"content":"Fine."},"done":true,"done_reason":"stop"}`+"\n")
	})
	h.Setenv("COPSH_PROVIDER=ollama", "COPSH_MODEL=copy", "COPSH_BASE_URL=",
		"OLLAMA_HOST="+strings.TrimPrefix(server.URL, "http://"))
	term := h.Shell()
	term.Type("how do I undo a commit\r")
	harness.Contains(t, term.Dismiss(), "to be sent to ollama.com")
	for _, request := range server.Requests() {
		harness.Equal(t, "the request", request.URL+request.Body, "/api/tags")
	}
	term.Run("COPSH_MODEL=own")
	harness.Contains(t, term.Run("how do I undo a commit"), "Fine.")
}
