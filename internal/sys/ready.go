package sys

import (
	"errors"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Forever is the timeout for a wait that should never time out. Any negative duration means the same.
const Forever time.Duration = -1

// selectLimit is FD_SETSIZE, the first descriptor that select cannot watch.
const selectLimit = 1024

// Ready waits until a read of fd, or a write if writing is set, would not block. A negative timeout waits for ever.
//
// It reports false if the time passes or a signal interrupts the wait. It reports true on an error or a hangup,
// so that the caller's own read or write finds out which.
func Ready(fd int, writing bool, timeout time.Duration) bool {
	return waitOn(runtime.GOOS, []int{fd}, writing, timeout)[0]
}

// Readable is like [Ready], but waits until any of several descriptors can be read, and reports on each.
// A negative descriptor is ignored, and is never reported as readable.
func Readable(timeout time.Duration, fds ...int) []bool {
	return waitOn(runtime.GOOS, fds, false, timeout)
}

// AwaitInput is like [Ready] for reading, but goes on waiting after a signal. The timeout may not be negative.
func AwaitInput(fd int, timeout time.Duration) bool {
	deadline := time.Now().Add(timeout)
	for !Ready(fd, false, timeout) {
		timeout = time.Until(deadline)
		if timeout <= 0 {
			return false
		}
	}
	return true
}

// waitOn waits with poll, except on Darwin. There poll is built on kqueue, which refuses /dev/tty with POLLNVAL and
// misses the end of a named pipe, while select has neither fault. goos is a parameter so that tests can try both.
func waitOn(goos string, fds []int, writing bool, timeout time.Duration) []bool {
	wait := waitByPoll
	if goos == "darwin" {
		wait = waitBySelect
	}
	ready, err := wait(fds, writing, timeout)
	if err == nil {
		return ready
	}
	ready = make([]bool, len(fds))
	if errors.Is(err, syscall.EINTR) {
		return ready
	}
	// After any other error, let the caller's own read or write find out what is wrong.
	for i, fd := range fds {
		ready[i] = fd >= 0
	}
	return ready
}

func waitByPoll(fds []int, writing bool, timeout time.Duration) ([]bool, error) {
	var events int16 = unix.POLLIN
	if writing {
		events = unix.POLLOUT
	}
	watched := make([]unix.PollFd, len(fds))
	for i, fd := range fds {
		watched[i] = unix.PollFd{Fd: int32(fd), Events: events}
	}
	_, err := unix.Poll(watched, milliseconds(timeout))
	if err != nil {
		return nil, err
	}
	ready := make([]bool, len(fds))
	for i, w := range watched {
		ready[i] = w.Revents != 0
	}
	return ready, nil
}

// maxWait is the longest timeout that both poll and Darwin's select take. A longer wait ends early, as if interrupted.
const maxWait = 24 * 24 * time.Hour

// milliseconds converts a timeout for poll. It rounds up, or a caller with a deadline would spin just before it.
func milliseconds(timeout time.Duration) int {
	if timeout < 0 {
		return -1
	}
	timeout = min(timeout, maxWait)
	return int((timeout + time.Millisecond - 1) / time.Millisecond)
}

func waitBySelect(fds []int, writing bool, timeout time.Duration) ([]bool, error) {
	var set unix.FdSet
	watched := make([]int, len(fds))
	count := 0
	for i, fd := range fds {
		if fd >= selectLimit {
			low, err := lowCopy(fd)
			if err != nil {
				return nil, err
			}
			defer syscall.Close(low)
			fd = low
		}
		watched[i] = fd
		if fd >= 0 {
			set.Set(fd)
			count = max(count, fd+1)
		}
	}
	var readers, writers *unix.FdSet
	if writing {
		writers = &set
	} else {
		readers = &set
	}
	var limit *unix.Timeval
	if timeout >= 0 {
		timeval := unix.NsecToTimeval(min(timeout, maxWait).Nanoseconds())
		limit = &timeval
	}
	_, err := unix.Select(count, readers, writers, nil, limit)
	if err != nil {
		return nil, err
	}
	ready := make([]bool, len(fds))
	for i, fd := range watched {
		ready[i] = fd >= 0 && set.IsSet(fd)
	}
	return ready, nil
}

// lowCopy duplicates a descriptor to a number that select can watch, above those that scripts use by number.
func lowCopy(fd int) (int, error) {
	const firstPrivate = 10
	low, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, firstPrivate)
	if err != nil {
		return 0, err
	}
	if low >= selectLimit {
		_ = syscall.Close(low)
		return 0, syscall.EMFILE
	}
	return low, nil
}
