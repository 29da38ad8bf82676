package gitdir

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"copsh/internal/sys/cmdline"
)

// The limits on reading a [Status], which are meant for the largest repositories that people work in.
const (
	statusTimeout       = 10 * time.Second
	maxStatusNames      = 1_000_000
	maxStatusBytes      = 128 << 20 // of files that are hashed, one at a time
	maxStatusTrees      = 50_000
	maxStatusCommits    = 10_000
	maxStatusDirEntries = 200_000
)

// Status is what a prompt shows of a repository. What is not known for certain has its zero value.
type Status struct {
	Branch      string // "" if HEAD is detached
	Commit      string // abbreviated; "" if there is none yet
	Operation   Operation
	IsBisecting bool

	HasConflicts, HasStaged, HasUnstaged, HasUntracked bool
	// Distance is from the upstream.
	Distance

	// IsWorthWaiting says that a better status is likely to follow within milliseconds.
	IsWorthWaiting bool

	evidence evidence
}

// evidence is what a status rests on. From it the next reading tells at once what still holds.
type evidence struct {
	top, head, upstream string
	// index is the file in which conflicts and staged changes were looked for, or nil if that has yet to be done.
	index os.FileInfo
	// unstaged is the entry of a file that differed from it, and untracked the path of a file that had none.
	unstaged  indexEntry
	untracked string
	isCounted bool // whether all has been done to find the distance
	// tidyDirs had only tracked names. It is not changed once it is here.
	tidyDirs map[dirVersion]bool
}

// ReadStatus reads the status of the repository in which a command would run, and reports it as it gets to be known,
// at least once unless it is cancelled. It starts from what still holds of an earlier status, which may be that of any
// repository. It writes nothing, runs nothing, and keeps no file open once it has returned.
func ReadStatus(ctx context.Context, c cmdline.Command, earlier Status, report func(Status)) {
	c = withRealDir(c)
	r := findFor(c)
	if r.Top == "" || r.isBeyondCeiling(c) {
		report(Status{})
		return
	}
	in := r.inspect(c, time.Now().Add(statusTimeout), &walkBudget{names: maxStatusNames, bytes: maxStatusBytes})
	defer in.objects.close()
	in.setEffort(effort{
		maxTrees:      maxStatusTrees,
		maxCommits:    maxCompared,
		maxDirEntries: maxStatusDirEntries,
		firstOnly:     true,
		cancelled:     ctx.Done(),
	})
	if earlier.evidence.top != r.Top {
		earlier = Status{}
	}
	reading := statusReading{inspection: in, earlier: earlier, report: func(status Status) {
		// Once it is cancelled, every object seems to be missing.
		if ctx.Err() == nil {
			report(status)
		}
	}}
	reading.run()
}

// isBeyondCeiling reports whether GIT_CEILING_DIRECTORIES keeps git from finding the repository.
func (r Repository) isBeyondCeiling(c cmdline.Command) bool {
	for _, ceiling := range filepath.SplitList(c.Getenv("GIT_CEILING_DIRECTORIES")) {
		ceiling = filepath.Clean(ceiling) + "/"
		if strings.HasPrefix(string(c.Dir), ceiling) && strings.HasPrefix(ceiling, r.Top+"/") {
			return c.Getenv("GIT_DIR") == ""
		}
	}
	return false
}

// statusReading finds the parts of a status, the cheapest first.
type statusReading struct {
	*inspection
	earlier, status Status
	report          func(Status)
}

func (s *statusReading) run() {
	s.readHead()
	if s.canCompareFiles() {
		s.readChanges()
	}
	s.status.IsWorthWaiting = false
	s.countDistance()
	s.report(s.status)
	if s.status.Known || s.status.evidence.isCounted {
		return
	}
	s.effort.maxCommits = maxStatusCommits
	s.countDistance()
	s.status.evidence.isCounted = true
	s.report(s.status)
}

func (s *statusReading) readHead() {
	s.status = Status{Commit: Abbreviate(s.head), Operation: s.operation(), IsBisecting: s.bisect().IsActive}
	now, before := &s.status.evidence, s.earlier.evidence
	now.top, now.head = s.Top, s.head
	now.tidyDirs = before.tidyDirs
	if name, ok := strings.CutPrefix(s.refs.read("HEAD"), "ref: "+branchPrefix); ok {
		s.status.Branch = name
		_, now.upstream = s.tracked(name)
	}
	if now.head == before.head && now.upstream == before.upstream {
		s.status.Distance = s.earlier.Distance
		now.isCounted = before.isCounted
	}
}

func (s *statusReading) countDistance() {
	known := s.status.evidence
	if !s.status.Known && !known.isCounted && known.head != "" && known.upstream != "" {
		s.status.Distance = s.distance(known.head, known.upstream)
	}
}

// canCompareFiles reports whether git would compare this very tree, index and commit.
func (s *statusReading) canCompareFiles() bool {
	isLinked := s.gitDir != s.commonDir
	hasOwnTree := s.command.Getenv("GIT_WORK_TREE") != ""
	switch tree, isSet := s.settings.values["core.worktree"]; {
	case s.command.Getenv("GIT_INDEX_FILE") != "":
		return false
	case hasOwnTree && s.command.Dir.Path(s.command.Getenv("GIT_WORK_TREE")) != s.Top:
		return false
	case isLinked || hasOwnTree:
	case s.settings.isOn("core.bare", false), isSet && s.gitDir.Path(tree) != s.Top:
		return false
	}
	// A branch that leads to no commit is new, unless there are traces of it. Then it is damaged.
	ref := branchPrefix + s.status.Branch
	isNew := s.status.Branch != "" && !s.commonDir.Exists(ref) && !s.commonDir.Exists("logs", ref)
	return s.head != "" || isNew
}

// readChanges reports before each step that may take long.
func (s *statusReading) readChanges() {
	// An index of this size has about a thousand files, which take a few milliseconds to compare.
	const smallIndexBytes = 100 << 10
	// This comes before the index is read. If git writes another meanwhile, the next reading only does more work.
	file, err := os.Stat(s.gitDir.Path("index"))
	isSmall := err != nil || file.Size() < smallIndexBytes
	before := s.earlier.evidence
	isAsBefore := err == nil && isSameVersion(file, before.index) && s.head == before.head

	w := s.newWalk(index{})
	if isAsBefore {
		s.status.HasConflicts, s.status.HasStaged = s.earlier.HasConflicts, s.earlier.HasStaged
		s.status.evidence.index = file
		s.recheck(w, before.unstaged, before.untracked)
	}
	mayGetMarksBack := !isAsBefore && (s.earlier.HasStaged || s.earlier.HasUnstaged || s.earlier.HasUntracked)
	s.status.IsWorthWaiting = isSmall || mayGetMarksBack
	s.report(s.status)

	x, ok := s.readIndex(s.hashSize)
	if !ok {
		return
	}
	w.entries = x.entries
	if !isAsBefore {
		s.status.HasConflicts = len(x.unmerged()) > 0
		s.status.HasStaged = len(s.staged(x).List) > 0
		s.status.evidence.index = file
		if len(x.entries.below(strings.TrimSuffix(before.untracked, "/"))) > 0 {
			before.untracked = "" // it may have been added
		}
		s.recheck(w, x.entries.find(before.unstaged.path), before.untracked)
	}
	s.countDistance()
	s.status.IsWorthWaiting = isSmall
	s.report(s.status)

	// Whether a file is untracked depends on more than recheck sees, so the search has the last word.
	w.untracked.List, w.lastUntracked = nil, ""
	w.wasTidy = before.tidyDirs
	w.run()
	s.status.evidence.tidyDirs = w.isTidy
	s.takeFindings(w, w.firstUnstaged())
}

func isSameVersion(a, b os.FileInfo) bool {
	return b != nil && os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// recheck looks first at the files that were changed and untracked before, since they are likely to be so still.
func (s *statusReading) recheck(w *treeWalk, unstaged indexEntry, untracked string) {
	isSubmodule := unstaged.path != "" && unstaged.mode() == submoduleMode
	if unstaged.path != "" && !isSubmodule {
		w.compare(unstaged)
	}
	if untracked != "" && w.wantsUntracked() {
		info, err := os.Lstat(s.Top + "/" + untracked)
		isThere := err == nil && info.IsDir() == strings.HasSuffix(untracked, "/")
		if isThere && !w.isInIgnoredDir(untracked) && w.isUntracked(untracked) {
			w.untracked.add(untracked, Added)
		}
	}
	// A submodule may take as long as the search itself, so it counts as changed until that has ended.
	isAssumed := isSubmodule && unstaged.data == s.earlier.evidence.unstaged.data
	if w.wantsUnstaged() && !isAssumed {
		unstaged = indexEntry{}
	}
	s.takeFindings(w, unstaged)
}

// takeFindings takes a walk's untracked file, and the entry of a changed one or else the zero value.
func (s *statusReading) takeFindings(w *treeWalk, unstaged indexEntry) {
	// The strings are parts of the whole index, which is not to stay in memory.
	unstaged.path, unstaged.data = strings.Clone(unstaged.path), strings.Clone(unstaged.data)
	s.status.HasUnstaged = unstaged.path != ""
	s.status.HasUntracked = len(w.untracked.List) > 0
	s.status.evidence.unstaged = unstaged
	s.status.evidence.untracked = w.lastUntracked
}

// firstUnstaged returns the entry of a file that was found to be changed, or the zero value.
func (w *treeWalk) firstUnstaged() indexEntry {
	if len(w.unstaged.List) == 0 {
		return indexEntry{}
	}
	return w.entries.find(w.unstaged.List[0].Path)
}
