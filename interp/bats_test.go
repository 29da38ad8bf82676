package interp_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"copsh/internal/dev/harness"
)

// batsNoise is what differs between two runs of bats in one shell: its scratch files, and the times in a JUnit report.
var batsNoise = regexp.MustCompile(`bats-run-\w+|bats\.\d+\.|time(stamp)?="[^"]*"`)

// batsHome returns a home that has the suite of testdata/bats.
func batsHome(t *testing.T) *harness.Home {
	harness.Need(t, "bats", "pkill", "tput")
	h := harness.NewHome(t)
	files, _ := filepath.Glob("testdata/bats/*")
	for _, file := range files {
		h.Copy(file, filepath.Base(file))
	}
	h.Setenv("BATS_LIB_PATH="+h.Dir, "TMPDIR="+h.TempDir())
	return h
}

// runBats runs a script of sh with some shell first on PATH as bash, where each part of bats looks for it.
func runBats(h *harness.Home, shell, script string) harness.Result {
	h.Prepare(`rm -rf .stubs .bats results; mkdir .stubs results; cp "$(command -v ` + shell + `)" .stubs/bash`)
	result := h.Run("", "/bin/sh", "-c", script)
	result.Stdout = batsNoise.ReplaceAllString(result.Stdout, "…")
	result.Stderr = batsNoise.ReplaceAllString(result.Stderr, "…")
	return result
}

func TestBatsFindsCopshAsBash(t *testing.T) {
	t.Parallel()
	result := runBats(batsHome(t), harness.Copsh, "bats shell.bats")
	harness.Equal(t, "the result", result,
		harness.Result{Stdout: "1..1\n# copsh as bash, alone\nok 1 names its shell\n"})
}

// bats is a large bash program that lives on traps, descriptors and the call stack. shows keeps a case from passing
// because nothing happened in either shell.
func TestBats(t *testing.T) {
	harness.Slow(t)
	bash := judge(t)
	for _, c := range []struct{ name, script, shows string }{
		{"run and skip", "bats run.bats", "\nok 11 a test that is skipped for a reason # skip not on this day"},
		{"hooks", "bats hooks.bats", "# teardown: completed=no skipped=no"},
		{"hooks of a suite", "bats --setup-suite-file suite.bash tags.bats", "# teardown_suite"},
		{"stack traces", "bats failures.bats", "from function `outer' in file helpers.bash, line 19"},
		{"broken setup and teardown", "bats broken_setup.bats", "from function `teardown'"},
		{"broken setup_file", "bats broken_setup_file.bats", "not ok 1 setup_file failed"},
		{"broken teardown_file", "bats broken_teardown_file.bats", "teardown_file failed"},
		{"broken top level", "bats broken_top.bats", "broken_top.bats, line 2"},
		{"tags", "bats --filter-tags 'area:cart,!slow' --filter-tags '!area:cart,shop' tags.bats", "ok 2 search"},
		{"filter and count", "bats --filter '^c' tags.bats; bats --count tags.bats run.bats", "ok 2 checkout\n14\n"},
		{"failed tests again", "mkdir -p .bats/run-logs; bats mixed.bats; bats --filter-status failed mixed.bats",
			"1..1"},
		{"timeout", "bats timeout.bats", "# timeout after 3"},
		{"timeout not reached", "bats in_time.bats", "not ok 2 fails in time"},
		{"retries", "bats retries.bats", "# try 3"},
		{"warnings", "bats warnings.bats 2>&1", "BW02"},
		{"trace", "bats --trace mixed.bats", "$ assert_equal"},
		{"output", "bats --print-output-on-failure --show-output-of-passing-tests --verbose-run mixed.bats",
			"its output"},
		{"gathered output", "bats --gather-test-outputs-in results mixed.bats; tail results/*", "actual:   2"},
		{"pretty", "bats --pretty mixed.bats tags.bats", "6 tests, 1 failure, 1 skipped"},
		{"tap13", "bats --formatter tap13 mixed.bats", "TAP version 13"},
		{"junit", "bats --formatter junit mixed.bats tags.bats", "passes &lt;&amp;&gt;"},
		{"bad usage", "bats absent.bats 2>&1; bats --no-such-flag 2>&1", "does not exist"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			h := batsHome(t)
			want := runBats(h, bash, c.script)
			harness.Contains(t, want.Stdout, c.shows)
			harness.Equal(t, c.script, runBats(h, harness.Copsh, c.script), want)
		})
	}
}
