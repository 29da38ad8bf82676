package editor

import "slices"

// As in bash, a line of the history that is edited and then left keeps its edit when it is recalled at a later prompt,
// unless revert-all-at-newline is on. What has been run, and so what is stored and listed, does not change.

// originalLine returns a line of the walk as it was run. That is empty for the line that is being typed.
func (e *editor) originalLine(index int) string {
	distance := len(e.walk.lines) - 1 - index
	if distance <= 0 {
		return ""
	}
	if original, isEdited := e.walk.originals[distance]; isEdited {
		return original
	}
	return e.walk.lines[index]
}

// editWalk replaces a line of the walk.
func (e *editor) editWalk(index int, text string) {
	distance := len(e.walk.lines) - 1 - index
	if distance > 0 && text != e.walk.lines[index] {
		e.walk.originals[distance] = e.originalLine(index)
	}
	e.walk.lines[index] = text
}

// modifiedMark returns what mark-modified-lines puts before the prompt: a star, for an edited line of the history.
func (e *editor) modifiedMark() string {
	isRecalled := e.walk.index < len(e.walk.lines)-1
	if isRecalled && e.keys.On("mark-modified-lines") && e.text() != e.originalLine(e.walk.index) {
		return "*"
	}
	return ""
}

// walkIndexOf returns the index in the walk of an entry of the shell's history, or -1. The walk has the lines of other
// shells in another order, so an entry is known by its text, and by how many later ones have the same.
func (e *editor) walkIndexOf(entry int) int {
	entries := e.Shell.History.Entries
	if e.History == nil || entry < 0 || entry >= len(entries) {
		return -1
	}
	line := entries[entry].Line
	later := 0
	for _, other := range entries[entry+1:] {
		if other.Line == line {
			later++
		}
	}
	return nthLast(len(e.walk.lines)-1, later, func(i int) bool { return e.originalLine(i) == line })
}

// entryOf is the reverse of walkIndexOf.
func (e *editor) entryOf(index int) int {
	line := e.originalLine(index)
	later := 0
	for i := index + 1; i < len(e.walk.lines)-1; i++ {
		if e.originalLine(i) == line {
			later++
		}
	}
	entries := e.Shell.History.Entries
	return nthLast(len(entries), later, func(i int) bool { return entries[i].Line == line })
}

// nthLast returns the highest index below end that matches, after passing over n that do, or -1.
func nthLast(end, n int, matches func(index int) bool) int {
	for i := end - 1; i >= 0; i-- {
		if !matches(i) {
			continue
		}
		if n == 0 {
			return i
		}
		n--
	}
	return -1
}

// loadEdits puts the edits from earlier prompts into a new walk.
func (e *editor) loadEdits() {
	if e.keys.On("revert-all-at-newline") {
		return
	}
	for i, entry := range e.Shell.History.Entries {
		if !entry.IsEdited {
			continue
		}
		if index := e.walkIndexOf(i); index >= 0 {
			e.editWalk(index, entry.Edit)
		}
	}
}

// keepEdits is called at the end of a line. The line that is in the editor then gets its old text back.
func (e *editor) keepEdits() {
	if e.History == nil || len(e.walk.originals) == 0 {
		return
	}
	list := &e.Shell.History
	list.Entries = slices.Clone(list.Entries) // subshells may share the slice
	for distance, original := range e.walk.originals {
		index := len(e.walk.lines) - 1 - distance
		i := e.entryOf(index)
		if i < 0 {
			continue
		}
		entry := &list.Entries[i]
		entry.Edit = e.walk.lines[index]
		entry.IsEdited = entry.Edit != original && index != e.walk.index && !e.keys.On("revert-all-at-newline")
	}
}
