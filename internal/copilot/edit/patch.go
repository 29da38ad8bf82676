package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"copsh/internal/sys/workdir"
)

// The limits on a diff. Each hunk is looked for in the whole of its file.
const (
	maxDiffBytes = 1 << 20
	maxHunks     = 200
)

// ErrAlreadyApplied means that a file has the new lines of a diff, and not the old ones.
var ErrAlreadyApplied = errors.New("the file already has this change")

// MisfitError says that a hunk has no place in its file. Its text quotes only the diff, and never the file.
type MisfitError struct {
	// Path is the file, and Line the line at which the hunk most nearly fits.
	Path   string
	Line   int
	reason string
}

func (e *MisfitError) Error() string { return e.reason }

// Patch returns the edit that some unified diffs describe. Each hunk is placed by its content. Its line number only
// counts if the content stands in several places, and the number is exactly one of those.
func (p Project) Patch(diffs ...string) (*Edit, error) {
	var files []*fileDiff
	for _, diff := range diffs {
		if len(diff) > maxDiffBytes {
			return nil, refuse("the diff is longer than %d MB", maxDiffBytes>>20)
		}
		files = append(files, parseDiff(diff)...)
	}
	e := &Edit{project: p}
	hunks := 0
	for _, d := range files {
		hunks += len(d.hunks)
		if hunks > maxHunks {
			return nil, refuse("the diff has more than %d hunks", maxHunks)
		}
		if err := e.addDiff(d); err != nil {
			return nil, err
		}
	}
	return e.finish()
}

func (e *Edit) addDiff(d *fileDiff) error {
	if d.to == "" {
		return errors.New("it has no --- and +++ lines to name its file")
	}
	if d.to == noFile {
		return errors.New("a diff cannot delete a file here; that needs a command")
	}
	file, err := e.project.readIfExists(e.project.pathFor(d))
	if err != nil {
		return err
	}
	if d.from == noFile && file.raw != "" {
		return fmt.Errorf("%s exists already", file.Name)
	}
	for _, h := range d.hunks {
		for i := range h.lines {
			h.lines[i].standIn = e.project.standInOf(h.lines[i].text)
		}
		if line := h.elision(); line != "" {
			return fmt.Errorf("it adds %q in the place of real lines", line)
		}
		old := h.without(added)
		if !file.exists && len(old) > 0 {
			return fmt.Errorf("%s: %w", file.Name, fs.ErrNotExist)
		}
		line, err := file.locate(h, old)
		if err != nil {
			return err
		}
		e.addHunk(file, h, line)
	}
	return nil
}

// pathFor returns the path that a diff means. A model may write it with or without git's a/ and b/, and from the
// current directory or from one above it in the project.
func (p Project) pathFor(d *fileDiff) string {
	var names []string
	for _, name := range []string{d.to, d.from} {
		if strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/") {
			names = append(names, name[len("a/"):])
		}
		if name != noFile {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if filepath.IsAbs(name) || workdir.Dir(p.Dir).Exists(name) {
			return name
		}
		above := workdir.Dir(p.Dir).Above(name)
		if above != "" && workdir.IsInside(above, p.Root) && d.from != noFile {
			return above + "/" + name
		}
	}
	return names[0]
}

// locate returns the line at which the old side of a hunk stands.
func (f *File) locate(h *hunk, old []diffLine) (line int, err error) {
	if len(old) == 0 {
		if f.LineCount() > 0 {
			return 0, f.misfit(h.claimedLine, "a hunk has no unchanged lines to say where in %s it goes", f.Name)
		}
		return 1, nil
	}
	places := f.placesOf(old, isSameExactly)
	if len(places) == 0 {
		places = f.placesOf(old, isSameButForSpaces)
	}
	switch {
	case len(places) == 1:
		return places[0], nil
	case slices.Contains(places, h.claimedLine):
		return h.claimedLine, nil
	case len(places) > 1:
		const reason = "a hunk fits %d places in %s, and needs more unchanged lines around it"
		return 0, f.misfit(places[0], reason, len(places), f.Name)
	}
	return 0, f.explainMisfit(h, old)
}

func isSameExactly(line diffLine, text string) bool { return line.text == text }

// isSameButForSpaces lets an unchanged line be indented wrongly, since the file keeps its own. A removed line has to be
// indented rightly, or else the lines that take its place would be wrong too.
func isSameButForSpaces(line diffLine, text string) bool {
	if line.standIn != "" {
		// The model was shown the line with a secret masked, so only the rest of it can be compared.
		parts := strings.Split(strings.TrimSpace(line.text), line.standIn)
		rest, hasStart := strings.CutPrefix(strings.TrimSpace(text), parts[0])
		return hasStart && strings.HasSuffix(rest, parts[len(parts)-1])
	}
	if line.kind == kept {
		return strings.TrimSpace(line.text) == strings.TrimSpace(text)
	}
	return strings.TrimRight(line.text, " \t") == strings.TrimRight(text, " \t")
}

// placesOf returns each line from which on the file has some lines.
func (f *File) placesOf(lines []diffLine, isSame func(diffLine, string) bool) []int {
	var places []int
	for start := 1; start+len(lines)-1 <= f.LineCount(); start++ {
		if f.matchingLines(start, lines, isSame) == len(lines) {
			places = append(places, start)
		}
	}
	return places
}

// matchingLines counts how many of some lines, from the first on, stand at a line of the file.
func (f *File) matchingLines(start int, lines []diffLine, isSame func(diffLine, string) bool) int {
	count := 0
	for count < len(lines) && start+count <= f.LineCount() && isSame(lines[count], f.Line(start+count)) {
		count++
	}
	return count
}

// explainMisfit names the first line of a hunk that differs at the place where the most of it fits.
func (f *File) explainMisfit(h *hunk, old []diffLine) error {
	changed := h.without(removed)
	addsLines := len(old) < len(h.lines)
	if addsLines && len(f.placesOf(changed, isSameExactly)) == 1 {
		return ErrAlreadyApplied
	}
	isSameButForIndentation := func(line diffLine, text string) bool {
		return strings.TrimSpace(line.text) == strings.TrimSpace(text)
	}
	if places := f.placesOf(old, isSameButForIndentation); len(places) > 0 {
		return f.misfit(places[0], "its lines are not indented with the same spaces and tabs as those of %s", f.Name)
	}
	nearest, matching := h.claimedLine, 0
	for start := 1; start <= f.LineCount(); start++ {
		if count := f.matchingLines(start, old, isSameButForSpaces); count > matching {
			nearest, matching = start, count
		}
	}
	if matching == 0 {
		return f.misfit(nearest, "%s has no line %q", f.Name, old[0].text)
	}
	const reason = "in %s, %q is not followed by %q"
	return f.misfit(nearest+matching, reason, f.Name, old[matching-1].text, old[matching].text)
}

func (f *File) misfit(line int, format string, args ...any) error {
	return &MisfitError{Path: f.Path, Line: max(1, min(line, f.LineCount())), reason: fmt.Sprintf(format, args...)}
}

// addHunk adds a span for each run of changed lines in a hunk that starts at some line.
func (e *Edit) addHunk(file *File, h *hunk, line int) {
	for rest := h.lines; len(rest) > 0; {
		length := slices.IndexFunc(rest, func(l diffLine) bool { return l.kind == kept })
		if length == 0 {
			line++
			rest = rest[1:]
			continue
		}
		if length < 0 {
			length = len(rest)
		}
		run := &hunk{lines: rest[:length]}
		e.add(file, file.spanFor(run, line))
		line += len(run.without(added))
		rest = rest[length:]
	}
}

// spanFor returns the span for some removed and added lines, which start at a line of the file.
func (f *File) spanFor(run *hunk, line int) udiff.Edit {
	old, changed := run.without(added), run.without(removed)
	span := udiff.Edit{Start: f.starts[line-1], End: f.starts[line-1+len(old)]}
	var text strings.Builder
	for _, l := range changed {
		text.WriteString(l.text + "\n")
	}
	span.New = text.String()

	if span.End == len(f.raw) && len(changed) > 0 {
		// A file with no line end after its last line stays so, unless the diff speaks of that.
		endsOpen := f.LineCount() > 0 && !strings.HasSuffix(f.raw, "\n")
		closes := len(old) > 0 && old[len(old)-1].lacksNewline
		if changed[len(changed)-1].lacksNewline || endsOpen && !closes {
			span.New = strings.TrimSuffix(span.New, "\n")
		}
		if endsOpen && len(old) == 0 {
			span.New = "\n" + span.New
		}
	}
	span.New = f.withLineEnds(span.New, line)
	return span
}
