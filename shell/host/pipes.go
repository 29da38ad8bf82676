package host

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"copsh/builtins/copsh"
	"copsh/internal/copilot"
	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/copilot/transcript"
	"copsh/internal/term"
)

// This file runs the lines whose output goes into pipes, and not to the terminal.

const (
	// maxPipeBytes is the most that a pipe can hold.
	maxPipeBytes = 1 << 20
	// jobTimeout is how long a report waits for a background job that still holds the pipes.
	jobTimeout = 250 * time.Millisecond
	// progressInterval is how often the latest row of output is shown.
	progressInterval = 200 * time.Millisecond
)

// The statuses of a line that Ctrl-C has ended, and of one that Ctrl-Z has stopped.
const (
	statusInterrupted = 128 + int(syscall.SIGINT)
	statusStopped     = 128 + int(syscall.SIGTSTP)
)

// runForModel runs a line, and reads its stdout to the end as the attachment of a question.
func (s shell) runForModel(line string) copilot.Outcome {
	type reading struct {
		attachment *modelcontext.Attachment
		err        error
	}
	done := make(chan reading, 1)
	var stdout *os.File
	startReading := func(_ int, pipe *os.File) {
		stdout = pipe
		go func() {
			attachment, err := modelcontext.ReadAttachment(pipe, copilot.MaxAttachment)
			// A writer that never ends gets SIGPIPE.
			pipe.Close()
			done <- reading{attachment: attachment, err: err}
		}()
	}

	var outcome copilot.Outcome
	s.sh.WithCapturedOutput(1, startReading, func() { outcome = s.runTyped(line) })
	defer stdout.Close()
	outcome.Output = &transcript.Buffer{}
	outcome.LastOutput = outcome.Output
	if outcome.Status == statusInterrupted || outcome.Status == statusStopped {
		outcome.AttachmentError = context.Canceled
		return outcome
	}
	// A background job may hold the pipe for as long as it likes.
	outcome.AttachmentError = copsh.Interruptible(s.sh, func(ctx context.Context) error {
		select {
		case result := <-done:
			outcome.Attachment = result.attachment
			return result.err
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	return outcome
}

// runForReport runs a line with its stdout and stderr collected.
func (s shell) runForReport(line string) copilot.Outcome {
	streams := &collector{ui: s.host.UI(s.sh)}
	var outcome copilot.Outcome
	s.sh.WithCapturedOutput(2, streams.start, func() { outcome = s.runTyped(line) })
	streams.finish()

	outcome.Stdout = &streams.stdout
	outcome.Stderr = &streams.stderr
	outcome.Output = &transcript.Buffer{}
	outcome.Output.Append(outcome.Stdout)
	outcome.Output.Append(outcome.Stderr)
	outcome.LastOutput = outcome.Output
	return outcome
}

// collector reads a line's stdout and stderr. Meanwhile it shows the latest row, so that a long run or a program's
// question can be seen.
type collector struct {
	ui      *term.UI
	pipes   []*os.File
	readers sync.WaitGroup

	mu             sync.Mutex
	stdout, stderr transcript.Buffer
	latestRow      string
	timer          *time.Timer // set while a row waits to be shown
	hasShown       bool
}

// start starts to read the pipe that stands for descriptor 1 or 2.
func (c *collector) start(fd int, pipe *os.File) {
	buffer := &c.stdout
	if fd == syscall.Stderr {
		buffer = &c.stderr
	}
	c.pipes = append(c.pipes, pipe)
	c.readers.Add(1)
	go func() {
		defer pipe.Close()
		isStillHeld := c.read(pipe, buffer)
		c.readers.Done()
		if isStillHeld {
			// A job that the line left behind must not die of a closed pipe.
			_, _ = io.Copy(io.Discard, pipe)
		}
	}()
}

// read copies a pipe until it ends, or until finish gives up on it. It reports whether a writer still holds it.
func (c *collector) read(pipe *os.File, buffer *transcript.Buffer) (isStillHeld bool) {
	chunk := make([]byte, maxPipeBytes)
	for {
		n, err := pipe.Read(chunk)
		c.add(buffer, chunk[:n])
		if errors.Is(err, os.ErrDeadlineExceeded) {
			break
		}
		if err != nil {
			return false
		}
	}
	if pipe.SetReadDeadline(time.Time{}) != nil {
		return false
	}
	// What the line wrote last may still be in the pipe. One read that does not wait takes all of it.
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			if n, _ := syscall.Read(int(fd), chunk); n > 0 {
				c.add(buffer, chunk[:n])
			}
		})
	}
	return true
}

func (c *collector) add(buffer *transcript.Buffer, chunk []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, _ = buffer.Write(chunk) // it never fails

	rows := bytes.TrimRight(chunk, "\r\n")
	if len(rows) == 0 {
		return
	}
	c.latestRow = string(rows[bytes.LastIndexAny(rows, "\r\n")+1:])
	if c.timer == nil {
		c.timer = time.AfterFunc(progressInterval, c.showLatestRow)
	}
}

func (c *collector) showLatestRow() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timer = nil
	if c.latestRow != "" {
		c.hasShown = true
		c.ui.Progress(c.latestRow)
	}
}

// finish waits for the readers, and clears the row of progress.
func (c *collector) finish() {
	for _, pipe := range c.pipes {
		_ = pipe.SetReadDeadline(time.Now().Add(jobTimeout)) // a pipe that has ended is already closed
	}
	c.readers.Wait()

	c.mu.Lock()
	defer c.mu.Unlock()
	c.latestRow = ""
	if c.hasShown {
		c.ui.Progress("")
	}
}
