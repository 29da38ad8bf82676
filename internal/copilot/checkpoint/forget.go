package checkpoint

import (
	"errors"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// forgetTimeout is how long shred is held up for another shell.
const forgetTimeout = 2 * time.Second

// Forget removes every copy of some files that are about to be shredded: what any checkpoint has for their paths, and
// their present content under any other name.
func (s Store) Forget(paths []string) error {
	if unix.Access(s.path(), unix.F_OK) != nil {
		return nil
	}
	p := newPlaces(s)
	defer p.close()
	shredded := newShreddedSet()
	for _, path := range paths {
		path = p.follow(p.resolve(path))
		now, _ := look(path)
		shredded.paths[path] = true
		shredded.addContent(withHash(path, now))
	}
	var err error
	for _, id := range s.journalIDs() {
		err = errors.Join(err, s.forgetInJournal(id, shredded))
	}
	return errors.Join(err, s.forgetInRecords(shredded))
}

// shreddedSet is the files and the contents of which no copy may stay.
type shreddedSet struct {
	paths, hashes map[string]bool
	sizes         map[int64]bool
}

func newShreddedSet() shreddedSet {
	return shreddedSet{paths: map[string]bool{}, hashes: map[string]bool{}, sizes: map[int64]bool{}}
}

func (set shreddedSet) addContent(f file) {
	if f.hash != "" && f.Size > 0 {
		set.hashes[f.hash] = true
		set.sizes[f.Size] = true
	}
}

// forgetInJournal overwrites the copies that a journal has.
func (s Store) forgetInJournal(id string, shredded shreddedSet) error {
	j, err := s.openJournal(id, 0)
	if isMissing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	defer j.close()
	err = j.lock(forgetTimeout)
	if errors.Is(err, errFinished) {
		return nil
	}
	if err != nil {
		return err
	}

	var copies []*entry
	for _, e := range j.copies {
		isShredded := shredded.paths[e.path]
		if !isShredded && shredded.sizes[e.was.Size] {
			content, _ := j.copyOf(e)
			isShredded = shredded.hashes[hashOf(content)]
		}
		if isShredded {
			copies = append(copies, e)
		}
	}
	// The entries change first, so that the zeros are never taken for the content.
	b := batch{time: j.latest}
	for path, e := range j.entries {
		if e.was.isRegular() && (shredded.paths[path] || slices.Contains(copies, e)) {
			emptied := &entry{path: path, was: e.was, reason: Shredded, inBackground: e.inBackground}
			b.entries = append(b.entries, emptied)
		}
	}
	if err := j.append(&b); err != nil {
		return errors.Join(err, j.remove())
	}
	for _, e := range copies {
		if err := writeAt(j.data, make([]byte, e.was.Size), e.offset); err != nil {
			return err
		}
	}
	return nil
}

func (s Store) forgetInRecords(shredded shreddedSet) error {
	unlock, err := s.lock(unix.LOCK_EX, forgetTimeout)
	if err != nil {
		return err
	}
	defer unlock()
	names, err := s.recordNames()
	records := map[recordName]*record{}
	for _, name := range names {
		r, err := s.readRecord(name)
		if err != nil {
			continue
		}
		records[name] = r
		for _, ch := range r.changes {
			if shredded.paths[ch.path] {
				shredded.addContent(ch.before)
				shredded.addContent(ch.after)
			}
		}
	}
	// The contents go first, since that needs no room on the disk.
	for hash := range shredded.hashes {
		err = errors.Join(err, os.RemoveAll(s.path(contentsDir, hash)))
	}
	isShredded := func(ch change) bool {
		return shredded.paths[ch.path] || shredded.hashes[ch.before.hash]
	}
	for name, r := range records {
		switch {
		case !r.dropChanges(isShredded):
		case len(r.changes) == 0:
			err = errors.Join(err, os.Remove(s.recordPath(name)))
		default:
			err = errors.Join(err, s.rewriteRecord(name, r))
		}
	}
	return err
}

// dropChanges turns the changes that a test accepts into shredded paths, and reports whether there were any.
func (r *record) dropChanges(isShredded func(change) bool) bool {
	count := len(r.changes)
	for _, ch := range r.changes {
		if isShredded(ch) {
			r.unsaved = append(r.unsaved, Unsaved{Path: ch.path, Reason: Shredded})
		}
	}
	r.changes = slices.DeleteFunc(r.changes, isShredded)
	return len(r.changes) < count
}

// dropShredded is for a line that has run shred on files that were not known. Any that it has changed may be one.
func (s Store) dropShredded(r *record) error {
	shredded := newShreddedSet()
	r.dropChanges(func(ch change) bool { return ch.before.isRegular() })
	for _, u := range r.unsaved {
		shredded.paths[u.Path] = true
	}
	return s.forgetInRecords(shredded)
}
