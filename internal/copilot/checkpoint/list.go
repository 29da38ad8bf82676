package checkpoint

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
)

// Checkpoint describes one checkpoint in the store.
type Checkpoint struct {
	Result
	Label string
	Time  time.Time
	// IsCutShort says that the end of its line was not seen, so it may include later changes.
	IsCutShort bool
	// IsUndo says that copsh undo has made the changes. With IsUnfinished, that was stopped and can be carried on.
	IsUndo, IsUnfinished bool
	// Err is set if it cannot be read.
	Err error

	// One of these says where it is.
	name      recordName
	journalID string
	isOwn     bool
}

// Caller is the line that asks for the checkpoints.
type Caller struct {
	// ID is that of its own checkpoint, which counts although it is still open, as in `rm a; copsh undo`.
	ID string
	// Outputs are the files that it prints to. `copsh undo >log` is not about log.
	Outputs []os.FileInfo
}

func (c Caller) printsTo(path string) bool {
	info, err := os.Stat(path)
	isSame := func(output os.FileInfo) bool { return os.SameFile(output, info) }
	return err == nil && slices.ContainsFunc(c.Outputs, isSame)
}

func (r *record) describe() Checkpoint {
	return Checkpoint{
		Result: r.result(), Label: r.label, Time: time.Unix(0, r.time),
		IsCutShort: r.isCutShort, IsUndo: r.isUndo, IsUnfinished: r.isUnfinished,
	}
}

// List returns the latest checkpoints, up to some number, the latest first.
func (s Store) List(caller Caller, limit int) ([]Checkpoint, error) {
	if err := s.checkOwner(); err != nil {
		return nil, err
	}
	s.Tidy()
	names, err := s.recordNames()
	if err != nil {
		return nil, err
	}
	var list []Checkpoint
	for _, name := range names {
		if len(list) == limit {
			break
		}
		r, err := s.readRecord(name)
		if isMissing(err) || s.isExpiredRecord(name) {
			continue
		}
		found := Checkpoint{Time: name.time(), Err: err}
		if err == nil {
			found = r.describe()
		}
		found.name = name
		list = append(list, found)
	}
	for _, id := range s.journalIDs() {
		if found, ok := s.describeJournal(id, caller); ok {
			list = append(list, found)
		}
	}
	slices.SortStableFunc(list, func(a, b Checkpoint) int { return b.Time.Compare(a.Time) })
	return list[:min(len(list), limit)], nil
}

// openListed opens and locks a journal that counts as a checkpoint already. It returns nil for any other.
func (s Store) openListed(id string, isOwn bool) *journal {
	if !isOwn {
		return s.openIdle(id)
	}
	j, err := s.openJournal(id, 0)
	if err != nil {
		return nil
	}
	if j.lock(lockTimeout) != nil {
		j.close()
		return nil
	}
	return j
}

// describeJournal describes a checkpoint that is still open, such as that of a job in the background.
func (s Store) describeJournal(id string, caller Caller) (found Checkpoint, ok bool) {
	isOwn := id == caller.ID
	j := s.openListed(id, isOwn)
	if j == nil {
		return Checkpoint{}, false
	}
	defer j.close()
	r := s.peek(j, !isOwn)
	r.isCutShort = !isOwn
	if isOwn {
		r.changes = slices.DeleteFunc(r.changes, func(ch change) bool { return caller.printsTo(ch.path) })
	}
	found = r.describe()
	found.journalID = id
	found.isOwn = isOwn
	return found, r.isWorthKeeping(j.isTask)
}

// load returns the record of a checkpoint. One that is still open is finished first.
func (s Store) load(c Checkpoint) (*record, error) {
	if c.Err != nil {
		return nil, fmt.Errorf("%w; copsh undo --list shows the other checkpoints", c.Err)
	}
	if c.journalID == "" {
		return s.readRecord(c.name)
	}
	j := s.openListed(c.journalID, c.isOwn)
	if j == nil {
		return nil, errors.New("the checkpoint has changed meanwhile; try again")
	}
	defer j.close()
	r, err := s.finishOthers(j, !c.isOwn)
	if err != nil {
		return nil, err
	}
	isListed := map[string]bool{}
	for _, ch := range c.Changed {
		isListed[ch.Path] = true
	}
	r.changes = slices.DeleteFunc(r.changes, func(ch change) bool { return !isListed[ch.path] })
	return r, nil
}
