package term

import (
	"sync"
	"time"
)

// Spinner shows in the current row that something is being waited for. A nil one shows nothing.
type Spinner struct {
	ui *UI

	mu    sync.Mutex
	text  string
	turns int
	timer *time.Timer // nil once it has stopped
}

// Spin starts a spinner, if the terminal can redraw.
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

func (s *Spinner) draw() {
	const interval = 100 * time.Millisecond
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	s.ui.Progress(string(frames[s.turns%len(frames)]) + " " + s.text)
	s.timer = time.AfterFunc(interval, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.turns++; s.timer != nil {
			s.draw()
		}
	})
}

// Say changes the text.
func (s *Spinner) Say(text string) {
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
