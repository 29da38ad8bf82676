package shell_test

import (
	"strconv"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestThePreview(t *testing.T) {
	h := withDeploy(t)
	model := h.Model("Hm.")
	h.InCloud()
	h.Setenv("COPSH_SHARE_TRANSCRIPT=never")
	term := h.Shell()
	term.Run("DB_PASSWORD=kiwi-9902-heron")
	term.Check("echo typed or piped | ?? goes at once", "Sent along: piped input\nHm.\n")
	term.Type("deploy kiwi-9902-heron\r")
	term.Choose("Ask Groq")
	harness.Contains(t, term.Dismiss(), "to be sent to 127.0.0.1", "│ Command: deploy $DB_PASSWORD",
		"│ the stage is cold")
	term.Type("how do I undo a commit\r")
	harness.Contains(t, term.Dismiss(), "│ how do I undo a commit")
	harness.Contains(t, h.Run("", harness.Copsh, "explain").Stderr, "nothing was sent")
	harness.Equal(t, "requests without a yes", len(model.Requests()), 1)

	term.Type("??\r")
	term.Choose("Send")
	harness.Contains(t, term.Prompt(), "Secrets were masked.", "Hm.")
	term.Type("how do I undo a commit\r")
	term.Choose("Always")
	term.Prompt()
	harness.Equal(t, "the settings", h.Read(".config/copsh/config.yaml"), "preview_before_send: false\n")
	h.Shell().Check("how do I undo a commit", "Hm.\n")
}

func TestOllamasCloudModelsArePreviewed(t *testing.T) {
	h := newHome(t)
	h.Setenv("COPSH_PROVIDER=ollama", "COPSH_MODEL=big:120b-cloud")
	term := h.Shell()
	term.Type("how do I undo a commit\r")
	harness.Contains(t, term.Dismiss(), "to be sent to ollama.com")
}

func TestSecretsAreShownByName(t *testing.T) {
	h := newHome(t)
	h.Write(".git/HEAD", "")
	h.Write(".env", "PIN=plum-4471-otter\n")
	h.Write("src/main.c", "")
	model := h.Model("```sh\necho '$PIN' \"$DB_PASSWORD\" >app.conf\n```\n```sh\necho \\$PIN >wrong.conf\n```")
	term := h.Shell()
	term.Run("cd src; DB_PASSWORD=kiwi-9902-heron")
	h.Stub("settings", "cat ~/.env")
	term.Type("{ settings; echo visible $DB_PASSWORD; } | ?? save those\r")
	term.Choose(`echo "$PIN"`)
	harness.Contains(t, term.Prompt(), "Secrets were masked.", "with PIN from .env", "not offered, since it has $PIN",
		"2  Cancel")
	harness.Contains(t, model.Sent(1), "PIN=$PIN\nvisible $DB_PASSWORD")
	harness.Equal(t, "the file", h.Read("src/app.conf"), "plum-4471-otter kiwi-9902-heron\n")
	term.Check("echo ${PIN-unset}", "unset\n")
}

func TestAnEditedCommandIsSaidToLackDotEnv(t *testing.T) {
	h := newHome(t)
	h.Write(".env", "PIN=plum-4471-otter\n")
	h.Model("```sh\necho \"<$PIN>\"\n```")
	term := h.Shell()
	h.Stub("settings", "cat .env")
	term.Type("settings | ?? show it\r")
	term.Expect("with PIN from .env", "Cancel")
	term.Type("\t")
	harness.Contains(t, term.Prompt(), "gets nothing from .env: set PIN first.")
	term.Check("", "<>\n")
}

func TestASecretStaysMaskedAfterItsVariableHasGone(t *testing.T) {
	h := newHome(t)
	h.Write("shop/.env", "PIN=plum-4471-otter\n")
	model := h.Model("Hm.")
	term := h.Shell()
	term.Run("cd shop; DB_PASSWORD=kiwi-9902-heron")
	h.Stub("start", "cat .env; echo $1; exit 3")
	term.Type("start $DB_PASSWORD\r")
	term.Dismiss()
	term.Run("cd; unset DB_PASSWORD")
	term.Run("??")
	term.Run("?? and then")
	harness.Contains(t, model.Sent(2), "PIN=$PIN", "and then")
	harness.Lacks(t, model.Sent(1)+model.Sent(2), "plum", "kiwi")
}

func TestAStrayLineInDotEnvUnmasksNothing(t *testing.T) {
	h := newHome(t)
	h.Write(".env", "FIRST=plum-4471-otter\nmy own (notes)\nSECOND=kiwi-9902-heron\n")
	model := h.Model("Hm.")
	harness.Contains(t, h.Run(h.Read(".env"), harness.Copsh, "ask", "why").Stderr,
		".env has a line that is not NAME=value")
	harness.Contains(t, model.Sent(1), "FIRST=$FIRST", "SECOND=$SECOND")
}

func TestMaskingComesBeforeCutting(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	secret := strings.Repeat("zq7", 40)
	h.Setenv("API_TOKEN=" + secret)
	model := h.Model("Hm.")
	for _, lines := range []int{500, 50000} {
		h.Run(strings.Repeat(secret+" and a good deal of other text\n", lines), harness.Copsh, "ask", "why")
	}
	harness.Contains(t, model.Sent(2), "$API_TOKEN")
	harness.Lacks(t, model.Sent(1)+model.Sent(2), "zq", "q7", "7z")
}

func TestHarmlessLinesStayAsTheyAre(t *testing.T) {
	h := newHome(t)
	const line = "echo tools/gen/make_thumbnails.py --id 3f2b1c9e-0000-4000-8000-00000000abcd"
	model := h.Model("Hm.")
	term := h.Shell()
	term.Run(line)
	term.Check("\x1b[A", line[len("echo "):]+"\n")
	harness.Lacks(t, term.Run(line+" | ?? hm"), "masked")
	harness.Contains(t, model.Sent(1), line[len("echo "):])
}

func TestALineThatTheHistoryIgnoresIsNotStored(t *testing.T) {
	h := withDeploy(t)
	term := h.Shell()
	term.Run("HISTIGNORE='deploy*'")
	term.Type("deploy\r")
	term.Dismiss()
	term.Check("copsh errors", "No failures are remembered.\n")
}

func TestAFixTakesNoSecretOfDotEnvIntoAnotherDirectory(t *testing.T) {
	h := newHome(t)
	h.Write("shop/.git/HEAD", "")
	h.Write("shop/.env", "API_TOKEN=plum-4471-otter\n")
	h.Stub("settings", "cat .env")
	h.Stub("upload", "")
	h.Stub("publish", `echo "refused $1" >&2; exit 3`)
	model := h.Model("```sh\ncd .. && upload \"$API_TOKEN\"\n```", "```sh\ncd .. && publish \"$API_TOKEN\"\n```", "Hm.")
	term := h.Shell()
	const filesWithSecret = "grep -rl plum .local || true"

	term.Run("cd shop")
	term.Type("settings | ?? upload it\r")
	term.Choose("cd .. && upload")
	term.Prompt()
	harness.Equal(t, "the argument", h.Read("upload.log"), "plum-4471-otter\n")
	harness.Equal(t, "stored after a success", h.Prepare(filesWithSecret), "")

	term.Run("cd shop")
	term.Type("settings | ?? publish it\r")
	term.Choose("cd .. && publish")
	term.Expect("exit 3")
	term.Dismiss()
	harness.Equal(t, "stored after a failure", h.Prepare(filesWithSecret), "")
	term.Run("true")
	term.Run("??")
	harness.Contains(t, model.Sent(3), "refused")
	harness.Lacks(t, model.Sent(3), "plum")
}

func TestEachRunInAPrivateLineIsPrivate(t *testing.T) {
	h := withDeploy(t)
	term := h.Shell()
	term.Run("HISTCONTROL=ignorespace")
	term.Type(" copsh run true; copsh run deploy\r")
	term.Dismiss()
	term.Check("copsh errors", "No failures are remembered.\n")
}

func TestACommandChosenAfterAPrivateQuestionIsPrivate(t *testing.T) {
	for _, question := range []string{" ?? greet", " copsh ask greet", " echo hi | ?? greet"} {
		t.Run(question, func(t *testing.T) {
			h := newHome(t)
			model := h.Model("```sh\necho plum-$((1+1))\n```", "Hm.")
			term := h.Shell()
			term.Run("HISTCONTROL=ignorespace")
			term.Type(question + "\r")
			term.Choose("echo plum")
			harness.Contains(t, term.Prompt(), "plum-2")
			harness.Lacks(t, term.Run("history"), "plum", "greet")
			harness.Lacks(t, term.Run("copsh output 2"), "plum")
			term.Run("?? what now")
			harness.Lacks(t, model.Sent(2), "$ echo plum", "plum-2")
		})
	}
}

func TestTheSubshellsOfAPrivateLineArePrivate(t *testing.T) {
	h := withDeploy(t)
	term := h.Shell()
	term.Run("HISTCONTROL=ignorespace")
	const subshells = "x=$(copsh fix --status 1 --command deploy <<<no); copsh run deploy </dev/null &>out & wait"
	term.Run(" " + subshells)
	term.Check("copsh errors", "No failures are remembered.\n")
	term.Run(subshells)
	harness.Contains(t, term.Run("copsh errors"), "  deploy\n")
}

func TestPrivacyEndsWithItsLineIfThatCannotStart(t *testing.T) {
	h := withDeploy(t)
	h.Model("Hm.")
	term := h.Shell()
	term.Run("set +o history")
	// One of these limits leaves enough descriptors to read the settings, but not for the pipe.
	screens := ""
	for limit := 3; limit < 32; limit++ {
		term.Run("ulimit -Sn " + strconv.Itoa(limit))
		screens += term.Run("true | ?? why")
	}
	harness.Contains(t, screens, "copsh: Too many open files")
	term.Run("ulimit -Sn 256; set -o history")
	term.Type("deploy\r")
	term.Dismiss()
	harness.Contains(t, term.Run("copsh errors"), "  deploy\n")
}

func TestEachReadingOfDotEnvIsMasked(t *testing.T) {
	h := newHome(t)
	h.Write(".env", "\ufeffexport DB_PASSWORD=ab12$Cd34ef\r\nMAPS=gh56ij78#note\r\n"+
		"DB=postgres://app:kl90mn12@db/shop\r\n")
	h.Write(".env.qa", "SMS='op34 qr56'\n")
	model := h.Model("Hm.")
	// The last two are the first in a URL, and the second in base64 after a user's name.
	h.Run("saw ab12$Cd34ef gh56ij78 gh56ij78#note kl90mn12 op34 qr56 ab12%24Cd34ef bWU6Z2g1NmlqNzg= end",
		harness.Copsh, "ask", "why")
	harness.Contains(t, model.Sent(1), "saw ", " end")
	harness.Lacks(t, model.Sent(1), "ab12", "34ef", "gh56", "kl90", "qr56", "Z2g1Nmlq")
}
