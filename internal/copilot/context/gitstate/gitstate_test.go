package gitstate

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"copsh/internal/dev/harness"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

const testSecret = "made-up-secret-value"

// start defines some functions, and makes a repository with one commit.
const start = `
commit() { echo "$2" >>"$1"; git add "$1"; git commit -qm "$2"; }
diverge() { git checkout -qb topic; commit a Topic; commit b More; git checkout -q main; commit a Main; }
publish() { git clone -q --bare . ../server; git remote add "$1" ../server; git fetch -q "$1"; }
mkdir shop; cd shop; git init -q -b main; commit a First
`

// prepare runs a script after start, and returns a command in the directory where it ends.
func prepare(t *testing.T, script string, env ...string) cmdline.Command {
	t.Helper()
	harness.Need(t, "git")
	home, _ := filepath.EvalSymlinks(t.TempDir())
	env = append(env, "PATH="+os.Getenv("PATH"), "HOME="+home, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_EDITOR=true",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com")
	c := cmdline.Command{Dir: workdir.Dir(home), Env: env}
	output := run(t, c, start+script+"\npwd")
	return c.In(output[strings.LastIndexByte(output, '\n')+1:])
}

func run(t *testing.T, c cmdline.Command, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = string(c.Dir), c.Env
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return strings.TrimSpace(string(output))
}

func describe(c cmdline.Command) string {
	state, _ := gitdir.Inspect(c, time.Now().Add(time.Hour))
	text := Describe(state, strings.NewReplacer(testSecret, "$TOKEN").Replace)
	return strings.ReplaceAll(text, c.Getenv("HOME"), "~")
}

// In what a situation wants, {REVISION} stands for that commit's abbreviated hash.
var situations = []struct {
	name, script string
	want, avoid  []string
}{
	{
		name:   "a branch was just merged",
		script: "git branch spike; git checkout -qb fix; commit b Login; git checkout -q main; git merge -q fix; git gc -q",
		want: []string{
			"Git branch: main, which has no upstream\nGit remotes: none\nGit status: no changes\n" +
				"Recent branches: fix (previous, merged), spike (merged)\n" +
				`Latest git actions, newest first: merge fix (HEAD was {@~}); checkout from fix to main; commit "Login"; `,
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
		want:   []string{"detached at {main}\nGit is in the middle of a rebase of topic onto main (step 1 of 2); conflicts: a\n"},
	},
	{
		name:   "a conflict is edited",
		script: "diverge; git checkout -q topic; git rebase --apply main || true; echo both >a",
		want:   []string{"a rebase of topic onto main (step 1 of 2); conflicts: a (no markers, not yet added)\n"},
	},
	{
		name:   "a merge is resolved, in a split index",
		script: "diverge; git config core.splitIndex true; git merge topic || true; echo both >a; git add a",
		want:   []string{"a merge of topic; no conflicts are left\n", "Staged: a, b (new)\n", "topic (previous, not merged)"},
	},
	{name: "cherry-pick", script: "diverge; git cherry-pick topic~ || true", want: []string{"cherry-pick of {topic~}; conflicts: a"}},
	{name: "revert", script: "commit a 2; commit a 3; git revert @~ || true", want: []string{"a revert of {@~}; conflicts: a"}},
	{name: "am", script: "diverge; git format-patch -1 --stdout topic~ | git am || true", want: []string{"middle of git am"}},
	{name: "bisect", script: "commit a 2; commit a 3; git bisect start @ @~2", want: []string{"bisect, started from main"}},
	{
		name:   "a stash has met a conflict",
		script: "echo 1 >>a; git stash -q; echo 2 >>a; git stash -qm Mine; commit a 3; git stash pop || true",
		want:   []string{"Git conflicts: a\n", "Stashes (2): stash@{0} On main: Mine; stash@{1} WIP on main"},
	},
	{
		name:   "detached at a tag",
		script: "git tag v1.9; git tag -am Ten v1.10; commit a 2; git tag v2; git checkout -q v1.9",
		want:   []string{"HEAD is detached at {@}", "Latest tag: v1.10, on the current commit", "main (previous, not merged)"},
	},
	{
		name:   "a linked worktree",
		script: "git worktree add -q ../topic; cd ../topic; commit b Linked; echo >>a",
		want:   []string{"Git branch: topic,", "not staged: a\n", "Recent branches: main (merged", "worktree of ~/shop"},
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
		script: `mkdir in out; commit in/a In; commit out/a Out; git clone -q --depth 1 "file://$PWD" ../copy; cd ../copy
			git sparse-checkout set --sparse-index in`,
		want: []string{"no changes", "Latest commits: {@} Out\n", "is a shallow clone, and is a sparse checkout"},
	},
	{name: "borrowed objects", script: "git clone -qs . ../copy; cd ../copy", want: []string{"no changes", "{@} First"}},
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
		script: `git remote add a https://me:hunter2@example.com/acme/shop.git?t=hunter2; git remote add b me@example.com:x/y
			git config branch.main.remote https://hunter2@example.com/x; git config branch.main.merge refs/heads/main
			commit a "$(printf '\033[31m%050d' 0) ` + testSecret + `"; commit a 'From https://me:hunter2@example.com/x'`,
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

func TestSituations(t *testing.T) {
	// The revision may itself have braces, as HEAD@{1} does. Those of stash@{0} stay as they are.
	revisions := regexp.MustCompile(`\{([a-zA-Z@][^{}]*(?:\{\d\})?)\}`)
	formats := []string{"GIT_DEFAULT_HASH=sha1", "GIT_DEFAULT_HASH=sha256", "GIT_DEFAULT_REF_FORMAT=reftable"}
	for i, format := range formats {
		t.Run(format, func(t *testing.T) {
			harness.Sample(t, i, len(formats))
			if strings.HasSuffix(format, "reftable") && !prepare(t, "", format).Dir.Exists(".git/reftable") {
				t.Skip("this git is older than 2.45, and has no reftables")
			}
			for _, s := range situations {
				t.Run(s.name, func(t *testing.T) {
					t.Parallel()
					c := prepare(t, s.script, format)
					text := describe(c)
					for _, want := range s.want {
						harness.Contains(t, text, revisions.ReplaceAllStringFunc(want, func(revision string) string {
							return gitdir.Abbreviate(run(t, c, "git rev-parse '"+revision[1:len(revision)-1]+"'"))
						}))
					}
					harness.Lacks(t, text, s.avoid...)
					harness.Equal(t, "whether it fits", utf8.RuneCountInString(text) <= maxChars, true)
				})
			}
		})
	}
}

func TestWhatWasNotCheckedIsNotCalledUnchanged(t *testing.T) {
	text := describe(prepare(t, "echo damaged >.git/index"))
	harness.Contains(t, text, "Staged: unknown", "not staged: unknown", "Untracked: unknown")
}

func TestNoProgramOfTheRepositoryRunsAndNothingIsWritten(t *testing.T) {
	c := prepare(t, `
		plant() { printf '#!/bin/sh\necho %s >>"$HOME/ran"\n%s\n' "$1" "${3:-exit 1}" >"$2"; chmod +x "$2"; }
		commit b Second
		signed=$(git cat-file commit @ | awk '{ print } /^committer/ { print "gpgsig -----BEGIN PGP SIGNATURE-----" }' |
			git hash-object -w -t commit --stdin)
		git update-ref HEAD "$signed"
		echo '* filter=x diff=x' >.gitattributes
		mkdir -p bin .git/hooks
		for name in fsmonitor gpg external fetch; do plant $name bin/$name; done
		plant clean bin/clean cat; plant textconv bin/textconv 'cat "$1"'
		plant hook .git/hooks/post-index-change; plant path bin/git; plant dot git
		git config core.fsmonitor "$PWD/bin/fsmonitor"
		git config log.showSignature true; git config gpg.program "$PWD/bin/gpg"
		git config diff.external "$PWD/bin/external"; git config diff.x.textconv "$PWD/bin/textconv"
		git config include.path ../included; git config -f included filter.x.clean "$PWD/bin/clean"
		git config remote.origin.url "$PWD"; git config remote.origin.promisor true
		git config remote.origin.uploadpack "$PWD/bin/fetch"
		echo `+strings.Repeat("1", 40)+` >.git/refs/heads/missing
		touch -t 200001010000 a; echo more >>b`)
	const listing = "find . -type f -exec cksum {} + | sort"
	before := run(t, c, listing)

	planted := c
	path := ".:" + c.Dir.Path("bin") + ":" + os.Getenv("PATH")
	planted.Env = []string{"HOME=" + c.Getenv("HOME"), "PATH=" + path}
	t.Chdir(string(c.Dir))
	t.Setenv("PATH", path)
	harness.Contains(t, describe(planted), "Changed, not staged: b\n", "Second")
	harness.Equal(t, "what ran", c.Dir.Read("../ran"), "")
	harness.Equal(t, "the files", run(t, c, listing), before)

	// Git itself falls into each of the traps.
	run(t, c, "git status; git log -1; git diff --no-ext-diff; git diff || git cat-file -p missing || true")
	run(t, planted, "git || bin/git || true")
	harness.Contains(t, c.Dir.Read("../ran"), "fsmonitor", "gpg", "external", "textconv", "clean", "hook", "dot", "path")
	run(t, c, "GIT_NO_LAZY_FETCH=0 git cat-file -p "+strings.Repeat("1", 40)+" || true")
	harness.Contains(t, c.Dir.Read("../ran"), "fetch")
}
