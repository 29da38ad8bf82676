package checkpoint

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Relabel gives another label to the finished checkpoints that have one.
func (s Store) Relabel(from, to string) error {
	if unix.Access(s.path(), unix.F_OK) != nil {
		return nil
	}
	unlock, err := s.lock(unix.LOCK_EX, forgetTimeout)
	if err != nil {
		return err
	}
	defer unlock()
	names, err := s.recordNames()
	for _, name := range names {
		if r, _ := s.readRecord(name); r != nil && r.label == from {
			r.label = to
			err = errors.Join(err, s.rewriteRecord(name, r))
		}
	}
	return err
}
