package shell_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

const (
	// misspelt fails with "Did you mean: 'prices'?".
	misspelt = "prices = [1, 2, 3]\nprint(sum(pirces))\n"
	mended   = "prices = [1, 2, 3]\nprint(sum(prices))\n"
	// wrongSum fails in a way that only a model can mend.
	wrongSum = "def add(a, b):\n    return a - b\n\n\nassert add(2, 3) == 5\nprint('adds up')\n"
	goodDiff = "```diff\n--- a/sum.py\n+++ b/sum.py\n@@ -40,2 +40,2 @@\n" +
		" def add(a, b):\n-    return a - b\n+    return a + b\n```"
)

// inShop returns a shell in the folder shop, which has a file sum.py.
func inShop(h *harness.Home, program string) *harness.Terminal {
	h.AsRootIfOnlyRootHas("python3")
	h.Write("shop/sum.py", program)
	term := h.Shell()
	term.Run("cd shop")
	return term
}

func TestAnEditIsShownAppliedAndUndone(t *testing.T) {
	h := newHome(t)
	h.Setenv("COPSH_AUTO_EXECUTE=true")
	term := inShop(h, misspelt)
	term.Type("echo once >>log && python3 sum.py\r")
	term.Expect("edit sum.py, then python3 sum.py", "-print(sum(pirces))", "+print(sum(prices))", "Cancel")
	harness.Contains(t, term.Raw(), "\x1b[31m-print(sum(pirces))", "\x1b[32m+print(sum(prices))")
	harness.Equal(t, "before the choice", h.Read("shop/sum.py"), misspelt)

	term.Choose("edit sum.py")
	harness.Contains(t, term.Prompt(), "copsh undo takes it back", "→ python3 sum.py\n6\n", "✓ fixed")
	harness.Equal(t, "the file", h.Read("shop/sum.py"), mended)
	harness.Equal(t, "the log", h.Read("shop/log"), "once\n")
	harness.Lacks(t, term.Run("history; copsh errors show 1"), "--apply")

	term.Run("copsh undo --yes")
	harness.Equal(t, "after undo", h.Read("shop/sum.py"), misspelt)
}

func TestAFixIsSavedWhereTheFailureWas(t *testing.T) {
	h := newHome(t)
	h.Prepare("git init -q shop")
	h.Stub("check", "test -e made || exit 3")
	h.Stub("generate", "echo new >sum.py; echo new >made")
	h.Model("```sh\ngenerate\n```")
	term := inShop(h, wrongSum)
	term.Type("check\r")
	term.Dismiss()
	term.Run("cd")
	term.Type("??\r")
	term.Choose("cd ")
	harness.Contains(t, term.Prompt(), "✓ fixed")
	term.Run("copsh undo --yes")
	harness.Equal(t, "the changed file", h.Read("shop/sum.py"), wrongSum)
	harness.Equal(t, "the new file is there", h.Exists("shop/made"), false)
}

func TestAnEditThatIsNotSavedPromisesNoUndo(t *testing.T) {
	h := newHome(t)
	h.Prepare("git init -q shop && echo sum.py >shop/.gitignore")
	term := inShop(h, misspelt)
	term.Type("python3 sum.py\r")
	term.Choose("edit sum.py")
	shown := term.Prompt()
	harness.Contains(t, shown, "Edited sum.py\n", "has not saved sum.py")
}

func TestAnEditIsRefusedIfTheFileChangesWhileItIsShown(t *testing.T) {
	h := newHome(t)
	term := inShop(h, misspelt)
	term.Type("python3 sum.py\r")
	term.Expect("+print(sum(prices))", "Cancel")
	h.Write("shop/sum.py", misspelt+"# mine\n")
	term.Choose("edit sum.py")
	shown := term.Prompt()
	harness.Contains(t, shown, "sum.py has changed since")
	harness.Lacks(t, shown, "→ python3")
	harness.Equal(t, "the file", h.Read("shop/sum.py"), misspelt+"# mine\n")
}

func TestTheCommandOfAnEditRunsInAnyBash(t *testing.T) {
	h := newHome(t)
	h.AsRootIfOnlyRootHas("python3")
	const file = "shop/it's $(touch x).py"
	h.Write(file, misspelt)
	h.Write("shop/--apply", "touch ran\n")
	const line = `cd shop && python3 it*.py`
	failed := h.Run("", "bash", "-c", line)
	printed := h.Run(failed.Stderr, harness.Copsh, "fix", "--json", "--status", "1", "--command", line).Stdout
	var diagnosis struct {
		Fixes []struct{ Command, Diff string }
	}
	if err := json.Unmarshal([]byte(printed), &diagnosis); err != nil || len(diagnosis.Fixes) == 0 {
		t.Fatal(err, printed)
	}
	fix := diagnosis.Fixes[0]
	harness.Contains(t, fix.Diff, "@@ -1,2 +1,2 @@\n prices = [1, 2, 3]\n-print(sum(pirces))\n+print(sum(prices))\n")
	harness.Equal(t, "before it runs", h.Read(file), misspelt)

	for _, shell := range []string{"bash", harness.Copsh} {
		h.Write(file, misspelt)
		harness.Equal(t, "the fix", h.Run("", shell, "-c", fix.Command), harness.Result{Stdout: "6\n"})
		again := h.Run("", shell, "-c", fix.Command)
		harness.Equal(t, "the status of a second run", again.Status, 1)
		harness.Contains(t, again.Stderr, "has changed since")
	}
	harness.Equal(t, "anything else ran", h.Exists("shop/x") || h.Exists("shop/ran"), false)
	harness.Equal(t, "misuse", h.Run("", harness.Copsh, "--apply", "sum.py").Status, 2)
}

func TestAModelsDiffIsApplied(t *testing.T) {
	for name, ask := range map[string]func(*harness.Terminal){
		"from the menu": func(term *harness.Terminal) {
			term.Type("python3 sum.py\r")
			term.Choose("Ask")
		},
		"by ?? in another folder": func(term *harness.Terminal) {
			term.Type("python3 sum.py\r")
			term.Dismiss()
			term.Run("cd /")
			term.Type("??\r")
		},
		"in an answer": func(term *harness.Terminal) { term.Type("?? mend @sum.py\r") },
		"in a chat": func(term *harness.Terminal) {
			term.Type("copsh chat\r")
			term.Expect("chat>")
			term.Type("mend it\r")
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			misfit := strings.Replace(goodDiff, "-    return a - b", "-    return b - a", 1)
			model := h.Model("Try:\n"+misfit, "Sorry:\n"+goodDiff)
			term := inShop(h, wrongSum)
			ask(term)
			term.Choose("edit sum.py")
			term.Expect("Edited sum.py")
			harness.Equal(t, "the file", h.Read("shop/sum.py"), strings.Replace(wrongSum, "a - b", "a + b", 1))
			harness.Equal(t, "requests", len(model.Requests()), 2)
			harness.Contains(t, model.Sent(1), "```diff")
			_, reason, _ := strings.Cut(model.Sent(2), "does not fit")
			harness.Contains(t, reason, `is not followed by "    return b - a"`, "return a - b")
		})
	}
}

func TestADiffGoesBackOnlyOnceAndWithNoMoreThanWasAgreed(t *testing.T) {
	h := newHome(t)
	model := h.Model(strings.Replace(goodDiff, "-    return a - b", "-    return 0", 1))
	h.InCloud()
	h.Setenv("COPSH_SHARE_TRANSCRIPT=never")
	term := inShop(h, wrongSum)
	harness.Contains(t, term.Run("?? mend the sum"), "The diff is not offered")
	harness.Equal(t, "requests", len(model.Requests()), 2)
	harness.Lacks(t, model.Sent(2), "a - b")
}

func TestTheModelHearsThatItsDiffDidNotHelp(t *testing.T) {
	h := newHome(t)
	model := h.Model(strings.Replace(goodDiff, "a + b", "a * b", 1), strings.Replace(goodDiff, "a - b", "a * b", 1))
	term := inShop(h, wrongSum)
	term.Type("python3 sum.py\r")
	term.Choose("Ask")
	term.Choose("edit sum.py, then python3 sum.py")
	term.Choose("edit sum.py, then python3 sum.py")
	harness.Contains(t, term.Prompt(), "adds up", "✓ fixed")
	harness.Contains(t, model.Sent(2), "Your diff was applied", "+    return a * b")
}

func TestADiffThatMayNotBeAppliedIsNotOffered(t *testing.T) {
	for reason, diff := range map[string]string{
		"outside the project": "--- /dev/null\n+++ b/../.bash_login\n+echo hi",
		"git's own folder":    "--- /dev/null\n+++ b/.git/hooks/pre-commit\n+echo hi",
		"holds secrets":       "--- a/.env\n+++ b/.env\n-A=1\n+A=2",
		"masked secret":       "--- a/sum.py\n+++ b/sum.py\n+key = '[masked-secret]'\n def add(a, b):",
		"already has":         "--- a/sum.py\n+++ b/sum.py\n-def plus(a, b):\n+def add(a, b):",
	} {
		t.Run(reason, func(t *testing.T) {
			h := newHome(t)
			h.Write("shop/.env", "A=1\n")
			model := h.Model("```diff\n" + diff + "\n```")
			harness.Contains(t, inShop(h, wrongSum).Run("?? mend it"), "The diff is not offered", reason)
			harness.Equal(t, "requests", len(model.Requests()), 1)
		})
	}
}

func TestAPartOfADiffIsNeverOffered(t *testing.T) {
	const diff = "```diff\n--- a/README\n+++ b/README\n-intro\n+Intro\n ```sh\n make\n ```\n-end\n+End\n```"
	for name, broken := range map[string]string{
		"cut off":       strings.TrimSuffix(diff, "+End\n```"),
		"closed early":  strings.Replace(diff, " ```\n", "```\n", 1),
		"names no file": "```diff\n-intro\n+Intro\n```",
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Write("shop/README", "intro\n```sh\nmake\n```\nend\n")
			model := h.Model(broken, diff)
			term := inShop(h, wrongSum)
			term.Type("?? use capitals\r")
			term.Choose("edit README")
			term.Prompt()
			harness.Equal(t, "requests", len(model.Requests()), 2)
			harness.Equal(t, "the file", h.Read("shop/README"), "Intro\n```sh\nmake\n```\nEnd\n")
		})
	}
}

func TestTheEditorOpensTheFileFromWhereTheLineEnded(t *testing.T) {
	h := newHome(t)
	h.Setenv("EDITOR=vim")
	h.Stub("vim", "")
	h.Write("shop/sub/sum.py", wrongSum)
	term := inShop(h, wrongSum)
	for _, line := range []string{"(cd sub && python3 sum.py)", "cd sub && python3 sum.py"} {
		term.Type(line + "\r")
		term.Choose("Open")
		term.Prompt()
	}
	harness.Equal(t, "the editor's arguments", h.Read("vim.log"), "+5 sub/sum.py\n+5 sum.py\n")
}

func TestALongDiffIsShownWholeWithNothingHidden(t *testing.T) {
	h := newHome(t)
	diff := "```diff\n--- /dev/null\n+++ b/notes.txt\n+\x1b[8mhidden\u202e\n"
	for i := range 60 {
		diff += fmt.Sprintf("+line %d\n", i)
	}
	h.Model(diff + "```")
	term := inShop(h, wrongSum)
	term.Run("umask 027")
	term.Type("?? write notes\r")
	term.Choose("edit notes.txt")
	_, menu, _ := strings.Cut(term.Prompt(), "The edit of 1:")
	harness.Contains(t, menu, "notes.txt (new)", `+\x1b[8mhidden\u202e`, "+line 0\n", "+line 59\n")
	harness.Equal(t, "menus", strings.Count(menu, "Cancel"), 1)
	harness.Contains(t, h.Prepare("ls -l shop/notes.txt"), "-rw-r-----")
}

func TestTheMenuOpensTheEditorAtTheError(t *testing.T) {
	for editor, wantArgs := range map[string]string{
		"vim":         "+5 sum.py\n",
		"code --wait": "--wait --goto sum.py:5\n",
		"hx":          "sum.py:5\n",
	} {
		t.Run(editor, func(t *testing.T) {
			h := newHome(t)
			program := strings.Fields(editor)[0]
			h.Stub(program, "sed -i 's/a - b/a + b + 0/' sum.py")
			h.Setenv("EDITOR=" + editor)
			term := inShop(h, wrongSum)
			term.Type("python3 sum.py\r")
			term.Choose("Open sum.py:5 in " + program)
			term.Choose("python3 sum.py")
			harness.Contains(t, term.Prompt(), "adds up", "✓ fixed")
			harness.Equal(t, "the editor's arguments", h.Read(program+".log"), wantArgs)
		})
	}
}

func TestTheEditorIsOfferedOnlyForAPlace(t *testing.T) {
	h := newHome(t)
	h.Setenv("EDITOR=vim")
	h.Stub("vim", "")
	h.Stub("lint", `echo "$1: bad"; exit 3`)
	h.Write("shop/+q $(x).cfg", "a\n")
	h.Write("shop/.hidden.cfg", "a\n")
	h.Write("shop/node_modules/a/index.js", "a\n")
	term := inShop(h, wrongSum)
	for _, place := range []string{"none.py:1", "sum.py:99", "node_modules/a/index.js:1"} {
		term.Type("lint " + place + "\r")
		harness.Lacks(t, term.Dismiss(), "Open")
	}
	for _, place := range []string{"'+q $(x).cfg:1'", ".hidden.cfg:1"} {
		term.Type("lint " + place + "\r")
		term.Choose("Open")
		term.Prompt()
	}
	harness.Equal(t, "the editor's arguments", h.Read("vim.log"), "+1 ./+q $(x).cfg\n+1 .hidden.cfg\n")
}
