package shell_test

import (
	"testing"

	"copsh/internal/dev/harness"
)

func TestAFailureHasNothingFromTheAlternateScreen(t *testing.T) {
	h := newHome(t)
	h.Stub("abandon", `printf '\033[?1049hnever left'`)
	h.Stub("editor", `printf 'opening\n\033[?1049ha picture\033[?1049l'; echo "cannot save"; exit 3`)
	model := h.Model("It could not save.")
	term := h.Shell()
	// An earlier line that stayed on the alternate screen must not hide the output of the next.
	term.Type("abandon\r")
	term.Prompt()
	term.Type("editor\r")
	term.Choose(askModel)
	term.Prompt()
	harness.Contains(t, model.Sent(1), "Command: editor\nExit status: 3\nOutput:\nopening\ncannot save\n")
}
