package edit_test

import (
	"strings"
	"testing"

	"copsh/internal/copilot/edit"
	"copsh/internal/dev/harness"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

const cart = "def add(a, b):\n    total = a - b\n    return total\n\n" +
	"def sub(a, b):\n    total = a - b\n    return total\n"

func TestADiffIsPlacedByItsContent(t *testing.T) {
	const change = "-    total = a - b\n+    total = a + b\n"
	const header = "--- a/src/cart.py\n+++ b/src/cart.py\n"
	const gitHeader = "diff --git a/src/cart.py b/src/cart.py\nindex 1a..2b 100644\n"
	const body = " def add(a, b):\n" + change
	want := strings.Replace(cart, "a - b", "a + b", 1)
	for name, diff := range map[string]string{
		"right numbers":            header + "@@ -1,2 +1,2 @@\n" + body,
		"wrong numbers":            header + "@@ -40,7 +41,9 @@ def add\n" + body,
		"numbers of the twin":      header + "@@ -5,2 +5,2 @@\n" + body,
		"no numbers":               header + "@@ ... @@\n" + body,
		"no hunk header":           header + body,
		"git's headers":            gitHeader + header + "@@\n" + body,
		"no a and b":               "--- src/cart.py\t2024-01-01\n+++ src/cart.py\t2024-01-02\n@@\n" + body,
		"another new name":         "--- src/cart.py\n+++ src/cart.py.new\n@@\n" + body,
		"context without a space":  header + "@@\ndef add(a, b):\n" + change + "    return total\n\ndef sub(a, b):\n",
		"spacing around the hunk":  header + "\n@@\n\n" + body + "\n\n",
		"CRLF":                     strings.ReplaceAll(header+"@@\n"+body, "\n", "\r\n"),
		"a twin, by exact numbers": header + "@@ -2 +2 @@\n" + change,
	} {
		for _, dir := range []string{".", "src", "src/deep"} {
			t.Run(name+" in "+dir, func(t *testing.T) {
				f := newFolder(t, "src/cart.py", cart, "src/deep/x", "", "go.mod", "")
				f.apply(f.projectIn(dir).Patch(diff))
				harness.Equal(t, "text", f.read("src/cart.py"), want)
			})
		}
	}
}

func TestADiffAtTheEndsOfAFile(t *testing.T) {
	const noNewline = "\\ No newline at end of file\n"
	for _, c := range []struct{ before, hunks, after string }{
		{"a\n", "+top\n a\n", "top\na\n"},
		{"\ufeffa\n", "+top\n a\n", "\ufefftop\na\n"},
		{"a\n", " a\n+end\n", "a\nend\n"},
		{"a", " a\n+end\n", "a\nend"},
		{"a", "-a\n" + noNewline + "+a\n", "a\n"},
		{"a\n", "-a\n+b\n" + noNewline, "b"},
		{"", "@@ -0,0 +1 @@\n+a\n", "a\n"},
		{"a\nb\nc\n", "@@\n-c\n+C\n@@\n-a\n+A\n", "A\nb\nC\n"},
		{"a\nb\nc\n", "-a\n+...rest\n...\n-c\n+C\n", "...rest\nb\nC\n"},
		{"-- note\nb\n", "--- note\n b\n", "b\n"},
	} {
		f := newFolder(t, "f", c.before)
		f.apply(f.project().Patch("--- f\n+++ f\n" + c.hunks))
		harness.Equal(t, c.hunks, f.read("f"), c.after)
	}
}

func TestADiffThatDoesNotFitSaysWhy(t *testing.T) {
	const header = "--- a/cart.py\n+++ b/cart.py\n@@ -70 +70 @@\n"
	f := newFolder(t, "cart.py", cart)
	for diff, reason := range map[string]string{
		header + "-    total = a * b\n+x\n":                          `cart.py has no line "    total = a * b"`,
		header + " def add(a, b):\n-    return a\n+x\n":              `(a, b):" is not followed by "    return a"`,
		header + " def add(a, b):\n-total = a - b\n+total = a + b\n": "the same spaces and tabs",
		header + "-def add(a, b):\n+# ... rest unchanged ...\n":      "in the place of real lines",
		header + "-    total = a - b\n+x\n":                          "fits 2 places",
		header + "+x\n":                                              "no unchanged lines",
		header + "-def plus(a, b):\n+def add(a, b):\n":               "already has this change",
		"-a\n+b\n":                                                      "no --- and +++ lines",
		"--- a/none.py\n+++ b/none.py\n-a\n+b\n":                        "none.py: file does not exist",
		"--- /dev/null\n+++ b/cart.py\n+a\n":                            "exists already",
		"--- a/cart.py\n+++ /dev/null\n-a\n":                            "cannot delete",
		header + strings.Repeat("@@\n-def add(a, b):\n+x\n", 201):       "more than 200 hunks",
		header + "-def add(a, b):\n+x\n@@\n-def add(a, b):\n+y\n":       "overlap",
		header + " def add(a, b):\n+" + strings.Repeat("x", 1<<20) + "": "longer than 1 MB",
	} {
		_, err := f.project().Patch(diff)
		fails(t, err, reason)
	}
}

func FuzzPatch(f *testing.F) {
	f.Add("a\nb", "@@ -1 +1 @@\n a\n-b\n\\ No newline\n+c\n")
	f.Fuzz(func(t *testing.T, text, hunks string) {
		folder := newFolder(t, "f", text)
		project := edit.ProjectAt(cmdline.Command{Dir: workdir.Dir(folder.root)})
		e, err := project.Patch("--- f\n+++ f\n" + hunks)
		if err != nil {
			return
		}
		again, err := project.FromArgs(e.Args())
		must(t, err)
		harness.Equal(t, "files", len(again.Paths()), len(e.Paths()))
		harness.Contains(t, e.Diff(3), "+++ b/")
	})
}
