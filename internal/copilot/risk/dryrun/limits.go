package dryrun

import (
	"context"
	"errors"
	"runtime/metrics"
	"time"
)

// The limits on a whole dry run. One that reaches any of them is incomplete.
const (
	maxDepth      = 16 // of lines within lines, as with eval and sh -c
	maxSteps      = 100_000
	maxDirEntries = 100_000 // read to expand patterns
	maxAllocated  = 256 << 20
	timeout       = 5 * time.Second
)

// maxStatementSteps cuts a loop short. That leaves the dry run complete, since the loop's commands have been seen.
const maxStatementSteps = 2000

var errLimit = errors.New("the dry run has reached a limit")

// limits counts what a dry run has used.
type limits struct {
	steps            int
	dirEntries       int
	deadline         time.Time
	allocatedAtStart uint64
	exceeded         bool
}

func newLimits() limits {
	return limits{deadline: time.Now().Add(timeout), allocatedAtStart: allocatedBytes()}
}

// allocatedBytes returns how much the process has allocated since it started, including what has been freed.
func allocatedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// step counts a step. Once time or memory has run out, it uses up all the steps that are left.
func (l *limits) step() {
	l.steps++
	if l.steps > maxSteps || time.Now().After(l.deadline) || allocatedBytes()-l.allocatedAtStart > maxAllocated {
		l.exceeded = true
		l.steps = maxSteps
	}
}

// forStatement returns the context to run one statement with.
func (l *limits) forStatement(ctx context.Context) context.Context {
	return countingContext{Context: ctx, limits: l, lastStep: min(l.steps+maxStatementSteps, maxSteps)}
}

// countingContext ends after a number of steps. The Runner asks its context for an error before each statement, so
// each call of Err counts as a step.
type countingContext struct {
	context.Context
	limits   *limits
	lastStep int
}

func (c countingContext) Err() error {
	c.limits.step()
	if c.limits.steps >= c.lastStep {
		return errLimit
	}
	return nil
}
