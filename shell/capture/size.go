package capture

import (
	"os"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// windowSize keeps the inner terminal at the size of the outer one. Any goroutine may use it.
type windowSize struct {
	master *os.File

	mu   sync.Mutex
	last unix.Winsize // the size that was last passed on
}

// update passes the outer terminal's size on if it has changed. So a size that was set on the inner terminal, as with
// `stty cols 70`, lasts until the window is resized. It is safe while the master is being closed.
func (w *windowSize) update() {
	w.mu.Lock()
	defer w.mu.Unlock()
	size, err := unix.IoctlGetWinsize(syscall.Stdin, unix.TIOCGWINSZ)
	if err != nil || *size == w.last {
		return
	}
	conn, err := w.master.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Control(func(fd uintptr) { _ = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, size) })
	w.last = *size
}
