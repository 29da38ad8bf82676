package context

import (
	"os/exec"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/internal/sys/cmdline"
)

func TestGitStateIsEmptyOutsideARepository(t *testing.T) {
	harness.Need(t, "git")
	here := cmdline.Command{Dir: dirWith(t, map[string]string{testSecret: ""})}
	harness.Equal(t, "outside a repository", builder.gitState(here), "")

	if err := exec.Command("git", "init", "-q", "-b", "main", string(here.Dir)).Run(); err != nil {
		t.Fatal(err)
	}
	harness.Equal(t, "in a new one", builder.gitState(here), "Git branch: main, which has no commits yet\n"+
		"Git remotes: none\nStaged: nothing\nChanged, not staged: nothing\nUntracked: $TOKEN\n")
}
