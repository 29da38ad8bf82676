package checkpoint

import (
	"errors"
	"slices"
	"strings"
)

var (
	errChanged  = errors.New("it has changed since")
	errNotEmpty = errors.New("there are other files in it")
)

// Plan is what undoing one checkpoint would do.
type Plan struct {
	Checkpoint Checkpoint

	store  Store
	record *record
	places *places
	steps  []*step // sorted by path
	byPath map[string]*step
	// restored has the regular files that have been written, by what they were.
	restored map[identity]*step
}

// step takes one path back to its earlier state.
type step struct {
	change
	now file // what is there, with its hash if it is a regular file that can be kept
	// holds is the step of a file that was renamed to this path, and is to be renamed back.
	holds *step

	isDone bool
	// wasDone says that it needed nothing in the first place.
	wasDone bool
	// problem is why the path is left alone, and isHarmless says that this is only a folder with ignored files.
	problem    error
	isHarmless bool
}

func (s *step) isPending() bool { return !s.isDone && s.problem == nil }

// Plan compares a checkpoint with the disk. It changes none of the user's files. The caller has to close the plan.
func (s Store) Plan(c Checkpoint) (*Plan, error) {
	r, err := s.load(c)
	if err != nil {
		return nil, err
	}
	p := &Plan{Checkpoint: r.describe(), store: s, record: r, places: newPlaces(s), byPath: map[string]*step{}}
	p.Checkpoint.name = c.name
	for _, ch := range r.changes {
		p.byPath[ch.path] = &step{change: ch}
		p.steps = append(p.steps, p.byPath[ch.path])
	}
	for _, st := range p.steps {
		if at := p.byPath[st.movedTo]; at != nil {
			at.holds = st
		}
	}
	disk := realDirs{}
	for _, st := range p.steps {
		st.problem = p.judge(st, disk)
	}
	p.leaveMovesTogether()
	for _, st := range slices.Backward(p.steps) {
		p.judgeFolder(st)
	}
	return p, nil
}

// Close releases what the plan has read of git's files.
func (p *Plan) Close() { p.places.close() }

// isLike reports whether a file, which has its hash, is in some state.
func (f file) isLike(state file) bool {
	switch {
	case f.mode != state.mode || f.link != state.link:
		return false
	case !f.isRegular():
		return true
	case state.hash != "":
		return f.hash == state.hash
	}
	return f.identity() == state.identity()
}

func (f file) isSameInode(other file) bool { return f.device == other.device && f.inode == other.inode }

// judge looks at the path of a step, and returns why it has to be left alone.
func (p *Plan) judge(st *step, disk realDirs) error {
	now, err := disk.look(st.path)
	if err != nil {
		return err
	}
	st.now = withHash(st.path, now)
	if st.blob.hash != "" && now.mode == st.before.mode && now.Size == st.before.Size {
		_, _ = p.earlierContent(st) // this gives the hash to compare with
	}
	st.isDone = st.now.isLike(st.before) && (st.movedTo == "" || now.isSameInode(st.before))
	st.wasDone = st.isDone
	// An undo that was stopped may have taken a path half of the way.
	isHalfWay := p.record.isUnfinished && (!now.exists() || now.isDir() && (st.before.isDir() || st.after.isDir()))
	switch {
	case st.isDone:
		return nil
	case !st.now.isLike(st.after) && !isHalfWay:
		return errChanged
	case st.holds != nil && now.exists():
		if !now.isSameInode(st.after) {
			return errChanged
		}
	case now.isRegular() && now.Size > maxFileBytes:
		return errors.New("what it holds now is over 10 MB, and would be lost")
	case now.isRegular() && st.now.hash == "":
		return errors.New("what it holds now cannot be read, and would be lost")
	case now.isRegular() && holdsSecrets(st.path, p.places.around(st.path, now).top()):
		return errors.New("what it holds now may be secret, and would be lost")
	}
	if st.before.exists() {
		return p.judgeParents(st.path, disk)
	}
	return nil
}

// judgeParents checks that each folder above a path is there, or can be made. Their own steps have been judged.
func (p *Plan) judgeParents(path string, disk realDirs) error {
	for dir := parentOf(path); dir != "/"; dir = parentOf(dir) {
		if above := p.byPath[dir]; above != nil && above.problem == nil && above.before.isDir() {
			return nil
		}
		found, err := disk.look(dir)
		if err != nil || found.isDir() {
			return err
		}
		if found.exists() {
			return errors.New("a link or a file has taken the place of a folder above it")
		}
	}
	return nil
}

// leaveMovesTogether leaves both ends of a rename alone if one has to be. The file at its new path is the only copy.
func (p *Plan) leaveMovesTogether() {
	for isSettled := false; !isSettled; {
		isSettled = true
		for _, st := range p.steps {
			at := p.byPath[st.movedTo]
			switch {
			case st.movedTo == "" || st.isDone:
			case st.problem == nil && (at == nil || !at.isPending() || !at.now.exists()):
				st.problem = errors.New("it was renamed, and has changed since")
				isSettled = false
			case st.problem != nil && at != nil && at.isPending():
				at.problem = errors.New("it cannot be renamed back")
				isSettled = false
			}
		}
	}
}

// judgeFolder leaves a folder that is to be removed if something is going to stay in it.
func (p *Plan) judgeFolder(st *step) {
	if !st.isPending() || !st.now.isDir() || st.before.isDir() || st.holds != nil {
		return
	}
	names, _ := namesIn(st.path)
	isHarmless := !st.before.exists()
	for _, name := range names {
		path := childOf(st.path, name)
		inside := p.byPath[path]
		if inside != nil && inside.problem == nil || strings.HasPrefix(name, draftPrefix) {
			continue
		}
		st.problem = errNotEmpty
		found, _ := look(path)
		isIgnored := p.places.exclusion(p.places.of(st.path), path, found) != isSaved
		isKnown := slices.ContainsFunc(p.record.unsaved, func(u Unsaved) bool { return u.Path == path })
		isHarmless = isHarmless && (inside != nil || isIgnored || isKnown)
	}
	st.isHarmless = isHarmless && st.problem != nil
}

// earlierContent returns what a step has to write.
func (p *Plan) earlierContent(st *step) ([]byte, error) {
	if st.blob.hash == "" {
		return p.store.content(st.before)
	}
	content, ok := p.places.workTree(st.blob.top).ReadBlob(st.blob.hash, st.before.Size)
	if !ok {
		return nil, errors.New(GoneFromGit.String())
	}
	st.before.hash = hashOf([]byte(content))
	return []byte(content), nil
}
