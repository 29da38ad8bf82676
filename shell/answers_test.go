package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// onEachTerminal runs a test on a terminal that sends keys, and on one that sends lines.
func onEachTerminal(t *testing.T, test func(t *testing.T, h *harness.Home)) {
	for _, name := range []string{"xterm-256color", "dumb"} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Setenv("TERM=" + name)
			test(t, h)
		})
	}
}

func TestTheNextCommandDeclinesACorrection(t *testing.T) {
	onEachTerminal(t, func(t *testing.T, h *harness.Home) {
		h.Write("package.json", "{}")
		h.Stub("yarn", "echo yarn did $1")
		term := h.Shell()
		for _, c := range []struct{ line, next, shows string }{
			{"mkdri made", "yarn build", "yarn did build\n"},
			{"mkdri made", "echo next", "next\n"},
			{"echo a | mkdri made", "yarn pipe", "yarn did pipe\n"},
			{": $(mkdri made)", "yarn inner", "yarn did inner\n"},
			{"mkdri made && ehco more", "yarn both", "yarn did both\n"},
		} {
			term.Type(c.line + "\r")
			term.Expect("[Y/n/e]")
			term.Type(c.next + "\r")
			harness.Contains(t, term.Prompt(), "mkdri: command not found")
			harness.Equal(t, c.next, term.Prompt(), c.shows)
		}
		harness.Equal(t, "the correction ran", h.Exists("made"), false)
	})
}

func TestAWholeLineAnswersACorrection(t *testing.T) {
	onEachTerminal(t, func(t *testing.T, h *harness.Home) {
		term := h.Shell()
		for answer, accepts := range map[string]bool{
			"": true, "y": true, "Y  ": true, "yes": true, "q\x7fy": true, "n": false, "no": false, "NO": false,
		} {
			term.Type("mkdri made\r")
			term.Expect("[Y/n/e]")
			term.Type(answer + "\r")
			term.Prompt()
			harness.Equal(t, "the correction ran for "+answer, h.Exists("made"), accepts)
			term.Check("rm -df made; echo next", "next\n")
		}
	})
}

func TestTheEndOfACommandThatWasTypedAheadIsNoAnswer(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Type("mkdri made\recho histor")
	term.Expect("(! never for mkdri) echo histor")
	term.Type("y\r")
	term.Prompt()
	harness.Equal(t, "the next line", term.Prompt(), "history\n")
	harness.Equal(t, "the correction ran", h.Exists("made"), false)
}

func TestAnEditingKeyTakesTheLineFromACorrection(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	for keys, line := range map[string]string{
		"cho hi\x01e":                   "echo hi",
		"echo \x1b[200~pasted\x1b[201~": "echo pasted",
	} {
		term.Type("mkdri made\r")
		term.Expect("[Y/n/e]")
		term.Type(keys)
		term.Prompt()
		term.Expect("> " + line)
		term.Run("")
	}
	harness.Equal(t, "the correction ran", h.Exists("made"), false)
}

func TestEveryQuestionTakesLinesOnADumbTerminal(t *testing.T) {
	h := newHome(t)
	h.Setenv("TERM=dumb")
	h.Write("work/file", "text")
	h.Prepare("git init -q work")
	term := h.Shell()

	term.Type("mkdir a/b\r")
	term.Expect("Cancel")
	term.Type("echo not an item\r")
	term.Prompt()
	harness.Equal(t, "the line after a menu", term.Prompt(), "not an item\n")

	term.Type("mkdri made\r")
	term.Expect("[Y/n/e]")
	term.Type("y\x03")
	term.Prompt()
	harness.Equal(t, "Ctrl-C accepted", h.Exists("made"), false)

	term.Run("cd work; rm file")
	term.Type("copsh undo\r")
	term.Expect("Go ahead? [y/N]")
	term.Type("yarn\r")
	term.Expect("Answer with one of [y/N]")
	term.Type("no\r")
	term.Prompt()
	harness.Equal(t, "it was restored", h.Exists("work/file"), false)
	term.Check("echo next", "next\n")

	term.Type("copsh auth\r")
	term.Expect("Provider:")
	term.Type("groq\r")
	term.Expect("(hidden):")
	term.Type("a-hidden-key\x03")
	term.Prompt()
	harness.Contains(t, term.Screen(), "API key for groq")
	harness.Lacks(t, term.Raw(), "a-hidden-key", "\x1b")
}

func TestAFailureWithNoFixCostsOneFaintLine(t *testing.T) {
	h := newHome(t)
	h.Stub("upload", "exit 3")
	term := h.Shell()
	term.Check("upload", "✗ exit 3 · type 1 to ask a model\n")
	harness.Contains(t, term.Raw(), "\x1b[2m✗ exit 3")
	term.Check("echo $?", "3\n")
	// The offer has lapsed.
	term.Type("1\r")
	term.Expect("1: command not found")
}

func TestTheKeysOfALineOfOffers(t *testing.T) {
	harness.Slow(t)
	for name, c := range map[string]struct {
		keys string
		asks bool
	}{
		"digit": {"1\r", true}, "arrow": {"\x1b[B\r", true}, "Enter": {"\r1\r", false},
		"paste": {"\x1b[200~1\x1b[201~\r", false}, "digit then letter": {"1x\r", false},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Stub("upload", "exit 3")
			h.Model("The disk is asleep.")
			term := h.Shell()
			harness.Lacks(t, term.Run("upload"), "a model")
			term.Type(c.keys)
			if c.asks {
				term.Expect("The disk is asleep.")
			} else {
				term.Expect("command not found")
			}
		})
	}
}

func TestAnOfferIgnoresKeysTypedAhead(t *testing.T) {
	onEachTerminal(t, func(_ *testing.T, h *harness.Home) {
		h.Stub("upload", "exit 3")
		term := h.Shell()
		term.Type("upload\r1\r")
		term.Expect("1: command not found")
	})
}

func TestTheFirstStartNamesAnotherShellsHistory(t *testing.T) {
	h := newHome(t)
	h.Write(".zsh_history", "ls\n")
	harness.Contains(t, h.Start(harness.Copsh).Prompt(), "copsh history --import takes in zsh's history")
}

func TestOnlyTheFirstStartSaysWhatCopshDoes(t *testing.T) {
	h := newHome(t)
	greeting := h.Start(harness.Copsh).Prompt()
	harness.Equal(t, "its lines", strings.Count(greeting, "\n"), 2)
	harness.Contains(t, greeting, "copsh help")
	harness.Equal(t, "the second start", h.Start(harness.Copsh).Prompt(), "")
}

func TestQuestionsTakeLinesWhileEditingIsOff(t *testing.T) {
	h := newHome(t)
	term := h.Shell("--noediting")
	for _, step := range [][2]string{{"no", ""}, {"touch next", "next\n"}, {"1", "a\nnext\n"}} {
		term.Type("mkdir a/b\r")
		term.Expect("Cancel")
		term.Type(step[0] + "\r")
		term.Until("the files", func() bool { return h.Prepare("ls") == step[1] })
		harness.Lacks(t, term.Prompt(), "not found")
	}
}

func TestTypingPastTheQuestionAboutEnglish(t *testing.T) {
	onEachTerminal(t, func(t *testing.T, h *harness.Home) {
		h.Stub("make", "")
		model := h.Model("Fine.")
		answer := func(line string) *harness.Terminal {
			term := h.Shell()
			term.Type("make a backup of the files\r")
			term.Expect("or neither?")
			term.Type(line + "\r")
			return term
		}
		// Each starts with the letter of an answer.
		answer("readonly x=1; echo one$x").Expect("one1")
		answer("a=2; echo two$a").Expect("two2")
		harness.Equal(t, "requests", len(model.Requests()), 0)
		harness.Equal(t, "make ran", h.Exists("make.log"), false)

		answer("r").Until("make's run", func() bool { return h.Exists("make.log") })
		answer("a").Expect("Fine.")
	})
}
