package checkpoint

import "golang.org/x/sys/unix"

// Action is one thing that an undo does.
type Action struct {
	// Change is what is being taken back. A created path is removed, and any other is restored.
	Change
	// MovedFrom is set if that is done by renaming a file.
	MovedFrom string
}

// Left is a path that an undo leaves alone.
type Left struct {
	Path   string
	Reason error
	// IsHarmless is set for a new folder that stays because ignored files are in it.
	IsHarmless bool
	// Copy is the path of a file with its earlier content, and Link what it pointed to if it was a link.
	Copy, Link string
}

// Actions returns what the undo is going to do, or after [Plan.Restore] what it has done.
func (p *Plan) Actions() (actions []Action) {
	for _, st := range p.steps {
		isOnlyRenamed := st.holds != nil && !st.before.exists()
		if st.problem == nil && !st.wasDone && !isOnlyRenamed {
			actions = append(actions, Action{Change: st.summary(), MovedFrom: st.movedTo})
		}
	}
	return actions
}

// Left returns the paths that are left alone.
func (p *Plan) Left() (left []Left) {
	for _, st := range p.steps {
		if st.problem != nil {
			own := Left{Path: st.path, Reason: st.problem, IsHarmless: st.isHarmless, Link: st.before.link}
			own.Copy = p.copyOf(st)
			left = append(left, own)
		}
	}
	return left
}

// copyOf returns the path of a file that has a step's earlier content, or "".
func (p *Plan) copyOf(st *step) string {
	if st.movedTo != "" {
		return st.movedTo
	}
	if !st.before.isRegular() {
		return ""
	}
	content, err := p.earlierContent(st)
	if err != nil {
		return ""
	}
	if st.blob.hash != "" {
		unlock, err := p.store.lock(unix.LOCK_SH, lockTimeout)
		if err != nil {
			return ""
		}
		defer unlock()
		if _, err := p.store.putContent(content); err != nil {
			return ""
		}
	}
	return p.store.path(contentsDir, st.before.hash)
}
