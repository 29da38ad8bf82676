package proc

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	_ "copsh/internal/sys/poller" // It keeps Go's runtime from taking low descriptor numbers.
)

// published records which File each low descriptor of the real process is a copy of. The shell itself only uses the
// private descriptors. The copies are for programs that look into /proc/$$/fd, and the first three are also os.Stdin,
// os.Stdout and os.Stderr.
type published struct {
	files  [firstPrivate]*File
	pinned bool // the first three stay as they are
}

// adoptFiles takes over the descriptors that the real process was started with.
func (p *Process) adoptFiles() {
	low := &p.host.published
	p.Files.published = low
	inherited := inheritedDescriptors()
	for _, fd := range inherited {
		if fd > 2 {
			syscall.CloseOnExec(fd)
		}
		if fd >= firstPrivate {
			p.Files.Swap(fd, fileAt(fd))
		}
	}
	for _, fd := range inherited {
		if fd < firstPrivate {
			low.files[fd] = privateCopy(fd)
			p.Files.Swap(fd, low.files[fd])
		}
	}
	if stdin := p.Files.Get(0); stdin != nil {
		stdin.original = true
	}
}

// privateCopy returns a file for a low descriptor, or nil if ulimit -n leaves no room for one at all.
func privateCopy(fd int) *File {
	for _, lowest := range []int{firstPrivate, 3} {
		if copied, err := duplicate(fd, lowest); err == nil {
			return fileAt(copied)
		}
	}
	return nil
}

// inheritedDescriptors lists those that the parent has left open. Go has made sure of the first three.
func inheritedDescriptors() []int {
	found := []int{0, 1, 2}
	dir, err := unix.Open("/dev/fd", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return found
	}
	list := os.NewFile(uintptr(dir), "/dev/fd")
	defer list.Close()
	names, _ := list.Readdirnames(0)
	for _, name := range names {
		fd, ok := ParseNumber(name)
		if !ok || fd <= 2 {
			continue
		}
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		if err == nil && flags&unix.FD_CLOEXEC == 0 {
			found = append(found, fd)
		}
	}
	return found
}

// Publish makes the low descriptors of the real process agree with the table. In a subshell it does nothing.
// After that, Set keeps a published number up to date, but Swap does not.
func (t *Files) Publish() {
	if t.published == nil {
		return
	}
	for fd := range firstPrivate {
		if f := t.Get(fd); !t.published.isCopyOf(fd, f) {
			t.published.makeCopyOf(fd, f)
		}
	}
}

// PinStandard keeps the first three descriptors of the real process as they are, whatever the script does.
func (t *Files) PinStandard() { t.published.pinned = true }

// isCopyOf reports whether a low number of the real process stands for f.
func (p *published) isCopyOf(fd int, f *File) bool {
	return p != nil && fd < firstPrivate && p.files[fd] == f
}

// makeCopyOf makes a low number of the real process stand for f, unless Go or a library has taken that number.
func (p *published) makeCopyOf(fd int, f *File) {
	if fd <= 2 {
		if !p.pinned {
			p.files[fd] = f
			replaceStandard(fd, f)
		}
		return
	}
	if p.files[fd] != nil {
		syscall.Close(fd)
		p.files[fd] = nil
	}
	if f.Fd() < 0 {
		return
	}
	copied, err := duplicate(f.fd, fd)
	if err == nil && copied == fd {
		p.files[fd] = f
	} else if err == nil {
		syscall.Close(copied)
	}
}

// replaceStandard makes descriptor 0, 1 or 2 a copy of f, or of /dev/null if f has no descriptor. If the number were
// left closed, the next file to be opened would get it, and with it whatever Go writes to os.Stderr.
func replaceStandard(fd int, f *File) {
	if f.Fd() >= 0 {
		_ = unix.Dup2(f.fd, fd)
		return
	}
	null, err := unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err == nil {
		_ = unix.Dup2(null, fd)
		syscall.Close(null)
	}
}
