// Package history is the list of command lines as bash keeps it, with its numbers, its file format and ! expansion.
//
// Start with [List]. [List.Expand] replaces references such as !! and !$, and file.go reads and writes $HISTFILE.
package history

import (
	"math"
	"slices"
	"strings"
)

// Entry is one command line.
type Entry struct {
	Line string
	Time int64 // in Unix seconds; 0 if it is not known
	// ID names the entry to whoever stores the list, and is 0 until then.
	ID int64
	// Foreign is set if another shell ran it while this one was open. A reference such as !! passes over it.
	Foreign bool
	// Fresh is set if this shell added it, and it has yet to be offered to the store.
	Fresh bool
	// IsEdited is set if the user has changed it in the editor without running it. The editor then shows Edit.
	IsEdited bool
	Edit     string
}

// List is the history. A copy made by Fork shares the slice of entries, so no method changes that in place.
type List struct {
	Entries []Entry
	// Dropped counts the entries that a limit on the size has taken off the front.
	Dropped int
	// Unwritten counts the lines that were added since the history file was last appended to.
	Unwritten int
	// InFile counts the lines of the history file that the list has seen.
	InFile int
	// Running is set while the last entry is the line that is being run.
	Running bool
	// Deleted holds the IDs of the entries that the user has deleted, until the store has been told.
	Deleted []int64
	// Forgotten holds the lines that history -d has deleted, until what else the shell keeps of them has been dropped.
	Forgotten []string

	older older

	// Expansion remembers these from one line to the next.
	lastSearch      string // the text of !?text?
	lastOld         string // the old of :s/old/new/
	lastReplacement string // the new of :s/old/new/
}

// AllSeen is InFile for a list that holds the file's lines without having counted them.
const AllSeen = math.MaxInt32

// Fork returns a copy for a subshell.
func (l *List) Fork() List {
	copied := *l
	copied.Entries = slices.Clip(l.Entries)
	copied.Deleted = nil
	copied.Forgotten = nil
	return copied
}

// Number returns the number that the user knows an index by.
func (l *List) Number(index int) int { return l.Dropped + index + 1 }

// Index is the reverse of Number.
func (l *List) Index(number int) int { return number - l.Dropped - 1 }

// CountBeforeRunning returns how many entries come before the running line.
func (l *List) CountBeforeRunning() int {
	if l.Running && len(l.Entries) > 0 {
		return len(l.Entries) - 1
	}
	return len(l.Entries)
}

// Find returns the index of the latest matching entry before an index, or -1. It skips the lines of other shells,
// since a relative reference such as !! means what the user has typed in this one.
func (l *List) Find(before int, matches func(line string) bool) int {
	for i := before - 1; i >= 0; i-- {
		if !l.Entries[i].Foreign && matches(l.Entries[i].Line) {
			return i
		}
	}
	return -1
}

// FindNthLast returns the index of the nth entry before an index, as Find counts them, or -1.
func (l *List) FindNthLast(before, n int) int {
	return l.Find(before, func(string) bool {
		n--
		return n == 0
	})
}

// FindPrefix returns the index of the latest entry before an index that has a prefix, or -1.
func (l *List) FindPrefix(before int, prefix string) int {
	return l.Find(before, func(line string) bool { return strings.HasPrefix(line, prefix) })
}

// Trim keeps the last n entries.
func (l *List) Trim(n int) {
	l.older.count = min(l.older.count, max(n-len(l.Entries), 0))
	if extra := len(l.Entries) - n; extra > 0 {
		l.Entries = l.Entries[extra:]
		l.Dropped += extra
	}
}

// Delete removes the entries from one index up to another.
func (l *List) Delete(from, to int) {
	if from == to {
		return
	}
	for _, e := range l.Entries[from:to] {
		if e.ID != 0 {
			l.Deleted = append(l.Deleted, e.ID)
		}
	}
	if to >= len(l.Entries) {
		l.Running = false
	}
	l.Unwritten = max(l.Unwritten-(to-from), 0)
	l.Entries = slices.Concat(l.Entries[:from], l.Entries[to:])
}

// Forget is Delete for entries of which the user wants no trace left.
func (l *List) Forget(from, to int) {
	for _, e := range l.Entries[from:to] {
		l.Forgotten = append(l.Forgotten, e.Line)
	}
	l.Delete(from, to)
}

// ForgetLine is Forget for every entry of a line, except that it leaves Deleted alone.
func (l *List) ForgetLine(line string) {
	firstUnwritten := max(l.FindNthLast(len(l.Entries), l.Unwritten), 0)
	for _, e := range l.Entries[firstUnwritten:] {
		if e.Line == line && !e.Foreign {
			l.Unwritten = max(l.Unwritten-1, 0)
		}
	}
	l.Forgotten = append(l.Forgotten, line)
	l.Erase(line)
}

// DropRunning removes the running line, as the builtins do that put another in its place.
func (l *List) DropRunning() { l.Delete(l.CountBeforeRunning(), len(l.Entries)) }

// Erase removes every entry of a line. Unlike Delete, it leaves them in the store.
func (l *List) Erase(line string) {
	same := func(e Entry) bool { return e.Line == line }
	if slices.ContainsFunc(l.Entries, same) {
		l.Entries = slices.DeleteFunc(slices.Clone(l.Entries), same)
	}
}

// Clear empties the list, and starts its numbers again.
func (l *List) Clear() {
	l.Entries = nil
	l.older = older{}
	l.Dropped = 0
	l.Unwritten = 0
	l.Running = false
}
