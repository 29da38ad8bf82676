package checkpoint

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
)

// maxHashedBytes limits how much is read of what a line has written. Any more is known by its size and time alone.
const maxHashedBytes = 256 << 20

// comparison finds how the disk differs from a journal.
type comparison struct {
	journal *journal
	places  *places
	disk    realDirs
	// isLate is set if the line may have ended long ago.
	isLate bool

	changes map[string]*change
	unsaved []Unsaved
	// vanished are the entries that have no copy and are no longer at their paths. They may have been renamed.
	vanished map[identity]*entry
	hashed   int64
}

// difference is an entry with what is at its path now.
type difference struct {
	*entry
	now file
}

// compare returns the record of those entries of a journal that a test accepts. Its earlier contents are not yet in
// the store.
func compare(j *journal, p *places, isLate bool, includes func(*entry) bool) *record {
	c := &comparison{
		journal: j, places: p, disk: realDirs{}, isLate: isLate,
		changes: map[string]*change{}, vanished: map[identity]*entry{}, unsaved: slices.Clone(j.gaps),
	}
	for top := range j.heads {
		p.adopt(top)
	}
	differences, touchedFolders := c.findDifferences(includes)
	// A typed line that has only created files makes no checkpoint, so there is no need to read them.
	if !j.isTask && !slices.ContainsFunc(differences, func(d difference) bool { return d.was.exists() }) {
		differences, touchedFolders = nil, nil
	}
	for _, d := range differences {
		if d.was.exists() && d.reason != isSaved && d.reason != Shredded && d.was.identity() != d.now.identity() {
			c.vanished[d.was.identity()] = d.entry
		}
	}
	for _, d := range differences {
		c.addDifference(d)
	}
	for _, dir := range touchedFolders {
		c.addNewIn(dir, false)
	}
	for _, d := range differences {
		c.dropIfUnsaved(d)
	}
	for path, ch := range c.changes {
		// A file that has replaced an unsaved one stays where it is, as after `mv .env.new .env`.
		if ch.movedTo != "" && c.changes[ch.movedTo] == nil {
			delete(c.changes, path)
		}
	}

	r := &record{id: j.id, label: j.label, time: j.latest, unsaved: c.unsaved, irreversible: j.irreversible}
	for _, path := range slices.Sorted(maps.Keys(c.changes)) {
		r.changes = append(r.changes, *c.changes[path])
	}
	return r
}

// findDifferences also returns the listed folders in which there may be new names.
func (c *comparison) findDifferences(includes func(*entry) bool) (differences []difference, touchedFolders []string) {
	for _, e := range c.journal.entries {
		if !includes(e) {
			continue
		}
		now, err := c.disk.look(e.path)
		if err != nil || e.was.isUntouched(now) && !e.isRecent {
			continue
		}
		// A command that only removes has put nothing there. So what is there now has come later.
		isLater := c.isLate && e.isRemoved
		if e.isListed && now.isDir() && !isLater {
			touchedFolders = append(touchedFolders, e.path)
		}
		if c.isSame(e, now) || c.journal.wasAbsent(e.path) {
			continue
		}
		if isLater {
			now = file{}
		}
		differences = append(differences, difference{entry: e, now: now})
	}
	return differences, touchedFolders
}

// isSame reports whether a path is as its entry has it, apart from its times.
func (c *comparison) isSame(e *entry, now file) bool {
	switch {
	case e.was.mode != now.mode || e.was.link != now.link:
		return false
	case e.was.isDir():
		return e.reason == isSaved || e.was.inode == now.inode
	case !e.was.isRegular():
		return true
	case e.was.Size != now.Size:
		return false
	case e.reason != isSaved:
		return e.was.identity() == now.identity()
	}
	earlier, reason := earlierContent(c.journal, c.places, e)
	if reason != isSaved {
		return e.was.identity() == now.identity()
	}
	content, err := appendContent(nil, e.path, now.Size)
	return err == nil && bytes.Equal(content, earlier)
}

// earlierContent returns what the regular file of an entry held, or why that is not known.
func earlierContent(j *journal, p *places, e *entry) ([]byte, Reason) {
	if e.isCopied {
		content, err := j.copyOf(e)
		if err != nil {
			return nil, Unreadable
		}
		return content, isSaved
	}
	content, ok := p.workTree(e.top).ReadBlob(e.blob, e.was.Size)
	if !ok {
		return nil, GoneFromGit
	}
	return []byte(content), isSaved
}

func (c *comparison) changeAt(path string) *change {
	if c.changes[path] == nil {
		c.changes[path] = &change{path: path}
	}
	return c.changes[path]
}

func (c *comparison) addDifference(d difference) {
	if !d.was.exists() {
		c.addNew(d.path, d.now, d.entry)
		return
	}
	ch := c.changeAt(d.path)
	ch.before = d.was
	ch.after = d.now
	if c.isMovedHere(d.path, d.now, d.reason) || d.reason != isSaved {
		return
	}
	ch.after = c.withHash(d.path, d.now)
	if d.now.isDir() && !d.was.isDir() {
		c.addNewIn(d.path, true)
	}
}

// isMovedHere reports whether a file is one that has vanished elsewhere, and notes that it has moved.
func (c *comparison) isMovedHere(path string, now file, reason Reason) bool {
	from := c.vanished[now.identity()]
	if from == nil || from.reason == Outside && reason == Outside {
		return false
	}
	delete(c.vanished, now.identity())
	c.changeAt(from.path).movedTo = path
	c.changeAt(path).after = now
	return true
}

// addNew adds a path at which there was nothing. named is its entry, or nil if it has only been found in a folder.
func (c *comparison) addNew(path string, now file, named *entry) {
	in := c.places.of(parentOf(path))
	reason := c.places.exclusion(in, path, now)
	if named != nil && named.reason == Outside {
		reason = Outside
	}
	if c.isMovedHere(path, now, reason) {
		return
	}
	switch {
	case reason != isSaved:
	case now.isRegular() && holdsSecrets(path, in.top()):
		reason = Secret
	case !now.isDir() && len(c.journal.gaps) > 0 && now.Modified < c.journal.started:
		// It is older than the line, and so may be the only copy of a file that has no entry.
		reason = MaybeMoved
	}
	if reason != isSaved {
		// What a build leaves in a folder that was there already is not worth a word.
		if reason != Ignored || named != nil || c.changes[parentOf(path)] != nil {
			c.unsaved = append(c.unsaved, Unsaved{Path: path, Reason: reason})
		}
		return
	}
	c.changeAt(path).after = c.withHash(path, now)
	if now.isDir() {
		c.addNewIn(path, true)
	}
}

// addNewIn adds the names in a folder that have no entry, or all of them if the folder itself is new.
func (c *comparison) addNewIn(dir string, isNew bool) {
	names, _ := namesIn(dir)
	for _, name := range names {
		path := childOf(dir, name)
		if !isNew && c.journal.entries[path] != nil {
			continue
		}
		if now, err := look(path); err == nil && now.exists() {
			c.addNew(path, now, nil)
		}
	}
}

func (c *comparison) withHash(path string, f file) file {
	if c.hashed > maxHashedBytes {
		return f
	}
	c.hashed += min(f.Size, maxFileBytes)
	return withHash(path, f)
}

// dropIfUnsaved takes out a change from which there is no way back.
func (c *comparison) dropIfUnsaved(d difference) {
	ch := c.changes[d.path]
	if !d.was.exists() || d.reason == isSaved || ch.movedTo != "" {
		return
	}
	delete(c.changes, d.path)
	// Ignored files change all the time, in a build.
	if d.reason != Ignored || d.isNamed || !d.now.exists() {
		c.unsaved = append(c.unsaved, Unsaved{Path: d.path, Reason: d.reason})
	}
}

func sortUnsaved(list []Unsaved) []Unsaved {
	slices.SortFunc(list, func(a, b Unsaved) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), int(a.Reason-b.Reason))
	})
	return slices.Compact(list)
}
