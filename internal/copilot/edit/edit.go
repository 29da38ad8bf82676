// Package edit changes a project's text files, for a rule, a model or the agent. An [Edit] is first worked out and
// shown, and only then applied, whole or not at all.
//
// Start at [ProjectAt], which says where edits may go. [Project.Replace] makes an edit from places and replacements,
// [Project.Patch] from a model's diff, and [Project.ReplaceOnce] and [Project.Write] from the agent's actions.
// [Edit.Apply] writes the files, and [Edit.Args] turns an edit into the arguments of copsh --apply.
package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"copsh/internal/secret"
)

// Errors for an edit whose parts all have their places.
var (
	ErrNoChange = errors.New("nothing would change")
	ErrOverlap  = errors.New("two changes overlap")
)

// Edit is a change to some files that has not been written yet.
type Edit struct {
	project Project
	changes []*change
}

// change is what an edit does to one file.
type change struct {
	file *File
	// spans are the parts of the file's text that are replaced. They are in order, and do not overlap.
	spans []udiff.Edit
	after string
}

// add notes that a part of a file is to be replaced.
func (e *Edit) add(file *File, span udiff.Edit) {
	i := slices.IndexFunc(e.changes, func(c *change) bool { return c.file.Path == file.Path })
	if i < 0 {
		i = len(e.changes)
		e.changes = append(e.changes, &change{file: file})
	}
	e.changes[i].spans = append(e.changes[i].spans, span)
}

// finish works out the new text of each file, and checks that it may be written.
func (e *Edit) finish() (*Edit, error) {
	for _, c := range e.changes {
		udiff.SortEdits(c.spans)
		// A compiler may give the same suggestion for several errors.
		c.spans = slices.Compact(c.spans)
		after, err := udiff.Apply(c.file.raw, c.spans)
		if err != nil {
			return nil, fmt.Errorf("%w in %s", ErrOverlap, c.file.Name)
		}
		c.after = after
		if err := e.project.checkText(c); err != nil {
			return nil, err
		}
	}
	e.changes = slices.DeleteFunc(e.changes, func(c *change) bool { return c.file.exists && c.after == c.file.raw })
	if len(e.changes) == 0 {
		return nil, ErrNoChange
	}
	return e, nil
}

// checkText refuses a new text that is too long, is not text, or has more placeholders for secrets than the old one.
func (p Project) checkText(c *change) error {
	if len(c.after) > MaxFileBytes {
		return refuse("%s would be larger than %d MB", c.file.Name, MaxFileBytes>>20)
	}
	if strings.Contains(c.after, "\x00") {
		return refuse("%s would get a NUL byte", c.file.Name)
	}
	if c.file.exists && !c.file.isWritable {
		return refuse("%s is read-only", c.file.Name)
	}
	standIns := []string{secret.Placeholder}
	for _, span := range c.spans {
		for line := range strings.Lines(span.New) {
			standIns = append(standIns, p.standInOf(line))
		}
	}
	slices.Sort(standIns)
	for _, standIn := range slices.Compact(standIns) {
		if standIn != "" && strings.Count(c.after, standIn) > strings.Count(c.file.raw, standIn) {
			return refuse("%s would get %s, which stands for a masked secret", c.file.Name, standIn)
		}
	}
	return nil
}

// standInOf returns what a line has in the place of a secret, or "".
func (p Project) standInOf(line string) string {
	if p.FindStandIn == nil {
		return ""
	}
	standIn := p.FindStandIn(line)
	if strings.Contains(line, standIn) {
		return standIn
	}
	// It is written as ${NAME}.
	return "${" + strings.TrimPrefix(standIn, "$")
}

// Paths returns the absolute paths of the files that change, with their links resolved.
func (e *Edit) Paths() []string {
	var paths []string
	for _, c := range e.changes {
		paths = append(paths, c.file.Path)
	}
	return paths
}

// Names returns the same files as they would be typed in the project's current directory.
func (e *Edit) Names() []string {
	var names []string
	for _, c := range e.changes {
		names = append(names, c.file.Name)
	}
	return names
}

// RefusedError says that a file may not be edited, or not in this way, however the edit is worded.
type RefusedError struct{ reason string }

func (e *RefusedError) Error() string { return e.reason }

func refuse(format string, args ...any) error {
	return &RefusedError{reason: fmt.Sprintf(format, args...)}
}
