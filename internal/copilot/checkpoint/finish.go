package checkpoint

import (
	"errors"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

// maxCopiedFromGit is how many of the contents that git has are stored all the same. The others are read from git if
// they are ever needed, so that removing a large folder neither takes long nor fills the store.
const maxCopiedFromGit = 300

// Ending says how things stand as a checkpoint is finished.
type Ending struct {
	// HasJobs says that the line has left jobs running.
	HasJobs bool
	// IsLate says that the line ended some time ago, and only now have its jobs.
	IsLate bool
}

// Finish keeps what has changed as a checkpoint. What was saved for jobs that may still be at work stays in the
// journal; isOpen then says that Finish has to be called again later. After an error the journal stays too.
func (r *Recorder) Finish(ending Ending) (result Result, isOpen bool, err error) {
	defer r.Close()
	if r.journal == nil && !r.hasJournal() {
		return r.resultInMemory(), ending.HasJobs, nil
	}
	err = r.lock(lockTimeout)
	j := r.journal
	// Nothing could be written, and each command that had something to lose has said so.
	if err != nil && j != nil && j.logRead == 0 && !errors.Is(err, errBusy) {
		_ = j.remove()
		return Result{}, false, nil
	}
	if err != nil {
		return Result{}, false, err
	}
	if r.IsTask {
		j.latest = time.Now().UnixNano()
	}
	p := newPlaces(r.Store)
	defer p.close()

	includes := func(*entry) bool { return true }
	isOpen = !r.IsTask && (ending.HasJobs || !ending.IsLate && awaitsJob(j, p))
	if isOpen {
		includes = func(e *entry) bool { return !e.inBackground }
	}
	result, err = r.Store.keep(j, p, compare(j, p, ending.IsLate, includes))
	switch {
	case err != nil:
		return Result{}, false, err
	case isOpen && j.hasBackground():
		err = j.append(&batch{endsForeground: true})
	default:
		err = j.remove()
	}
	r.Store.prune()
	return result, isOpen, err
}

// resultInMemory is the result of a checkpoint in which there has been nothing to save.
func (r *Recorder) resultInMemory() Result {
	if !r.IsTask || len(r.waiting.entries)+len(r.waiting.irreversible) == 0 {
		return Result{}
	}
	j := newJournal(r.ID)
	_ = r.writeWaiting(j) // nothing is written to a file
	p := newPlaces(r.Store)
	defer p.close()
	found := compare(j, p, false, func(*entry) bool { return true })
	return Result{Unsaved: sortUnsaved(found.unsaved), Irreversible: found.irreversible}
}

// SoFar returns what has changed up to now, and leaves the checkpoint open.
func (r *Recorder) SoFar() Result {
	if r.journal == nil && !r.hasJournal() || r.lock(lockTimeout) != nil {
		return Result{Irreversible: r.waiting.irreversible}
	}
	defer r.journal.unlock()
	return r.Store.peek(r.journal, false).result()
}

// peek returns the record that a journal would give now.
func (s Store) peek(j *journal, isLate bool) *record {
	p := newPlaces(s)
	defer p.close()
	found := compare(j, p, isLate, func(*entry) bool { return true })
	found.unsaved = sortUnsaved(found.unsaved)
	return found
}

func (j *journal) hasBackground() bool {
	for _, e := range j.entries {
		if e.inBackground {
			return true
		}
	}
	return false
}

// awaitsJob reports whether a job that the shell does not know of, as in `(rm a &)`, has yet to do its work.
func awaitsJob(j *journal, p *places) bool {
	if !j.hasBackground() {
		return false
	}
	// New files show that it has run too, and those only count in a task.
	asTask := *j
	asTask.isTask = true
	return len(compare(&asTask, p, false, func(e *entry) bool { return e.inBackground }).changes) == 0
}

// isWorthKeeping reports whether a record has anything to take back. A typed line that only creates loses nothing.
func (r *record) isWorthKeeping(isTask bool) bool {
	return slices.ContainsFunc(r.changes, func(ch change) bool { return isTask || ch.before.exists() })
}

// keep moves the earlier contents of a record from its journal into the store, and writes the record.
func (s Store) keep(j *journal, p *places, r *record) (Result, error) {
	if j.shredsUnseen {
		if err := s.dropShredded(r); err != nil {
			return Result{}, err
		}
	}
	var onlyCopies []string
	if r.isWorthKeeping(j.isTask) {
		unlock, err := s.lock(unix.LOCK_SH, lockTimeout)
		if err != nil {
			return Result{}, err
		}
		defer unlock()
		onlyCopies, err = s.keepContents(j, p, r)
		if err != nil {
			return Result{}, err
		}
	}
	r.unsaved = sortUnsaved(r.unsaved)
	if !r.isWorthKeeping(j.isTask) {
		return Result{Unsaved: withoutNew(j, r.unsaved), Irreversible: r.irreversible}, nil
	}
	if _, err := s.putRecord(r); err != nil {
		return Result{}, err
	}
	result := r.result()
	result.Unsaved = withoutNew(j, r.unsaved)
	result.OnlyCopies = onlyCopies
	return result, nil
}

// withoutNew leaves out the paths that a typed line has only created. Nothing has been lost there.
func withoutNew(j *journal, unsaved []Unsaved) []Unsaved {
	return slices.DeleteFunc(slices.Clone(unsaved), func(u Unsaved) bool {
		e := j.entries[u.Path]
		if e == nil {
			return u.Reason != TooSlow
		}
		return !e.was.exists() && !j.isTask
	})
}

// keepContents stores the earlier contents of a record, and returns the paths of those that are nowhere else.
func (s Store) keepContents(j *journal, p *places, r *record) (onlyCopies []string, err error) {
	isOnDisk := map[string]bool{}
	for _, ch := range r.changes {
		isOnDisk[ch.after.hash] = true
	}
	hasRepository := map[string]bool{}
	for top := range j.heads {
		hasRepository[top] = gitdir.Find(workdir.Dir(top)).Top == top
	}
	fromGit := 0
	kept := r.changes[:0]
	for _, ch := range r.changes {
		e := j.entries[ch.path]
		if !ch.before.isRegular() || ch.movedTo != "" {
			kept = append(kept, ch)
			continue
		}
		if !e.isCopied && holdsSecrets(e.path, e.top) {
			r.unsaved = append(r.unsaved, Unsaved{Path: e.path, Reason: Secret})
			continue
		}
		if !e.isCopied {
			fromGit++
		}
		if !e.isCopied && fromGit > maxCopiedFromGit && isLeftToGit(j, p, e, hasRepository[e.top]) {
			ch.blob = blobRef{top: e.top, hash: e.blob}
			kept = append(kept, ch)
			continue
		}
		content, reason := earlierContent(j, p, e)
		if reason != isSaved {
			r.unsaved = append(r.unsaved, Unsaved{Path: e.path, Reason: reason})
			continue
		}
		ch.before.hash, err = s.putContent(content)
		if err != nil {
			return nil, err
		}
		kept = append(kept, ch)
		isElsewhere := len(content) == 0 || isOnDisk[ch.before.hash]
		if !isElsewhere && (e.top == "" || !p.workTree(e.top).Holds(j.heads[e.top], e.path, string(content))) {
			onlyCopies = append(onlyCopies, e.path)
		}
	}
	r.changes = kept
	return onlyCopies, nil
}

// isLeftToGit reports whether git can be relied on for a file's exact bytes: they are in a commit, as they were.
func isLeftToGit(j *journal, p *places, e *entry, hasRepository bool) bool {
	tree := p.workTree(e.top)
	if !hasRepository || !tree.CommitHas(j.heads[e.top], e.path, e.blob) {
		return false
	}
	if !tree.MayConvertLineEnds(e.path) {
		return true
	}
	_, ok := tree.ReadBlob(e.blob, e.was.Size)
	return ok
}
