package console

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"copsh/internal/plaintext"

	"golang.org/x/sys/unix"
)

const (
	getTermios = unix.TCGETS
	countInput = unix.TIOCINQ
)

func flushInput(fd int) { _ = unix.IoctlSetInt(fd, unix.TCFLSH, unix.TCIFLUSH) }

// adoptOrphans keeps even a daemon, which has left its parent and its session, below this process.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// fact returns a file of /proc, or "" if its process has gone or is another user's.
func fact(path ...string) string {
	content, _ := os.ReadFile(filepath.Join(path...))
	return string(content)
}

func directory(pid int) string { return "/proc/" + strconv.Itoa(pid) }

func number(text string) int {
	n, _ := strconv.ParseUint(text, 0, 64)
	return int(n)
}

func processes() (table []process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid := number(entry.Name()); pid > 0 {
			// The name, in parentheses, may hold anything.
			stat := fact(directory(pid), "stat")
			if f := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:]); len(f) > 3 {
				table = append(table, process{pid, number(f[1]), number(f[2]), number(f[3]), f[0] != "R" && f[0] != "D", f[0] == "Z"})
			}
		}
	}
	return table
}

func describe(pid int) (args []string, dir string) {
	dir, _ = os.Readlink(directory(pid) + "/cwd")
	return strings.FieldsFunc(fact(directory(pid), "cmdline"), func(r rune) bool { return r == 0 }), dir
}

// isRead reports whether a process waits for the terminal, and whether that could be seen of each.
func (c *Console) isRead(running []process) (reads, known bool) {
	// A terminal lets one process read at a time, so a read of nothing is refused while any other is under way.
	if _, err := unix.Read(c.slave, nil); errors.Is(err, unix.EAGAIN) {
		return true, true
	}
	known = true
	for _, p := range running {
		threads, _ := filepath.Glob(directory(p.pid) + "/task/*")
		for _, thread := range threads {
			call := strings.Fields(fact(thread, "syscall"))
			known = known && len(call) > 0
			if len(call) > 2 && slices.ContainsFunc(awaited(thread, number(call[0]), number(call[1]), number(call[2])), func(fd int) bool {
				path, _ := os.Readlink(thread + "/fd/" + strconv.Itoa(fd))
				return path == c.files[1].Name() || path == "/dev/tty"
			}) {
				return true, true
			}
		}
	}
	return false, known
}

// awaited returns the descriptors that a thread waits to read, given the system call that it is in and two arguments.
func awaited(thread string, call, first, second int) (fds []int) {
	// Only amd64 still has the older poll, select and epoll_wait.
	if newer, ok := map[int]int{7: unix.SYS_PPOLL, 23: unix.SYS_PSELECT6, 232: unix.SYS_EPOLL_PWAIT}[call]; ok && runtime.GOARCH == "amd64" {
		call = newer
	}
	const most, entrySize = 1024, 8
	switch call {
	case unix.SYS_PPOLL:
		for entry := range slices.Chunk(memory(thread, first, min(second, most)*entrySize), entrySize) {
			if binary.NativeEndian.Uint16(entry[4:])&unix.POLLIN != 0 {
				fds = append(fds, int(binary.NativeEndian.Uint32(entry)))
			}
		}
	case unix.SYS_PSELECT6:
		for i, bits := range memory(thread, second, (min(first, most)+7)/8) {
			for bit := range 8 {
				if bits>>bit&1 != 0 {
					fds = append(fds, i*8+bit)
				}
			}
		}
	case unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2:
		// Go watches each file that it opens, by edges and whether or not it is being read.
		for _, entry := range plaintext.AllMatches(`tfd: +(\d+) events: +[0-9a-f]{0,6}[13579bdf] `, fact(thread, "fdinfo", strconv.Itoa(first))) {
			fds = append(fds, number(entry))
		}
	}
	return fds
}

// memory returns all of some bytes of a thread's, or none.
func memory(thread string, address, size int) []byte {
	file, err := os.Open(thread + "/mem")
	if err != nil {
		return nil
	}
	defer file.Close()
	content := make([]byte, max(size, 0))
	if _, err := file.ReadAt(content, int64(address)); err != nil {
		return nil
	}
	return content
}
