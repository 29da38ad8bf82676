package proc

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"copsh/internal/sys"
)

// Program is everything that a new process starts from. It holds its files until Release.
type Program struct {
	Path      string
	Args, Env []string

	files   Files
	dir     *directory
	umask   int
	ignored SignalSet
	limits  []limit

	readiness *File // see AwaitReadiness
}

// NewProgram returns a program that will inherit what p has now.
func (p *Process) NewProgram(path string, args, env []string) (*Program, error) {
	if err := p.Files.share(); err != nil {
		return nil, err
	}
	program := &Program{
		Path:    path,
		Args:    slices.Clone(args),
		Env:     env,
		files:   p.Files.clone(),
		dir:     p.dir.retain(),
		umask:   p.Umask,
		ignored: p.signals.ignored,
		limits:  p.limits,
	}
	ceiling := descriptorCeiling(len(program.files.byNumber))
	for fd, f := range program.files.byNumber {
		if f != nil && fd > 2 && (f.HiddenAt == fd || fd >= ceiling) {
			program.files.Set(fd, nil)
		}
	}
	return program, nil
}

// descriptorCeiling returns the lowest descriptor number that a program cannot inherit, for a table with count numbers.
// That is count itself, unless ulimit -n has been lowered to near it: starting a program needs a few spare numbers.
func descriptorCeiling(count int) int {
	const usual, spare = 10, 8
	if count <= usual {
		return count
	}
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)
	if err != nil || limit.Cur > uint64(count+spare) {
		return count
	}
	return max(int(limit.Cur)-spare, usual)
}

// Release gives up the program's files, once it has started or is not going to.
func (p *Program) Release() {
	p.files.CloseAll()
	p.dir.release()
	p.dir = nil
	p.readiness.Release()
	p.readiness = nil
}

// Stderr returns where the program's errors would have gone.
func (p *Program) Stderr() *File { return p.files.Get(2) }

// Located returns a path by which the real process finds the program's file.
func (p *Program) Located() string {
	if p.dir == nil || strings.HasPrefix(p.Path, "/") {
		return p.Path
	}
	return p.dir.path() + "/" + p.Path
}

// closedFile stands for a closed descriptor, as it does for syscall.ForkExec.
const closedFile = ^uintptr(0)

// descriptors returns the real descriptor for each of the program's numbers.
func (p *Program) descriptors() []uintptr {
	fds := []uintptr{closedFile, closedFile, closedFile}
	for number, f := range p.files.byNumber {
		if f == nil {
			continue
		}
		for len(fds) <= number {
			fds = append(fds, closedFile)
		}
		fds[number] = uintptr(f.fd)
	}
	return fds
}

// execOrRunScript starts the program with exec. A text file that the kernel cannot run is a script for this shell.
func (p *Program) execOrRunScript(exec func(path string, args []string) error) error {
	err := exec(p.Path, p.Args)
	if !errors.Is(err, syscall.ENOEXEC) || IsBinary(p.head()) {
		return err
	}
	shell := strings.TrimPrefix(os.Args[0], "-")
	return exec(SelfPath(), append([]string{shell, "--", p.Path}, p.Args[1:]...))
}

// SelfPath leads to this executable. If the system cannot say where that is, it is "", which no exec will take.
func SelfPath() string {
	path, _ := sys.Self()
	return path
}

// head returns the start of the program's file, or nil if that cannot be read.
func (p *Program) head() []byte {
	f, err := os.Open(p.Located())
	if err != nil {
		return nil
	}
	defer f.Close()
	head := make([]byte, 128)
	n, _ := f.Read(head)
	return head[:n]
}

// IsBinary reports whether bash would refuse to take some content for a script.
func IsBinary(content []byte) bool {
	line, _, _ := bytes.Cut(content[:min(len(content), 80)], []byte("\n"))
	return bytes.IndexByte(line, 0) >= 0
}

// start starts a program as a child of p, and fills in the child's pid.
// The attributes are for job control, which only the shell that owns the real process has.
func (p *Process) start(program *Program, attributes *syscall.SysProcAttr, child *Child) error {
	program.ignored |= p.stopSignalsToIgnore(attributes != nil)
	if s := p.ensureStandIn(); s != nil {
		return program.execOrRunScript(func(path string, args []string) error {
			return s.start(program, path, args, child)
		})
	}
	if attributes == nil && p.job != nil {
		attributes = &syscall.SysProcAttr{Setpgid: true, Pgid: p.job.pgid}
	}
	h := p.host
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	adoptScheduling(h.owner.id)
	h.lockUmask(program.umask)
	defer h.unlockUmask()
	var err error
	// syscall.ForkExec has no option to ignore a signal in the child, so the real process ignores it meanwhile.
	h.withAction(program.ignored&^runtimeSignals, Ignore, func() {
		err = program.execOrRunScript(func(path string, args []string) (err error) {
			child.pid, err = program.forkExec(path, args, attributes)
			return err
		})
	})
	child.direct = err == nil
	return err
}

// stopSignalsToIgnore returns SIGTSTP if Ctrl-Z must not stop a child of p, and otherwise the empty set. Under job
// control that is so for a child outside any job's group, such as that of $(...), since fg could not continue it.
func (p *Process) stopSignalsToIgnore(grouped bool) SignalSet {
	if grouped || p.job != nil || p.host.terminal == nil {
		return 0
	}
	return SetOf(syscall.SIGTSTP)
}

func (p *Program) forkExec(path string, args []string, attributes *syscall.SysProcAttr) (int, error) {
	procAttr := &syscall.ProcAttr{Dir: p.dir.path(), Env: p.environment(path), Files: p.descriptors(), Sys: attributes}
	pid, err := syscall.ForkExec(path, args, procAttr)
	if !errors.Is(err, syscall.EBADF) {
		return pid, err
	}
	// ForkExec needs a free number above every descriptor that it is given, and a low ulimit -n may leave none.
	// Try again with copies at lower numbers.
	for number, fd := range procAttr.Files {
		if fd == closedFile {
			continue
		}
		low, err := duplicate(int(fd), number)
		if err != nil {
			return 0, err
		}
		defer syscall.Close(low)
		procAttr.Files[number] = uintptr(low)
	}
	return syscall.ForkExec(path, args, procAttr)
}
