package sandbox

import (
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// Start runs this executable in the sandbox, with some arguments and with this process's standard files. It also gets
// the descriptor channel, as [ChannelFD]. Start returns the pid of bubblewrap, which ends when the program does and
// has its status. Whatever is in the sandbox is killed when bubblewrap or this process ends.
func (p *Plan) Start(channel uintptr, args ...string) (pid int, err error) {
	self, err := os.Open("/proc/self/exe")
	if err != nil {
		return 0, err
	}
	defer self.Close()
	files := []uintptr{0, 1, 2, channel, self.Fd()}
	for _, content := range p.Inputs {
		fd, err := unix.MemfdCreate("copsh", unix.MFD_CLOEXEC)
		if err != nil {
			return 0, err
		}
		file := os.NewFile(uintptr(fd), "an input of bubblewrap")
		defer file.Close()
		if _, err := file.WriteAt(content, 0); err != nil {
			return 0, err
		}
		files = append(files, file.Fd())
	}
	if err := closeInheritedOnExec(); err != nil {
		return 0, err
	}
	argv := append([]string{"bwrap", "--args", strconv.Itoa(optionsFD), "--", selfPath}, args...)
	// Bubblewrap has no variables, so none can load a library into it, or be read from /proc/1/environ.
	pid, err = syscall.ForkExec(p.Bwrap, argv, &syscall.ProcAttr{Dir: "/", Files: files})
	if err != nil {
		return 0, fmt.Errorf("%s: %w", p.Bwrap, err)
	}
	return pid, nil
}

// closeInheritedOnExec keeps from the sandbox any file or socket that the user had left open for copsh.
func closeInheritedOnExec() error {
	entries, err := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		if fd, _ := strconv.Atoi(entry.Name()); fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
	return err
}
