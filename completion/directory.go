package completion

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"copsh/interp"
)

// minRemembered is how many entries make a directory worth remembering.
const minRemembered = 2000

// entry is a name in a directory.
type entry struct {
	name string
	kind fs.FileMode
}

// listing is what a directory has held.
type listing struct {
	dir     fs.FileInfo
	entries []entry
}

// lastLarge is the large directory that was read last. Reading and sorting 50,000 names takes longer than a Tab may.
var lastLarge atomic.Pointer[listing]

// readDirectory lists a directory, sorted by name. The caller must not change the result.
func readDirectory(sh *interp.Shell, dir string) []entry {
	folder, err := os.OpenFile(sh.Path(expandRoot(sh, dir)+"."), os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer folder.Close()
	info, err := folder.Stat()
	if err != nil {
		return nil
	}
	last := lastLarge.Load()
	if last != nil && os.SameFile(last.dir, info) && last.dir.ModTime().Equal(info.ModTime()) {
		return last.entries
	}

	isSettled := hasSettled(info.ModTime())
	found, err := folder.ReadDir(0) // the entries before an error still count
	entries := make([]entry, len(found))
	for i, f := range found {
		entries[i] = entry{name: f.Name(), kind: f.Type()}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	if err == nil && isSettled && len(entries) >= minRemembered {
		lastLarge.Store(&listing{dir: info, entries: entries})
	}
	return entries
}

// hasSettled reports whether another change to a file is sure to give it a new time. The clock of a file system moves
// in ticks, which are as long as two seconds on one that keeps no fractions.
func hasSettled(modified time.Time) bool {
	tick := 50 * time.Millisecond
	if modified.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	return time.Since(modified) > tick
}
