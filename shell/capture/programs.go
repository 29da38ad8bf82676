package capture

import (
	"os"
	"strconv"
	"strings"
	"syscall"
)

// program is a process on the inner terminal, as /proc describes it.
type program struct {
	pid      int
	name     string // what ps and pgrep call it
	command  string // its argv[0], which tmux shows; empty if it has ended
	isLeader bool   // whether it leads the foreground group
}

func procFile(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// readProc returns the start of a file of /proc, or "" if the process has gone.
func readProc(pid int, name string) string {
	fd, err := syscall.Open(procFile(pid, name), syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer syscall.Close(fd)
	var content [512]byte
	n, err := syscall.Read(fd, content[:])
	if err != nil {
		return ""
	}
	return string(content[:n])
}

// programOf describes a process. The arguments are left out, so that a namesake does not have them: a script that
// looks for other copies of itself with `pgrep -f` must not find one.
func programOf(pid int) program {
	command, _, _ := strings.Cut(readProc(pid, "cmdline"), "\x00")
	name := strings.TrimSuffix(readProc(pid, "comm"), "\n")
	return program{pid: pid, name: name, command: command}
}

// isStartingCopsh reports whether the program is this executable, started again and not yet under its proper name.
// The system calls such a process exe, after /proc/self/exe, and on a busy machine that can last for several polls.
func (p program) isStartingCopsh() bool {
	if p.name != "exe" {
		return false
	}
	itsFile, _ := os.Readlink(procFile(p.pid, "exe"))
	ownFile, _ := os.Readlink(procFile(os.Getpid(), "exe"))
	return itsFile == ownFile
}

// otherMembers returns the descendants of a process that are in a group and do not lead it, the nearest first.
func otherMembers(ancestor, group int) []int {
	const maxVisits = 32
	var members []int
	queue := []int{ancestor}
	for i := 0; i < len(queue) && i < maxVisits; i++ {
		pid := queue[i]
		itsGroup, _ := syscall.Getpgid(pid)
		if itsGroup == group && pid != group {
			members = append(members, pid)
		}
		queue = append(queue, children(pid)...)
	}
	return members
}

// children returns the children of a process. /proc lists each under the thread that started it.
func children(pid int) []int {
	var pids []int
	threads, _ := os.ReadDir(procFile(pid, "task"))
	for _, thread := range threads {
		for field := range strings.FieldsSeq(readProc(pid, "task/"+thread.Name()+"/children")) {
			child, err := strconv.Atoi(field)
			if err == nil {
				pids = append(pids, child)
			}
		}
	}
	return pids
}
