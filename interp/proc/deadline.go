package proc

import (
	"syscall"
	"time"

	"copsh/internal/sys"
)

// deadline is shared by a subshell that has a time limit and all the subshells below it. The lock of the host's events
// guards its fields.
type deadline struct {
	hasPassed bool
	programs  []*Child
}

// KillAfter gives a subshell a time limit. When that has passed, it dies of SIGKILL, and so do the subshells and the
// programs that it has started. The result cancels the limit, and reports whether that was in time.
func (p *Process) KillAfter(limit time.Duration) (cancel func() bool) {
	d := &deadline{}
	p.deadline = d
	timer := time.AfterFunc(limit, func() {
		p.alert(func() {
			d.hasPassed = true
			d.killPrograms()
		})
	})
	return timer.Stop
}

// noteProgram puts a program that has just started under the time limit, if p has one.
func (p *Process) noteProgram(child *Child) {
	d := p.deadline
	if d == nil {
		return
	}
	p.host.events.Lock()
	defer p.host.events.Unlock()
	d.programs = append(d.programs, child)
	if d.hasPassed {
		d.killPrograms()
	}
}

// killPrograms kills those that still run. The caller holds the lock.
func (d *deadline) killPrograms() {
	for _, child := range d.programs {
		if child.state != Done {
			_ = sys.Signal(child.pid, syscall.SIGKILL) // it may have just ended
		}
	}
	d.programs = nil
}
