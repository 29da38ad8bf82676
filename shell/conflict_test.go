package shell_test

import (
	"testing"

	"copsh/internal/dev/harness"
)

// shellInShop starts a shell in the forked shop, after some more set-up. Its editor is a script.
func shellInShop(t *testing.T, setup, editor string) (*harness.Home, *harness.Terminal) {
	harness.Need(t, "git")
	h := newHome(t)
	h.Stub("edit", editor)
	h.Setenv("EDITOR=edit", "GIT_EDITOR=true", "COPSH_AUTO_EXECUTE=true")
	h.Prepare(forkedShop + setup)
	term := h.Shell()
	term.Run("cd shop")
	return h, term
}

func TestAConflictIsOpenedAndThenGoesOn(t *testing.T) {
	for _, c := range []struct{ setup, line, goOn, status string }{
		{"echo 2 >other", "git merge cart", "git add price && git merge --continue", " M other\n"},
		{"", "git pull -q --rebase . cart", "git add price && git rebase --continue", ""},
		{"", "git cherry-pick cart", "git add price && git cherry-pick --continue", ""},
		{"echo 30 >price; git commit -qam more", "git revert HEAD~", "git add price && git revert --continue", ""},
		{"git format-patch -1 cart --stdout >~/p", "git am -3 ~/p", "git add price && git am --continue", ""},
		{"echo 5 >price; git stash -q; git switch -q cart", "git stash pop", "git add price", "M  price\n"},
	} {
		t.Run(c.line, func(t *testing.T) {
			h, term := shellInShop(t, c.setup+"\n: >new", `echo 15 >"$1"`)
			term.Type(c.line + " && touch deployed\r")
			term.Choose("edit price")
			term.Expect("no conflict markers are left\n  1  " + c.goOn + "\n")
			term.Choose(c.goOn)
			term.Prompt()
			status := h.Prepare(`cd shop; git status --short; git show :price
				ls .git | grep -E '^(rebase-|MERGE_HEAD|CHERRY_PICK_HEAD|REVERT_HEAD)' || true`)
			harness.Equal(t, "the state", status, c.status+"?? new\n15\n")
		})
	}
}

func TestGoingOnNeverCommitsMarkers(t *testing.T) {
	h, term := shellInShop(t, "", "")
	term.Type("git merge cart\r")
	term.Choose("git merge --continue")
	term.Choose("! git grep")
	harness.Contains(t, term.Prompt(), "price:1:<<<<<<< HEAD")

	term.Type("git add price; git merge cart\r")
	term.Choose("! git grep")
	term.Prompt()
	harness.Equal(t, "the last commit", h.Prepare("git -C shop log -1 --format=%s"), "twenty\n")

	term.Type("git merge cart\r")
	term.Expect("Cancel")
	h.Write("shop/price", "15\n")
	term.Choose("! git grep")
	term.Prompt()
	harness.Equal(t, "what was committed", h.Prepare("git -C shop show HEAD:price"), "15\n")
}

func TestARebaseOffersTheSameAtEachStop(t *testing.T) {
	const moreCommits = "for n in 1 2 3; do echo 2$n >price; git commit -qam $n; done"
	h, term := shellInShop(t, moreCommits, `echo resolved $$ >"$1"`)
	term.Type("git rebase cart\r")
	for range 4 {
		term.Choose("edit price")
		term.Choose("git add price && git rebase --continue")
	}
	term.Prompt()
	harness.Equal(t, "the branch", h.Prepare("git -C shop branch --show-current"), "main\n")
}

func TestAnAbortIsConfirmedCanBeUndoneAndIsNotRemembered(t *testing.T) {
	for _, c := range []struct{ setup, line, abort, price string }{
		{"", "git merge cart", "git merge --abort", "20\n"},
		{"echo 5 >price; git stash -q; git switch -q cart", "git stash pop", "git reset --merge", "10\n"},
	} {
		t.Run(c.line, func(t *testing.T) {
			h, term := shellInShop(t, c.setup, `echo half done >>"$1"`)
			term.Type(c.line + "\r")
			term.Choose("edit price")
			term.Choose(c.abort + "  ⚠")
			term.Expect("Type yes")
			term.Run("yes")
			harness.Equal(t, "the file", h.Read("shop/price"), c.price)
			term.Run("copsh undo --yes")
			harness.Contains(t, h.Read("shop/price"), "half done")

			term.Run("git checkout -q price")
			term.Type(c.line + "\r")
			harness.Contains(t, term.Dismiss(), "conflicts to resolve")
			harness.Lacks(t, term.Screen(), "worked before", "fixed")
		})
	}
}

func TestCopshFixLeavesAConflictToAPerson(t *testing.T) {
	harness.Need(t, "git")
	h := newHome(t)
	h.Prepare(`git init -q -b main; echo 1 >price; git add price; git commit -qm one; git branch cart
		echo 2 >price; git commit -qam two; git switch -q cart; echo 3 >price; git commit -qam three`)
	output := h.Run("", "git", "merge", "main").Stdout
	fixed := h.Run(output, harness.Copsh, "fix", "--json", "--status", "1", "--command", "git merge main")
	harness.Contains(t, fixed.Stdout, "conflicts to resolve", `"fixes":[]`, `"choices":[{`)
}
