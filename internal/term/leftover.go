package term

import "sync"

// Leftovers carries what was typed at the questions of a line's subshells back to the prompt. Each subshell on a
// goroutine has a UI of its own, and they may end at the same time.
type Leftovers struct {
	mu      sync.Mutex
	keys    []byte
	prefill string
}

// TakeFrom collects the held keys and the text for the editor from a subshell's UI.
func (l *Leftovers) TakeFrom(u *UI) {
	if u.Keys == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.keys = append(l.keys, u.Keys.held...)
	u.Keys.held = nil
	if u.Prefill != "" {
		l.prefill = u.Prefill
	}
}

// GiveTo hands all that has been collected to the shell's own UI.
func (l *Leftovers) GiveTo(u *UI) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if u.Keys != nil {
		u.Keys.hold(string(l.keys))
	}
	if l.prefill != "" {
		u.Prefill = l.prefill
	}
	l.keys = nil
	l.prefill = ""
}
