package bench_test

import (
	"os"
	"slices"
	"testing"
	"time"
)

// cost is what a run took. The CPU time is that of a process and of all the descendants that were waited for.
type cost struct {
	wall, cpu time.Duration
}

func costOf(started time.Time, ended *os.ProcessState) cost {
	return cost{wall: time.Since(started), cpu: ended.UserTime() + ended.SystemTime()}
}

// compare measures bash and another shell by turns, so that a change in the machine's load falls on both. For the wall
// time and the CPU time it reports the median of each shell in milliseconds, and the ratio of the other's to bash's.
func compare(b *testing.B, other string, turns int, measure func(shell string) cost) {
	bashPath := locate(b, "bash")
	otherPath := locate(b, other)
	var ofBash, ofOther []cost
	for b.Loop() {
		for range turns {
			ofBash = append(ofBash, measure(bashPath))
			ofOther = append(ofOther, measure(otherPath))
		}
	}
	report := func(unit string, bash, other time.Duration) {
		b.ReportMetric(1000*bash.Seconds(), unit+"-bash-ms")
		b.ReportMetric(1000*other.Seconds(), unit+"-ms")
		b.ReportMetric(other.Seconds()/bash.Seconds(), unit+"-ratio")
	}
	report("wall", median(ofBash).wall, median(ofOther).wall)
	report("cpu", median(ofBash).cpu, median(ofOther).cpu)
	b.ReportMetric(0, "ns/op") // It would be that of both shells together.
}

func median(costs []cost) cost {
	var wall, cpu []time.Duration
	for _, c := range costs {
		wall = append(wall, c.wall)
		cpu = append(cpu, c.cpu)
	}
	slices.Sort(wall)
	slices.Sort(cpu)
	middle := len(costs) / 2
	return cost{wall: wall[middle], cpu: cpu[middle]}
}
