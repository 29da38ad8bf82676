package probe

import (
	"context"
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
	"copsh/internal/sys/workdir"
)

// IsPortInUse reports whether something listens on a TCP port. It tries to bind the port and does not connect to it, so
// a server that is there notices nothing.
func IsPortInUse(port int) bool {
	addresses := []syscall.Sockaddr{
		&syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}},
		&syscall.SockaddrInet4{Port: port},                        // 0.0.0.0
		&syscall.SockaddrInet6{Port: port, Addr: [16]byte{15: 1}}, // ::1
		&syscall.SockaddrInet6{Port: port},                        // ::
	}
	for _, address := range addresses {
		if errors.Is(tryBind(address), syscall.EADDRINUSE) {
			return true
		}
	}
	return false
}

// tryBind binds a socket to an address, and closes it again.
func tryBind(address syscall.Sockaddr) error {
	family := syscall.AF_INET6
	if _, ok := address.(*syscall.SockaddrInet4); ok {
		family = syscall.AF_INET
	}
	// A program that started now would inherit the socket, and keep the port.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Socket(family, syscall.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	defer syscall.Close(fd)
	// Servers set this option too, so that connections which are still closing do not block the port.
	if err := syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1); err != nil {
		return err
	}
	return syscall.Bind(fd, address)
}

// PortOwner returns the process that listens on a port. Both results are "" if the user may not see that process.
func PortOwner(c cmdline.Command, port int) (pid, name string) {
	if runtime.GOOS == "linux" {
		return holderFromProc(port)
	}
	// With -Fpc, lsof prints lines such as "p1234" for the id and "cnode" for the command.
	args := []string{"-nP", "-iTCP:" + strconv.Itoa(port), "-sTCP:LISTEN", "-Fpc"}
	fields := "\n" + RunTool(context.Background(), c, "/", "/usr/sbin/lsof", args...)
	return plaintext.FirstMatch(`\np(\d+)`, fields), plaintext.FirstMatch(`\nc(.+)`, fields)
}

const procDir = workdir.Dir("/proc")

// holderFromProc looks for the process that has a descriptor for a socket which listens on the port.
func holderFromProc(port int) (pid, name string) {
	sockets := listeningSockets(port)
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, path := range descriptors {
		target, _ := os.Readlink(path)
		if sockets[target] {
			pid, _, _ = strings.Cut(strings.TrimPrefix(path, "/proc/"), "/")
			return pid, strings.TrimSpace(procDir.Read(pid, "comm"))
		}
	}
	return "", ""
}

// listeningSockets returns the sockets that listen on a port, named as in /proc/PID/fd: "socket:[12345]".
func listeningSockets(port int) map[string]bool {
	const (
		addressColumn = 1 // such as 0100007F:1F90 for 127.0.0.1:8080
		stateColumn   = 3
		inodeColumn   = 9
		stateListen   = "0A"
	)
	suffix := fmt.Sprintf(":%04X", port)
	sockets := map[string]bool{}
	for line := range strings.Lines(procDir.Read("net/tcp") + procDir.Read("net/tcp6")) {
		fields := strings.Fields(line)
		if len(fields) <= inodeColumn {
			continue
		}
		if fields[stateColumn] == stateListen && strings.HasSuffix(fields[addressColumn], suffix) {
			sockets["socket:["+fields[inodeColumn]+"]"] = true
		}
	}
	return sockets
}

// PortNumber returns the port at the end of an address such as "localhost:8000" or "8000", or 0.
func PortNumber(address string) int {
	port, _ := strconv.Atoi(address[strings.LastIndexByte(address, ':')+1:])
	return port
}
