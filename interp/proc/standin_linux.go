//go:build amd64 || arm64

package proc

import (
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const hasStandIns = true

// spawn makes the stand-in's process, and returns its pid. The caller holds the lock.
//
// It shares the shell's memory and descriptors, as a thread would, so nothing is copied and it holds no file open.
func (s *standIn) spawn() (int, error) {
	h := s.subshell.host
	if err := h.listenToStandIns(); err != nil {
		return 0, err
	}
	m := &sharedMemory{
		shell:     uintptr(h.owner.id),
		reports:   uintptr(h.standIns.reports.fd),
		stoppable: s.subshell.stoppable(),
	}
	// This reference keeps the garbage collector from freeing the memory while the stand-in uses it.
	s.memory = m

	// It starts with Go's handlers, which it could not run, so it has to start with every signal blocked.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	adoptScheduling(h.owner.id)
	all := ^SignalSet(0)
	setMask(&all, &m.programMask)
	const flags = unix.CLONE_VM | unix.CLONE_FILES | uintptr(syscall.SIGCHLD)
	result := cloneOnStack(flags, m.ownStack.top(), runStandIn, m, nil)
	setMask(&m.programMask, nil)
	if result < 0 {
		return 0, syscall.Errno(-result)
	}
	return result, nil
}

// listenToStandIns prepares for the first stand-in. The caller holds the lock.
func (h *host) listenToStandIns() error {
	if h.standIns.reports != nil {
		return nil
	}
	ours, theirs, err := Pipe()
	if err != nil {
		return err
	}
	// Without blocking, the reader waits in Go's scheduler, and can hand its thread to the subshell that it wakes.
	if err := unix.SetNonblock(ours.fd, true); err != nil {
		ours.Release()
		theirs.Release()
		return err
	}
	restoreFileLimit()
	h.standIns.reports = theirs
	h.standIns.byPid = map[int]*standIn{}
	go h.readReports(os.NewFile(uintptr(ours.fd), "reports"))
	return nil
}

// readReports passes each report to the standIn that it is from. The pipe carries the raw bytes of the struct.
func (h *host) readReports(pipe *os.File) {
	var r report
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&r)), unsafe.Sizeof(r))
	for {
		if _, err := io.ReadFull(pipe, bytes); err != nil {
			return
		}
		h.events.announce(func() {
			if s := h.standIns.byPid[int(r.from)]; s != nil {
				s.handleReport(r)
			}
		})
	}
}

func (m *sharedMemory) setOrder(o order, stoppable SignalSet) {
	m.stoppable = stoppable
	m.order = o
}

// start has the stand-in start a program as its child, and fills in the child's pid.
func (s *standIn) start(p *Program, path string, args []string, child *Child) error {
	if err := s.memory.launch.prepare(p, path, args); err != nil {
		return err
	}
	if err := s.sendOrder(orderStart, child, never); err != nil {
		return err
	}
	return s.failure()
}

// replace has the stand-in become a program. If the exec fails, the stand-in is gone. ENOSYS says that it has not
// tried, because the kernel is too old.
func (s *standIn) replace(p *Program, path string, args []string) error {
	m := s.memory
	if err := m.launch.prepare(p, path, args); err != nil {
		return err
	}
	s.setReplaced(true)
	err := s.sendOrder(orderReplace, nil, never)
	if err == nil && !m.accepted {
		s.setReplaced(false)
		return syscall.ENOSYS
	}
	// A quick program may have ended before the answer was read. That is no failure.
	if !m.accepted {
		return err
	}
	// The kernel clears this word once the exec has succeeded or the stand-in has ended.
	for atomic.LoadUint32(&m.starting) != 0 {
		_, _, _ = syscall.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&m.starting)), futexWait, 1, 0, 0, 0)
	}
	return s.failure()
}

func (s *standIn) setReplaced(replaced bool) {
	s.subshell.host.events.announce(func() { s.replaced = replaced })
}

// failure returns why the last program did not start, if it did not.
func (s *standIn) failure() error {
	if errno := s.memory.launch.errno; errno != 0 {
		return errno
	}
	return nil
}

// prepare puts a program in the form that the kernel takes, since the stand-in cannot allocate.
func (l *launch) prepare(p *Program, path string, args []string) error {
	paths, err := syscall.SlicePtrFromStrings([]string{path, p.dir.path()})
	if err != nil {
		return err
	}
	argv, err := syscall.SlicePtrFromStrings(args)
	if err != nil {
		return err
	}
	envp, err := syscall.SlicePtrFromStrings(p.environment(path))
	if err != nil {
		return err
	}
	*l = launch{
		path:    paths[0],
		dir:     paths[1],
		argv:    &argv[0],
		envp:    &envp[0],
		files:   p.descriptors(),
		umask:   uintptr(p.umask),
		ignored: p.ignored,
		limits:  p.limits,
	}
	return nil
}
