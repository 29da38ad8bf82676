// Package poller has Go open the two descriptors of its poller above the numbers that scripts use. Left alone, Go
// takes the lowest free ones when it first opens a file, which a library does while it initialises. /proc/$$/fd/4 would
// then show that, and not what `exec 4>log` has opened.
//
// A program imports it for its effect. It imports little, so that it initialises before package os.
package poller

import (
	"syscall"
	"time"
)

// lastToFill is the highest descriptor that is kept free for scripts.
const lastToFill = 19

func init() {
	// Go cannot go on if its poller finds no free number.
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)
	if err != nil || limit.Cur < 2*lastToFill {
		return
	}
	fillers := fillLowDescriptors()
	// The first timer makes the runtime open its poller.
	time.AfterFunc(time.Hour, func() {}).Stop()
	for _, filler := range fillers {
		syscall.Close(filler)
	}
}

// fillLowDescriptors opens every free descriptor up to lastToFill, and returns those that it has opened.
func fillLowDescriptors() []int {
	var fillers []int
	for {
		filler, err := syscall.Dup(0)
		if err != nil {
			return fillers
		}
		fillers = append(fillers, filler)
		if filler >= lastToFill {
			return fillers
		}
	}
}
