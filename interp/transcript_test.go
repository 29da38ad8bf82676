package interp_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

var update = flag.Bool("update", false, "rewrite the output in testdata/transcripts with that of bash")

// transcript is a case in a file of them. "## " starts one and names it, each line that starts with "$ " belongs to
// its script, and the others are what that prints on both streams, with "[status N]" last unless N is 0.
//
// A script may use bash, coreutils, sed and grep. It names any other program in a comment such as "# needs ps".
type transcript struct{ name, script, output string }

func readTranscripts(t *testing.T, path string) (cases []transcript) {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range strings.Split("\n"+string(content), "\n## ")[1:] {
		name, rest, _ := strings.Cut(block, "\n")
		c := transcript{name: name}
		for line := range strings.Lines(rest) {
			if code, ok := strings.CutPrefix(line, "$ "); ok && c.output == "" {
				c.script += strings.TrimSuffix(code, "\n") + "\n"
			} else {
				c.output += line
			}
		}
		cases = append(cases, c)
	}
	return cases
}

func (c transcript) String() string {
	script := strings.ReplaceAll(strings.TrimSuffix(c.script, "\n"), "\n", "\n$ ")
	return "## " + c.name + "\n$ " + script + "\n" + c.output
}

func (c transcript) run(t *testing.T, shell string) string {
	needPrograms(t, c.script)
	h := harness.NewHome(t)
	h.Write(".case", c.script)
	r := h.Run("", "/bin/sh", "-c", `exec "$0" .case 2>&1`, shell)
	output := strings.ReplaceAll(r.Stdout, h.Dir, "/home")
	if r.Status != 0 {
		output += fmt.Sprintf("[status %d]\n", r.Status)
	}
	return output
}

// needPrograms skips the test unless the programs that a script names after "# needs" are installed.
func needPrograms(t *testing.T, script string) {
	t.Helper()
	for line := range strings.Lines(script) {
		if _, programs, found := strings.Cut(line, "# needs "); found {
			harness.Need(t, strings.Fields(programs)...)
		}
	}
}

func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/transcripts/*.txt")
	for _, path := range paths {
		if *update {
			rewrite(t, path)
		}
		for i, c := range readTranscripts(t, path) {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txt")+"/"+c.name, func(t *testing.T) {
				harness.Sample(t, i, 4)
				t.Parallel()
				harness.Equal(t, "copsh", c.run(t, harness.Copsh), c.output)
				t.Run("bash", func(t *testing.T) {
					// This checks the transcript and not copsh, so a short run can do without it.
					harness.Slow(t)
					harness.Equal(t, "bash", c.run(t, judge(t)), c.output)
				})
			})
		}
	}
}

func rewrite(t *testing.T, path string) {
	var blocks []string
	for _, c := range readTranscripts(t, path) {
		c.output = c.run(t, judge(t))
		blocks = append(blocks, c.String())
	}
	if err := os.WriteFile(path, []byte(strings.Join(blocks, "\n")), 0o644); err != nil {
		t.Fatal(err)
	}
}

// These are listed in docs/compatibility.md. One that goes away should leave that page too.
func TestKnownDifferences(t *testing.T) {
	for _, c := range readTranscripts(t, "testdata/differences.txt") {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			harness.Equal(t, "copsh", c.run(t, harness.Copsh), c.output)
			if c.run(t, judge(t)) == c.output {
				t.Error("bash does the same")
			}
		})
	}
}

// The probes are model-written scripts on descriptors, signals, subshells and expansion, for bash to judge.
func TestProbes(t *testing.T) { compareWithBash(t, "testdata/probes.jsonl") }

// The idioms are model-written scripts, each for a kind of fault that real programs have met.
func TestIdioms(t *testing.T) { compareWithBash(t, "testdata/idioms.jsonl") }

// compareWithBash gives each script of a file to both shells, which have to print the same and end alike.
func compareWithBash(t *testing.T, path string) {
	bash := judge(t)
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range slices.Collect(strings.Lines(string(content))) {
		var c struct{ Topic, Name, Code string }
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Topic+"/"+c.Name, func(t *testing.T) {
			harness.Sample(t, i, 12)
			t.Parallel()
			run := func(shell string) harness.Result {
				h := harness.NewHome(t)
				h.Setenv("TMP="+h.Dir, "SH="+shell)
				r := h.Run(c.Code, shell)
				return harness.Result{Stdout: strings.ReplaceAll(r.Stdout, h.Dir, "/home"), Status: r.Status}
			}
			harness.Equal(t, c.Code, run(harness.Copsh), run(bash))
		})
	}
}
