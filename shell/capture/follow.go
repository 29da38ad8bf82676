package capture

import (
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// The relay polls the inner foreground soon after any activity, and less and less often while there is none.
const (
	minPollInterval = 50 * time.Millisecond
	maxPollInterval = time.Second
)

// maxNamesakes is how many of one job's programs are shown.
const maxNamesakes = 4

// follower shows on the outer terminal which program runs on the inner one, and in which directory. tmux, `ps -t` and
// terminal emulators look only at the outer terminal, for example to name a window or to open a new pane in the same
// directory. It needs /proc, and does nothing without that.
//
// Each program is shown by a [namesake]. The relay does not take the name itself, or `pkill -9 vim` would kill it and
// so close the user's terminal.
type follower struct {
	outer     *outerTerminal
	namesakes []*namesake
	lastSeen  []program // the foreground at the last poll
	dir       string    // the directory that the relay has last changed to

	interval time.Duration
	nextPoll time.Time
}

func (f *follower) untilNextPoll() time.Duration { return max(time.Until(f.nextPoll), 0) }

func (f *follower) pollSoon() {
	f.interval = minPollInterval
	if f.untilNextPoll() > f.interval {
		f.nextPoll = time.Now().Add(f.interval)
	}
}

// follow polls the foreground. It starts a namesake only for a program that was also there at the last poll, so
// that short commands cost nothing.
func (r *relay) follow() {
	f := &r.follower
	running := r.prune()
	for _, p := range running {
		hasNamesake := slices.ContainsFunc(f.namesakes, func(s *namesake) bool { return s.program == p })
		if !hasNamesake && slices.Contains(f.lastSeen, p) {
			f.namesakes = append(f.namesakes, startNamesake(p))
		}
	}
	if f.interval == 0 || !slices.Equal(running, f.lastSeen) {
		f.interval = minPollInterval
	} else {
		f.interval = min(2*f.interval, maxPollInterval)
	}
	f.lastSeen = running
	f.nextPoll = time.Now().Add(f.interval)
}

// catchUp updates the namesakes and the directory without waiting for the next poll. It is called for each request
// of a shell, so that the next command does not find a namesake of the last one.
func (r *relay) catchUp() {
	if len(r.follower.namesakes) > 0 {
		r.prune()
	} else {
		r.follower.followDirectory(r.foregroundGroup())
	}
	r.follower.pollSoon()
}

// prune stops the namesakes of programs that have left the foreground, and returns the programs that are in it.
func (r *relay) prune() []program {
	f := &r.follower
	group := r.foregroundGroup()
	f.followDirectory(group)
	running := r.foregroundPrograms(group)
	f.namesakes = slices.DeleteFunc(f.namesakes, func(s *namesake) bool {
		if slices.Contains(running, s.program) {
			return false
		}
		f.stopNamesake(s)
		// The namesake may have been sent a SIGWINCH too late to pass it on.
		r.size.update()
		return true
	})
	return running
}

// foregroundGroup returns the inner terminal's foreground process group, or 0.
func (r *relay) foregroundGroup() int {
	group, _ := unix.IoctlGetInt(r.masterFD, unix.TIOCGPGRP)
	return max(group, 0)
}

// foregroundPrograms returns the programs of a group that should have namesakes. That is the group's leader, and
// while the terminal reads key by key, the other members too. So it finds the editor under `git commit` and the pager
// in `ls | less`, but not each compiler of a build. A copsh needs no namesake, since the relay has the same name.
func (r *relay) foregroundPrograms(group int) []program {
	if group == 0 {
		return nil
	}
	pids := []int{group}
	modes, err := sys.TerminalModes(int(r.slave.Fd()))
	if err == nil && modes.Lflag&unix.ICANON == 0 {
		pids = append(pids, otherMembers(r.shell, group)...)
	}
	ownName := programOf(os.Getpid()).name
	var programs []program
	for _, pid := range pids {
		p := programOf(pid)
		p.isLeader = pid == group
		isCopsh := p.name == ownName || p.isStartingCopsh()
		if p.command != "" && !isCopsh && len(programs) < maxNamesakes {
			programs = append(programs, p)
		}
	}
	return programs
}

// followDirectory changes to the working directory of a process, and has the namesakes do the same.
func (f *follower) followDirectory(pid int) {
	link := procFile(pid, "cwd")
	dir, err := os.Readlink(link)
	if err != nil || dir == f.dir {
		return
	}
	if err := os.Chdir(link); err != nil {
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

// handleNotice reads from a namesake's socket. Once the namesake of a group's leader has its name, it is put in the
// foreground. One that has been killed stays in the list, so that it is not started again.
func (f *follower) handleNotice(socket int) {
	for _, s := range f.namesakes {
		if s.socket != socket {
			continue
		}
		alive := s.readNotices()
		if !alive {
			f.stopNamesake(s)
		} else if s.program.isLeader {
			f.outer.setForegroundGroup(s.pid)
		}
	}
}

func (f *follower) stopNamesake(s *namesake) {
	if s.program.isLeader {
		f.outer.setForegroundGroup(0)
	}
	s.stop()
}

func (f *follower) stopNamesakes() {
	for _, s := range f.namesakes {
		f.stopNamesake(s)
	}
	f.namesakes = nil
}
