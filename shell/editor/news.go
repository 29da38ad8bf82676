package editor

import (
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

// watch has KeepWaiting called while the editor waits for a key, and at once when the window is resized.
func (e *editor) watch() (stop func()) {
	keyboard := e.UI.Keys
	removeWatcher := keyboard.Watch(e)
	resizes := make(chan os.Signal, 1)
	signal.Notify(resizes, syscall.SIGWINCH)
	go func() {
		for range resizes {
			keyboard.Wake()
		}
	}()
	stopTimer := e.wakeAtDeadline()
	return func() {
		stopTimer()
		removeWatcher()
		signal.Stop(resizes)
		close(resizes)
		e.Shell.Process().ReleaseSignal(syscall.SIGWINCH)
	}
}

// KeepWaiting shows what has happened while the editor waits for a key. It implements [term.Watcher].
func (e *editor) KeepWaiting() bool {
	if !e.awaitsKey || e.ending {
		return true
	}
	if e.isPastDeadline() {
		e.hasTimedOut = true
		return false
	}
	if e.History != nil && e.Shell.Process().Pending() {
		// The shell is about to run a trap, and what that prints belongs above the prompt.
		e.screen.Erase()
		e.reprintPrompt(e.Prompt)
		return true
	}
	changed := e.takeNews()
	suggested := e.Suggester.hasNews()
	if changed || suggested || e.isStale || e.screen.IsResized() {
		e.draw()
	}
	return true
}

// takeNews adopts a new prompt, prints a notice, and reports whether there was either.
func (e *editor) takeNews() (changed bool) {
	if e.News == nil {
		return false
	}
	prompt, notice := e.News()
	if prompt != "" && prompt != e.Prompt {
		e.Prompt = prompt
		changed = true
	}
	if notice != "" {
		e.screen.Erase()
		fmt.Fprintln(os.Stderr, strings.TrimSuffix(notice, "\n"))
		e.onlyLastRow = false
		changed = true
	}
	return changed
}
