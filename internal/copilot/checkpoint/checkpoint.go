// Package checkpoint saves files before they change, and restores them for copsh undo.
//
// Start at [Recorder.Save], which is called before a command. It appends the state of each file that may change to a
// journal, with a copy of the content. When the line or the task is over, [Recorder.Finish] compares the journal with
// the disk, and keeps only what has changed, as a record. [Store.Plan] and [Plan.Restore] go back from a record, and
// first write one that goes forward again.
//
// The store is a directory:
//
//	open/ID, open/ID.data    a journal and its copies; all processes of a line append to the same one
//	records/TIME-ID-BYTES    a finished checkpoint
//	contents/SHA256          each content that a record needs, once
//	lock                     shared while contents are added or read, and exclusive while any are removed
//
// Nothing is changed in the user's files before the way back is in the store, and nothing leaves a journal before it is
// in a record. So a process may be killed at any moment.
package checkpoint

import "time"

// The limits on what is saved.
const (
	maxFileBytes  = 10 << 20
	maxStoreBytes = 1 << 30
	maxAge        = 7 * 24 * time.Hour
)

// Result is what has happened between the start of a checkpoint and its end.
type Result struct {
	// Changed is what can be taken back, sorted by path. If it is empty, no checkpoint has been kept.
	Changed []Change
	// Unsaved is what has changed too, and cannot be taken back.
	Unsaved []Unsaved
	// Irreversible describes the effects that are not in files, such as "git push".
	Irreversible []string
	// OnlyCopies are the files whose earlier content is now nowhere but in the checkpoint.
	OnlyCopies []string
}

// Change is a file, a link or a folder that is no longer as it was. Its path is absolute, with links resolved.
type Change struct {
	Path  string
	Kind  Kind
	IsDir bool
}

// Kind says what has happened to a path.
type Kind string

// The kinds of change.
const (
	Created  Kind = "created"
	Modified Kind = "modified"
	Deleted  Kind = "deleted"
)

// Unsaved is a path of which there is no copy.
type Unsaved struct {
	Path   string
	Reason Reason
}

// Reason is why a path was not saved.
type Reason int

// The reasons. Their numbers are stored.
const (
	isSaved Reason = iota
	Ignored
	Outside
	Secret
	Shredded
	TooLarge
	TooSlow
	StoreFull
	DiskFull
	Unreadable
	GitsOwn
	Special
	GoneFromGit
	MaybeMoved
)

func (r Reason) String() string {
	switch r {
	case Ignored:
		return "ignored"
	case Outside:
		return "outside a git work tree"
	case Secret:
		return "may hold secrets"
	case Shredded:
		return "shredded"
	case TooLarge:
		return "over 10 MB"
	case TooSlow:
		return "saving all of it would take too long"
	case StoreFull:
		return "over 1 GB in all"
	case DiskFull:
		return "the disk is full"
	case GitsOwn:
		return "git's own files"
	case Special:
		return "not a regular file"
	case GoneFromGit:
		return "git no longer has these bytes"
	case MaybeMoved:
		return "may have been moved from a folder that was not saved"
	}
	return "could not be read"
}

// Target is a path that a command may change.
type Target struct {
	// Path is absolute, and otherwise as the command has it. A slash at its end follows a link, as it does there.
	Path string
	// Recursive covers all that is below a folder, and whatever is created there.
	Recursive bool
	// Files narrows that down.
	Files Files
	// WholeTree stands for the top of the work tree that Path is in.
	WholeTree bool
	// FollowsLinks covers the file that a link leads to as well.
	FollowsLinks bool
	// Removes says that the command only takes the path away, and Moves that it does so by renaming it.
	Removes, Moves bool
	// OnlyCreates says that the command loses nothing, as mkdir does. That alone makes no checkpoint.
	OnlyCreates bool
	// Anywhere saves the path even if it is in no work tree.
	Anywhere bool
}

// Files is which files of a work tree a command may lose.
type Files int

// The choices of files.
const (
	AllFiles Files = iota
	TrackedFiles
	UntrackedFiles
)
