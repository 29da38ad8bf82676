package term

import (
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// Watcher has work to do while a keyboard waits, such as running a trap.
type Watcher interface {
	// KeepWaiting is called at intervals during a wait, and after [Keyboard.Wake]. If it returns false, the input ends.
	KeepWaiting() bool
}

// watchInterval is the time between calls of a Watcher.
const watchInterval = 200 * time.Millisecond

// Watch adds a watcher, and returns the function that removes it. The latest is asked first, and is removed first.
func (k *Keyboard) Watch(watcher Watcher) (remove func()) {
	earlier := k.watchers
	k.watchers = append(slices.Clip(earlier), watcher)
	return func() { k.watchers = earlier }
}

// Wake makes the read that is waiting, or else the next that has to wait, call the watchers at once.
// Any goroutine may call it. The keyboard may be nil.
func (k *Keyboard) Wake() {
	if k != nil {
		k.wakeup.send()
	}
}

// awaitInput waits until the terminal can be read, or there are held keys to use. It calls the watchers meanwhile.
func (k *Keyboard) awaitInput(useHeld bool) error {
	for !useHeld || !k.hasHeldKeys() {
		ready := sys.Readable(watchInterval, k.fd(), k.wakeup.fd())
		hasInput, woken := ready[0], ready[1]
		if hasInput {
			break
		}
		if woken {
			k.wakeup.receive()
		}
		for _, watcher := range slices.Backward(k.watchers) {
			if !watcher.KeepWaiting() {
				return io.EOF
			}
		}
	}
	return nil
}

// wakeupPipe interrupts a wait for input. It is opened at its first use. If that fails it does nothing, and the
// watchers are still called at their interval.
type wakeupPipe struct {
	once           sync.Once
	reader, writer *os.File
	sent           atomic.Bool // the pipe holds a byte; it never holds two, so a write cannot block
}

func (p *wakeupPipe) open() {
	reader, writer, err := os.Pipe()
	if err == nil {
		p.reader = moveAboveScripts(reader)
		p.writer = moveAboveScripts(writer)
	}
}

// fd returns the descriptor that becomes readable after send, or -1.
func (p *wakeupPipe) fd() int {
	p.once.Do(p.open)
	if p.reader == nil {
		return -1
	}
	return int(p.reader.Fd())
}

func (p *wakeupPipe) send() {
	p.once.Do(p.open)
	if p.writer != nil && !p.sent.Swap(true) {
		_, _ = p.writer.Write([]byte{0})
	}
}

func (p *wakeupPipe) receive() {
	_, _ = p.reader.Read(make([]byte, 1))
	p.sent.Store(false)
}

// moveAboveScripts gives a file a descriptor above those that scripts use by number, if the limit on files allows it.
func moveAboveScripts(file *os.File) *os.File {
	const firstPrivate = 32
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, firstPrivate)
	if err != nil {
		return file
	}
	_ = file.Close()
	return os.NewFile(uintptr(fd), file.Name())
}
