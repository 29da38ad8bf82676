package shell_test

import (
	"testing"

	"copsh/internal/dev/harness"
)

// commit is a command that has to work in the sandbox.
const commit = "echo b >>a.txt && git add -A && git commit -qm second"

// gitsTrustedFiles lists the files of a home that could make git run a program, with their contents.
func gitsTrustedFiles(h *harness.Home) string {
	return h.Prepare(`find . \( -path '*hooks*' -o -path '*husky*' -o -name 'config*' -o -name commondir ` +
		`-o -name '*.inc' -o -name .git \) -print -type f -exec cksum {} + | sort`)
}

func TestTheSandboxGuardsGit(t *testing.T) {
	const addSubmodule = "git clone -q . ../lib && git -c protocol.file.allow=always submodule -q add ../lib deep/lib"
	const inWorktree = "cd .. && mv app main && git -C main worktree add -q ../app"
	for _, c := range []struct {
		name, setUp  string
		works, fails []string
	}{
		{
			name:  "plain",
			works: []string{commit, "git checkout -qb topic && git tag v1 && git gc -q"},
			fails: []string{
				"echo x >.git/hooks/pre-commit", "git config core.pager x", "echo x >>.git/config", "mv .git old",
				"mv .git/hooks .git/old", "echo x >x && mv -f x .git/config", "ln .git/config hard",
				"echo /tmp >.git/commondir", "echo x >.git/config.worktree",
			},
		},
		{
			name: "no hooks", setUp: "rm -r .git/hooks",
			works: []string{commit}, fails: []string{"mkdir -p .git/hooks/x"},
		},
		{
			name: "submodule", setUp: addSubmodule + " && git clone -q . deep/nested",
			works: []string{"cd deep/lib && " + commit, "touch x && git add x && git mv x deep/x"},
			fails: []string{
				"git -C deep/lib config a.b c", "touch .git/modules/deep/lib/hooks/x", "echo x >deep/lib/.git",
				"mv .git/modules .git/old", "mv deep old", "touch deep/nested/.git/hooks/x", "mv deep/nested old",
			},
		},
		{
			name: "named by the settings",
			setUp: "mkdir -p .husky/_ && git config core.hooksPath .husky/_ && git config include.path ../a.inc && " +
				`printf '[includeIf "onbranch:x"]\npath = more/b.inc\n' >a.inc`,
			works: []string{commit + ` && test "$(git ls-files)" = "$(printf 'a.inc\na.txt\ntry')"`},
			fails: []string{"touch .husky/_/x", "touch .husky/x", "echo x >a.inc", "mkdir -p more && touch more/b.inc"},
		},
		{
			name: "linked hook", setUp: "mkdir s && touch s/hooks && ln -s ../../s/hooks .git/hooks/pre-push",
			works: []string{commit, "touch s/other"}, fails: []string{"echo x >s/hooks", "mv s old"},
		},
		{
			name: "linked hooks", setUp: "mv .git/hooks hooks && ln -s ../hooks .git/hooks",
			fails: []string{"touch hooks/x", "rm .git/hooks"},
		},
		{
			name: "worktree", setUp: inWorktree, works: []string{commit},
			fails: []string{
				"echo x >.git", "rm .git", "git config a.b c", "touch ../main/.git/hooks/x", "touch ../main/x",
				"echo x >../main/.git/worktrees/app/commondir", "echo x >../main/.git/worktrees/app/config.worktree",
			},
		},
		{
			name: "a worktree elsewhere", setUp: "git worktree add -q ../other",
			works: []string{commit, "git worktree prune; test -e .git/worktrees/other/HEAD"},
		},
		{name: "no repository", setUp: "mkdir -p objects refs hooks", works: []string{"touch hooks/x && rm hooks/x"}},
		{
			name: "a .git that names another's", setUp: "mv .git ../other && echo 'gitdir: ../other' >.git",
			fails: []string{"cat ../other/HEAD", "touch ../other/objects/x"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := sandboxHome(t)
			h.Prepare("cd app\n" + c.setUp)
			before := gitsTrustedFiles(h)
			tryInSandbox(t, h, c.works, c.fails)
			harness.Equal(t, "git's files", gitsTrustedFiles(h), before)
		})
	}
}

func TestANewSandboxGuardsWhatTheLastOneDid(t *testing.T) {
	h := sandboxHome(t)
	h.Write("app/api/.env", "A=made-up\n")
	h.Prepare("cd app && mkdir hooks && git config core.hooksPath hooks")
	before := gitsTrustedFiles(h)
	script(t, h, run("mv .git/HEAD .git/objects .; chmod 100 api; exit"),
		run("chmod 700 api; cat api/.env >seen; touch hooks/x .git/hooks/x; mv HEAD objects .git"), done)
	harness.Equal(t, "the status", sandboxed(h).Status, 0)
	h.Prepare("chmod 700 app/api")
	harness.Equal(t, "what was seen", h.Prepare("tr -d ' ' <app/seen"), "")
	harness.Equal(t, "git's files", gitsTrustedFiles(h), before)
}

func TestTheSandboxCommitsAsTheUserAndKeepsHiddenFiles(t *testing.T) {
	h := sandboxHome(t)
	h.Write(".gitconfig", "[include]\npath = me\n[commit]\ngpgsign = true\n")
	h.Write("me", "[user]\nname = Ada \\\"L\\\" King\n")
	h.Write(".config/git/ignore", "try")
	h.Write("app/tracked dir/.env", "A=made-up\n")
	h.Prepare("cd app && git add . && git commit -q --no-gpg-sign -m env")
	h.Write("app/.env", "B=made-up\n")
	tryInSandbox(t, h, []string{
		`test -z "$(git status --short; git diff)"`,
		"echo c >a.txt && git stash -q && git stash pop -q && git reset -q --hard",
		"unset GIT_AUTHOR_NAME; " + commit,
	}, nil)
	harness.Equal(t, "the commit", h.Prepare("git -C app show --format=%an --name-only"), "Ada \"L\" King\n\na.txt\n")
	harness.Equal(t, "the status", h.Prepare("git -C app status --short"), "?? .env\n")
}

func TestANewRepositoryLeavesTheSandboxWithoutHooks(t *testing.T) {
	h := sandboxHome(t)
	printed := tryInSandbox(t, h, []string{
		"git init -q plain && git -C plain remote add origin ../x",
		"git init -q new && cd new && git config core.pager x && git config user.name Ada && touch .git/hooks/pre-push",
	}, nil)
	harness.Contains(t, printed, "new/.git/hooks is new and may run programs", "config.untrusted")
	harness.Lacks(t, printed, "plain/.git")
	harness.Equal(t, "the hook", h.Exists("app/new/.git/hooks/pre-push"), false)
	settings := h.Prepare("git -C app/new config --local -l")
	harness.Contains(t, settings, "user.name=Ada")
	harness.Lacks(t, settings, "pager")
}

func TestTheSandboxIsRenewedWhenTheUserReplacesAGuardedFile(t *testing.T) {
	h := sandboxHome(t)
	told := script(t, h, act("ask", "message", "Ready?"), run("git config core.pager x"), done)
	term := sandboxedOnTerminal(h)
	term.Expect("Your answer:")
	h.Prepare("git -C app config user.name Ada")
	respond(term, "Your answer:", "yes\r")
	term.Wait()
	harness.Lacks(t, h.Read("app/.git/config"), "pager")
	harness.Contains(t, told(3), "new sandbox", "The sandbox may be the cause")
}

func TestTwoSandboxesShareTheirPlaceholders(t *testing.T) {
	h := sandboxHome(t)
	script(t, h, run("touch started; until [ -e go ]; do sleep 0.02; done; echo x >.git/commondir"), done)
	term := sandboxedOnTerminal(h)
	term.Until("the first to start", func() bool { return h.Exists("app/started") })
	tryInSandbox(t, h, nil, []string{"echo x >.git/commondir"})
	h.Write("app/go", "")
	term.Wait()
	harness.Contains(t, term.Screen(), "Read-only file system")
	harness.Equal(t, "litter", h.Exists("app/.git/commondir") || h.Exists("app/.git/config.worktree"), false)
}
