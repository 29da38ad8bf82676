package checkpoint

import (
	"slices"
	"time"
)

// The first few small files are saved whatever the clock says, so that a stall cannot cost the usual case.
const (
	freeFiles = 100
	freeBytes = 1 << 20
)

// scan makes the entries for one command.
type scan struct {
	journal *journal
	places  *places
	command Command
	clock   clock
	limit   time.Duration

	batch batch
	// added has the places in the batch of the targets and the folders, which one command may reach twice.
	added  map[string]int
	copier copier
	// tracked and untracked are the folders that have yet to be listed. A huge untracked one must not use up the time.
	tracked, untracked []folder
	// optional are the entries of files that are only copied if there is time to spare.
	optional []int
	doubtful []doubtfulFile
}

// folder is an entry of the batch whose names are to be listed.
type folder struct {
	index int
	above place
	root  *root
}

func newScan(p *places, command Command, started clock, limit time.Duration) *scan {
	return &scan{places: p, command: command, clock: started, limit: limit, added: map[string]int{}}
}

// run saves some targets, and appends the batch to the journal.
func (s *scan) run(roots []root) error {
	if err := s.copier.start(s.journal, s.places.store); err != nil {
		return err
	}
	// A target that may lose all files goes first, since a folder is only listed once.
	slices.SortStableFunc(roots, func(a, b root) int { return int(a.Files - b.Files) })
	for i := range roots {
		r := &roots[i]
		if s.isLate() && !r.Moves {
			s.batch.gaps = append(s.batch.gaps, Unsaved{Path: parentOf(r.Path), Reason: TooSlow})
			break
		}
		s.saveRoot(r)
	}
	s.copyDoubtful()
	s.copyOptional()
	s.copier.flush(s.batch.entries)
	for top, tree := range s.places.trees {
		if _, known := s.journal.heads[top]; !known && len(roots) > 0 {
			s.batch.heads = append(s.batch.heads, head{top: top, commit: tree.Head()})
		}
	}
	if len(s.batch.entries)+len(s.batch.gaps)+len(s.batch.irreversible) == 0 && !s.batch.shredsUnseen {
		return nil
	}
	return s.journal.append(&s.batch)
}

// isLate reports whether the time is up. A tenth of it is kept for writing the journal.
func (s *scan) isLate() bool { return s.hasUsed(s.limit - s.limit/10) }

func (s *scan) hasUsed(limit time.Duration) bool {
	isSmall := len(s.batch.entries) < freeFiles && s.copier.copied < freeBytes
	return !isSmall && s.clock.hasPassed(limit)
}

func (s *scan) saveRoot(r *root) {
	if _, isAdded := s.added[r.Path]; isAdded || s.journal.wasAbsent(r.Path) {
		return
	}
	if r.WholeTree && r.Files == AllFiles && r.place.tree.HidesUntracked() {
		r.Files = TrackedFiles
	}
	first := len(s.batch.entries)
	s.visit(r.Path, r.was, r.place, r)
	if first == len(s.batch.entries) {
		return
	}
	s.added[r.Path] = first
	if s.listFolders(r) {
		return
	}
	if !r.Moves {
		s.batch.gaps = append(s.batch.gaps, Unsaved{Path: r.Path, Reason: TooSlow})
		return
	}
	// A folder that is only renamed can be renamed back as a whole.
	s.batch.entries = s.batch.entries[:first+1]
	s.batch.entries[first].isListed = false
	s.batch.entries[first].reason = TooSlow
	s.optional = slices.DeleteFunc(s.optional, func(index int) bool { return index > first })
	s.doubtful = slices.DeleteFunc(s.doubtful, func(d doubtfulFile) bool { return d.index > first })
}

// listFolders goes through the folders that are waiting, and reports whether there was time for all that matter.
func (s *scan) listFolders(r *root) bool {
	defer func() { s.tracked, s.untracked = nil, nil }()
	for len(s.tracked)+len(s.untracked) > 0 {
		queue := &s.tracked
		isLate := s.isLate
		isOptional := len(s.tracked) == 0 && r.Files == TrackedFiles
		if len(s.tracked) == 0 {
			queue = &s.untracked
		}
		if isOptional {
			isLate = s.hasNoTimeToSpare
		}
		next := (*queue)[0]
		*queue = (*queue)[1:]
		if !s.list(next, isLate) {
			return isOptional
		}
	}
	return true
}

// list visits each name in a folder. It reports false if the time is up first.
func (s *scan) list(f folder, isLate func() bool) bool {
	if isLate() {
		return false
	}
	dir := s.batch.entries[f.index].path
	opened, err := openDirectory(dir)
	var names []string
	if err == nil {
		defer opened.Close()
		names, err = opened.Readdirnames(-1)
	}
	if err != nil {
		s.batch.entries[f.index].reason = Unreadable
		return true
	}
	in, isKnown := s.places.byDir[dir]
	if !isKnown {
		in = s.places.enter(f.above, dir, slices.Contains(names, ".git"))
	}
	// Git cleans no repository inside its own, unless it is forced twice.
	if f.root.Files == UntrackedFiles && in.tree != f.root.place.tree {
		s.batch.entries[f.index].reason = GitsOwn
		return true
	}
	wasListed := s.batch.entries[f.index].isListed
	isComplete := f.root.Files != UntrackedFiles
	for _, name := range names {
		path := childOf(dir, name)
		isNew := wasListed && s.journal.entries[path] == nil
		_, isAdded := s.added[path]
		if isNew || isAdded || f.root.Files == UntrackedFiles && in.tree.Tracks(path, false) {
			continue
		}
		if isLate() {
			return false
		}
		was, err := lookIn(int(opened.Fd()), name, path)
		if err != nil {
			isComplete = false
		} else if was.exists() {
			s.visit(path, was, in, f.root)
		}
	}
	s.batch.entries[f.index].isListed = wasListed || isComplete
	return true
}

// visit makes the entry of a path, unless the journal has one that is as good.
func (s *scan) visit(path string, was file, in place, r *root) {
	e := &entry{
		path: path, was: was, top: in.top(), isRecent: was.isRecent(s.clock.started),
		isNamed: path == r.Path, isRemoved: r.Removes, inBackground: s.command.InBackground,
	}
	if known := s.journal.entries[path]; known != nil {
		isSameFolder := known.was.isDir() && was.isDir() && known.reason == isSaved
		wasPutOff := known.reason == TooSlow && known.was.isUntouched(was)
		switch {
		case isSameFolder && r.Recursive:
			*e = *known
		case known.reason == Ignored && e.isNamed && !known.isNamed:
			*e = *known
			e.isNamed = true
		case !wasPutOff:
			return
		}
	}
	isTracked := false
	if in.tree != nil && !e.isNamed {
		isTracked = in.tree.Tracks(path, was.isDir())
	}
	// The rules are slow to match, and do not apply to a tracked file.
	if e.reason == isSaved && (!isTracked || !was.isRegular() || in.reason != isSaved) {
		e.reason = s.places.exclusion(in, path, was)
	}
	if e.reason == Ignored && e.isNamed && was.isRegular() && holdsSecrets(path, e.top) {
		e.reason = Secret
	}
	index := len(s.batch.entries)
	s.batch.entries = append(s.batch.entries, e)

	switch {
	case e.reason != isSaved:
	case was.isRegular():
		s.saveContent(index, in, r, isTracked || e.isNamed)
	case was.isLink() && r.FollowsLinks && !e.isNamed:
		s.visitBehindLink(path)
	case was.isDir() && r.Recursive:
		s.added[path] = index
		if isTracked || e.isNamed {
			s.tracked = append(s.tracked, folder{index: index, above: in, root: r})
		} else {
			s.untracked = append(s.untracked, folder{index: index, above: in, root: r})
		}
	}
}

// visitBehindLink saves the file that cp -r would write to through a link in the folder that it copies into.
func (s *scan) visitBehindLink(link string) {
	path := s.places.follow(link)
	was, _ := look(path)
	in := s.places.of(parentOf(path))
	if was.isRegular() && in.tree != nil && !s.journal.wasAbsent(path) {
		s.visit(path, was, in, &root{Target: Target{Path: path}})
	}
}
