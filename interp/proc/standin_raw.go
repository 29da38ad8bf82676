//go:build linux && (amd64 || arm64)

package proc

// This file is what runs in a stand-in, and in its child until the exec. Go's runtime does not know of those
// processes, so the rules are those of the child of syscall.ForkExec: no allocation, no growth of the stack, no write
// of a pointer, and no call but to raw system calls and to each other. The directives hold each function to that.

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// sharedMemory is all that a stand-in uses. The shell writes an order into it only while no other is outstanding.
type sharedMemory struct {
	shell       uintptr   // the pid of the real process
	reports     uintptr   // the descriptor to report on
	programMask SignalSet // the signals that programs start with blocked

	order     order
	stoppable SignalSet // not blocked, so that they stop the stand-in as they would any process
	launch    launch

	accepted bool // the answer to orderReplace

	// The rest is the stand-in's own. It holds what system calls take pointers to, which must not be allocated.
	blocked  SignalSet
	reported SignalSet
	report   report
	action   kernelAction
	status   int32
	usage    syscall.Rusage
	noDelay  syscall.Timespec
	starting uint32 // the kernel clears this once the process that is to exec has left this memory

	ownStack, childStack stack
}

// launch is a program in the form that the kernel takes.
type launch struct {
	path, dir  *byte
	argv, envp **byte
	files      []uintptr // the real descriptor for each number, or closedFile
	umask      uintptr
	ignored    SignalSet
	limits     []limit
	errno      syscall.Errno // why it did not start
}

// futexWait is the operation of futex(2) that sleeps while a word has some value.
const futexWait = 0

// stack is the stack of a stand-in or its child. It is large enough, since the linker limits a chain of nosplit
// functions to 800 bytes.
type stack [2048]byte

// top returns where the stack starts, which leaves room for the argument of the first call.
//
//go:nosplit
//go:norace
func (s *stack) top() uintptr {
	const alignment, arguments = 16, 64
	return (uintptr(unsafe.Pointer(s)) + unsafe.Sizeof(*s) - arguments) &^ (alignment - 1)
}

// cloneOnStack makes a process that calls run(m) on another stack, and then ends. It returns the pid, or minus an
// errno. With CLONE_CHILD_CLEARTID, the kernel zeroes *cleared when that process has exec'd or ended.
//
// run is a value, and not a name in the assembly, since a call by name passes a wrapper that -race instruments.
func cloneOnStack(flags, stack uintptr, run func(*sharedMemory), m *sharedMemory, cleared *uint32) int

// call makes a system call. Those that deal with signals take the size of a set as their fourth argument, and the
// others that are made through here ignore it.
//
//go:nosplit
//go:norace
func call(number, a, b, c uintptr) (uintptr, syscall.Errno) {
	result, _, errno := syscall.RawSyscall6(number, a, b, c, sigsetSize, 0, 0)
	return result, errno
}

//go:nosplit
//go:norace
func setMask(mask, old *SignalSet) {
	_, _, _ = syscall.RawSyscall6(unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK,
		uintptr(unsafe.Pointer(mask)), uintptr(unsafe.Pointer(old)), sigsetSize, 0, 0)
}

// runStandIn is the whole life of a stand-in. The shell ends it with SIGKILL.
//
//go:nosplit
//go:norace
func runStandIn(m *sharedMemory) {
	_, _ = call(unix.SYS_PRCTL, unix.PR_SET_PDEATHSIG, uintptr(syscall.SIGKILL), 0)
	if parent, _ := call(unix.SYS_GETPPID, 0, 0, 0); parent != m.shell {
		return
	}
	self, _ := call(unix.SYS_GETPID, 0, 0, 0)
	m.report.from = int32(self)
	m.setHandlers(^SignalSet(0), 0)
	m.block()
	for {
		hasOrder := m.awaitWork()
		m.reportPrograms()
		if hasOrder {
			m.runOrder()
		}
	}
}

// setHandlers gives some signals the handler SIG_DFL or SIG_IGN.
//
//go:nosplit
//go:norace
func (m *sharedMemory) setHandlers(set SignalSet, handler uintptr) {
	m.action.handler = handler
	for sig := uintptr(1); sig <= LastSignal; sig++ {
		if set>>(sig-1)&1 != 0 {
			_, _ = call(unix.SYS_RT_SIGACTION, sig, uintptr(unsafe.Pointer(&m.action)), 0)
		}
	}
}

// block blocks every signal but the stoppable ones, so that they queue up for awaitWork.
//
//go:nosplit
//go:norace
func (m *sharedMemory) block() {
	m.blocked = ^m.stoppable
	setMask(&m.blocked, nil)
}

// send writes a report to the shell.
//
//go:nosplit
//go:norace
func (m *sharedMemory) send(kind reportKind, pid, value int32) {
	m.report.kind = kind
	m.report.pid = pid
	m.report.value = value
	_, _ = call(unix.SYS_WRITE, m.reports, uintptr(unsafe.Pointer(&m.report)), unsafe.Sizeof(m.report))
}

// awaitWork reports each signal that arrives, until one says that there is an order or a change in a child.
//
//go:nosplit
//go:norace
func (m *sharedMemory) awaitWork() (hasOrder bool) {
	for {
		sig, errno := call(unix.SYS_RT_SIGTIMEDWAIT, uintptr(unsafe.Pointer(&m.blocked)), 0, 0)
		if errno != 0 || sig == uintptr(orderSignal) || sig == uintptr(syscall.SIGCHLD) {
			return sig == uintptr(orderSignal)
		}
		m.send(reportSignal, 0, int32(sig))
	}
}

// reportSignals reports the signals that have arrived so far. It leaves the two that are meant for awaitWork.
//
//go:nosplit
//go:norace
func (m *sharedMemory) reportSignals() {
	m.reported = m.blocked &^ (childSignal | 1<<(orderSignal-1))
	for {
		sig, errno := call(unix.SYS_RT_SIGTIMEDWAIT,
			uintptr(unsafe.Pointer(&m.reported)), 0, uintptr(unsafe.Pointer(&m.noDelay)))
		if errno != 0 {
			return
		}
		m.send(reportSignal, 0, int32(sig))
	}
}

// reportPrograms reports the children that have ended, stopped or gone on.
//
//go:nosplit
//go:norace
func (m *sharedMemory) reportPrograms() {
	for {
		pid, _, errno := syscall.RawSyscall6(unix.SYS_WAIT4, ^uintptr(0), uintptr(unsafe.Pointer(&m.status)),
			unix.WNOHANG|followStops, uintptr(unsafe.Pointer(&m.usage)), 0, 0)
		if errno != 0 || pid == 0 {
			return
		}
		// A signal that the child has sent has to be known before its end is.
		m.reportSignals()
		m.report.user = m.usage.Utime.Sec*1e6 + m.usage.Utime.Usec
		m.report.system = m.usage.Stime.Sec*1e6 + m.usage.Stime.Usec
		m.send(reportProgram, int32(pid), m.status)
	}
}

// runOrder carries out the order, if there is one, and answers it.
//
//go:nosplit
//go:norace
func (m *sharedMemory) runOrder() {
	o := m.order
	if o == noOrder {
		return
	}
	m.order = noOrder
	m.block()
	m.reportSignals()
	switch o {
	case orderStart:
		m.startProgram()
	case orderReplace:
		m.becomeProgram()
	default:
		m.send(reportAnswer, 0, 0)
	}
}

// startProgram starts m.launch as a child, waits until it has exec'd or failed, and answers with its pid or errno.
//
//go:nosplit
//go:norace
func (m *sharedMemory) startProgram() {
	// This is like vfork, except that it waits on a futex. A process that waits in vfork cannot be stopped, so it would
	// hang if Ctrl-Z stopped its child before the exec.
	m.starting = 1
	const flags = unix.CLONE_VM | unix.CLONE_CHILD_CLEARTID | uintptr(syscall.SIGCHLD)
	pid := cloneOnStack(flags, m.childStack.top(), runProgram, m, &m.starting)
	if pid < 0 {
		m.launch.errno = syscall.Errno(-pid)
	}
	for pid > 0 && m.starting != 0 {
		_, _, _ = syscall.RawSyscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&m.starting)), futexWait, 1, 0, 0, 0)
	}
	m.send(reportAnswer, int32(pid), int32(m.launch.errno))
}

// becomeProgram is exec. It only returns if the kernel is too old to give the stand-in descriptors of its own.
//
//go:nosplit
//go:norace
func (m *sharedMemory) becomeProgram() {
	// The range is empty, so this only gives the stand-in its own descriptor table. Containers often forbid unshare(2).
	const none = 1<<32 - 1
	_, errno := call(unix.SYS_CLOSE_RANGE, none, none, unix.CLOSE_RANGE_UNSHARE)
	if errno == 0 {
		_, _ = call(unix.SYS_PRCTL, unix.PR_SET_PDEATHSIG, 0, 0)
		_, _ = call(unix.SYS_SET_TID_ADDRESS, uintptr(unsafe.Pointer(&m.starting)), 0, 0)
		m.starting = 1
		m.accepted = true
	}
	m.send(reportAnswer, 0, 0)
	if m.accepted {
		runProgram(m)
	}
}

// runProgram turns the calling process into the program, or else ends it.
//
//go:nosplit
//go:norace
func runProgram(m *sharedMemory) {
	m.launch.errno = m.exec()
	_, _ = call(unix.SYS_EXIT, statusUnknown, 0, 0)
}

// exec sets up the directory, descriptors, limits, umask and signals of m.launch, and execs it. It returns on failure.
//
//go:nosplit
//go:norace
func (m *sharedMemory) exec() syscall.Errno {
	l := &m.launch
	// This comes first, because the path is /proc/self/fd/N, and placeFiles may reuse that number.
	if *l.dir != 0 {
		if _, errno := call(unix.SYS_CHDIR, uintptr(unsafe.Pointer(l.dir)), 0, 0); errno != 0 {
			return errno
		}
	}
	if errno := l.placeFiles(); errno != 0 {
		return errno
	}
	for i := range l.limits {
		_, _, errno := syscall.RawSyscall6(unix.SYS_PRLIMIT64, 0, uintptr(l.limits[i].resource),
			uintptr(unsafe.Pointer(&l.limits[i].value)), 0, 0, 0)
		if errno != 0 {
			return errno
		}
	}
	_, _ = call(unix.SYS_UMASK, l.umask, 0, 0)
	m.setHandlers(l.ignored, ignoreHandler)
	setMask(&m.programMask, nil)
	_, errno := call(unix.SYS_EXECVE,
		uintptr(unsafe.Pointer(l.path)), uintptr(unsafe.Pointer(l.argv)), uintptr(unsafe.Pointer(l.envp)))
	return errno
}

// placeFiles gives the descriptors the program's numbering. Every other one closes on exec.
//
//go:nosplit
//go:norace
func (l *launch) placeFiles() syscall.Errno {
	files := l.files
	// A descriptor whose number is about to be given to another has to move out of the way first.
	for number, fd := range files {
		if fd < uintptr(len(files)) && files[fd] != closedFile {
			moved, errno := call(unix.SYS_FCNTL, fd, unix.F_DUPFD_CLOEXEC, uintptr(len(files)))
			if errno != 0 {
				return errno
			}
			files[number] = moved
		}
	}
	for number, fd := range files {
		if fd != closedFile {
			if _, errno := call(unix.SYS_DUP3, fd, uintptr(number), 0); errno != 0 {
				return errno
			}
		} else if number <= 2 {
			_, _ = call(unix.SYS_FCNTL, uintptr(number), unix.F_SETFD, unix.FD_CLOEXEC)
		}
	}
	return 0
}
