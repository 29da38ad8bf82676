package proc

import "time"

// A subshell in a new process takes milliseconds to reach its first command, where a fork takes next to none. A script
// that signals it soon after `&` counts on its traps being set by then, so the shell holds such a signal back.

// headStart is the most that a new subshell is left alone for, once it is ready.
const headStart = 20 * time.Millisecond

// startup is a subshell's process that is starting, or has only just started. The lock of the host's events guards it.
type startup struct {
	began time.Time
	ready time.Time // zero until it is about to run its first command
}

// AwaitReadiness says that the program is a subshell, which closes the other end of a pipe when it is ready.
// The program takes the file over.
func (p *Program) AwaitReadiness(reader *File) { p.readiness = reader }

// followStartup keeps a record of a new subshell's process, for as long as it matters.
func (h *host) followStartup(pid int, readiness *File) {
	s := &startup{began: time.Now()}
	h.events.announce(func() {
		if h.startups == nil {
			h.startups = map[int]*startup{}
		}
		h.startups[pid] = s
	})
	go func() {
		_, _ = appendAll(nil, readiness.fd) // whatever ends the pipe, there is no more to wait for
		readiness.Release()
		h.events.announce(func() { s.ready = time.Now() })
		time.Sleep(headStart)
		h.events.announce(func() { delete(h.startups, pid) })
	}()
}

// awaitStartup waits until a new subshell has run for as long as it would have by now if it had been forked.
func (h *host) awaitStartup(pid int) {
	// One that has been stopped on its way is never going to be ready.
	const timeout = time.Second
	h.events.Lock()
	s := h.startups[pid]
	h.events.Unlock()
	if s == nil {
		return
	}
	age := min(time.Since(s.began), headStart)
	giveUp := time.AfterFunc(timeout, func() { h.events.announce(func() {}) })
	defer giveUp.Stop()
	var ready time.Time
	h.events.waitUntil(func() bool {
		ready = s.ready
		return !ready.IsZero() || time.Since(s.began) >= timeout
	})
	if !ready.IsZero() {
		time.Sleep(time.Until(ready.Add(age)))
	}
}
