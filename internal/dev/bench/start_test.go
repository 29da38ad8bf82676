package bench_test

import (
	"os/exec"
	"testing"
	"time"

	"copsh/internal/dev/harness"
)

// BenchmarkStart times -c true beside bash's.
func BenchmarkStart(b *testing.B) {
	const turns = 50
	for _, name := range []string{"dash", "copsh", "copsh-lean"} {
		b.Run(name, func(b *testing.B) {
			h := harness.NewHome(b)
			compare(b, name, turns, func(shell string) cost {
				cmd := exec.Command(shell, "-c", "true")
				cmd.Env = h.Env
				started := time.Now()
				err := cmd.Run()
				if err != nil {
					b.Fatal(err)
				}
				return costOf(started, cmd.ProcessState)
			})
		})
	}
}
