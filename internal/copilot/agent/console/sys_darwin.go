package console

import "golang.org/x/sys/unix"

const (
	ioctlGetTermios = unix.TIOCGETA
	ioctlCountInput = 0x4004667f // FIONREAD
)

func flushInput(fd int) {
	const inputQueue = 1 // FREAD
	_ = unix.IoctlSetPointerInt(fd, unix.TIOCFLUSH, inputQueue)
}

// sessionOf is only needed with a sandbox, which Darwin does not have.
func sessionOf(int) int { return 0 }

// adoptOrphans does nothing, since Darwin has no way to. A daemon that leaves its session therefore outlives the job.
func adoptOrphans() {}

// processes reports every process as sleeping, since Darwin keeps that state only for threads.
func processes() []process {
	const zombieState = 5 // SZOMB
	var table []process
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, p := range all {
		pid := int(p.Proc.P_pid)
		session, _ := unix.Getsid(pid)
		table = append(table, process{
			pid:      pid,
			parent:   int(p.Eproc.Ppid),
			group:    int(p.Eproc.Pgid),
			session:  session,
			sleeping: true,
			zombie:   p.Proc.P_stat == zombieState,
		})
	}
	return table
}

// argsAndDir returns the arguments of a process. Its directory is not known here.
func argsAndDir(pid int) (args []string, dir string) {
	raw, _ := unix.SysctlRaw("kern.procargs2", pid)
	return parseProcArgs(raw), ""
}

// isBeingRead never knows, since Darwin does not show which system call a process is in.
func (c *Console) isBeingRead([]process) (reading, known bool) { return false, false }
