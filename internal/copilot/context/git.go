package context

import (
	"time"

	"copsh/internal/copilot/context/gitstate"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/gitdir"
)

// gitTimeout is only for a disk that is very slow. Otherwise it is the limits on work that keep a look at git quick.
const gitTimeout = 5 * time.Second

// gitState describes the repository that a command would run in, in lines that each end with a newline, the most useful
// first. It returns "" outside a repository. It reads git's files, and runs nothing.
func (b Builder) gitState(here cmdline.Command) string {
	state, ok := gitdir.Inspect(here, time.Now().Add(gitTimeout))
	if !ok {
		return ""
	}
	return gitstate.Describe(state, b.Masker.Mask)
}
