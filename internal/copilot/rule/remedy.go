package rule

import (
	"cmp"
	"fmt"
	"slices"

	"copsh/internal/copilot/edit"
)

// A rule's Edits reads each error of an output into a Remedy, and gives them all to Patches.

const blankLine = "\n"

// Change puts a text in the place of a part of a file.
type Change struct {
	source   *Source
	from, to int
	text     string
}

// Replace returns the change that puts a text between two offsets.
func (s *Source) Replace(from, to int, text string) Change {
	return Change{source: s, from: from, to: to, text: text}
}

// Insert returns the change that adds a text at an offset.
func (s *Source) Insert(at int, text string) Change { return s.Replace(at, at, text) }

// DeleteLine returns the change that removes a line with its line end.
func (s *Source) DeleteLine(line int) Change { return s.Replace(s.Start(line), s.Start(line+1), "") }

// Reindent returns the change that gives a line another indentation.
func (s *Source) Reindent(line int, indentation string) Change {
	return s.Replace(s.Start(line), s.Start(line)+len(Indentation(s.Line(line))), indentation)
}

// Changed returns the text as it would be after some changes, which are in order and do not overlap.
func (s *Source) Changed(changes []Change) string {
	var text []byte
	end := 0
	for _, c := range changes {
		text = append(text, s.Text()[end:c.from]...)
		text = append(text, c.text...)
		end = c.to
	}
	return string(text) + s.From(end)
}

func (c Change) isSame(other Change) bool {
	return c.source.Path == other.source.Path && c.from == other.from && c.to == other.to && c.text == other.text
}

func (c Change) overlaps(other Change) bool {
	return c.source.Path == other.source.Path && c.from < other.to && other.from < c.to && !c.isSame(other)
}

func (c Change) replacement() edit.Replacement {
	line, column := c.source.Place(c.from)
	old := c.source.Text()[c.from:c.to]
	return edit.Replacement{Path: c.source.Path, Line: line, Column: column, Old: old, New: c.text}
}

// Way is one way to mend one error. One without changes is no way at all.
type Way struct {
	Why     string
	Changes []Change
}

// NewWay returns a way with some changes.
func NewWay(why string, changes ...Change) Way { return Way{Why: why, Changes: changes} }

// And returns a way that also makes the changes of another.
func (w Way) And(other Way) Way {
	changes := slices.Clone(w.Changes)
	for _, c := range other.Changes {
		if !slices.ContainsFunc(changes, c.isSame) {
			changes = append(changes, c)
		}
	}
	return Way{Why: cmp.Or(w.Why, other.Why), Changes: changes}
}

// IsEmpty reports whether a way changes nothing.
func (w Way) IsEmpty() bool { return len(w.Changes) == 0 }

// Remedy is an error, and the ways to mend it, the best first.
type Remedy struct {
	cause string
	ways  []Way
}

// Remedy returns the remedy for an error on a line. It leaves out the ways that are empty.
func (s *Source) Remedy(line int, message string, ways ...Way) Remedy {
	return Remedy{cause: fmt.Sprintf("%s:%d: %s", s.Name, line, message), ways: slices.DeleteFunc(ways, Way.IsEmpty)}
}

// Patches returns a patch that mends each error in its best way, and then one for each of a few other ways.
func Patches(remedies ...Remedy) []Patch {
	const maxPatches = 4
	remedies = slices.DeleteFunc(remedies, func(r Remedy) bool { return len(r.ways) == 0 })
	if len(remedies) == 0 {
		return nil
	}
	var best []Way
	for _, r := range remedies {
		best = append(best, r.ways[0])
	}
	patches := []Patch{combine(remedies[0].cause, best)}
	for _, r := range remedies {
		// The same fault may be reported in several places, and is then mended in one way.
		isReplaced := func(w Way) bool { return slices.EqualFunc(w.Changes, r.ways[0].Changes, Change.isSame) }
		others := slices.DeleteFunc(slices.Clone(best), isReplaced)
		for _, way := range r.ways[1:] {
			if len(patches) < maxPatches {
				patches = append(patches, combine(r.cause, append([]Way{way}, others...)))
			}
		}
	}
	return patches
}

// combine makes one patch of some ways. It leaves out a way that clashes with an earlier one.
func combine(cause string, ways []Way) Patch {
	patch := Patch{Cause: cause, Why: ways[0].Why}
	var taken []Change
	count := 0
	for _, way := range ways {
		earlier := taken
		clashes := func(c Change) bool { return slices.ContainsFunc(earlier, c.overlaps) }
		if slices.ContainsFunc(way.Changes, clashes) {
			continue
		}
		for _, c := range way.Changes {
			if !slices.ContainsFunc(earlier, c.isSame) {
				taken = append(taken, c)
			}
		}
		if len(taken) > len(earlier) {
			count++
		}
	}
	// Insertions at one place are made in the order given, and a blank line belongs after the others.
	var blankLines []edit.Replacement
	for _, c := range taken {
		if c.text == blankLine {
			blankLines = append(blankLines, c.replacement())
		} else {
			patch.Replacements = append(patch.Replacements, c.replacement())
		}
	}
	patch.Replacements = append(patch.Replacements, blankLines...)
	if count > 1 {
		patch.Why += fmt.Sprintf(", and mend %d more", count-1)
	}
	return patch
}
