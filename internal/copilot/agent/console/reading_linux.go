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

	"golang.org/x/sys/unix"

	"copsh/internal/plaintext"
)

// This file finds out whether a program is waiting for the terminal, either in read or in poll, select or epoll_wait.
// A thread is named by its directory, /proc/PID/task/TID.

// maxDescriptors is how many of the descriptors of one poll or select are looked at.
const maxDescriptors = 1024

// isBeingRead reports whether one of some processes is waiting for input from the terminal. If none is seen to, known
// says whether all of them could be inspected, which those of another user cannot.
func (c *Console) isBeingRead(running []process) (reading, known bool) {
	// A terminal lets one process read at a time, so even a read of no bytes is refused while another is under way.
	if _, err := unix.Read(c.slave, nil); errors.Is(err, unix.EAGAIN) {
		return true, true
	}
	known = true
	for _, p := range running {
		threads, _ := filepath.Glob(procDir(p.pid) + "/task/*")
		for _, thread := range threads {
			// For a blocked thread the file has the number of its system call, followed by the arguments.
			call := strings.Fields(readProcFile(thread + "/syscall"))
			if len(call) == 0 {
				known = false
			}
			for _, fd := range awaitedDescriptors(thread, call) {
				path, _ := os.Readlink(thread + "/fd/" + strconv.Itoa(fd))
				// Bubblewrap gives the terminal the name /dev/console, by which node opens it again.
				if path == c.slavePath || path == "/dev/tty" || path == "/dev/console" && c.plan != nil {
					return true, true
				}
			}
		}
	}
	return false, known
}

// awaitedDescriptors returns the descriptors on which a thread's system call waits for input.
func awaitedDescriptors(thread string, call []string) []int {
	if len(call) < 3 {
		return nil
	}
	arg1 := parseNumber(call[1])
	arg2 := parseNumber(call[2])
	switch modernSyscall(parseNumber(call[0])) {
	case unix.SYS_PPOLL:
		return pollDescriptors(thread, arg1, arg2)
	case unix.SYS_PSELECT6:
		return selectDescriptors(thread, arg1, arg2)
	case unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2:
		return epollDescriptors(thread, arg1)
	default:
		return nil
	}
}

// modernSyscall maps amd64's older ways to wait to the newer ones, whose first two arguments are the same. They are
// given by number because package unix has no names for them on arm64.
func modernSyscall(number int) int {
	const (
		amd64Poll      = 7
		amd64Select    = 23
		amd64EpollWait = 232
	)
	if runtime.GOARCH != "amd64" {
		return number
	}
	switch number {
	case amd64Poll:
		return unix.SYS_PPOLL
	case amd64Select:
		return unix.SYS_PSELECT6
	case amd64EpollWait:
		return unix.SYS_EPOLL_PWAIT
	default:
		return number
	}
}

// pollDescriptors reads an array of struct pollfd { int fd; short events; short revents; }.
func pollDescriptors(thread string, address, count int) []int {
	const (
		entrySize    = 8
		eventsOffset = 4
	)
	var fds []int
	array := readMemory(thread, address, min(count, maxDescriptors)*entrySize)
	for entry := range slices.Chunk(array, entrySize) {
		events := binary.NativeEndian.Uint16(entry[eventsOffset:])
		if events&unix.POLLIN != 0 {
			fds = append(fds, int(binary.NativeEndian.Uint32(entry)))
		}
	}
	return fds
}

// selectDescriptors reads an fd_set, which has one bit for each descriptor.
func selectDescriptors(thread string, count, address int) []int {
	const bitsPerByte = 8
	var fds []int
	size := (min(count, maxDescriptors) + bitsPerByte - 1) / bitsPerByte
	for i, bits := range readMemory(thread, address, size) {
		for bit := range bitsPerByte {
			if bits&(1<<bit) != 0 {
				fds = append(fds, i*bitsPerByte+bit)
			}
		}
	}
	return fds
}

// epollEntry matches a line of an epoll descriptor's fdinfo, such as "tfd:  5 events:  19 data: ...". The events are
// in hexadecimal, and an odd number has EPOLLIN. Those with eight digits are not matched: they are edge-triggered,
// which is how Go watches every file that it opens, whether or not it is reading it.
const epollEntry = `tfd: +(\d+) events: +[0-9a-f]{0,6}[13579bdf] `

func epollDescriptors(thread string, epollFD int) []int {
	var fds []int
	info := readProcFile(thread + "/fdinfo/" + strconv.Itoa(epollFD))
	for _, fd := range plaintext.AllMatches(epollEntry, info) {
		fds = append(fds, parseNumber(fd))
	}
	return fds
}

// readMemory returns some bytes of a thread's memory, or nil unless all of them can be read.
func readMemory(thread string, address, size int) []byte {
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
