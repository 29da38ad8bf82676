package editor

import (
	"os"
	"os/signal"
	"time"
)

// A search takes milliseconds, but may take seconds while a long history has yet to be indexed. This file keeps the
// keys working meanwhile.

const (
	// pollInterval is how often a wait looks for a key.
	pollInterval = 5 * time.Millisecond
	// slowSearch is how long a search takes before the list says that it is still searching.
	slowSearch = 50 * time.Millisecond
)

// searchWait is the waiting for matches that one step of a search does.
type searchWait struct {
	started time.Time
	// isForKey says that a key needs the matches, so that only Ctrl-C ends the wait. Otherwise any key does.
	isForKey  bool
	isGivenUp bool
	isDrawn   bool
	drawnRows int // how many matches there were then

	// Ctrl-C is a signal during a slow wait for a key, since what is typed before it may be meant for a command.
	interrupts   chan os.Signal
	restoreModes func()
}

// refresh brings the selection and the list up to date, but gives way to the next key.
func (s *search) refresh() {
	if !s.editor.UI.Keys.Pending() {
		s.wait = searchWait{started: time.Now()}
		if s.update() && s.fetch(max(s.selected, 0)+maxSearchRows) {
			s.isSlow = false
		}
	}
	s.editor.searchPrompt = s.prompt()
}

// applyKey runs the action of a key, for which a search that was cut short goes on. It reports false if Ctrl-C has
// ended that.
func (s *search) applyKey(action func()) bool {
	s.wait = searchWait{started: time.Now(), isForKey: true}
	defer func() {
		if s.wait.interrupts != nil {
			s.wait.restoreModes()
			signal.Stop(s.wait.interrupts)
			s.editor.Shell.ClearInterrupt() // the shell has seen the signal too
		}
	}()
	action()
	return !s.wait.isGivenUp && len(s.wait.interrupts) == 0
}

// fetch waits until there are some number of matches, or all of them. It reports false if the wait has been given up.
func (s *search) fetch(count int) bool {
	w := &s.wait
	for !w.isGivenUp && !s.matches.receive(count, pollInterval) {
		s.isSlow = s.isSlow || time.Since(w.started) >= slowSearch
		if s.isSlow {
			s.showProgress()
		}
		w.isGivenUp = len(w.interrupts) > 0 || !w.isForKey && s.editor.UI.Keys.Pending()
	}
	return !w.isGivenUp
}

// showProgress draws the text, and the matches that a slow search has found so far.
func (s *search) showProgress() {
	w := &s.wait
	if w.isForKey && w.interrupts == nil {
		w.interrupts = make(chan os.Signal, 1)
		signal.Notify(w.interrupts, os.Interrupt)
		w.restoreModes = letCtrlCSignal()
	}
	if w.isDrawn && w.drawnRows == len(s.matches.entries) {
		return
	}
	w.isDrawn = true
	w.drawnRows = len(s.matches.entries)
	s.editor.searchPrompt = s.prompt()
	s.editor.draw()
}
