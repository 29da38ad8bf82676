package edit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sort"
	"strings"

	"golang.org/x/sys/unix"
)

// MaxFileBytes is the size of the largest file that can be read or edited.
const MaxFileBytes = 10 << 20

const byteOrderMark = "\ufeff"

// File is a text file of a project, as it was when it was read. Its lines are counted from 1.
type File struct {
	// Path is absolute, with its links resolved. Name is the same file as it would be typed in the project's Dir.
	Path, Name string

	exists, isWritable bool
	raw                string
	// starts has the offset in raw of each line, and then the length of raw. The first is after any byte order mark.
	starts []int
}

// Read returns a text file of the project. It refuses whatever may not be edited, unless that is only read-only.
func (p Project) Read(name string) (*File, error) {
	file, err := p.readIfExists(name)
	if err == nil && !file.exists {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	return file, err
}

// readIfExists returns an empty file for one that does not exist.
func (p Project) readIfExists(name string) (*File, error) {
	path, err := p.Resolve(name)
	if err != nil {
		return nil, err
	}
	file := &File{Path: path}
	file.Name, _ = filepath.Rel(p.Dir, path) // both are absolute
	file.raw, err = p.readText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, refuse("%s cannot be read: %v", name, withoutPath(err))
	}
	file.exists = err == nil
	file.isWritable = unix.Access(path, unix.W_OK) == nil

	offset := len(file.raw) - len(strings.TrimPrefix(file.raw, byteOrderMark))
	for line := range strings.Lines(file.raw[offset:]) {
		file.starts = append(file.starts, offset)
		offset += len(line)
	}
	file.starts = append(file.starts, offset)
	return file, nil
}

func (p Project) readText(path string) (string, error) {
	dir, err := p.openDir(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	defer dir.Close()
	text, _, err := readTextIn(dir, filepath.Base(path))
	return text, err
}

// readTextIn reads a regular file, and follows no link.
func readTextIn(dir *os.File, name string) (string, fs.FileInfo, error) {
	// Without O_NONBLOCK, a FIFO would hang the prompt.
	file, err := openIn(dir, name, unix.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", nil, err
	}
	if !info.Mode().IsRegular() {
		return "", nil, errors.New("it is not a regular file")
	}
	content, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if len(content) > MaxFileBytes {
		return "", nil, fmt.Errorf("it is larger than %d MB", MaxFileBytes>>20)
	}
	text := string(content)
	if strings.Contains(text, "\x00") {
		return "", nil, errors.New("it has NUL bytes, as binary files and UTF-16 do")
	}
	return text, info, err
}

// Text returns the file's bytes without a byte order mark.
func (f *File) Text() string { return f.raw[f.starts[0]:] }

// LineCount returns the number of the last line, or 0 if the file is empty.
func (f *File) LineCount() int { return len(f.starts) - 1 }

// Line returns a line without its LF or CRLF, or "" if there is no such line.
func (f *File) Line(number int) string {
	line, hasNewline := strings.CutSuffix(f.wholeLine(number), "\n")
	if hasNewline {
		return strings.TrimSuffix(line, "\r")
	}
	return line
}

func (f *File) wholeLine(number int) string {
	if number < 1 || number > f.LineCount() {
		return ""
	}
	return f.raw[f.starts[number-1]:f.starts[number]]
}

// Place returns the line and the column, in bytes from 1, of an offset in [File.Text].
func (f *File) Place(offset int) (line, column int) {
	offset += f.starts[0]
	line = max(1, sort.SearchInts(f.starts[:f.LineCount()], offset+1))
	return line, offset - f.starts[line-1] + 1
}

// withLineEnds gives a text the line ends that the file has at one of its lines.
func (f *File) withLineEnds(text string, line int) string {
	model := f.wholeLine(min(line, f.LineCount()))
	if !strings.HasSuffix(model, "\n") {
		model = f.wholeLine(f.LineCount() - 1)
	}
	if model == "" {
		return text
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if strings.HasSuffix(model, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// skipPrefix returns the offset after some text that stands at an offset, or -1. An LF in that text matches a CRLF too.
func (f *File) skipPrefix(offset int, prefix string) int {
	for line := range strings.Lines(prefix) {
		if !strings.HasPrefix(f.raw[offset:], line) && strings.HasSuffix(line, "\n") {
			line = strings.TrimSuffix(line, "\n") + "\r\n"
		}
		if !strings.HasPrefix(f.raw[offset:], line) {
			return -1
		}
		offset += len(line)
	}
	return offset
}
