package gitstate

// In what a situation wants, {REVISION} stands for that commit's abbreviated hash.
var situations = []struct {
	name, script string
	want, avoid  []string
}{
	{
		name: "a branch was just merged",
		script: `git branch spike; git checkout -qb fix; commit b Login; git checkout -q main
			git merge -q fix; git gc -q`,
		want: []string{
			"Git branch: main, which has no upstream\nGit remotes: none\nGit status: no changes\n" +
				"Recent branches: fix (previous, merged), spike (merged)\n" +
				"Latest git actions, newest first: merge fix (HEAD was {@~}); " +
				`checkout from fix to main; commit "Login"; `,
			"Latest commits: {@} Login; {@~} First\n",
		},
	},
	{
		name:   "no upstream, and the remote is not origin",
		script: "publish fork; git remote set-head fork main; git checkout -qb topic",
		want:   []string{"Git branch: topic, which has no upstream\nGit remotes: fork; default branch: main\n"},
	},
	{
		name: "ahead and behind",
		script: `commit a Theirs; git branch other; publish origin; git branch -qD other; git branch -qu origin/main
			git reset -q --hard @~; commit a One; commit a Two`,
		want: []string{"which tracks origin/main (2 ahead, 1 behind)", "only on a remote: origin/other\n"},
	},
	{
		name:   "the upstream is gone",
		script: "publish origin; git branch -qu origin/main; git branch -qrd origin/main",
		want:   []string{"which tracks origin/main (gone)"},
	},
	{
		name:   "a branch was deleted",
		script: "diverge; git branch -qD topic",
		want:   []string{"Deleted or renamed branches: topic (was at {HEAD@{2}})"},
		avoid:  []string{"previous"},
	},
	{
		name:   "a commit was amended and then thrown away",
		script: "commit a Second; git commit -q --amend -m Better; git reset -q --hard @~",
		want:   []string{`reset to @~ (HEAD was {HEAD@{1}}); commit --amend "Better" (HEAD was {HEAD@{2}})`},
	},
	{
		name: "changes, seen from a directory",
		script: `mkdir src; commit src/old Old; commit gone Gone; git mv src/old src/new; rm gone; echo >>a
			echo 1 >'src/my notes'; git add 'src/my notes'; mkdir -p src/x/y empty; touch src/x/y/z top; cd src`,
		want: []string{
			"Staged: \"my notes\" (new), new (renamed from old)\nChanged, not staged: ../a, ../gone (deleted)\n" +
				"Untracked: x/, ../top\n", "has its top at ..",
		},
	},
	{
		name:   "a rebase has stopped",
		script: "diverge; git branch also; git checkout -q topic; git rebase main || true",
		want: []string{"detached at {main}\n" +
			"Git is in the middle of a rebase of topic onto main (step 1 of 2); conflicts: a\n"},
	},
	{
		name:   "a conflict is edited",
		script: "diverge; git checkout -q topic; git rebase --apply main || true; echo both >a",
		want:   []string{"a rebase of topic onto main (step 1 of 2); conflicts: a (no markers, not yet added)\n"},
	},
	{
		name:   "a merge is resolved, in a split index",
		script: "diverge; git config core.splitIndex true; git merge topic || true; echo both >a; git add a",
		want: []string{"a merge of topic; no conflicts are left\n", "Staged: a, b (new)\n",
			"topic (previous, not merged)"},
	},
	{
		name:   "cherry-pick",
		script: "diverge; git cherry-pick topic~ || true",
		want:   []string{"cherry-pick of {topic~}; conflicts: a"},
	},
	{
		name:   "revert",
		script: "commit a 2; commit a 3; git revert @~ || true",
		want:   []string{"a revert of {@~}; conflicts: a"},
	},
	{
		name:   "am",
		script: "diverge; git format-patch -1 --stdout topic~ | git am || true",
		want:   []string{"middle of git am"},
	},
	{
		name:   "bisect",
		script: "commit a 2; commit a 3; git bisect start @ @~2",
		want:   []string{"bisect, started from main"},
	},
	{
		name:   "a stash has met a conflict",
		script: "echo 1 >>a; git stash -q; echo 2 >>a; git stash -qm Mine; commit a 3; git stash pop || true",
		want:   []string{"Git conflicts: a\n", "Stashes (2): stash@{0} On main: Mine; stash@{1} WIP on main"},
	},
	{
		name:   "detached at a tag",
		script: "git tag v1.9; git tag -am Ten v1.10; commit a 2; git tag v2; git checkout -q v1.9",
		want: []string{"HEAD is detached at {@}", "Latest tag: v1.10, on the current commit",
			"main (previous, not merged)"},
	},
	{
		name:   "a linked worktree",
		script: "git worktree add -q ../topic; cd ../topic; commit b Linked; echo >>a",
		want:   []string{"Git branch: topic,", "not staged: a\n", "branches: main (merged", "worktree of ~/shop"},
	},
	{
		name:   "a submodule has changes",
		script: "git clone -q . ../lib; git submodule -q add ../lib; git commit -qm Lib; touch lib/new",
		want:   []string{"not staged: lib (submodule with changes inside)\nUntracked: nothing"},
	},
	{
		name:   "inside a submodule",
		script: "git clone -q . ../lib; git submodule -q add ../lib; cd lib",
		want:   []string{"(up to date)", "no changes", "is a submodule of ~/shop"},
	},
	{
		name: "a shallow and sparse clone",
		script: `mkdir in out; commit in/a In; commit out/a Out
			git clone -q --depth 1 "file://$PWD" ../copy; cd ../copy
			git sparse-checkout set --sparse-index in`,
		want: []string{"no changes", "Latest commits: {@} Out\n", "is a shallow clone, and is a sparse checkout"},
	},
	{
		name:   "borrowed objects",
		script: "git clone -qs . ../copy; cd ../copy",
		want:   []string{"no changes", "{@} First"},
	},
	{
		name:   "line ends are converted",
		script: `git config core.autocrlf true; rm a; git checkout -q a; touch -t 203001010000 a`,
		want:   []string{"no changes"},
	},
	{
		name:   "untracked files are not to be shown",
		script: "git config status.showUntrackedFiles no; touch diary",
		want:   []string{"Untracked: unknown"},
		avoid:  []string{"diary"},
	},
	{
		name: "secrets",
		script: `git remote add a https://me:hunter2@example.com/acme/shop.git?t=hunter2
			git remote add b me@example.com:x/y
			git config branch.main.remote https://hunter2@example.com/x; git config branch.main.merge refs/heads/main
			commit a "$(printf '\033[31m%050d' 0) ` + testSecret + `"
			commit a 'From https://me:hunter2@example.com/x'`,
		want:  []string{"Git remotes: a (example.com/acme/shop), b (example.com/x/y)\n", "0 $TOKEN"},
		avoid: []string{"hunter2", "made-up", "\x1b"},
	},
	{
		name: "more of everything than fits",
		script: `long=$(printf '%070d' 0); for n in $(seq 12); do git branch $n$long; touch s$n$long; done; git add .
			for n in $(seq 250); do : >u$n$long; done`,
		want: []string{"Git branch: main", "Staged: s1", " more (a partial list)\nRecent branches", "Latest commits"},
	},
}
