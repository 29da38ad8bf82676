package term

import (
	"strings"
	"testing"
)

func TestADiffShowsAllThatWouldChange(t *testing.T) {
	const header = "--- a/f\n+++ b/f\n@@ -3,2 +3,2 @@\n"
	for diff, want := range map[string]string{
		header + " a\r\n-\tb\r\n+\tc\r\n":     "f:4\n a\n-    b\n+    c\n",
		header + "-    make\n+\tmake\n":       "f:3\n-    make\n+→   make\n",
		header + "-a\r\n+a\n":                 "f:3\n-a\\r\n+a\n",
		header + "-a\n+\x1b[2K\rb\xe9\n":      "f:3\n-a\n+\\x1b[2K\\rb\\xe9\n",
		header + "--- a/x\n+++ b/x\n c\n":     "f:3\n--- a/x\n+++ b/x\n c\n",
		"--- /dev/null\n+++ b/n\n@@ -0,0\n+a": "n (new)\n+a\n",
		header + strings.Repeat("-a\r\n+a\n", 50): "f:3\n" + strings.Repeat("-a\\r\n+a\n", 4) +
			"-a\\r\n… and 91 more lines, which differ only in white space\n",
	} {
		var shown strings.Builder
		New(&shown, nil, false).ShowDiff(diff)
		if shown.String() != want {
			t.Errorf("%q is shown as %q, and not %q", diff, shown.String(), want)
		}
	}
}
