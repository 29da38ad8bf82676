package checkpoint

import (
	"time"

	"golang.org/x/sys/unix"
)

// The time for saving. A fix or a task may change any file, and its user expects to wait a little.
const (
	typedLimit = 100 * time.Millisecond
	taskLimit  = 3 * time.Second
	// waitFactor is how many times longer saving may take while it only waits, for the disk or for a processor.
	waitFactor = 5
)

// clock limits the time that a command is held up.
type clock struct {
	started time.Time
	cpu     time.Duration // what the process had used by then
}

func startClock() clock { return clock{started: time.Now(), cpu: cpuTime()} }

// hasPassed reports whether some time has gone into work, or several times as much into waiting. On a busy machine the
// same files are thus saved as on an idle one.
func (c clock) hasPassed(limit time.Duration) bool {
	elapsed := time.Since(c.started)
	return elapsed > limit && (elapsed > waitFactor*limit || cpuTime()-c.cpu > limit)
}

func cpuTime() time.Duration {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // it cannot fail with these arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
