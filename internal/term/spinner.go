package term

import (
	"sync"
	"time"
)

// Spinner shows in the current row that something is being waited for. Its methods do nothing on a nil Spinner.
type Spinner struct {
	ui *UI

	mu    sync.Mutex
	text  string
	frame int
	timer *time.Timer // nil once it has stopped
}

// Spin starts a spinner. It returns nil if there is no terminal that can redraw.
func (u *UI) Spin(text string) *Spinner {
	if !u.CanAsk() || !u.Keys.Redraws {
		return nil
	}
	s := &Spinner{ui: u, text: text}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.draw()
	return s
}

// draw shows the current frame and schedules the next. The caller holds the lock.
func (s *Spinner) draw() {
	const interval = 100 * time.Millisecond
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	s.ui.Progress(string(frames[s.frame%len(frames)]) + " " + s.text)
	s.timer = time.AfterFunc(interval, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.frame++
		if s.timer != nil {
			s.draw()
		}
	})
}

// SetText changes the text, from the next frame on.
func (s *Spinner) SetText(text string) {
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.text = text
	}
}

// Stop clears the row. It may be called again.
func (s *Spinner) Stop() {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
		s.ui.Progress("")
	}
}
