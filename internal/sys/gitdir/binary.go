package gitdir

import (
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"unsafe"
)

// openRegular opens a regular file. It returns nil for anything else, since a FIFO or a device could hang a read.
func openRegular(path string) (file *os.File, size int64) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0
	}
	file, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0
	}
	return file, info.Size()
}

// readAt returns some bytes of a file, or fewer if it ends before that.
func readAt(file io.ReaderAt, offset, length int64) string {
	if offset < 0 || length <= 0 {
		return ""
	}
	data := make([]byte, length)
	// Every caller treats a short result as the end of the file.
	n, _ := file.ReadAt(data, offset)
	// This spares a copy of an index of many megabytes. Nothing else has the bytes, so they cannot change.
	return unsafe.String(unsafe.SliceData(data), n)
}

// readUpTo returns a whole file. It reports false if the file cannot be read, or is longer than a limit.
func readUpTo(path string, limit int64) (string, bool) {
	file, size := openRegular(path)
	if file == nil {
		return "", false
	}
	defer file.Close()
	if size > limit {
		return "", false
	}
	return readAt(file, 0, size), true
}

// readDir returns up to limit entries of a directory, in no order.
func readDir(path string, limit int) ([]os.DirEntry, error) {
	return readDirUntil(path, limit, func() bool { return false })
}

// readDirUntil is like readDir, but now and then asks whether to stop early.
func readDirUntil(path string, limit int, stop func() bool) (entries []os.DirEntry, err error) {
	const batchSize = 1000
	// Without O_DIRECTORY, opening a FIFO would wait for a writer.
	dir, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	for err == nil && len(entries) < limit && !stop() {
		var batch []os.DirEntry
		batch, err = dir.ReadDir(min(limit-len(entries), batchSize))
		entries = append(entries, batch...)
	}
	if errors.Is(err, io.EOF) {
		return entries, nil
	}
	return entries, err
}

// A cursor reads the fields of a binary format. Once it has met the end of the data too soon it has failed, and
// returns only zero values.
type cursor struct {
	rest   string
	failed bool
}

func (c *cursor) fail() { *c = cursor{failed: true} }

func (c *cursor) take(n int) string {
	if n < 0 || n > len(c.rest) {
		c.fail()
		return ""
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

// until returns what comes before a separator, and skips the separator.
func (c *cursor) until(separator byte) string {
	taken := c.take(strings.IndexByte(c.rest, separator))
	c.take(1)
	return taken
}

// number reads a big-endian number of some bytes.
func (c *cursor) number(size int) int { return bigEndian(c.take(size)) }

func bigEndian(data string) (n int) {
	for i := range len(data) {
		n = n<<8 | int(data[i])
	}
	return n
}

// In a number of varying length, each byte holds seven bits, and all bytes but the last have the high bit set.
const (
	valueBits      = 0x7f
	moreBit        = 0x80
	maxNumberBytes = 8
)

// varint reads a number whose high bits come first, as in an index, a reftable and the offset of a delta's base.
func (c *cursor) varint() int {
	n := -1
	for range maxNumberBytes {
		b := c.number(1)
		n = (n+1)<<7 | b&valueBits
		if b&moreBit == 0 {
			return n
		}
	}
	c.fail()
	return 0
}

// size reads a number whose low bits come first, as the sizes in a pack do.
func (c *cursor) size() (n int) {
	for i := range maxNumberBytes {
		b := c.number(1)
		n |= (b & valueBits) << (7 * i)
		if b&moreBit == 0 {
			return n
		}
	}
	c.fail()
	return 0
}
