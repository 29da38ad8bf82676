// Package checkpoint saves files before they change, and restores them for copsh undo.
package checkpoint

// Result is what has happened between the start of a checkpoint and its end.
type Result struct {
	// Changed is what can be taken back, sorted by path. If it is empty, no checkpoint has been kept.
	Changed []Change
	// Unsaved is what has changed too, and cannot be taken back.
	Unsaved []Unsaved
	// Irreversible describes the effects that are not in files, such as "git push".
	Irreversible []string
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

// Reason is why a path was not saved. Its text is for the user.
type Reason string
