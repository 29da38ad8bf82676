package failures

import (
	"testing"

	"copsh/internal/dev/harness"
)

// occurrence is a line that failed, and what it printed.
type occurrence struct{ line, output string }

func TestASavedFixFollowsTheParticulars(t *testing.T) {
	const otherError, uncertain = "another error", ""
	for _, c := range []struct {
		first, later occurrence
		fix, want    string
	}{
		{
			first: occurrence{line: "up", output: "12:00:01 pid 77 failed in /tmp/a1/x"},
			later: occurrence{line: "up", output: "13:10:59 pid 31337 failed in /var/b/y"},
			fix:   "reset && up", want: "reset && up",
		},
		{
			first: occurrence{line: "up", output: "Mon Jan 5 2026-01-05T01:02:03Z took 3.5s"},
			later: occurrence{line: "up", output: "Tue Feb 17 2026-02-17T11:22:33Z took 12ms"},
			fix:   "reset && up", want: "reset && up",
		},
		{
			first: occurrence{line: "up", output: "HTTP 404"},
			later: occurrence{line: "up", output: "HTTP 500"},
			fix:   "login && up", want: otherError,
		},
		{
			first: occurrence{line: "./a/up", output: "failed"},
			later: occurrence{line: "./b/down", output: "failed"},
			fix:   "reset", want: otherError,
		},
		{
			first: occurrence{line: "push", output: "no upstream for feature/cart"},
			later: occurrence{line: "push", output: "no upstream for feature/tax"},
			fix:   "push -u feature/cart", want: "push -u feature/tax",
		},
		{
			first: occurrence{line: "run a/x.py", output: "no module"},
			later: occurrence{line: "run b/y.py", output: "no module"},
			fix:   "install && run a/x.py", want: "install && run b/y.py",
		},
		{
			first: occurrence{line: "touch a/x", output: "cannot touch a/x"},
			later: occurrence{line: "touch b/y", output: "cannot touch b/y"},
			fix:   "mkdir a && touch a/x", want: uncertain,
		},
		{
			first: occurrence{line: "cat a/confg", output: "no a/confg"},
			later: occurrence{line: "cat b/other", output: "no b/other"},
			fix:   "cat a/config", want: uncertain,
		},
	} {
		first := shapeOf(c.first.line, c.first.output, 1)
		later := shapeOf(c.later.line, c.later.output, 1)
		got := otherError
		if first.signature == later.signature {
			got = later.adapt(c.fix, first.particulars)
		}
		harness.Equal(t, c.later.output, got, c.want)
	}
}
