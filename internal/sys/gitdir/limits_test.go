package gitdir

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"copsh/internal/dev/harness"
	"copsh/internal/sys/cmdline"
)

// largeRepository has 5,000 branches, tags and commits, and a reflog of 100,000 lines. Its upstream is far behind.
func largeRepository(t testing.TB, files int) cmdline.Command {
	var stream strings.Builder
	stream.WriteString("blob\nmark :1\ndata 1\nx\n")
	for n := range 5000 {
		fmt.Fprintf(&stream, "commit refs/heads/main\nmark :2\ncommitter T <t@example.com> %d +0000\n", 1e9+n)
		stream.WriteString("data 1\nc\n")
		for i := 0; n == 0 && i < files; i++ {
			fmt.Fprintf(&stream, "M 644 :1 area%02d/part%02d/file%02d.txt\n", i/2500, i/50%50, i%50)
		}
		fmt.Fprintf(&stream, "reset refs/heads/topic%d\nfrom :2\nreset refs/tags/v1.%[1]d\nfrom :2\n", n)
	}
	c := scratch(t)
	run(t, c, "git init -q -b main; git fast-import --quiet <<END\n"+stream.String()+`END
		git pack-refs --all; git reset -q --hard; git branch -q -u topic0
		git checkout -q topic4990; git checkout -q main
		yes "$(tail -n 2 .git/logs/HEAD)" | head -n 100000 >log; mv log .git/logs/HEAD`)
	return c
}

func TestALargeRepositoryIsKnownInPart(t *testing.T) {
	harness.Slow(t)
	c := largeRepository(t, 7500)
	run(t, c, "echo >>area02/part49/file49.txt; echo >>area02/part48/file00.txt; git add area02/part48")
	state := inspectFully(c)
	harness.Equal(t, "the changes from the top", asStatus(state.Files), "staged modified area02/part48/file00.txt")
	harness.Equal(t, "whether the staged are partial", state.Staged.Partial, false)
	harness.Equal(t, "whether the rest are", state.Unstaged.Partial && state.Untracked.Partial, true)
	harness.Equal(t, "whether there are more branches", state.MoreOthers, true)
	harness.Equal(t, "whether the distance is known", state.Upstream.Known, false)
	harness.Equal(t, "the latest branch", fmt.Sprint(state.Others[0].Name, state.Others[0].IsMerged), "topic4990true")
	harness.Equal(t, "the tag", state.Tag.Name, "v1.4999")
	harness.Contains(t, asStatus(inspectFully(c.In("area02")).Files), "unstaged modified area02/part49/file49.txt")
}

func TestAConflictInASplitIndexEndsWhenItIsAdded(t *testing.T) {
	c := scratch(t)
	run(t, c, `git init -q -b main; echo 1 >a; git add a; git commit -qm one; git checkout -qb topic; echo 2 >a
		git commit -qam two; git checkout -q main; echo 3 >a; git commit -qam three; git merge topic || true
		git config splitIndex.maxPercentChange 100; git update-index --split-index`)
	harness.Equal(t, "the open and the edited", fmt.Sprint(Find(c.Dir).Conflicts()), "[a] []")
	run(t, c, "echo 4 >a; git add a")
	harness.Equal(t, "the open and the edited", fmt.Sprint(Find(c.Dir).Conflicts()), "[] []")
}

func TestPastTheDeadlineChangesAreUnknown(t *testing.T) {
	c := scratch(t)
	run(t, c, "git init -q; echo >a; git add a; git commit -qm one")
	state, _ := Inspect(c, time.Time{})
	harness.Equal(t, "partial", state.Staged.Partial && state.Unstaged.Partial && state.Untracked.Partial, true)
}

func BenchmarkInspect(b *testing.B) {
	b.Run("small", func(b *testing.B) {
		c := scratch(b)
		run(b, c, `git init -q; for n in $(seq 50); do echo $n >$n; git add .; git commit -qm $n; done; echo >>1`)
		for b.Loop() {
			inspectFully(c)
		}
	})
	b.Run("100000 files", func(b *testing.B) {
		c := largeRepository(b, 100_000)
		for b.Loop() {
			inspectFully(c)
		}
	})
}
