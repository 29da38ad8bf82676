package plugins_test

import (
	"cmp"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"copsh/internal/copilot/plugin"
	"copsh/internal/copilot/rule"
	"copsh/internal/dev/harness"
	"copsh/internal/plaintext"
)

// changedLines returns the lines that a diff removes and adds, without their line ends and any byte order mark.
func changedLines(diff string) (changed []string) {
	for line := range strings.Lines(diff) {
		isHeading := strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")
		if !isHeading && (line[0] == '-' || line[0] == '+') {
			changed = append(changed, strings.NewReplacer("\r", "", "\n", "", "\ufeff", "").Replace(line))
		}
	}
	return changed
}

// bySign puts the added lines before the removed ones, since a diff may interleave them in several ways.
func bySign(changed []string) []string {
	return slices.SortedStableFunc(slices.Values(changed), func(a, b string) int { return cmp.Compare(a[0], b[0]) })
}

// edits reports whether a rule offers an edit when it is asked alone. Such a rule has no fixed text to recognise it by.
func edits(h *harness.Home, r rule.Rule, line string, failed harness.Result) bool {
	failed.Stdout = plaintext.FromOutput([]byte(failed.Stdout))
	d := diagnoseHere(h, plugin.Set{{Rules: []rule.Rule{r}}}, line, failed)
	return len(d.Fixes) > 0 && d.Fixes[0].Edit != nil
}

// survivesGarbledOutput diagnoses an output with a part cut out or a number changed, as when two programs write at
// once or the file has changed. The rule may not panic.
func survivesGarbledOutput(t *testing.T, h *harness.Home, r rule.Rule, line string, failed harness.Result) {
	output := plaintext.FromOutput([]byte(failed.Stdout))
	defer func() {
		if value := recover(); value != nil {
			t.Errorf("%v\n%s\n%s", value, failed.Stdout, debug.Stack())
		}
	}()
	random := rand.New(rand.NewPCG(1, 2))
	number := regexp.MustCompile(`\b\d\d?\b`)
	for i := range 20 {
		from := random.IntN(len(output) + 1)
		to := min(len(output), from+random.IntN(1<<(i%8)))
		failed.Stdout = number.ReplaceAllStringFunc(output[:from]+output[to:], func(digits string) string {
			if random.IntN(5) > 0 {
				return digits
			}
			return strconv.Itoa(random.IntN(1 << random.IntN(8)))
		})
		edits(h, r, line, failed)
	}
}

// Where the compiler gives a choice, each is a fix, and each mends the other errors too.
func TestAlternativesAreSeparateFixes(t *testing.T) {
	h := project(t, `module; put main.go 'package main' 'import "os"' 'func main() { _ = rand.Int }'`, "go")
	const line = "go build"
	d, reply := diagnose(t, h, line, inProject(h, "", "-c", line))
	var got []string
	for _, fix := range d.Fixes {
		got = append(got, strings.Join(bySign(changedLines(fix.Diff)), " "))
	}
	want := []string{`+import "math/rand" -import "os"`, `+import "crypto/rand" -import "os"`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q\n%s", got, want, reply)
	}
}
