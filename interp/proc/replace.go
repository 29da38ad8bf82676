package proc

import (
	"errors"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// Replace makes the real process run a program. It only returns if that fails.
func (p *Process) Replace(program *Program) error {
	restore, err := placeDescriptors(program.descriptors())
	defer restore()
	if err != nil {
		return err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	adoptScheduling(p.id)
	p.host.lockUmask(program.umask)
	defer p.host.unlockUmask()
	return program.execOrRunScript(func(path string, args []string) error {
		return syscall.Exec(path, args, program.environment(path))
	})
}

// placeDescriptors makes each descriptor n of the real process a copy of fds[n]. It returns a function that undoes
// that, even with an error.
func placeDescriptors(fds []uintptr) (restore func(), err error) {
	var undo []func()
	restore = func() {
		for _, step := range slices.Backward(undo) {
			step()
		}
	}
	// A descriptor whose number may be given to another has to move out of the way first.
	for number, fd := range fds {
		if fd >= uintptr(len(fds)) {
			continue
		}
		moved, err := duplicate(int(fd), len(fds))
		if err != nil {
			return restore, err
		}
		fds[number] = uintptr(moved)
		undo = append(undo, func() { syscall.Close(moved) })
	}
	for number, fd := range fds {
		if fd == closedFile && number > 2 {
			continue
		}
		putBack := saveDescriptor(number, len(fds))
		undo = append(undo, putBack)
		if fd == closedFile {
			syscall.CloseOnExec(number)
		} else if err := unix.Dup2(int(fd), number); err != nil {
			return restore, err
		}
	}
	return restore, nil
}

// saveDescriptor copies a descriptor to a number from lowest on, and returns a function that puts it back.
func saveDescriptor(number, lowest int) (putBack func()) {
	kept, err := duplicate(number, lowest)
	if err != nil {
		return func() { syscall.Close(number) }
	}
	return func() {
		_ = unix.Dup2(kept, number)
		syscall.Close(kept)
		if number > 2 {
			syscall.CloseOnExec(number)
		}
	}
}

// StartLast is Start for the last thing that a subshell does, as in (cd dir; make) or (exec make). It imitates exec.
//
// If the subshell has no pid yet and its parent is waiting, the program simply starts as a child of that parent.
// Otherwise, if samePid is set, the subshell's stand-in execs the program, which so keeps the subshell's pid.
func (j *Job) StartLast(program *Program, samePid bool) error {
	p := j.owner
	if p.parent != nil && !p.concurrent && p.knownID() == 0 {
		return j.startFrom(p.parent, program)
	}
	if !samePid {
		return j.Start(program)
	}
	standIn := p.ensureStandIn()
	if standIn == nil {
		return j.Start(program)
	}
	program.ignored |= p.stopSignalsToIgnore(false)
	err := program.execOrRunScript(func(path string, args []string) error {
		// A failed exec ends the stand-in, so a second attempt needs a new one.
		s := p.ensureStandIn()
		if s == nil {
			return syscall.ENOSYS
		}
		if err := s.replace(program, path, args); err != nil {
			return err
		}
		s.passOnPending()
		j.children = append(j.children, s.child)
		return nil
	})
	if errors.Is(err, syscall.ENOSYS) {
		return j.Start(program)
	}
	return err
}
