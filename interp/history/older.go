package history

import "slices"

// older stands for the entries at the front of a list that have not been loaded. They count as dropped until they are,
// so that the others have their right numbers.
type older struct {
	count int
	load  func(count int) []Entry // nil in a subshell that is a new process
}

// Defer puts some entries before all the others, without loading them. A large $HISTSIZE then costs neither time nor
// memory until something reaches back that far. load returns the latest count of them, the oldest first. Any subshell
// may call it.
func (l *List) Defer(count int, load func(count int) []Entry) {
	l.older = older{count: count, load: load}
	l.Dropped += count
}

// Len returns the number of entries, with those that have not been loaded.
func (l *List) Len() int { return l.older.count + len(l.Entries) }

// LoadAll loads the entries that Defer has left out, and reports whether there were any. That changes the index of
// each entry, but not its number.
func (l *List) LoadAll() bool {
	if l.older.count == 0 || l.older.load == nil {
		return false
	}
	loaded := l.older.load(l.older.count)
	l.older = older{}
	l.Dropped = max(l.Dropped-len(loaded), 0)
	l.Entries = slices.Concat(loaded, l.Entries)
	return len(loaded) > 0
}

// Reach loads all entries if a position lies before the loaded ones. It is an entry's number, or counts from the end if
// it is negative.
func (l *List) Reach(position int) {
	// The last entry may be the running line, which some builtins do not count.
	isLoaded := position < 0 && len(l.Entries)+position > 0 || l.Index(position) >= 0
	if !isLoaded {
		l.LoadAll()
	}
}
