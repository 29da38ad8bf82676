package shell_test

import (
	"testing"
	"time"

	"copsh/internal/copilot"
	"copsh/internal/dev/harness"
	_ "copsh/internal/llm/gemini/sdk"
	"copsh/shell"
)

func TestMain(m *testing.M) {
	copilot.WarningTimeout = time.Minute
	harness.Main(m, shell.MainWithFault)
}

// newHome returns a scratch home, and lets the test run beside others.
func newHome(t *testing.T) *harness.Home {
	t.Parallel()
	return harness.NewHome(t)
}

// newUsedHome is newHome for a user who has started copsh before, and so is not greeted.
func newUsedHome(t *testing.T) *harness.Home {
	h := newHome(t)
	term := h.Shell()
	term.Type("\x04")
	term.Wait()
	return h
}
