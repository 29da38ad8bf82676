package shell_test

import (
	"database/sql"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"copsh/internal/dev/harness"
)

// stored returns an expression of SQL for each entry in the store, a line each.
func stored(t *testing.T, h *harness.Home, expression string) (lines string) {
	t.Helper()
	db, err := sql.Open("sqlite", h.Dir+"/.local/state/copsh/copsh.db")
	if err == nil {
		defer db.Close()
		query := "SELECT group_concat(" + expression + " || char(10), '' ORDER BY id) FROM history"
		err = db.QueryRow(query).Scan(&lines)
	}
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestHistoryOutlastsTheShell(t *testing.T) {
	h := newHome(t)
	const line = "echo tools/gen/make_thumbnails.py --id 3f2b1c9e-0000-4000-8000-00000000abcd"
	first := h.Shell()
	first.Run(line)
	first.Type("\x04")
	first.Wait()
	second := h.Shell()
	second.Type("\x1b[A")
	second.Expect("> " + line)
	info, err := os.Stat(h.Dir + "/.local/state/copsh/copsh.db")
	if err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the store: %v, %v", info, err)
	}
}

func TestEntriesHaveDirectoryStatusAndDuration(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	h.Prepare("mkdir sub")
	term := h.Shell()
	term.Run("cd sub")
	term.Run("sleep 0.2; (exit 3) || false")
	harness.Contains(t, stored(t, h, "concat_ws(' ', dir, status, duration_ms >= 200)"), "\n"+h.Dir+"/sub 1 1\n")
}

func TestShellsShareTheirHistory(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	one, other := h.Shell(), h.Shell()
	one.Run("echo mine")
	other.Run("echo theirs")
	one.Check("!!", "echo mine\nmine\n")
	one.Check("\x1b[A", "mine\n")
	one.Check("\x12thei", "theirs\n")
	harness.Contains(t, other.Run("history"), "echo mine")
}

func TestHistoryExpansionIsBashs(t *testing.T) {
	sameAsBash(t, newHome(t),
		"w one two.txt /a/b.c", "!!", "w !$ !^", "^one^1", "w !-4:2:r !1:$:h !1:$:t !1:*", `w '!!' \!! "!1:1" a!`,
		"!w:gs/!/-/", "w !?two.?:0-1", "w x !#:1", "[ ! -e x ] && w $! [!a]", "fc -s x=y w",
	)
}

func TestExpansionsThatDoNotRun(t *testing.T) {
	term := newHome(t).Shell()
	term.Run("echo one")
	term.Check("echo !nope", "copsh: !nope: event not found\n")
	term.Check("!!:s/one/two/:p", "echo two\n")
	term.Run("shopt -s histverify")
	term.Check("!ec", "")
	term.Check(" three", "two three\n")
	term.Run("set +H")
	term.Check("echo !!", "!!\n")
}

func TestLinesThatAreNotKept(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", "HISTCONTROL=ignoreboth HISTIGNORE='pwd:true *'")
	term := h.Shell()
	for _, line := range []string{
		": kept", ": kept", " : hidden", "pwd", "true x", ": regretted", " history -d -1", " set +o history",
		": unseen", "set -o history", ": also kept", " unset HISTFILE", ": private",
	} {
		term.Run(line)
	}
	harness.Equal(t, "the store", stored(t, h, "line"), ": kept\n: also kept\n")
}

func TestBashsHistoryIsImportedOnceAndLeftAlone(t *testing.T) {
	h := newHome(t)
	const old = "\ufeff#1700000000\r\necho old\r\n\r\necho older\n"
	h.Write(".bash_history", old)
	h.Write(".bashrc", "shopt -s histappend; HISTSIZE=1000; HISTFILESIZE=1")
	for range 2 {
		term := h.Shell()
		term.Type("HOME=/nowhere; exit\r")
		term.Wait()
	}
	harness.Equal(t, "the store", stored(t, h, "line"),
		"echo old\necho older\n"+strings.Repeat("HOME=/nowhere; exit\n", 2))
	harness.Equal(t, "bash's file", h.Read(".bash_history"), old)
	h.Shell().Run("history -w")
	harness.Equal(t, "bash's file", h.Read(".bash_history"), stored(t, h, "line"))
}

func TestTwentyShellsLoseNoFinishedEntry(t *testing.T) {
	harness.Slow(t)
	const shells, lines = 20, 10
	h := newHome(t)
	h.Setenv("COPSH_CAPTURE=false") // so that the process that is killed is the shell
	var terms []*harness.Terminal
	for i := range shells {
		terms = append(terms, h.Start(harness.Copsh))
		for n := range lines {
			terms[i].Type(fmt.Sprintf("echo %d-%d >>done\r", i, n))
		}
	}
	finished := make([]int, shells)
	for i := range terms {
		finished[i] = lines
		if i%2 == 1 {
			finished[i] = i / 2
		}
	}
	for i := 1; i < shells; i += 2 {
		terms[i].Expect(fmt.Sprintf("ready%d>", finished[i]+1))
		if err := terms[i].Signal(syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
	}
	for i, term := range terms {
		term.Expect(fmt.Sprintf("ready%d>", finished[i]+1))
		harness.Lacks(t, term.Screen(), "not being saved")
		if i%2 == 0 {
			term.Type("exit\r")
		}
		term.Wait()
	}
	all := stored(t, h, "line")
	for i := range shells {
		for n := range finished[i] {
			harness.Equal(t, fmt.Sprintf("entries of line %d of shell %d", n, i),
				strings.Count(all, fmt.Sprintf("echo %d-%d ", i, n)), 1)
		}
	}
}
