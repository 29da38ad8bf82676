package proc

import (
	"sync"

	"golang.org/x/sys/unix"
)

// Counter is a number that a shell and all of its subshells can raise, in whichever process they run. It needs no
// descriptor until it is shared with another process. From then on it counts in the length of a file.
type Counter struct {
	mu       sync.Mutex
	inMemory int
	file     *File
}

// JoinCounter returns the counter that another process has shared. It takes over the file.
func JoinCounter(inMemory int, file *File) *Counter { return &Counter{inMemory: inMemory, file: file} }

// Raise adds one.
func (c *Counter) Raise() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.file == nil || writeAll(c.file.fd, []byte{0}) != nil {
		c.inMemory++
	}
}

// Value returns how often the counter has been raised.
func (c *Counter) Value() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	var st unix.Stat_t
	if c.file == nil || unix.Fstat(c.file.fd, &st) != nil {
		return c.inMemory
	}
	return c.inMemory + int(st.Size)
}

// Share returns what another process needs for [JoinCounter]. The caller has to release the file.
func (c *Counter) Share() (inMemory int, file *File, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.file == nil {
		fd, err := anonymousFile()
		if err != nil {
			return 0, nil, err
		}
		c.file = NewFile(fd)
	}
	return c.inMemory, c.file.Retain(), nil
}
