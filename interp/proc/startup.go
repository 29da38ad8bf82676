package proc

import "time"

// A subshell that runs in a new copsh process takes milliseconds to reach its first command, while a forked one starts
// almost at once. A script such as `(trap ... TERM; work) & sleep 0.01; kill $!` expects the trap to be set by the time
// of the kill. So the shell delays such a signal until the subshell has had the same time to run.

// maxSignalDelay is the longest that a signal is delayed after the subshell has become ready.
const maxSignalDelay = 20 * time.Millisecond

// startup is a subshell's process that is starting, or has only just started. The lock of the host's events guards it.
type startup struct {
	began time.Time
	ready time.Time // zero until it has set its first traps, and is about to run another command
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
		time.Sleep(maxSignalDelay)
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
	age := min(time.Since(s.began), maxSignalDelay)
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
