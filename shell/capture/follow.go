package capture

import (
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// The relay looks at the inner foreground soon after any activity, and ever less often while there is none.
const (
	minLookInterval = 50 * time.Millisecond
	maxLookInterval = time.Second
)

// maxNamesakes bounds the namesakes of one job.
const maxNamesakes = 4

// follower shows on the outer terminal what runs on the inner one, since tmux, ps -t and terminal emulators look
// only there. It needs /proc, and without that it does nothing.
//
// The relay does not take a program's name itself, or `pkill -9 vim` would close the terminal. See [namesake].
type follower struct {
	outer     *outerTerminal
	namesakes []*namesake
	lastSeen  []program
	dir       string

	interval time.Duration
	nextLook time.Time
}

func (f *follower) untilNextLook() time.Duration { return max(time.Until(f.nextLook), 0) }

func (f *follower) lookSoon() {
	f.interval = minLookInterval
	if f.untilNextLook() > f.interval {
		f.nextLook = time.Now().Add(f.interval)
	}
}

// follow starts a namesake for each program that has lasted from one look to the next. Brief ones cost nothing.
func (r *relay) follow() {
	f := &r.follower
	running := r.prune()
	for _, p := range running {
		hasNamesake := slices.ContainsFunc(f.namesakes, func(s *namesake) bool { return s.program == p })
		if !hasNamesake && slices.Contains(f.lastSeen, p) {
			f.namesakes = append(f.namesakes, startNamesake(p))
		}
	}
	if !slices.Equal(running, f.lastSeen) {
		f.interval = 0
	}
	f.lastSeen = running
	f.interval = min(max(2*f.interval, minLookInterval), maxLookInterval)
	f.nextLook = time.Now().Add(f.interval)
}

// catchUp is called at a shell's request, so that the prompt or the program that comes next finds nothing stale.
func (r *relay) catchUp() {
	if len(r.follower.namesakes) > 0 {
		r.prune()
	} else {
		r.follower.followDirectory(r.foregroundGroup())
	}
	r.follower.lookSoon()
}

// prune dismisses the namesakes of programs that have left the foreground, and returns the programs that are in it.
func (r *relay) prune() []program {
	f := &r.follower
	group := r.foregroundGroup()
	f.followDirectory(group)
	running := r.foregroundPrograms(group)
	f.namesakes = slices.DeleteFunc(f.namesakes, func(s *namesake) bool {
		if slices.Contains(running, s.program) {
			return false
		}
		f.dismiss(s)
		// A change of size may have been told to the namesake as it went.
		r.resize()
		return true
	})
	return running
}

// foregroundGroup returns that of the inner terminal, or 0.
func (r *relay) foregroundGroup() int {
	group, _ := unix.IoctlGetInt(r.masterFD, unix.TIOCGPGRP)
	return max(group, 0)
}

// foregroundPrograms returns the leader of a group, and while keys are read one by one its other members too: that
// finds the editor under git commit and the pager at the end of a pipeline, and not each compiler of a build.
// The relay itself stands for a shell of its own name.
func (r *relay) foregroundPrograms(group int) []program {
	if group == 0 {
		return nil
	}
	pids := []int{group}
	modes, err := sys.TerminalModes(int(r.slave.Fd()))
	if err == nil && modes.Lflag&unix.ICANON == 0 {
		pids = append(pids, otherMembers(r.shell, group)...)
	}
	ownName := describe(os.Getpid()).name
	var programs []program
	for _, pid := range pids {
		p := describe(pid)
		p.leads = pid == group
		if p.command != "" && p.name != ownName && len(programs) < maxNamesakes {
			programs = append(programs, p)
		}
	}
	return programs
}

// followDirectory goes to that of a process, and has the namesakes follow.
func (f *follower) followDirectory(pid int) {
	link := procFile(pid, "cwd")
	dir, err := os.Readlink(link)
	if err != nil || dir == f.dir || os.Chdir(link) != nil {
		return
	}
	f.dir = dir
	for _, s := range f.namesakes {
		s.followDirectory()
	}
}

func (f *follower) sockets() []int {
	var fds []int
	for _, s := range f.namesakes {
		fds = append(fds, s.socket)
	}
	return fds
}

// hear reads from a namesake. One that has been killed stays in the list, so that its program gets no other.
func (f *follower) hear(socket int) {
	for _, s := range f.namesakes {
		switch {
		case s.socket != socket:
		case !s.hear():
			f.dismiss(s)
		case s.program.leads:
			f.outer.lend(s.pid)
		}
	}
}

func (f *follower) dismiss(s *namesake) {
	if s.program.leads {
		f.outer.lend(0)
	}
	s.end()
}

func (f *follower) dismissAll() {
	for _, s := range f.namesakes {
		f.dismiss(s)
	}
	f.namesakes = nil
}
