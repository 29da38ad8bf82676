package failures

import (
	"testing"

	"copsh/internal/dev/harness"
)

func TestASavedFixFollowsTheParticulars(t *testing.T) {
	const otherError, uncertain = "another error", ""
	for _, c := range []struct{ line, output, fix, laterLine, laterOutput, want string }{
		{"up", "12:00:01 pid 77 failed in /tmp/a1/x", "reset && up", "up", "13:10:59 pid 31337 failed in /var/b/y", "reset && up"},
		{"up", "Mon Jan 5 2026-01-05T01:02:03Z took 3.5s", "reset && up", "up", "Tue Feb 17 2026-02-17T11:22:33Z took 12ms", "reset && up"},
		{"up", "HTTP 404", "login && up", "up", "HTTP 500", otherError},
		{"./a/up", "failed", "reset", "./b/down", "failed", otherError},
		{"push", "no upstream for feature/cart", "push -u feature/cart", "push", "no upstream for feature/tax", "push -u feature/tax"},
		{"run a/x.py", "no module", "install && run a/x.py", "run b/y.py", "no module", "install && run b/y.py"},
		{"touch a/x", "cannot touch a/x", "mkdir a && touch a/x", "touch b/y", "cannot touch b/y", uncertain},
		{"cat a/confg", "no a/confg", "cat a/config", "cat b/other", "no b/other", uncertain},
	} {
		first, later, got := shapeOf(c.line, c.output, 1), shapeOf(c.laterLine, c.laterOutput, 1), otherError
		if first.signature == later.signature {
			got = later.adapt(c.fix, first.particulars)
		}
		harness.Equal(t, c.laterOutput, got, c.want)
	}
}
