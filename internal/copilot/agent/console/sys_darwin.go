package console

import "golang.org/x/sys/unix"

const (
	getTermios = unix.TIOCGETA
	countInput = 0x4004667f // FIONREAD
)

func flushInput(fd int) {
	const input = 1 // FREAD
	_ = unix.IoctlSetPointerInt(fd, unix.TIOCFLUSH, input)
}

// adoptOrphans cannot be done here, so a daemon that leaves its session is lost sight of.
func adoptOrphans() {}

// processes takes each to sleep, since this system keeps that for threads alone.
func processes() (table []process) {
	const zombie = 5
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, p := range all {
		session, _ := unix.Getsid(int(p.Proc.P_pid))
		table = append(table, process{int(p.Proc.P_pid), int(p.Eproc.Ppid), int(p.Eproc.Pgid), session, true, p.Proc.P_stat == zombie})
	}
	return table
}

func describe(pid int) (args []string, dir string) {
	raw, _ := unix.SysctlRaw("kern.procargs2", pid)
	return parseProcArgs(raw), ""
}

func (c *Console) isRead([]process) (reads, known bool) { return false, false }
