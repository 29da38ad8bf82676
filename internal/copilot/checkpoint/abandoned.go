package checkpoint

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// This file deals with the journals of other lines: those of killed shells, and of jobs in the background.

// journalIDs returns the ids of the checkpoints that have not been finished.
func (s Store) journalIDs() []string {
	names, _ := namesIn(s.path(openDir))
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, dataSuffix) })
}

// isAbandoned reports whether the process that would have finished a checkpoint is gone.
func isAbandoned(id string) bool {
	digits, _, _ := strings.Cut(id, "_")
	pid, _ := strconv.Atoi(digits)
	err := sys.Signal(pid, 0)
	return err != nil && !errors.Is(err, unix.EPERM) && !errors.Is(err, sys.ErrUnsafeTarget)
}

// openIdle opens and locks a journal whose line is not running. It returns nil for any other.
func (s Store) openIdle(id string) *journal {
	j, err := s.openJournal(id, 0)
	if err != nil {
		return nil
	}
	if flock(j.log, unix.LOCK_EX, 0) != nil || j.lock(0) != nil {
		j.close()
		return nil
	}
	return j
}

// finishAbandoned finishes the checkpoints of shells that were killed. One that cannot be finished stays as it is.
func (s Store) finishAbandoned() {
	for _, id := range s.journalIDs() {
		if !isAbandoned(id) {
			continue
		}
		if j := s.openIdle(id); j != nil {
			_, _ = s.finishOthers(j, true)
			j.close()
		}
	}
}

// finishOthers finishes a locked journal for which there is no recorder, and returns its record.
func (s Store) finishOthers(j *journal, isLate bool) (*record, error) {
	p := newPlaces(s)
	defer p.close()
	found := compare(j, p, isLate, func(*entry) bool { return true })
	found.isCutShort = isLate
	if _, err := s.keep(j, p, found); err != nil {
		return nil, err
	}
	return found, j.remove()
}
