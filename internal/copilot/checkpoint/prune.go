package checkpoint

import (
	"errors"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Tidy finishes the checkpoints of shells that were killed, and removes those that are too old or too many.
func (s Store) Tidy() {
	if unix.Access(s.path(), unix.F_OK) == nil && s.checkOwner() == nil {
		s.finishAbandoned()
		s.prune()
	}
}

// isExpired reports whether a file of the store was written too long ago.
func isExpired(path string) bool {
	f, _ := look(path)
	return f.exists() && time.Since(time.Unix(0, f.Modified)) > maxAge
}

func (s Store) isExpiredRecord(name recordName) bool {
	return time.Since(name.time()) > maxAge || isExpired(s.recordPath(name))
}

// prune enforces the limits on age and size. If another shell is using the store, it is left for the next time.
func (s Store) prune() {
	s.pruneJournals()
	names, _ := s.recordNames()
	var atMost int64
	for _, name := range names {
		atMost += name.bytes()
	}
	if atMost <= maxStoreBytes && len(names) > 0 && !s.isExpiredRecord(names[len(names)-1]) {
		return
	}
	unlock, err := s.lock(unix.LOCK_EX, 0)
	if err != nil {
		return
	}
	defer unlock()
	_ = s.sweep(maxStoreBytes) // what cannot be removed now is tried again after the next checkpoint
}

func (s Store) pruneJournals() {
	names, _ := namesIn(s.path(openDir))
	for _, name := range names {
		log := s.path(openDir, strings.TrimSuffix(name, dataSuffix))
		if isExpired(log) || unix.Access(log, unix.F_OK) != nil {
			_ = os.Remove(log)
			_ = os.Remove(log + dataSuffix)
		}
	}
}

// sweep removes the records that are too old, then the oldest until the rest fit a size, and then each content that no
// record needs. The latest record stays whatever its size. The caller holds the exclusive lock.
func (s Store) sweep(maxBytes int64) error {
	names, err := s.recordNames()
	if err != nil {
		return err
	}
	isNeeded := map[string]bool{}
	var total int64
	for i, name := range names {
		var contents map[string]int64
		// A damaged record stays until it is too old, so that copsh undo does not silently take the one before it.
		if r, err := s.readRecord(name); err == nil {
			contents = r.contents()
		}
		own, _ := look(s.recordPath(name))
		total += own.Size
		for hash, size := range contents {
			if !isNeeded[hash] {
				total += size
			}
		}
		if s.isExpiredRecord(name) || i > 0 && total > maxBytes {
			err = errors.Join(err, os.RemoveAll(s.recordPath(name)))
			continue
		}
		for hash := range contents {
			isNeeded[hash] = true
		}
	}
	hashes, _ := namesIn(s.path(contentsDir))
	for _, hash := range hashes {
		if !isNeeded[hash] {
			err = errors.Join(err, os.RemoveAll(s.path(contentsDir, hash)))
		}
	}
	return err
}

// Clear forgets every checkpoint, even if the store is damaged.
func (s Store) Clear() error {
	if err := s.checkOwner(); err != nil {
		return err
	}
	unlock, err := s.lock(unix.LOCK_EX, lockTimeout)
	if errors.Is(err, errBusy) {
		return err
	}
	if err != nil {
		return os.RemoveAll(s.Dir())
	}
	defer unlock()
	// The lock stays, since other shells may be waiting for it.
	for _, part := range []string{recordsDir, openDir, contentsDir} {
		err = errors.Join(err, os.RemoveAll(s.path(part)))
	}
	return err
}
