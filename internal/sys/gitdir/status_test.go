package gitdir

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"copsh/internal/dev/harness"
	"copsh/internal/sys/cmdline"
)

// readStatuses returns all that one reading reports.
func readStatuses(c cmdline.Command, earlier Status) (all []Status) {
	ReadStatus(context.Background(), c, earlier, func(status Status) { all = append(all, status) })
	return all
}

func lastStatus(c cmdline.Command, earlier Status) Status {
	all := readStatuses(c, earlier)
	return all[len(all)-1]
}

func (s Status) summary() string {
	return fmt.Sprintf("branch %q, conflicts %v, staged %v, unstaged %v, untracked %v, +%d -%d",
		s.Branch, s.HasConflicts, s.HasStaged, s.HasUnstaged, s.HasUntracked, s.Ahead, s.Behind)
}

func summaryByGit(t *testing.T, c cmdline.Command) string {
	var s Status
	for line := range strings.Lines(run(t, c, "git --no-optional-locks status --porcelain=v2 --branch")) {
		words := strings.Fields(line)
		switch {
		case words[1] == "branch.head" && words[2] != "(detached)":
			s.Branch = words[2]
		case words[1] == "branch.ab":
			if _, err := fmt.Sscanf(line, "# branch.ab +%d -%d", &s.Ahead, &s.Behind); err != nil {
				t.Fatal(err)
			}
		case words[0] == "1" || words[0] == "2":
			s.HasStaged = s.HasStaged || words[1][0] != '.'
			s.HasUnstaged = s.HasUnstaged || words[1][1] != '.'
		case words[0] == "u":
			s.HasConflicts = true
		case words[0] == "?":
			s.HasUntracked = true
		}
	}
	return s.summary()
}

const firstCommit = `git init -q -b main --template=; mkdir d e; echo 1 >a; echo 1 >d/b; echo 1 >e/c
	git add .; git commit -qm one
`

// Each reading starts from the status after the step before, as at a prompt. A step may start with cd.
func TestAStatusIsWhatGitStatusSays(t *testing.T) {
	const submodule = `git clone -q . ~/lib; git -c protocol.file.allow=always submodule -q add ~/lib lib`
	stories := map[string][]string{
		"changes": {
			"touch a", "echo 2 >a", "echo 1 >a", "rm d/b", "git add -A", "git commit -qm two", "mkdir -p n/m",
			": >n/m/x",
			"echo x >.git/ignored; git config core.excludesFile .git/ignored", ": >n/y", "git add n", "chmod +x a",
			"git reset -q --hard", "git init -q n; git -C n commit -q --allow-empty -m n", "git add n",
			"rm a; mkdir a; : >a/x",
		},
		"branches": {
			"git branch up; git branch -qu up; echo 2 >a; git commit -qam two", "git pack-refs --all; git gc -q",
			"git switch -q up; echo 3 >a; git commit -qam three; git switch -q main", "! git merge up", "git add a",
			"git commit -qm merged", "git update-ref -d refs/heads/up", "git checkout -q --detach",
			"git checkout -q --orphan new", "git rm -qrf .",
		},
		"worktrees": {"git worktree add -q ~/linked; echo 2 >a", "cd ~/linked", ": >new", "git add new", "cd d"},
		"submodules": {
			submodule, "git commit -qm lib", ": >lib/new", "git config submodule.lib.ignore untracked", "echo 2 >lib/a",
			"git config submodule.lib.ignore dirty", "git -C lib commit -qam two",
			"git config --unset submodule.lib.ignore; git config diff.ignoreSubmodules all", "cd lib",
		},
		"filters": {
			"git config core.autocrlf true; rm a; git checkout -q a", "touch a",
			"git config core.autocrlf false; git add a",
			`git config filter.rot.clean 'tr a-m n-z'; echo '*.bin filter=rot' >.gitattributes; echo abc >x.bin
				git add .; git commit -qm rot`, "touch x.bin", "echo abc >>x.bin",
		},
		"sparse checkouts": {
			"git sparse-checkout set d", "git sparse-checkout set --sparse-index d", "echo 2 >d/b",
			"git commit -qam two", "mkdir e; echo 1 >e/c",
		},
		"hidden files": {
			": >new; git config status.showUntrackedFiles no", "git update-index --assume-unchanged a; : >a",
		},
	}
	for name, steps := range stories {
		t.Run(name, func(t *testing.T) {
			c := scratch(t)
			run(t, c, firstCommit)
			var status Status
			for _, step := range steps {
				c = c.In(strings.TrimSpace(run(t, c, "{ "+step+"\n} >&2; pwd")))
				all := readStatuses(c, status)
				status = all[len(all)-1]
				harness.Equal(t, "after "+step, status.summary(), summaryByGit(t, c))
				again := readStatuses(c, status)[0]
				harness.Equal(t, "at once at the next prompt after "+step, again.summary(), status.summary())

				first := all[0]
				isStale := first.HasConflicts && !status.HasConflicts || first.HasStaged && !status.HasStaged ||
					first.HasUntracked && !status.HasUntracked ||
					first.HasUnstaged && !status.HasUnstaged && name != "submodules"
				harness.Equal(t, "whether the first report is stale after "+step, isStale, false)
			}
		})
	}
}

func TestAStatusCoversALargeRepository(t *testing.T) {
	harness.Slow(t)
	c := largeRepository(t, 7500)
	run(t, c, "echo y >area02/part49/file49.txt; : >area02/part48/new")
	all := readStatuses(c, Status{})
	harness.Equal(t, "whether the prompt waits", all[0].IsWorthWaiting, false)
	harness.Equal(t, "the status", all[len(all)-1].summary(), summaryByGit(t, c))

	ctx, cancel := context.WithCancel(context.Background())
	reports := 0
	ReadStatus(ctx, c, Status{}, func(Status) {
		reports++
		cancel()
	})
	harness.Equal(t, "the reports of a cancelled reading", reports, 1)
}

func TestADamagedOrBareRepositoryHasNoChanges(t *testing.T) {
	for _, damage := range []string{
		"echo damaged >.git/index", "rm .git/index; mkfifo .git/index", "echo damaged >.git/refs/heads/main",
		"git gc -q; rm .git/packed-refs; mkfifo .git/packed-refs", "rm .git/index; git config core.bare true",
		"git gc -q; p=$(echo .git/objects/pack/*.pack); rm -f $p; echo damaged >$p",
	} {
		c := scratch(t)
		run(t, c, firstCommit+damage)
		harness.Equal(t, damage, lastStatus(c, Status{}).summary(), Status{Branch: "main"}.summary())
	}
}

func BenchmarkStatusOf50000Files(b *testing.B) {
	c := largeRepository(b, 50_000)
	run(b, c, "sleep 1; git status")
	status := lastStatus(c, Status{})
	for b.Loop() {
		lastStatus(c, status)
	}
}

func TestADirectoryThatIsNotListedAgainHidesNothing(t *testing.T) {
	c := scratch(t)
	run(t, c, firstCommit)
	// A directory counts as tidy only once it has been left alone for a while.
	tidy := lastStatus(c, Status{})
	for len(tidy.evidence.tidyDirs) < 3 {
		time.Sleep(100 * time.Millisecond)
		tidy = lastStatus(c, tidy)
	}
	for _, step := range []string{"true", "git rm -q --cached d/b; git commit -qm two", "git add .; touch e/new"} {
		run(t, c, step)
		harness.Equal(t, step, lastStatus(c, tidy).summary(), summaryByGit(t, c))
	}
}
