package proc

import "sync"

// events is a condition variable for all that a shell waits for, such as a signal or a change in a child.
// Its lock guards all such changes.
type events struct {
	sync.Mutex
	changed chan struct{} // closed at the next change; nil while nobody waits
}

// announce makes a change under the lock, and wakes those who wait.
func (e *events) announce(change func()) {
	e.Lock()
	defer e.Unlock()
	change()
	if e.changed != nil {
		close(e.changed)
		e.changed = nil
	}
}

// waitUntil waits for a condition, which it checks under the lock.
func (e *events) waitUntil(condition func() bool) {
	e.Lock()
	defer e.Unlock()
	for !condition() {
		if e.changed == nil {
			e.changed = make(chan struct{})
		}
		changed := e.changed
		e.Unlock()
		<-changed
		e.Lock()
	}
}
