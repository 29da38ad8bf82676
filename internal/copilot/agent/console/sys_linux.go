package console

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	ioctlGetTermios = unix.TCGETS
	ioctlCountInput = unix.TIOCINQ
)

func flushInput(fd int) { _ = unix.IoctlSetInt(fd, unix.TCFLSH, unix.TCIFLUSH) }

// sessionOf returns the id of the session whose controlling terminal a pty is, or 0.
func sessionOf(master int) int {
	session, _ := unix.IoctlGetInt(master, unix.TIOCGSID)
	return session
}

// adoptOrphans makes this process the parent of any descendant whose own parent ends. Even a daemon, which leaves its
// parent and its session, can then be found and ended.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

func procDir(pid int) string { return "/proc/" + strconv.Itoa(pid) }

// readProcFile returns a file of /proc, or "" if its process has gone or belongs to another user.
func readProcFile(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

// parseNumber reads a decimal number, or a hexadecimal one that starts with 0x. Anything else gives 0.
func parseNumber(text string) int {
	n, _ := strconv.ParseUint(text, 0, 64)
	return int(n)
}

func processes() []process {
	var table []process
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid := parseNumber(entry.Name())
		if pid <= 0 {
			continue
		}
		// The file starts "PID (NAME) STATE PARENT GROUP SESSION", and the name may have spaces and parentheses.
		stat := readProcFile(procDir(pid) + "/stat")
		fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
		if len(fields) < 4 {
			continue
		}
		state := fields[0]
		table = append(table, process{
			pid:      pid,
			parent:   parseNumber(fields[1]),
			group:    parseNumber(fields[2]),
			session:  parseNumber(fields[3]),
			sleeping: state != "R" && state != "D", // running, or waiting for a disk
			zombie:   state == "Z",
		})
	}
	return table
}

// argsAndDir returns the arguments of a process, without any empty ones, and its working directory.
func argsAndDir(pid int) (args []string, dir string) {
	dir, _ = os.Readlink(procDir(pid) + "/cwd")
	args = strings.FieldsFunc(readProcFile(procDir(pid)+"/cmdline"), func(r rune) bool { return r == 0 })
	return args, dir
}
