package proc

import "syscall"

// Capture collects the output of a command substitution. Builtins append to its buffer directly. It only opens a pipe
// when another process or goroutine is going to write to it.
type Capture struct {
	host  *host
	buf   []byte
	piped bool
	ended bool // the pipe has been read to its end; the lock of the host's events guards this
}

// NewCapture returns a capture, and the file that writes to it.
func (p *Process) NewCapture() (*Capture, *File) {
	c := &Capture{host: p.host}
	f := fileAt(-1)
	f.capture = c
	return c, f
}

// openPipe gives the capture's file a real descriptor.
func (c *Capture) openPipe(f *File) error {
	reader, writer, err := Pipe()
	if err != nil {
		return err
	}
	f.fd = writer.fd
	f.kind = writer.kind
	c.piped = true
	go func() {
		c.buf, _ = appendAll(c.buf, reader.fd)
		syscall.Close(reader.fd)
		c.host.events.announce(func() { c.ended = true })
	}()
	return nil
}

// Collect waits until every writer has closed the capture's file, and returns all that was written.
// Meanwhile it calls onSignal whenever a signal may have come, which may run traps or panic.
func (p *Process) Collect(c *Capture, onSignal func()) []byte {
	if c.piped {
		p.await(func() bool { return c.ended }, onSignal)
	}
	return c.buf
}
