package copsh

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"copsh/internal/plaintext"
	"copsh/internal/term"
)

// keptOutput is how much of the end of each stream copsh run shows.
const keptOutput = 1 << 20

// largestPipe is the most that a pipe can hold.
const largestPipe = 1 << 20

// collector keeps what a line prints for copsh run. Meanwhile it shows the latest row, so that a long run or a
// question can be seen.
type collector struct {
	ui      *term.UI
	reading sync.WaitGroup
	pipes   []*os.File

	mu      sync.Mutex
	kept    [3][]byte // by descriptor
	dropped [3]int
	latest  string
	timer   *time.Timer // set while a row waits to be shown
	shown   bool
}

func (c *collector) read(fd int, pipe *os.File) {
	c.pipes = append(c.pipes, pipe)
	c.reading.Add(1)
	go func() {
		defer pipe.Close()
		chunk := make([]byte, largestPipe)
		var err error
		for n := 0; err == nil; c.keep(fd, chunk[:n]) {
			n, err = pipe.Read(chunk)
		}
		// The deadline says that the line has ended. What it wrote last is still in the pipe.
		held := errors.Is(err, os.ErrDeadlineExceeded) && pipe.SetReadDeadline(time.Time{}) == nil
		if raw, err := pipe.SyscallConn(); held && err == nil {
			_ = raw.Control(func(descriptor uintptr) {
				n, _ := syscall.Read(int(descriptor), chunk)
				c.keep(fd, chunk[:max(n, 0)])
			})
		}
		// A job that the line left behind must not die of a closed pipe.
		if c.reading.Done(); held {
			_, _ = io.Copy(io.Discard, pipe)
		}
	}()
}

func (c *collector) keep(fd int, chunk []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.kept[fd] = append(c.kept[fd], chunk...); len(c.kept[fd]) > 2*keptOutput {
		c.trim(fd)
	}
	if chunk = bytes.TrimRight(chunk, "\r\n"); len(chunk) == 0 {
		return
	}
	const interval = 200 * time.Millisecond
	if c.latest = string(chunk[bytes.LastIndexAny(chunk, "\r\n")+1:]); c.timer == nil {
		c.timer = time.AfterFunc(interval, c.show)
	}
}

func (c *collector) trim(fd int) {
	extra := max(len(c.kept[fd])-keptOutput, 0)
	c.dropped[fd] += extra
	c.kept[fd] = c.kept[fd][:copy(c.kept[fd], c.kept[fd][extra:])]
}

func (c *collector) show() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.timer = nil; c.latest != "" {
		c.shown = true
		c.ui.Progress(c.latest)
	}
}

// finish returns the two streams as plain text. It waits only a moment for a job that still holds them.
func (c *collector) finish() (stdout, stderr string) {
	const moment = 250 * time.Millisecond
	for _, pipe := range c.pipes {
		_ = pipe.SetReadDeadline(time.Now().Add(moment)) // one that has ended is closed
	}
	c.reading.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest = ""; c.shown {
		c.ui.Progress("")
	}
	text := func(fd int) string {
		if c.trim(fd); c.dropped[fd] > 0 {
			return fmt.Sprintf("[the first %d bytes are left out]\n%s", c.dropped[fd], plaintext.FromOutput(c.kept[fd]))
		}
		return plaintext.FromOutput(c.kept[fd])
	}
	return text(1), text(2)
}
