package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// briefed are what a request has only if it has a briefing.
var briefed = []string{"echo earlier", "my-project.txt"}

// withCloud returns a home with a hosted model, which has been told to send with no preview.
func withCloud(t *testing.T, answers ...string) (*harness.Home, *harness.Server) {
	h := newHome(t)
	h.Write("my-project.txt", "the file's text\n")
	h.Write(".config/copsh/config.yaml", "preview_before_send: false\n")
	h.Stub("deploy", "echo the stage is cold; exit 3")
	model := h.Model(answers...)
	h.InCloud()
	return h, model
}

func shellWithALine(h *harness.Home) *harness.Terminal {
	term := h.Shell()
	term.Run("DB_PASSWORD=kiwi-9902-heron; echo earlier $DB_PASSWORD")
	return term
}

func TestACloudIsBriefedOnlyAsTheUserChooses(t *testing.T) {
	h, model := withCloud(t, "Hm.")
	term := shellWithALine(h)
	term.Type("?? cancelled\r")
	preview := term.Dismiss()
	harness.Contains(t, preview, "│ earlier $DB_PASSWORD", "my-project.txt")
	harness.Lacks(t, preview, "kiwi")
	harness.Equal(t, "requests", len(model.Requests()), 0)

	term.Type("?? once\r")
	term.Choose("Send this once")
	shown := term.Prompt()
	harness.Contains(t, shown, "Sent along: last line, last output, directory")
	harness.Contains(t, model.Sent(1), briefed...)
	_, sent, _ := strings.Cut(model.Sent(1), "user: ")
	sent, _, _ = strings.Cut(sent, "\nThe user asks:")
	for line := range strings.Lines(sent) {
		harness.Contains(t, shown, strings.TrimSpace("│ "+line[:min(len(line), 40)]))
	}

	term.Type("?? bare\r")
	term.Choose("Send only my question")
	term.Prompt()
	harness.Contains(t, model.Sent(2), "user: bare\n")
	harness.Lacks(t, model.Sent(2), briefed...)

	term.Type("?? always\r")
	term.Choose("Always")
	term.Prompt()
	harness.Contains(t, h.Read(".config/copsh/config.yaml"), "share_transcript: always\n")
	harness.Lacks(t, shellWithALine(h).Run("?? again"), "Cancel")
	harness.Contains(t, model.Sent(4), briefed...)

	term.Run("copsh config set share_transcript ask")
	term.Type("?? asked again\r")
	term.Dismiss()
	harness.Equal(t, "requests", len(model.Requests()), 4)
}

func TestAlwaysSharingLeavesThePreviewOfAFailure(t *testing.T) {
	h, model := withCloud(t, "Hm.")
	h.Write(".config/copsh/config.yaml", "")
	term := shellWithALine(h)
	term.Type("?? always\r")
	term.Choose("Always")
	term.Prompt()
	term.Type("deploy\r")
	term.Choose("Ask Groq")
	harness.Contains(t, term.Dismiss(), "│ Command: deploy", "│ $ DB_PASSWORD=")
	harness.Equal(t, "requests", len(model.Requests()), 1)
}

func TestSettingsThatSendNoBriefing(t *testing.T) {
	for name, settings := range map[string][]string{
		"never":            {"COPSH_SHARE_TRANSCRIPT=Never"},
		"no project":       {noContext},
		"always, but none": {noContext, "COPSH_SHARE_TRANSCRIPT=always"},
		"local, but none":  {noContext, "COPSH_PROVIDER=openai-compatible"},
	} {
		t.Run(name, func(t *testing.T) {
			h, model := withCloud(t, "Hm.", "Hm.", "Hm.", done)
			h.Setenv(settings...)
			term := shellWithALine(h)
			term.Check("?? why", "Hm.\n")
			term.Type("deploy\r")
			term.Choose("Ask ")
			term.Prompt()
			term.Run("copsh chat <<<hello")
			harness.Lacks(t, model.Sent(1)+model.Sent(2)+model.Sent(3), briefed...)
			term.Run("copsh agent do it")
			harness.Contains(t, model.Sent(4), "Task: do it")
			harness.Lacks(t, model.Sent(4), "echo earlier")
		})
	}
}

func TestWhereNobodyIsAskedACloudGetsNoBriefing(t *testing.T) {
	h, model := withCloud(t, "Hm.", "Hm.", done, "Hm.")
	r := h.Run("", harness.Copsh, "ask", "about @my-project.txt")
	harness.Equal(t, "the answer", r.Stdout, "Hm.\n")
	harness.Contains(t, r.Stderr, "@my-project.txt is not attached")
	harness.Contains(t, model.Sent(1), "The system is ", "user: about @my-project.txt\n")

	term := shellWithALine(h)
	term.Run("copsh ask why >answer")
	harness.Lacks(t, model.Sent(2), briefed...)
	term.Run("copsh agent --yes do it")
	harness.Lacks(t, model.Sent(3), "echo earlier")

	h.Setenv("COPSH_SHARE_TRANSCRIPT=always")
	harness.Equal(t, "with always", h.Run("", harness.Copsh, "ask", "@my-project.txt"), harness.Result{Stdout: "Hm.\n"})
	harness.Contains(t, model.Sent(4), "It holds:", "the file's text")
}

func TestAFileCanGoWithoutTheBriefing(t *testing.T) {
	h, model := withCloud(t, "Hm.")
	term := shellWithALine(h)
	term.Type("?? read @my-project.txt\r")
	term.Choose("Send only my question")
	term.Prompt()
	harness.Lacks(t, model.Sent(1), "the file's text")
	term.Type("?? read @my-project.txt\r")
	term.Choose("Send my question with my-project.txt")
	harness.Contains(t, term.Prompt(), "│ the file's text")
	harness.Contains(t, model.Sent(2), "the file's text")
	harness.Lacks(t, model.Sent(2), "echo earlier")
}

func TestAnEarlierAlwaysCoversNoOtherFeaturesBriefing(t *testing.T) {
	h, model := withCloud(t, "Hm.", "Hm.", done)
	term := shellWithALine(h)
	term.Type("deploy\r")
	term.Choose("Ask Groq")
	term.Choose("Send only the failure")
	term.Prompt()
	term.Type("how do I undo a commit\r")
	term.Choose("Send only my question")
	term.Prompt()
	term.Type("copsh agent do it\r")
	term.Choose("Send only my task")
	term.Prompt()
	harness.Contains(t, model.Sent(1), "the stage is cold")
	harness.Contains(t, model.Sent(3), "Task: do it")
	harness.Lacks(t, model.Sent(1)+model.Sent(2)+model.Sent(3), "echo earlier")
}

func TestAChatAsksOnceUntilThereIsMoreToTell(t *testing.T) {
	h, model := withCloud(t, "First.", "Second.\n```sh\necho later$((1+1))\n```", "Third.", "Fourth.")
	term := shellWithALine(h)
	say := func(keys string) {
		term.Until("the chat's prompt", func() bool { return strings.HasSuffix(term.Screen(), "chat>\n") })
		term.Type(keys)
	}
	term.Type("copsh chat\r")
	say("one\r")
	term.Choose("Send this once")
	term.Expect("First.")
	say("two\r")
	term.Choose("echo later")
	term.Expect("later2")
	say("three\r")
	term.Choose("Send only my message")
	term.Expect("Third.")
	say("four\r")
	term.Expect("Fourth.")
	harness.Contains(t, model.Sent(2), briefed...)
	harness.Lacks(t, model.Sent(3)+model.Sent(4), "later2", "echo earlier")
}

func TestOnlyMyQuestionSendsNoEarlierContextAgain(t *testing.T) {
	h, model := withCloud(t, "Hm.")
	term := shellWithALine(h)
	ask := func(line, choice string) (shown string) {
		term.Type(line + "\r")
		term.Choose(choice)
		return term.Prompt()
	}
	ask("?? read @my-project.txt", "Send this once")
	shown := ask("?? second", "Send only my question")
	harness.Contains(t, shown, "Your last question and its answer would go to this host again")
	harness.Lacks(t, shown, "Secrets were masked")
	harness.Lacks(t, model.Sent(2), "my-project.txt", "Hm.")

	shown = ask("echo piped $DB_PASSWORD | ?? third", "Send only my question and its piped input")
	harness.Contains(t, shown, "Secrets were masked")
	harness.Contains(t, model.Sent(3), "user: second\n", "piped $DB_PASSWORD")
}

func TestNeverSharingSendsNoSourceWithAFailure(t *testing.T) {
	h, model := withCloud(t, "Hm.")
	h.Setenv("COPSH_SHARE_TRANSCRIPT=never")
	h.Write("work/main.c", "int the_source;\n")
	h.Stub("deploy", "echo main.c:1:5: error: cold; exit 3")
	term := h.Shell()
	term.Type("cd work; deploy\r")
	term.Choose("Ask Groq")
	term.Prompt()
	harness.Contains(t, model.Sent(1), "error: cold")
	harness.Lacks(t, model.Sent(1), "the_source", "OS: ")
}
