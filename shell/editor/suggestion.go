package editor

import (
	"context"
	"strings"
	"sync/atomic"
	"time"
)

// SuggestionSource prepares the search for a longer line that starts with the typed one. The search runs on a goroutine
// of its own, so it must not touch the shell, and returns "" if it finds nothing. It may be nil if there is no hope.
type SuggestionSource func(typed string) (search func(context.Context) string)

// suggestionWait is how long a key waits for its suggestion. One that takes longer is drawn when it comes.
const suggestionWait = 2 * time.Millisecond

// maxSearches bounds the searches that a file system which does not answer can leave behind.
const maxSearches = 16

// Suggester finds the suggestions for one line as it is typed.
type Suggester struct {
	sources []SuggestionSource
	wake    func()

	typed string // the text that found and the search are for
	found string

	next    int         // the index of the next source to try
	result  chan string // that of the running search, or nil
	cancel  context.CancelFunc
	running atomic.Int32 // the searches that have not returned, even if they were cancelled
}

// NewSuggester returns a suggester that tries each source in turn. It calls wake, from any goroutine, when a search has
// ended. Call [Suggester.Stop] once the line has been read.
func NewSuggester(wake func(), sources ...SuggestionSource) *Suggester {
	return &Suggester{sources: sources, wake: wake}
}

// Stop cancels the search, and forgets the suggestion.
func (s *Suggester) Stop() {
	if s.cancel != nil {
		s.cancel()
	}
	s.typed = ""
	s.found = ""
	s.result = nil
}

// suggest returns the suggestion for a text, or "" if there is none yet.
func (s *Suggester) suggest(typed string) string {
	followsSuggestion := len(s.found) > len(typed) && strings.HasPrefix(s.found, typed)
	if typed == s.typed || followsSuggestion && strings.HasPrefix(typed, s.typed) {
		s.typed = typed
		return s.found
	}
	s.Stop()
	s.typed = typed
	s.next = 0
	timeout := time.After(suggestionWait)
	s.startNext()
	for s.result != nil {
		select {
		case line := <-s.result:
			s.receive(line)
		case <-timeout:
			return ""
		}
	}
	return s.found
}

// hasNews takes in a search that has ended late, and reports whether there is now a suggestion to draw.
// The suggester may be nil.
func (s *Suggester) hasNews() bool {
	if s == nil {
		return false
	}
	select {
	case line := <-s.result:
		s.receive(line)
		return s.found != ""
	default:
		return false
	}
}

func (s *Suggester) receive(line string) {
	s.cancel()
	s.result = nil
	// A line with a control character cannot be shown as it is.
	if line != "" && string(runesOf(line)) == line {
		s.found = line
		return
	}
	s.startNext()
}

// startNext starts the search of the next source that has one.
func (s *Suggester) startNext() {
	for s.next < len(s.sources) && s.result == nil && s.running.Load() < maxSearches {
		search := s.sources[s.next](s.typed)
		s.next++
		if search != nil {
			s.start(search)
		}
	}
}

func (s *Suggester) start(search func(context.Context) string) {
	ctx, cancel := context.WithCancel(context.Background())
	result := make(chan string, 1)
	s.cancel = cancel
	s.result = result
	s.running.Add(1)
	go func() {
		line := ""
		defer func() {
			_ = recover() // a fault in a search must not end the shell
			s.running.Add(-1)
			result <- line
			s.wake()
		}()
		line = search(ctx)
	}()
}

// suggestion returns the line whose rest is shown after the cursor, or "".
func (e *editor) suggestion() string {
	if e.Suggester == nil {
		return ""
	}
	if !e.canSuggest() {
		e.Suggester.Stop()
		return ""
	}
	return e.Suggester.suggest(string(e.runes()))
}

func (e *editor) canSuggest() bool {
	// Without colours a suggestion would look as if it had been typed.
	if !e.UI.Coloured() || e.hidesSuggestions {
		return false
	}
	if e.length() == 0 || e.cursor() < e.length() {
		return false
	}
	// A waiting key, perhaps from a macro, must not accept a suggestion that nobody has seen.
	if e.UI.Keys.Pending() {
		return false
	}
	choosing := e.widget != nil || e.searchPrompt != "" || e.current == steppedInHistory
	return !choosing && !e.ending && !e.inViCommandMode()
}
