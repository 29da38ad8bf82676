package console

import (
	"os"
	"syscall"
	"time"

	"copsh/internal/sys"
)

const (
	// Processes that were asked to end are killed after killDelay, and given up on after terminateTimeout.
	killDelay        = 500 * time.Millisecond
	terminateTimeout = 3 * time.Second
	// pollInterval is how often to look whether they have gone.
	pollInterval = 5 * time.Millisecond
)

// process is a row of the system's table of processes.
type process struct {
	pid, parent, group, session int
	// sleeping is set if it is using neither a processor nor a disk.
	sleeping bool
	zombie   bool
}

// findProcess returns the row for a pid. If there is none, it returns a row with no parent and no group.
func findProcess(table []process, pid int) process {
	for _, p := range table {
		if p.pid == pid {
			return p
		}
	}
	return process{parent: -1, group: -1}
}

// descendants returns the living processes that are in a session, or that descend from one of those or from an
// ancestor. The caller's own process is never among them.
func descendants(ancestor, session int) []int {
	var pids []int
	found := map[int]bool{ancestor: true}
	// A child may come before its parent in the table, so the rest is searched again until that finds nothing new.
	remaining := processes()
	for {
		var unrelated []process
		for _, p := range remaining {
			if !found[p.parent] && p.session != session {
				unrelated = append(unrelated, p)
				continue
			}
			found[p.pid] = true
			if !p.zombie && p.pid != os.Getpid() {
				pids = append(pids, p.pid)
			}
		}
		if len(unrelated) == len(remaining) {
			return pids
		}
		remaining = unrelated
	}
}

// terminateAll asks the [descendants] to end, and kills those that do not. In the end it gives up on any that it may
// not signal, such as a program under sudo.
func terminateAll(ancestor, session int) {
	for _, pid := range descendants(ancestor, session) {
		// An interactive shell ignores SIGTERM but not SIGHUP, and a stopped process handles neither until SIGCONT.
		_ = sys.Signal(pid, syscall.SIGHUP)
		_ = sys.Signal(pid, syscall.SIGTERM)
		_ = sys.Signal(pid, syscall.SIGCONT)
	}
	start := time.Now()
	for time.Since(start) < terminateTimeout {
		survivors := descendants(ancestor, session)
		if len(survivors) == 0 {
			return
		}
		if time.Since(start) > killDelay {
			for _, pid := range survivors {
				_ = sys.Signal(pid, syscall.SIGKILL)
			}
		}
		time.Sleep(pollInterval)
	}
}
