package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestAFixCoversEveryLineOfAPaste(t *testing.T) {
	h := newHome(t)
	h.Prepare("mkdir build")
	term := h.Shell()
	term.Type(pasted("$ cd build\n$ touch made"))
	term.Choose("cd build")
	harness.Contains(t, term.Prompt(), "✓ fixed")
	harness.Equal(t, "the files", h.Prepare("find . -name made"), "./build/made\n")
}

func TestAFixCoversEveryLineOfAPasteThatIsNotMarked(t *testing.T) {
	h := newHome(t)
	h.Prepare("mkdir build")
	term := h.Shell()
	term.Type("$ cd build\r$ mkdir out\r$ touch out/made\r")
	term.Until("the last menu", func() bool { return strings.Count(term.Screen(), "Cancel") == 3 })
	term.Type("1\r")
	term.Expect("✓ fixed")
	harness.Equal(t, "the files", h.Prepare("find . -name made"), "./build/out/made\n")
}

func TestAPasteThatWouldRunWronglyIsAskedAboutFirst(t *testing.T) {
	for _, paste := range []string{
		"```sh\ncd build\ntouch made\n```", "> cd build\n> touch made", "$ cd build; touch made",
		"$ cd build\n$ echo >made", "cd “build”\ntouch made",
	} {
		t.Run("", func(t *testing.T) {
			h := newHome(t)
			h.Prepare("mkdir build")
			term := h.Shell()
			term.Type(pasted(paste))
			term.Expect("Run cd ", "[Y/n/e]")
			term.Type("y\r")
			term.Prompt()
			harness.Equal(t, paste, h.Prepare("find . -name made -o -name cd -o -name touch"), "./build/made\n")
		})
	}
}

func TestANoToARiskyPasteRunsNoneOfIt(t *testing.T) {
	h := newHome(t)
	h.Stub("shred", "")
	term := h.Shell()
	term.Type(pasted("$ cd build; shred out"))
	term.Expect("[y/N/e]")
	term.Type("\r")
	harness.Contains(t, term.Prompt(), "nothing was run")
	harness.Equal(t, "what shred was asked", h.Read("shred.log"), "")
}

func TestOneQuestionCoversEverySlipOfALine(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Type("echo x >>count && mkdri a && tuoch a/b && sl a | gerp b\r")
	term.Expect("Run echo x >>count && mkdir a && touch a/b && ls a | grep b? [Y/n/e]")
	term.Type("y\r")
	harness.Contains(t, term.Prompt(), "\nb\n")
	harness.Equal(t, "count", h.Read("count"), "x\n")

	term.Type("echo x >>count; mkdri c | gerp c\r")
	term.Expect("[Y/n/e]")
	term.Type("n\r")
	harness.Contains(t, term.Prompt(), "mkdri: command not found", "gerp: command not found")
	harness.Equal(t, "count", h.Read("count"), "x\nx\n")

	term.Type("mkdri d && tuoch d/e\r")
	term.Expect("[Y/n/e]")
	term.Type("e\r")
	term.Prompt()
	term.Expect("> mkdir d && touch d/e")
	harness.Equal(t, "it ran", h.Exists("d"), false)
}

func TestAnAgreedNameDoesNotCoverARiskyCommand(t *testing.T) {
	h := newHome(t)
	h.Stub("git", "")
	term := h.Shell()
	term.Type("gti status; gti clean -fd; true\r")
	term.Expect("Run git status?")
	term.Type("y\r")
	harness.Contains(t, term.Prompt(), "gti: command not found")
	harness.Equal(t, "what git was asked", h.Read("git.log"), "status\n")
}

func TestAnAddressIsQuotedBeforeItIsCutShort(t *testing.T) {
	h := newHome(t)
	h.Stub("fetch", "")
	term := h.Shell()
	term.Type("fetch http://localhost/a?b=1&c=2\r")
	term.Expect("Run fetch 'http://localhost/a?b=1&c=2'?")
	term.Type("y\r")
	term.Prompt()
	harness.Equal(t, "its arguments", h.Read("fetch.log"), "http://localhost/a?b=1&c=2\n")
}

func TestDotsGoUpAndEnglishIsNotCorrected(t *testing.T) {
	h := newHome(t)
	h.Stub("last", "")
	term := h.Shell()
	term.Run("mkdir -p a/b; cd a/b")
	term.Type("..\r")
	term.Expect("Run cd ..?")
	term.Type("y\r")
	term.Prompt()
	term.Check("echo ${PWD#~}", "/a\n")
	term.Type("list files\r")
	term.Expect("list: command not found")
	harness.Lacks(t, term.Dismiss(), "last")
}

func TestASyntaxErrorGetsAMenuOnlyWithAFix(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	harness.Lacks(t, term.Run("echo )"), "✗")
	term.Type("for f in a b do touch $f; done\r")
	term.Choose("for f in a b; do touch $f; done")
	term.Prompt()
	harness.Equal(t, "b is there", h.Exists("b"), true)
}

func TestSudoIsGivenWhatAnAliasStandsFor(t *testing.T) {
	h := newHome(t)
	h.Stub("sudo", `echo "sudo: $1: command not found"; exit 1`)
	term := h.Shell()
	term.Run("alias show='cat -n'")
	term.Type("sudo show notes\r")
	term.Expect("1  sudo cat -n notes")
}
