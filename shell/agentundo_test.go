package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// withApp returns a home whose folder app has two files and ignores logs. It is a git work tree if inGit is set.
func withApp(t *testing.T, inGit bool) *harness.Home {
	h := newHome(t)
	h.Write("app/a.txt", "one\n")
	h.Write("app/b.txt", "mine\n")
	h.Write("app/.gitignore", "*.log\n")
	if inGit {
		h.Prepare("cd app; git init -q; git add a.txt .gitignore; git commit -qm start")
	}
	return h
}

func undoInApp(h *harness.Home) string {
	return h.Prepare("cd app; " + harness.Copsh + " undo --yes >/dev/null 2>&1; ls; cat *.txt")
}

func TestATaskIsUndoneHoweverItEnds(t *testing.T) {
	for name, last := range map[string]string{"done": done, "an error": act("error"), "malformed": "Hm."} {
		t.Run(name, func(t *testing.T) {
			h := withApp(t, true)
			script(t, h, run("mv b.txt c.txt"), editing("a.txt", "one", "two"), run("echo three >>a.txt"), last)
			r := agentIn(h, "app")
			const end = "Changed  a.txt\n         b.txt (deleted)\n         c.txt (created)\nUndo     copsh undo\n"
			harness.Equal(t, "the end of "+r.Stdout, strings.HasSuffix(r.Stdout, end), true)
			harness.Equal(t, "the files", undoInApp(h), "a.txt\nb.txt\none\nmine\n")
		})
	}
}

func TestAStoppedTaskIsUndone(t *testing.T) {
	h := withApp(t, true)
	script(t, h, run("echo two >b.txt; echo wri''tten; sleep 600"))
	term := h.Shell()
	term.Type("cd app; copsh agent --yes wait\r")
	term.Expect("written")
	term.Type("\x03")
	harness.Contains(t, term.Prompt(), "✗ stopped", "Changed  b.txt\nUndo     copsh undo\n")
	harness.Equal(t, "the files", undoInApp(h), "a.txt\nb.txt\none\nmine\n")
}

func TestTheSummarySaysWhatCannotBeUndone(t *testing.T) {
	actions := []string{editing("a.txt", "one", "two"), run("echo theirs >b.txt"), done}
	t.Run("outside git", func(t *testing.T) {
		h := withScript(t, withApp(t, false), actions...)
		harness.Contains(t, agentIn(h, "app").Stdout, "Changed  a.txt\nUndo     copsh undo, for the edits; ",
			"cannot be undone, since this is not a git work tree")
		harness.Equal(t, "the files", undoInApp(h), "a.txt\nb.txt\none\ntheirs\n")
	})
	t.Run("with undo off", func(t *testing.T) {
		h := withScript(t, withApp(t, true), actions...)
		h.Setenv("COPSH_UNDO=false")
		r := agentIn(h, "app")
		harness.Contains(t, r.Stdout, "Changed  a.txt\nUndo     not possible, since the setting undo is off")
		harness.Lacks(t, r.Stdout+r.Stderr, "copsh undo")
	})
	t.Run("an ignored file", func(t *testing.T) {
		h := withScript(t, withApp(t, true), actions[0], writing("old.log", "new\n"), done)
		h.Write("app/old.log", "old\n")
		harness.Contains(t, agentIn(h, "app").Stdout, "Changed  a.txt\n         old.log\nUnsaved  old.log")
		script(t, h, writing("old.log", "newer\n"), done)
		harness.Contains(t, agentIn(h, "app").Stdout, "Changed  old.log\n", "Undo     not possible")
	})
	t.Run("an edit that was taken back", func(t *testing.T) {
		h := withScript(t, withApp(t, true), actions[0], editing("a.txt", "two", "one"), done)
		harness.Equal(t, "the summary", agentIn(h, "app").Stdout, "✓ All done.\nRan      nothing\n")
	})
	t.Run("a push", func(t *testing.T) {
		h := withScript(t, withApp(t, true), run("git push -q ../remote HEAD"), done)
		h.Prepare("git init -q --bare remote")
		r := agentIn(h, "app")
		harness.Contains(t, r.Stdout, "git push cannot be undone")
		harness.Lacks(t, r.Stdout, "copsh undo")
	})
	t.Run("a push that was refused", func(t *testing.T) {
		h := withScript(t, withApp(t, true), run("git push --force ../remote HEAD"), done)
		r := agentIn(h, "app")
		harness.Contains(t, r.Stdout, "→ refused")
		harness.Lacks(t, r.Stdout, "cannot be undone")
	})
}
