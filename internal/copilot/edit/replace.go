package edit

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Replacement puts one text in the place of another.
type Replacement struct {
	Path string
	// Line and Column say where Old starts. They count from 1, and Column counts bytes, after any byte order mark.
	// The line after the last is the end of the file. With Line 0, Old is replaced byte for byte wherever it stands.
	Line, Column int
	// Old has to stand at that place, and is empty for an insertion. Both texts may have several lines, written with
	// LF: New gets the line ends that the file has there.
	Old, New string
}

// Replace returns the edit that makes some replacements. Each place is one of the file as it is now.
func (p Project) Replace(replacements ...Replacement) (*Edit, error) {
	e := &Edit{project: p}
	files := map[string]*File{}
	for _, r := range replacements {
		if files[r.Path] == nil {
			file, err := p.Read(r.Path)
			if err != nil {
				return nil, err
			}
			files[r.Path] = file
		}
		if err := e.addReplacement(files[r.Path], r); err != nil {
			return nil, err
		}
	}
	return e.finish()
}

func (e *Edit) addReplacement(file *File, r Replacement) error {
	if r.Line == 0 {
		return e.addEverywhere(file, r.Old, r.New)
	}
	start, ok := file.offsetOf(r.Line, r.Column)
	if !ok {
		return fmt.Errorf("%s has no place %d:%d", file.Name, r.Line, r.Column)
	}
	end := file.skipPrefix(start, r.Old)
	if end < 0 {
		return fmt.Errorf("%s does not have %q at %d:%d", file.Name, r.Old, r.Line, r.Column)
	}
	e.add(file, udiff.Edit{Start: start, End: end, New: file.withLineEnds(r.New, r.Line)})
	return nil
}

// offsetOf returns the offset of a place in the file's bytes. The place may be the end of a line or of the file.
func (f *File) offsetOf(line, column int) (offset int, ok bool) {
	if line < 1 || line > len(f.starts) || column < 1 || column > len(f.wholeLine(line))+1 {
		return 0, false
	}
	return f.starts[line-1] + column - 1, true
}

func (e *Edit) addEverywhere(file *File, old, replacement string) error {
	if old == "" || !strings.Contains(file.raw, old) {
		return fmt.Errorf("%s does not have %q", file.Name, old)
	}
	for end := 0; ; {
		distance := strings.Index(file.raw[end:], old)
		if distance < 0 {
			return nil
		}
		start := end + distance
		end = start + len(old)
		e.add(file, udiff.Edit{Start: start, End: end, New: replacement})
	}
}

// ReplaceOnce returns the edit that replaces a text which stands exactly once in a file. LF and CRLF count as the same.
func (p Project) ReplaceOnce(name, old, replacement string) (*Edit, error) {
	file, err := p.Read(name)
	if err != nil {
		return nil, err
	}
	if old == "" {
		return nil, errors.New("the old text is empty")
	}
	old = strings.ReplaceAll(old, "\r\n", "\n")
	text := strings.ReplaceAll(file.Text(), "\r\n", "\n")
	at := strings.Index(text, old)
	if at < 0 {
		return nil, fmt.Errorf("the old text is not in %s", file.Name)
	}
	if strings.Contains(text[at+1:], old) {
		// Count leaves out those that overlap.
		times := max(2, strings.Count(text, old))
		return nil, fmt.Errorf("the old text is in %s %d times, and has to be there once", file.Name, times)
	}

	line := strings.Count(text[:at], "\n") + 1
	column := at - strings.LastIndexByte(text[:at], '\n')
	e := &Edit{project: p}
	if err := e.addReplacement(file, Replacement{Line: line, Column: column, Old: old, New: replacement}); err != nil {
		return nil, err
	}
	return e.finish()
}

// Write returns the edit that gives a file a whole text. A file that exists keeps its line ends and its byte order
// mark. One that does not is made, with its folders.
func (p Project) Write(name, text string) (*Edit, error) {
	file, err := p.readIfExists(name)
	if err != nil {
		return nil, err
	}
	if file.starts[0] > 0 {
		text = strings.TrimPrefix(text, byteOrderMark)
	}
	e := &Edit{project: p}
	e.add(file, udiff.Edit{Start: file.starts[0], End: len(file.raw), New: file.withLineEnds(text, 1)})
	return e.finish()
}
