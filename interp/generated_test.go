package interp_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// compareGenerated runs a script of generated commands for each seed, and compares what each prints with bash.
func compareGenerated(t *testing.T, setup string, count int, command func(generator) string) {
	bash := judge(t)
	for seed := range *seeds {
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

// several joins up to most results of a function.
func (g generator) several(most int, separator string, one func() string) string {
	parts := make([]string, 1+g.IntN(most))
	for i := range parts {
		parts[i] = one()
	}
	return strings.Join(parts, separator)
}
