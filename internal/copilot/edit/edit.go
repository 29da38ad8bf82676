// Package edit changes a project's text files, for a rule, a model or the agent. An [Edit] is first worked out and
// shown, and only then applied, whole or not at all.
//
// Start at [ProjectAt], which says where edits may go. [Project.Replace] makes an edit from places and replacements,
// [Project.Patch] from a model's diff, and [Project.ReplaceOnce] and [Project.Write] from the agent's actions.
// [Edit.Apply] writes the files, and [Edit.Args] turns an edit into the arguments of copsh --apply.
package edit

import (
	"cmp"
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

// Diff returns the edit as a unified diff, with some unchanged lines around each change. It has the files' own bytes,
// so it is not fit for a terminal as it is.
func (e *Edit) Diff(contextLines int) string {
	var diff strings.Builder
	for _, c := range e.changes {
		from, to := "a/"+quoteName(c.file.Name), "b/"+quoteName(c.file.Name)
		if !c.file.exists {
			from = noFile
		}
		// The spans are valid, since finish has applied them.
		text, _ := udiff.ToUnified(from, to, c.file.raw, wholeLines(c.file.raw, c.spans), contextLines)
		// The library has nothing to say of a new file that is empty.
		diff.WriteString(cmp.Or(text, "--- "+from+"\n+++ "+to+"\n"))
	}
	return diff.String()
}

// quoteName keeps a file's name on one line.
func quoteName(name string) string { return strings.ReplaceAll(name, "\n", `\n`) }

// wholeLines returns the lines that some spans change, without those that they leave as they were.
func wholeLines(text string, spans []udiff.Edit) []udiff.Edit {
	var lines []udiff.Edit
	for len(spans) > 0 {
		start := strings.LastIndexByte(text[:spans[0].Start], '\n') + 1
		end := start
		var group []udiff.Edit
		for len(spans) > 0 && spans[0].Start <= end || len(group) == 0 {
			span := spans[0]
			spans = spans[1:]
			end = max(end, endOfLine(text, span.End))
			group = append(group, udiff.Edit{Start: span.Start - start, End: span.End - start, New: span.New})
		}
		after, _ := udiff.Apply(text[start:end], group)
		for _, changed := range udiff.Lines(text[start:end], after) {
			lines = append(lines, udiff.Edit{Start: start + changed.Start, End: start + changed.End, New: changed.New})
		}
	}
	return lines
}

// endOfLine returns the offset after the end of the line that holds another offset.
func endOfLine(text string, offset int) int {
	length := strings.IndexByte(text[offset:], '\n')
	if length < 0 {
		return len(text)
	}
	return offset + length + 1
}

// RefusedError says that a file may not be edited, or not in this way, however the edit is worded.
type RefusedError struct{ reason string }

func (e *RefusedError) Error() string { return e.reason }

func refuse(format string, args ...any) error {
	return &RefusedError{reason: fmt.Sprintf(format, args...)}
}
