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
					current := run(t, c, "git branch --show-current")
					harness.Equal(t, "the prompt's branch", gitdir.Find(c.Dir).Branch(), current)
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
	harness.Contains(t, c.Dir.Read("../ran"), "fsmonitor", "gpg", "external", "textconv", "clean", "hook")
	harness.Contains(t, c.Dir.Read("../ran"), "dot", "path")
	run(t, c, "GIT_NO_LAZY_FETCH=0 git cat-file -p "+strings.Repeat("1", 40)+" || true")
	harness.Contains(t, c.Dir.Read("../ran"), "fetch")
}
