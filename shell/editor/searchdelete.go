package editor

import "slices"

// deleteSelected takes the selected line out of the history, and selects the one that takes its place.
func (s *search) deleteSelected() {
	if s.selected == noMatch {
		return
	}
	e := s.editor
	line := s.matches.entries[s.selected].Line
	// This has to wait for an import that is under way.
	s.notice = "deleting…"
	e.draw()
	keptIn, err := e.History.Forget(line)
	switch {
	case err != nil:
		s.notice = "not yet deleted from the store: " + err.Error()
	case keptIn != "":
		s.notice = "deleted from the history, but it is still in " + e.Shell.AbbreviateHome(keptIn)
	default:
		s.notice = "deleted from the history"
	}
	e.dropFromWalk(line)
	if line == s.originalLine {
		s.originalLine = ""
		s.originalCursor = 0
	}
	s.dropSelected()
}

// dropFromWalk keeps Up from bringing back a line that has been deleted.
func (e *editor) dropFromWalk(line string) {
	for i := len(e.walk.lines) - 2; i >= 0; i-- {
		if e.walk.lines[i] != line {
			continue
		}
		e.walk.lines = slices.Delete(e.walk.lines, i, i+1)
		clear(e.walk.originals) // their places have changed
		if i < e.walk.index {
			e.walk.index--
		}
	}
}
