package probe

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
)

// IsTaken reports whether something listens on a TCP port. It only binds, and so never takes a connection.
func IsTaken(port int) bool {
	for _, address := range []syscall.Sockaddr{
		&syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}, &syscall.SockaddrInet4{Port: port},
		&syscall.SockaddrInet6{Port: port, Addr: [16]byte{15: 1}}, &syscall.SockaddrInet6{Port: port},
	} {
		if errors.Is(bind(address), syscall.EADDRINUSE) {
			return true
		}
	}
	return false
}

func bind(address syscall.Sockaddr) error {
	family := syscall.AF_INET6
	if _, ok := address.(*syscall.SockaddrInet4); ok {
		family = syscall.AF_INET
	}
	// No program may be started while it could inherit the socket.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Socket(family, syscall.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	defer syscall.Close(fd)
	// As for a server, connections that are still closing do not count.
	if err := syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1); err != nil {
		return err
	}
	return syscall.Bind(fd, address)
}

// Holder returns the process that listens on a port. Both results are "" if it is not the user's to see.
func Holder(c cmdline.Command, port int) (pid, name string) {
	if runtime.GOOS != "linux" {
		fields := "\n" + output(c, "/usr/sbin/lsof", "-nP", "-iTCP:"+strconv.Itoa(port), "-sTCP:LISTEN", "-Fpc")
		return plaintext.FirstMatch(`\np(\d+)`, fields), plaintext.FirstMatch(`\nc(.+)`, fields)
	}
	const local, state, inode, listening = 1, 3, 9, "0A"
	sockets := map[string]bool{}
	for line := range strings.Lines(c.Dir.Read("/proc/net/tcp") + c.Dir.Read("/proc/net/tcp6")) {
		fields := strings.Fields(line)
		if len(fields) > inode && fields[state] == listening &&
			strings.HasSuffix(fields[local], fmt.Sprintf(":%04X", port)) {
			sockets["socket:["+fields[inode]+"]"] = true
		}
	}
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, path := range descriptors {
		if target, _ := os.Readlink(path); sockets[target] {
			pid = strings.Split(path, "/")[2]
			return pid, strings.TrimSpace(c.Dir.Read("/proc", pid, "comm"))
		}
	}
	return "", ""
}

// Number returns the port at the end of an address such as localhost:8000, or 0.
func Number(address string) int {
	port, _ := strconv.Atoi(address[strings.LastIndexByte(address, ':')+1:])
	return port
}
