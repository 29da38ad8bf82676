package shell_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

const (
	ctrlR       = "\x12"
	ctrlS       = "\x13"
	ctrlT       = "\x14"
	arrowDown   = "\x1b[B"
	shiftDelete = "\x1b[3;2~"
)

// searchesAsBash types each run of keys, and Enter, into bash and into copsh, which have the same history each time.
func searchesAsBash(t *testing.T, setup string, runs ...string) {
	t.Helper()
	harness.NeedBash(t)
	h := newHome(t)
	h.Setenv("HISTFILE=")
	h.Write("lines", "w alpha 0\nw alpha 1 one\nw 1 alpha\nw beta two-words end\nw alpha 2\nw ALPHA 3\nw gamma\n")
	h.Write(".rc", `PS1='ready$((++prompts))> '; stty -ixon; w() { printf '<%s>' "$@" >>~/log; }`+"\n"+
		"PROMPT_COMMAND='echo >>~/log; history -c; history -r ~/lines'\n"+setup)
	ran := func(shell string) []string {
		h.Write("log", "")
		term := h.Start(shell, "--rcfile", ".rc")
		term.Prompt()
		for _, keys := range runs {
			term.Run(keys)
		}
		return strings.Split(h.Read("log"), "\n")[1:]
	}
	want, got := ran("bash"), ran(harness.Copsh)
	for i, keys := range runs {
		harness.Equal(t, fmt.Sprintf("after %q", keys), got[i], want[i])
	}
}

func TestSearchKeysAreBashs(t *testing.T) {
	searchesAsBash(t, "",
		ctrlR+ctrlR, ctrlR, "w typed"+ctrlR, ctrlR+"zzz", "w typed"+ctrlR+"zzz",
		ctrlR+"alpha", ctrlR+"ALPHA", ctrlR+"alpha 1", ctrlR+"1 alpha", ctrlR+"alphaz", ctrlR+"alpha 1zz",
		ctrlR+"alpha"+ctrlR, ctrlR+"alpha"+ctrlR+ctrlR, ctrlR+ctrlR, ctrlR+ctrlR+ctrlR, ctrlR+"alp"+ctrlR+"ha",
		ctrlR+"alpha"+ctrlR+"z", ctrlR+"gamma"+ctrlR+ctrlR,
		ctrlR+"alpha"+ctrlR+ctrlR+ctrlS, ctrlR+"alpha"+ctrlR+ctrlR+ctrlS+ctrlS, ctrlS+"alpha",
		"\x1b<"+ctrlS+"alpha", "\x1b<"+ctrlS+"alpha"+ctrlS, "\x10\x10\x10\x10"+ctrlR+"alpha",
		"w alpha typed"+ctrlR+"alpha", "w alpha typed"+ctrlR+"alpha"+ctrlR, "w alpha typed\x01"+ctrlR+"alpha",
		ctrlR+"alpha 1\x7f", ctrlR+"alpha"+ctrlR+"\x7f", ctrlR+"g\x7f",
		"w typed\x02"+ctrlR+"beta\x07X", ctrlR+ctrlR,
		ctrlR+"beta\nX", ctrlR+"beta\x1b[D X", ctrlR+"beta\x1b[CX", ctrlR+"beta\x01\x06 X", ctrlR+"beta\x05X",
		ctrlR+"beta\x1bfX", ctrlR+"beta\x1b[A", ctrlR+"two\x15w ", ctrlR+"two\x0b",
		ctrlR+"gam\x17z", ctrlR+"bet\x17\x17\x05", ctrlR+ctrlR+"\nX", ctrlR+"w b\x19\x7f\x7f",
		ctrlR+"\x1b[200~alpha 1\x1b[201~", ctrlR+"\x1b[200~alphaz\x1b[201~",
	)
}

func TestSearchKeysAreBashsWithOtherBindings(t *testing.T) {
	searchesAsBash(t, `bind 'set isearch-terminators ";\C-b"'`+"\n"+
		`bind '"\C-o": reverse-search-history'; bind '"\C-r": "w mine"'`,
		"\x0fbeta;X", "\x0fbeta\x02X", "\x0falpha\x0f", ctrlR)
}

func TestSearchKeysAreBashsInViMode(t *testing.T) {
	searchesAsBash(t, "set -o vi", ctrlR+"alpha", ctrlR+"alpha"+ctrlR, ctrlR+"beta\nX", "w typed"+ctrlR+"beta\x07")
}

// expectRows waits until the screen shows what a regular expression matches.
func expectRows(term *harness.Terminal, pattern string) {
	rows := regexp.MustCompile("(?m)" + pattern)
	term.Until(pattern, func() bool { return rows.MatchString(term.Recent()) })
}

func TestSearchListsMatchesWithTheirDetails(t *testing.T) {
	h := newHome(t)
	h.Write(".bash_history", "echo Blue imported sky\n")
	h.Prepare("mkdir sub")
	term := h.Shell()
	term.Run("cd sub")
	term.Run("echo sky blue")
	term.Run("echo BLUE and sky; (exit 3) || ! true")
	term.Type(ctrlR + "sky blue")
	expectRows(term, "^\\(reverse-i-search\\)`sky blue': echo sky blue\n"+
		`❯ echo sky blue +\d+s ago  ✓ +[\d.]+m?s  ~/sub\n`+
		`  echo BLUE and sky.* +\d+s ago  ✗1 +[\d.]+m?s  ~/sub\n`+
		`  echo Blue imported sky\n`+
		`  Ctrl-T this directory · Shift-Del delete`)
	if !regexp.MustCompile(`\x1b\[[\d;]*36[\d;]*mBLUE`).MatchString(term.Styled()) {
		t.Errorf("the word is not highlighted: %q", term.Styled())
	}

	term.Resize(36, 24)
	term.Type(arrowDown + arrowDown)
	expectRows(term, `^  echo sky blue +\d+s ago\n.*\n❯ echo Blue imported sky$`)
	term.Resize(100, 24)
	term.Type("\t!\r")
	harness.Contains(t, term.Prompt(), "Blue imported sky!\n")
	harness.Lacks(t, term.Screen(), "Shift-Del")
}

func TestSearchGivesTheSameForSlowKeys(t *testing.T) {
	h := newHome(t)
	h.Write(".bash_history", "echo ab c\necho c ab\necho b a\n")
	term := h.Shell()
	// As in bash, a search that fails keeps the last line that had the text as it was typed.
	for text, want := range map[string]string{"ab cz": "ab c\n", "c abz": "c ab\n"} {
		term.Type(ctrlR)
		for i := range len(text) {
			term.Type(text[i : i+1])
			term.Expect("`" + text[:i+1] + "'")
		}
		term.Expect("(failed reverse-i-search)", "no match")
		term.Check("", want)
		term.Check(ctrlR+text, want)
	}
}

func TestSearchScrollsThroughEveryMatch(t *testing.T) {
	h := newHome(t)
	var lines strings.Builder
	for i := range 300 {
		fmt.Fprintf(&lines, "echo line %d\necho repeated line\n", i)
	}
	h.Write(".bash_history", lines.String())
	term := h.Shell()
	term.Type(ctrlR + "line" + strings.Repeat(ctrlR, 25))
	term.Expect("❯ echo line 275")
	term.Type(strings.Repeat("\x1b[6~", 40) + "\x1b[A")
	term.Expect("  echo line 2\n❯ echo line 1\n")
	term.Check("", "line 1\n")
}

func TestSearchPutsTheExactCaseFirstInAnIndexedHistory(t *testing.T) {
	h := newHome(t)
	h.Write(".zsh_history", "echo old maKE\n"+strings.Repeat("echo Make\necho make\n", 200))
	importHistories(h)
	term := h.Shell()
	for text, want := range map[string]string{"maK": "old maKE\n", "aKE": "old maKE\n", "M": "Make\n"} {
		term.Check(ctrlR+text, want)
	}
}

func TestSearchLeavesTheLineForEditing(t *testing.T) {
	h := newHome(t)
	h.Write(".bash_history", "echo first\necho second\n")
	term := h.Shell()
	term.Type(ctrlR + "first\x0f")
	harness.Equal(t, "Ctrl-O", term.Prompt(), "first\n")
	term.Check("", "second\n")

	term.Type(ctrlR + "first")
	term.Expect("❯ echo first")
	term.Type("\x1b")
	term.Expect("ready3> echo first")
	term.Check("the ", "the first\n")

	term.Type(ctrlR + "second\x03")
	harness.Lacks(t, term.Prompt(), "second\n")
}

func TestSearchNarrowsToTheDirectoryAndTheProject(t *testing.T) {
	h := newHome(t)
	h.Write("shop/go.mod", "module shop\n")
	h.Prepare("mkdir shop/a shop/b shopping; ln -s shop link")
	term := h.Shell()
	for _, dir := range []string{"link/a", "link/b", "shopping"} {
		term.Run("cd ~/" + dir)
		term.Run("echo in " + dir)
	}
	term.Run("cd ~/link/a")
	term.Type(ctrlR + "echo in" + ctrlT)
	expectRows(term, `^❯ echo in link/a .*\n  in this directory`)
	term.Type(ctrlT)
	expectRows(term, `^❯ echo in link/b .*\n  echo in link/a .*\n  in this project`)
	term.Check(ctrlT, "in shopping\n")
}

func TestSearchDeletesALine(t *testing.T) {
	h := newHome(t)
	server := h.Model("Nothing.")
	term := h.Shell()
	term.Run("echo kept word")
	term.Run(": hunter2 word")
	term.Run(": hunter2 word")
	term.Type("\x1b[A\x1b[B" + ctrlR + "word" + shiftDelete)
	term.Expect("❯ echo kept word", "deleted")
	term.Run("\x07?? what did I run")
	harness.Contains(t, server.Sent(1), "echo kept word")
	harness.Lacks(t, server.Sent(1), "hunter2")
	harness.Lacks(t, term.Run("history")+stored(t, h, "line"), "hunter2")

	// With the last match gone, Enter has nothing to run.
	term.Check(ctrlR+"kept"+shiftDelete, "")
}

func TestSearchShowsEachCommandSafelyInOneRow(t *testing.T) {
	h := newHome(t)
	h.Setenv("NO_COLOR=1")
	term := h.Shell()
	term.Run(`history -s $'echo row1\necho \e]0;row2\a'; history -s "echo $(printf 日本%.0s {1..60}) row3"`)
	term.Type(ctrlR + "ROW")
	expectRows(term, `^❯ …[日本]+ row3 `)
	term.Expect("  echo row1↵echo ␛]0;row2␇ ")
	harness.Lacks(t, term.Raw(), "\x1b]0;row2", "\x1b[36", "\x1b[2m")
}
