package edit

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"copsh/internal/sys/workdir"
)

// The arguments of copsh --apply hold a whole edit, so that a fix is one line that needs nothing stored:
//
//	FILE SUM PLACE OLD NEW [PLACE OLD NEW]... [-- FILE SUM PLACE OLD NEW...]...
//
// SUM is the start of the SHA-256 of the file as it was shown, or "new". PLACE is LINE:COLUMN, or "all". OLD and NEW
// are exact, line ends included.
const (
	nextFile   = "--"
	newFileSum = "new"
	everywhere = "all"
	sumBytes   = 6
)

// Flag is the option of copsh that such arguments follow.
const Flag = "--apply"

// ErrBadArgs means that some arguments do not have the form of an edit.
var ErrBadArgs = errors.New("these arguments are not an edit")

func (f *File) sum() string {
	if !f.exists {
		return newFileSum
	}
	sum := sha256.Sum256([]byte(f.raw))
	return hex.EncodeToString(sum[:sumBytes])
}

// Args returns the arguments from which [Project.FromArgs] makes the same edit.
func (e *Edit) Args() []string {
	var args []string
	for _, c := range e.changes {
		if args != nil {
			args = append(args, nextFile)
		}
		args = append(args, workdir.Operand(c.file.Name), c.file.sum())
		args = append(args, c.spanArgs()...)
	}
	return args
}

func (c *change) spanArgs() []string {
	raw := c.file.raw
	first := c.spans[0]
	old := raw[first.Start:first.End]
	// A change of line ends or of the byte order mark is shortest in this form.
	isWorthTrying := old != "" && (len(c.spans) > 1 || first.Start < c.file.starts[0])
	if isWorthTrying && strings.ReplaceAll(raw, old, first.New) == c.after {
		return []string{everywhere, old, first.New}
	}
	var args []string
	for _, span := range c.spans {
		line, column := c.file.Place(span.Start - c.file.starts[0])
		args = append(args, fmt.Sprintf("%d:%d", line, column), raw[span.Start:span.End], span.New)
	}
	return args
}

// FromArgs returns the edit that some arguments hold. It is refused if a file is no longer as it was.
func (p Project) FromArgs(args []string) (*Edit, error) {
	const fileArgs, spanArgs = 2, 3
	e := &Edit{project: p}
	for {
		if len(args) < fileArgs+spanArgs {
			return nil, ErrBadArgs
		}
		file, err := p.readIfExists(args[0])
		if err != nil {
			return nil, err
		}
		if file.sum() != args[1] {
			return nil, changedSince(file)
		}
		for args = args[fileArgs:]; len(args) > 0 && args[0] != nextFile; args = args[spanArgs:] {
			if len(args) < spanArgs {
				return nil, ErrBadArgs
			}
			if err := e.addExactly(file, args[0], args[1], args[2]); err != nil {
				return nil, err
			}
		}
		if len(args) == 0 {
			return e.finish()
		}
		args = args[1:]
	}
}

func (e *Edit) addExactly(file *File, place, old, replacement string) error {
	if place == everywhere {
		return e.addEverywhere(file, old, replacement)
	}
	lineText, columnText, _ := strings.Cut(place, ":")
	line, lineErr := strconv.Atoi(lineText)
	column, columnErr := strconv.Atoi(columnText)
	if lineErr != nil || columnErr != nil {
		return ErrBadArgs
	}
	start, ok := file.offsetOf(line, column)
	if !ok || !strings.HasPrefix(file.raw[start:], old) {
		return fmt.Errorf("%s does not have %q at %s", file.Name, old, place)
	}
	e.add(file, udiff.Edit{Start: start, End: start + len(old), New: replacement})
	return nil
}
