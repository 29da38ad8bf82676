package checkpoint

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// Restore carries out a plan, and leaves a checkpoint from which that can be undone. An error means that no file has
// been touched. A path that cannot be restored is added to [Plan.Left].
func (p *Plan) Restore() error {
	isResumed := p.record.isUnfinished
	if !slices.ContainsFunc(p.steps, (*step).isPending) && !isResumed {
		return nil
	}
	defer p.store.prune()
	unlock, err := p.store.lock(unix.LOCK_SH, lockTimeout)
	if err != nil {
		return err
	}
	defer unlock()

	own, name := p.record, p.Checkpoint.name
	if !isResumed {
		own, name, err = p.saveWayForward()
		if err != nil {
			return fmt.Errorf("nothing was restored, since the present state could not be saved: %w", err)
		}
	}
	p.apply()

	// If this fails, the next undo finds nothing left to do, and tries it again.
	own.changes = p.reversed(isResumed)
	own.isUnfinished = false
	if len(own.changes) == 0 {
		_ = os.Remove(p.store.recordPath(name))
	} else {
		_ = p.store.rewriteRecord(name, own)
	}
	return nil
}

// saveWayForward stores all that the undo is going to replace, in a record from which it can be carried on.
func (p *Plan) saveWayForward() (*record, recordName, error) {
	own := &record{
		id: NewID(), label: p.record.label, time: time.Now().UnixNano(),
		// To undo an undo is to do the line again.
		isUndo: !p.record.isUndo, isUnfinished: true,
	}
	for _, st := range p.steps {
		if !st.isPending() {
			continue
		}
		if st.holds != nil {
			st.now.hash = ""
		} else if st.now.isRegular() {
			content, err := appendContent(nil, st.path, st.now.Size)
			if err != nil || hashOf(content) != st.now.hash {
				st.problem = errChanged
				continue
			}
			if _, err := p.store.putContent(content); err != nil {
				return nil, "", err
			}
		}
		st.after = st.now
		own.changes = append(own.changes, st.change)
	}
	p.leaveMovesTogether()
	name, err := p.store.putRecord(own)
	return own, name, err
}

// reversed returns the changes that the undo has made, with those of an earlier attempt if it has been resumed.
func (p *Plan) reversed(isResumed bool) (changes []change) {
	for _, st := range p.steps {
		now, _ := look(st.path)
		// A file may have been taken away to make room for one that then could not be restored.
		isEmptied := st.problem != nil && st.now.exists() && !now.exists() && st.now.isLike(st.after)
		if !isEmptied && (!st.isDone || st.wasDone && !isResumed) {
			continue
		}
		ch := change{path: st.path, before: st.after, after: now}
		if now.isRegular() && st.movedTo == "" {
			ch.after.hash = st.before.hash
		}
		if st.holds != nil {
			ch.movedTo = st.holds.path
		}
		changes = append(changes, ch)
	}
	return changes
}

// apply changes the files, in an order in which each step finds room and a folder.
func (p *Plan) apply() {
	p.restored = map[identity]*step{}
	p.each(func(st *step) bool { return st.now.isDir() && st.holds == nil }, openUp)
	p.each(needsRoom, removeFile)
	// A file that is to be renamed back may be in the way of a folder, or may need one.
	p.moveBack()
	p.each(func(st *step) bool { return st.before.isDir() && st.movedTo == "" && st.holds == nil }, makeFolder)
	p.moveBack()
	for _, st := range slices.Backward(p.steps) {
		if st.isPending() && st.now.isDir() && st.holds == nil && (!st.before.isDir() || st.movedTo != "") {
			st.problem = removeFolder(st)
		}
	}
	p.moveBack()
	for _, st := range p.steps {
		if st.isPending() && (st.movedTo != "" || st.holds != nil && st.now.exists()) {
			st.problem = errors.New("it cannot be renamed back")
		}
	}
	p.each(func(*step) bool { return true }, p.finishStep)
	// A folder gets its mode last, since that may forbid writing in it.
	for _, st := range slices.Backward(p.steps) {
		if st.isPending() {
			st.problem = setFolderMode(st)
			st.isDone = st.problem == nil
		}
	}
}

// each does something for the pending steps that a test accepts.
func (p *Plan) each(accepts func(*step) bool, do func(*step) error) {
	for _, st := range p.steps {
		if st.isPending() && accepts(st) {
			st.problem = do(st)
		}
	}
}

// needsRoom reports whether a step has a file or a link that cannot simply be replaced by another.
func needsRoom(st *step) bool {
	isReplaced := st.movedTo == "" && (st.before.isRegular() || st.before.isLink())
	return st.now.exists() && !st.now.isDir() && st.holds == nil && !isReplaced
}

// moveBack renames back each file whose old path is free.
func (p *Plan) moveBack() {
	for hasMoved := true; hasMoved; {
		hasMoved = false
		for _, st := range p.steps {
			at := p.byPath[st.movedTo]
			if !st.isPending() || at == nil || !at.isPending() || !at.now.exists() {
				continue
			}
			if renameBack(st, at) {
				hasMoved = true
				st.isDone = true
				at.now = file{}
			}
		}
	}
}

// finishStep writes a file or a link, or makes a folder. A folder's step stays pending until it has its mode.
func (p *Plan) finishStep(st *step) (err error) {
	switch {
	case st.before.isDir():
		return makeFolder(st)
	case st.before.isLink():
		err = writeFile(st, func(draft string) error { return os.Symlink(st.before.link, draft) })
	case st.before.isRegular():
		err = p.restoreContent(st)
	}
	st.isDone = err == nil
	return err
}

// restoreContent writes a regular file. Two paths that were hard links to one file become so again.
func (p *Plan) restoreContent(st *step) error {
	content, err := p.earlierContent(st)
	if err != nil {
		return err
	}
	twin := p.restored[st.before.identity()]
	if twin != nil && twin.before.hash == st.before.hash && !st.now.isSameInode(st.before) {
		return writeFile(st, func(draft string) error { return os.Link(twin.path, draft) })
	}
	err = writeContent(st, content)
	if err == nil {
		p.restored[st.before.identity()] = st
	}
	return err
}
