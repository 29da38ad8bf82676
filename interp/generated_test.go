package interp_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

var seeds = flag.Int("seeds", 0, "how many scripts each generated suite compares with bash (default 1, or 4 in CI)")

// seedCount returns how many scripts each generated suite makes.
func seedCount() int {
	if *seeds > 0 {
		return *seeds
	}
	if harness.IsEnduranceRun() {
		return 4
	}
	return 1
}

// commandCount returns how many commands a generated script has, given its full size.
func commandCount(full int) int {
	if testing.Short() {
		return full / 10
	}
	return full
}

// compareGenerated runs a script of generated commands for each seed, and compares what each prints with bash.
func compareGenerated(t *testing.T, setup string, count int, command func(generator) string) {
	bash := judge(t)
	count = commandCount(count)
	for seed := range seedCount() {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			g := generator{rand.New(rand.NewPCG(uint64(seed), 0))}
			commands := make([]string, count)
			for i := range commands {
				commands[i] = command(g)
			}
			run := func(shell string) []string {
				r := harness.NewHome(t).Run(setup+strings.Join(commands, "\necho ----\n"), shell)
				return strings.Split(r.Stdout, "----\n")
			}
			got, want := run(harness.Copsh), run(bash)
			if len(got) != count || len(want) != count {
				t.Fatalf("of %d commands copsh reached %d, and bash %d", count, len(got), len(want))
			}
			for i, command := range commands {
				if got[i] != want[i] {
					t.Errorf("%s\ncopsh: %q\n bash: %q", command, got[i], want[i])
				}
			}
		})
	}
}

// several joins between 1 and maxCount results of a function.
func (g generator) several(maxCount int, separator string, one func() string) string {
	parts := make([]string, 1+g.IntN(maxCount))
	for i := range parts {
		parts[i] = one()
	}
	return strings.Join(parts, separator)
}
