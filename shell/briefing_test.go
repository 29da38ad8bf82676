package shell_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"copsh/internal/dev/harness"
)

// enter makes a situation's files, starts a shell among them, and types its lines.
func (s situation) enter(h *harness.Home) *harness.Terminal {
	for _, name := range s.stubs {
		h.Stub(name, "")
	}
	h.Prepare(situationHelpers + "mkdir work; cd work\n" + s.prepare)
	h.Write(".bashrc", "cd work\n")
	term := h.Shell()
	for _, line := range s.typed {
		runPastMenu(term, line)
	}
	return term
}

// runPastMenu runs a line, and dismisses the menu that follows if it fails.
func runPastMenu(term *harness.Terminal, line string) {
	term.Type(line + "\r")
	if awaitMenuOrPrompt(term) {
		term.Type("\r")
	}
	term.Prompt()
}

// awaitMenuOrPrompt waits for the end of a line, and reports whether a menu is shown.
func awaitMenuOrPrompt(term *harness.Terminal) (isMenu bool) {
	term.Until("a menu or a prompt", func() bool {
		shown := term.Recent()
		isMenu = strings.HasSuffix(shown, "  Cancel\n")
		return isMenu || term.HasNewPrompt()
	})
	return isMenu
}

func TestEverydayQuestionsComeWithTheirFacts(t *testing.T) {
	for i, s := range situations {
		t.Run(s.name, func(t *testing.T) {
			harness.Sample(t, i, 12)
			harness.Need(t, s.needs...)
			h := newHome(t)
			h.AsRootIfOnlyRootHas(s.needs...)
			if slices.Contains(s.needs, "go") {
				h.Timeout = 15 * time.Minute
				h.Setenv("GOCACHE=" + h.GoCache())
			}
			model := h.Model("Hm.")
			term := s.enter(h)
			harness.Contains(t, term.Run("?? "+s.question), "Sent along: ")
			harness.Contains(t, model.Sent(1), s.facts...)
			harness.Contains(t, model.Sent(1), s.question+"\n")
		})
	}
}

func TestTheFailureAfterAnExplanationIsTheOneSent(t *testing.T) {
	h := newHome(t)
	h.Stub("first", "echo the oven is cold; exit 3")
	h.Stub("second", "echo the well is dry; exit 4")
	model := h.Model("It needs heat.", "Hm.")
	term := h.Shell()
	term.Type("first\r")
	term.Choose(askModel)
	term.Prompt()
	runPastMenu(term, "second")
	term.Run("?? why did that fail")
	harness.Contains(t, model.Sent(2), "The latest failure: `second` [exit 4]", "the well is dry")
	harness.Lacks(t, model.Sent(2), "oven", "It needs heat.")
}

func TestAFailureThatHasSincePassedIsNotTheLatest(t *testing.T) {
	h := newHome(t)
	h.Stub("build", "test -e ok || { echo not yet; exit 3; }")
	model := h.Model("Hm.")
	term := h.Shell()
	runPastMenu(term, "build")
	term.Run("touch ok")
	term.Run("build")
	term.Run("?? what now")
	harness.Contains(t, model.Sent(1), "$ build  [exit 3]\n$ touch ok  [exit 0]\n$ build  [exit 0]")
	harness.Lacks(t, model.Sent(1), "latest failure", "not yet")
}

func TestAFailureElsewhereGetsRoomOnlyIfItIsAskedAbout(t *testing.T) {
	h := newHome(t)
	h.Write("work/main.c", "int the_source;\n")
	h.Stub("build", "echo main.c:1:5: error: cold; exit 3")
	model := h.Model("Hm.")
	term := h.Shell()
	term.Run("cd work")
	runPastMenu(term, "build")
	term.Run("cd; seq 100000 | head -1")
	term.Run("?? list the files")
	harness.Contains(t, model.Sent(1), "The latest failure: `build` [exit 3, in ~/work]", "head -1  [exit 0, in")
	harness.Lacks(t, model.Sent(1), "the_source")
	term.Run("?? what went wrong")
	harness.Contains(t, model.Sent(2), "/work.\n\nmain.c, around line 1", "the_source")
}

func TestABriefingHasNoSecretsAndNoPrivateLines(t *testing.T) {
	h := newHome(t)
	h.Write("shop/.env", "WORD=plum-4471-otter\n")
	h.Write(".aws/credentials", "[default]\nnote kiwi-9902-heron\n")
	h.Stub("start", "echo using $(cut -d= -f2 .env) and $1; exit 3")
	model := h.Model("Hm.")
	term := h.Shell()
	term.Run("HISTCONTROL=ignorespace; cd shop; read -r API_TOKEN < <(echo fig-$((1+1))204-wren)")
	runPastMenu(term, "start $API_TOKEN")
	term.Run("cd; unset API_TOKEN")
	term.Run("cat .aws/credentials")
	runPastMenu(term, " ls private-name")
	term.Run("?? why")
	harness.Contains(t, model.Sent(1), "using [masked-secret] and [masked-secret]",
		"$ cat .aws/credentials", "withheld")
	harness.Lacks(t, model.Sent(1), "plum", "kiwi", "fig-2204", "private-name")
}

func TestABriefingShowsNoPrivateLineThroughAnother(t *testing.T) {
	h := newHome(t)
	model := h.Model("Hm.")
	term := h.Shell()
	term.Run("HISTCONTROL=ignorespace")
	term.Run("echo regretted-line")
	term.Run("history -d -2")
	term.Type("for i in 1 2\rdo echo row$i\rdone\r")
	term.Prompt()
	term.Run("copsh output | grep 1")
	term.Run("?? one")
	harness.Contains(t, model.Sent(1), "for i in 1 2", "row1\nrow2")
	harness.Lacks(t, model.Sent(1), "regretted")

	term.Type("PS1=inner\\> copsh\r")
	term.Expect("\ninner>")
	term.Type(" echo inner-$((1+1))\r")
	term.Expect("inner-2")
	term.Run("exit")
	term.Run(" true")
	term.Run("?? two")
	harness.Contains(t, model.Sent(2), "it started another copsh", "The last command is private")
	harness.Lacks(t, model.Sent(2), "inner-2")

	term.Run("history -c")
	term.Run("?? three")
	harness.Lacks(t, model.Sent(3), "for i in")
}

func TestABriefingRunsNothingOfTheFolder(t *testing.T) {
	harness.Need(t, "git")
	h := newHome(t)
	h.Prepare(situationHelpers + `mkdir work; cd work; repo
		for name in git node python3 go rustc sed make spy; do script bin/$name 'touch ~/ran'; done
		git config core.fsmonitor bin/spy; git config filter.spy.clean bin/spy; put .gitattributes '* filter=spy'
		put README.md changed; put Makefile 'X := $(shell bin/spy)' 'all:'; put setup.py 'open("ran", "w")'
		put package.json '{}'; put go.mod; put Cargo.toml`)
	model := h.Model("Hm.")
	h.Run("", harness.Copsh, "-c", "cd work; PATH=$PWD/bin:bin:$PATH; copsh ask run the tests; sleep 0.1")
	harness.Contains(t, model.Sent(1), "Git branch: main", "README.md", "Project: Node")
	harness.Equal(t, "something ran", h.Exists("ran") || h.Exists("work/ran"), false)
}

func TestChatExplanationsAndTheAgentAreBriefed(t *testing.T) {
	h := newHome(t)
	h.Write("Makefile", "shipit:\n")
	h.Stub("deploy", "echo the stage is cold; exit 3")
	model := h.Model("Hm.", "Hm.", run("echo by the $((1+1))nd hand"), done, "Hm.")
	term := h.Shell()
	term.Run("echo earlier")
	term.Type("deploy\r")
	term.Choose(askModel)
	term.Prompt()
	term.Run("copsh chat <<<hello")
	term.Run("copsh agent --yes mend it")
	for n := 1; n <= 4; n++ {
		harness.Contains(t, model.Sent(n), "$ echo earlier", "the stage is cold", "shipit")
	}
	term.Run("?? what did it do")
	harness.Contains(t, model.Sent(5), "What the agent ran last, oldest first:\n$ echo by the", "by the 2nd hand")
}

func TestAnOfferedCommandSaysWhatIsMissing(t *testing.T) {
	h := newHome(t)
	h.Stub("apt", "")
	h.Model("```sh\nls | xargs hyperfine\n```\n```sh\nfrobnicate .\n```\n```sh\napt install btop && btop\n```\n" +
		"```sh\nf() { ls; }; f\n```")
	term := h.Shell()
	term.Resize(160, 24)
	term.Type("?? how\r")
	shown := term.Dismiss()
	harness.Contains(t, shown, "xargs hyperfine  hyperfine is not installed: ", "apt install hyperfine\n",
		"frobnicate is not installed; its package may have the same name")
	harness.Equal(t, "the commands that lack a program", strings.Count(shown, "not installed"), 2)
}

func TestFilesNamedWithAnAt(t *testing.T) {
	h := newHome(t)
	h.Write("my notes.md", "\ufeffthe first\r\n")
	h.Write("src/b.go", "the second\n")
	h.Write("api/.env", "WORD=plum-4471-otter\n")
	h.Write("photo.png", "\x89PNG\x00")
	h.Prepare("mkfifo pipe; ln -s api/.env innocent")
	model := h.Model("Hm.")
	ask := func(question string) harness.Result { return h.Run("", harness.Copsh, "ask", question) }

	ask(`is @"my notes.md" like (@~/src/b.go:12)? ask @sam, me@src or @types/node; see @src/`)
	harness.Contains(t, model.Sent(1), "Contents of my notes.md:\nthe first\n(End", "the second", "src/:\nb.go",
		"ask @sam, me@src or @types/node;")
	harness.Contains(t, ask("@api/.env and @innocent").Stderr, "api/.env is withheld", "innocent is withheld")
	harness.Lacks(t, model.Sent(2), "WORD", "plum")
	harness.Contains(t, ask("@photo.png").Stderr, "photo.png is binary")
	harness.Contains(t, ask("@pipe").Stderr, "pipe is not a regular file")
	harness.Equal(t, "requests", len(model.Requests()), 2)
}

func TestTabCompletesAFileInAQuestion(t *testing.T) {
	h := newHome(t)
	h.Write("docs/my notes.md", "the notes\n")
	model := h.Model("Hm.")
	term := h.Shell()
	for n, start := range []string{"?? what's in", "tell me what is in", "copsh ask about"} {
		term.Type(start + " @do\tm\t")
		term.Expect(`@docs/my\ notes.md`)
		term.Run("")
		harness.Contains(t, model.Sent(n+1), "the notes")
	}
}

func TestChatRunsItsShellBlocks(t *testing.T) {
	h := newHome(t)
	h.Write("a.txt", "from the file\n")
	model := h.Model("```sh\necho ran$((1+1)) | tee made\n```\n```sh\ntouch other\n```", "Good.")
	term := h.Shell()
	say := func(keys string) {
		term.Until("the chat's prompt", func() bool { return strings.HasSuffix(term.Screen(), "chat>\n") })
		term.Type(keys)
	}
	term.Type("copsh chat\r")
	say("make it like @a.txt\r")
	term.Expect("2  touch other", "3  Save to a file")
	harness.Equal(t, "something ran by itself", h.Exists("made"), false)
	term.Choose("echo ran")
	term.Expect("1  touch other\n  2  Save to a file: touch other\n  3  Cancel")
	term.Type("\t")
	term.Expect("run> touch other")
	term.Type("-one\r")
	say("did it work\r")
	term.Expect("Good.")
	say("\x04")
	term.Prompt()
	harness.Equal(t, "the files", h.Prepare("ls"), "a.txt\nmade\nother-one\n")
	harness.Contains(t, model.Sent(2), "from the file", "$ touch other-one  [exit 0]", "ran2")
	harness.Equal(t, "the briefings", strings.Count(model.Sent(2), "What the shell knows"), 1)
}
