package store

import (
	"bytes"
	"errors"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"syscall"

	"copsh/internal/plaintext"
	"copsh/interp/history"
)

// bashFile is the part of bash's history file that has yet to be imported.
type bashFile struct {
	path     string
	stamped  bool  // all the lines from one time to the next are one entry
	unread   int64 // how many bytes at its start are left
	checksum int64 // of the last of those, to notice that the file has been rewritten
}

// The sizes in which the file is read. A piece is longer only for the sake of one long line.
const (
	usualPieceBytes = 64 << 10
	maxPieceBytes   = 16 << 20
)

// openRegular opens a file and returns its size. A FIFO or a device is not waited for, and has the size 0.
func openRegular(path string) (file *os.File, size int64, err error) {
	file, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		err = &fs.PathError{Op: "read", Path: path, Err: syscall.EISDIR}
	}
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	if info.Mode().IsRegular() {
		size = info.Size()
	}
	return file, size, nil
}

// examineBashFile returns a file of which nothing has been read.
func examineBashFile(path string, stamped bool) (bashFile, error) {
	file, size, err := openRegular(path)
	if err != nil {
		return bashFile{}, err
	}
	defer file.Close()
	const headBytes = 4096
	head, err := readWholeEntries(file, min(size, headBytes))
	if err != nil {
		return bashFile{}, err
	}
	first := history.Parse(string(head), false)
	startsWithTime := len(first) > 0 && first[0].Time != 0
	return bashFile{path: path, stamped: stamped && startsWithTime, unread: size, checksum: checksumAt(file, size)}, nil
}

// readPiece returns the last entries of the unread part, the oldest first, and what is then left.
func (f bashFile) readPiece() (entries []Entry, rest bashFile, err error) {
	file, size, err := openRegular(f.path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EISDIR) {
		return nil, bashFile{}, nil
	}
	if err != nil {
		return nil, f, err
	}
	defer file.Close()
	if f.unread > size || checksumAt(file, f.unread) != f.checksum {
		// bash has dropped the oldest lines. Starting again repeats some of the others, but loses none.
		f.unread = size
	}
	piece, err := readWholeEntries(file, f.unread)
	if err != nil {
		return nil, f, err
	}
	parsed := history.Parse(string(piece), f.stamped)
	entries = make([]Entry, len(parsed))
	for i, e := range parsed {
		entries[i] = Entry{Line: e.Line, StartedMs: e.Time * 1000}
	}
	f.unread -= int64(len(piece))
	f.checksum = checksumAt(file, f.unread)
	return entries, f, nil
}

// readWholeEntries returns a piece of a file that ends at an offset, and starts where an entry does.
func readWholeEntries(file *os.File, end int64) ([]byte, error) {
	for size := int64(usualPieceBytes); ; size *= 2 {
		piece, err := readBefore(file, end, size)
		if plaintext.EndsLinesWithCR(piece) {
			piece = bytes.ReplaceAll(piece, []byte("\r"), []byte("\n"))
		}
		if err != nil || size >= end {
			return piece, err
		}
		_, whole, _ := bytes.Cut(piece, []byte("\n"))
		if len(whole) > 0 {
			return fromFirstTime(whole), nil
		}
		if size >= maxPieceBytes {
			return piece, nil
		}
	}
}

// fromFirstTime drops the lines before the first one such as #1700000000, if there is one. Their own time may stand
// earlier in the file.
func fromFirstTime(piece []byte) []byte {
	offset := 0
	for line := range bytes.Lines(piece) {
		// Of the lines that start with #, only a time is no entry.
		if line[0] == '#' && len(history.Parse(string(line), false)) == 0 {
			return piece[offset:]
		}
		offset += len(line)
	}
	return piece
}

// readBefore returns up to size bytes that end at an offset.
func readBefore(file *os.File, end, size int64) ([]byte, error) {
	piece := make([]byte, min(size, end))
	_, err := io.ReadFull(io.NewSectionReader(file, end-int64(len(piece)), end), piece)
	return piece, err
}

// checksumAt returns a hash of the bytes just before an offset.
func checksumAt(file *os.File, offset int64) int64 {
	const checkedBytes = 1024
	piece, _ := readBefore(file, offset, checkedBytes) // the caller's own read reports a failure
	hash := fnv.New32a()
	hash.Write(piece)
	return int64(hash.Sum32())
}
