package shell_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"copsh/internal/dev/harness"
)

// longHistory is more lines than a shell's list starts with, and than the first start imports at once.
func longHistory(lines int) string {
	var content strings.Builder
	content.WriteString("echo the oldest line\n")
	for i := 1; i < lines; i++ {
		fmt.Fprintln(&content, "echo change number", i)
	}
	return content.String()
}

func TestTheFirstStartSurvivesBeingKilled(t *testing.T) {
	h := newHome(t)
	content := longHistory(20_000)
	h.Write(".bash_history", content)
	h.Setenv("COPSH_CAPTURE=false") // so that the process that is killed is the shell
	first := h.Shell()
	if err := first.Signal(syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	first.Wait()

	second := h.Shell()
	expectSuggestion(second, "echo th", "echo the oldest line")
	second.Until("the import ends", func() bool { return len(stored(t, h, "line")) >= len(content) })
	harness.Equal(t, "the store is the file", stored(t, h, "line") == content, true)
	expectSuggestion(second, "echo th", "echo the oldest line")
}

// Each line is the first in its shell to reach beyond what the list starts with.
func TestALargeHistsizeReachesAsFarAsInBash(t *testing.T) {
	harness.NeedBash(t)
	for _, c := range []struct{ size, keys string }{
		{"-1", "history | sed -n '1p;$p'"},
		{"2500", "history | cut -c8- | sed -n '1p;$p'"},
		{"9000", "history 2; echo !1"},
		{"9000", "echo !?oldest?"},
		{"9000", "fc -l 2 3; fc -l -1"},
		{"9000", "history -d 2; history | head -2"},
		{"9000", "history -w all; wc -l <all"},
		{"9000", "cat <(history | head -1)"},
		{"9000", "HISTSIZE=2600; history | sed -n '1p;$p'"},
		{"9000", "\x1b<"},
		{"9000", "echo the\x0f"},
	} {
		t.Run(c.keys, func(t *testing.T) {
			h := newHome(t)
			h.Write(".bash_history", longHistory(3000))
			h.Write(".inputrc", `"\C-o": history-search-backward`)
			h.Setenv("HISTFILESIZE=-1", "HISTSIZE="+c.size)
			got := h.Shell().Run(c.keys)
			bash := h.Start("bash", "--norc")
			bash.Prompt()
			harness.Equal(t, "the output", got, bash.Run(c.keys))
		})
	}
}

func TestImportedLinesTakeTheirPlaceByTime(t *testing.T) {
	h := newHome(t)
	h.Write(".bash_history", "#1500000000\necho job from bash\n")
	h.Write(".zsh_history", ": 1400000000:0;echo job before bash\n: 1600000000:0;echo job from zsh\n")
	running := h.Shell()
	running.Run("echo job typed")
	h.Run("", harness.Copsh, "history", "--import")
	harness.Lacks(t, running.Run("history"), "zsh")
	expectSuggestion(running, "echo j", "echo job typed")
	expectSuggestion(running, "echo job f", "echo job from zsh")
	h.Shell().Check("history | cut -c8-",
		"echo job before bash\necho job from bash\necho job from zsh\necho job typed\nhistory\nhistory | cut -c8-\n")
}

func TestClearingTheListSaysHowToRemoveALine(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", "PROMPT_COMMAND='history -a; history -c; history -r'")
	term := h.Shell()
	runAll(term, ": secret", "history -c; history -r")
	harness.Lacks(t, term.Screen(), "⚠")
	notice := strings.ReplaceAll(term.Run("history -c; history -w"), "\n", "")
	harness.Contains(t, notice, "still stored", "Ctrl-R", "copsh.db")
	harness.Contains(t, stored(t, h, "line"), ": secret\n")
}

func TestHistoryDashDLeavesNoTraceInTheStoresFiles(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	runAll(term, ": hunter2", "history -d -2")
	harness.Lacks(t, h.Prepare("cat "+storeFile+"*"), "hunter2")
}
