package sandbox

import (
	"encoding/binary"
	"runtime"
	"slices"

	"golang.org/x/sys/unix"
)

// This file has the filter of system calls, a program in classic BPF that seccomp(2) describes.

// The offsets in struct seccomp_data. Those of the arguments are of their low halves, on a little-endian machine.
const (
	numberOffset    = 0
	archOffset      = 4
	firstArgOffset  = 16
	secondArgOffset = 24
)

type program []unix.SockFilter

// filter returns the program in the form that bubblewrap reads, or nil for a processor that it is not written for.
func filter() []byte {
	arches := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}
	arch, isKnown := arches[runtime.GOARCH]
	if !isKnown {
		return nil
	}
	const (
		x32Bit         = 0x40000000
		socketTypeMask = 0xf
	)
	allow := verdict(unix.SECCOMP_RET_ALLOW)
	deny := verdict(unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM))
	// A program that is told that a call does not exist uses an older one.
	missing := verdict(unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS))

	// A read-only mount does not stop connect(), and a filter cannot see its path. So no Unix socket can be made.
	socket := slices.Concat(load(firstArgOffset),
		ifEqual(unix.AF_INET, allow), ifEqual(unix.AF_INET6, allow), ifEqual(unix.AF_NETLINK, allow), deny)
	// A pair of datagram sockets could still send to any path.
	socketPair := slices.Concat(load(secondArgOffset), keepBits(socketTypeMask),
		ifEqual(unix.SOCK_STREAM, allow), ifEqual(unix.SOCK_SEQPACKET, allow), deny)
	// In a user namespace of its own, a program could rearrange the mounts.
	newProcess := slices.Concat(load(firstArgOffset), ifAnyBit(unix.CLONE_NEWUSER, deny), allow)

	whole := slices.Concat(
		ifEqual(unix.SYS_SOCKET, socket),
		ifEqual(unix.SYS_SOCKETPAIR, socketPair),
		ifEqual(unix.SYS_CLONE, newProcess),
		ifEqual(unix.SYS_UNSHARE, newProcess),
		// These take their arguments from memory, where a filter cannot look.
		ifEqual(unix.SYS_CLONE3, missing),
		ifEqual(unix.SYS_IO_URING_SETUP, missing),
		// The kernel's keyring may hold the user's credentials.
		ifEqual(unix.SYS_KEYCTL, missing),
		ifEqual(unix.SYS_ADD_KEY, missing),
		ifEqual(unix.SYS_REQUEST_KEY, missing),
		allow,
	)
	// The calls of 32-bit programs have other numbers.
	whole = slices.Concat(load(numberOffset), ifAnyBit(x32Bit, missing), whole)
	whole = slices.Concat(load(archOffset), ifEqual(arch, whole), verdict(unix.SECCOMP_RET_KILL_PROCESS))

	encoded, _ := binary.Append(nil, binary.NativeEndian, whole) // its size is fixed
	return encoded
}

func load(offset uint32) program {
	return program{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

func keepBits(mask uint32) program {
	return program{{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: mask}}
}

func verdict(action uint32) program { return program{{Code: unix.BPF_RET | unix.BPF_K, K: action}} }

func ifEqual(value uint32, then program) program { return branch(unix.BPF_JEQ, value, then) }

func ifAnyBit(bits uint32, then program) program { return branch(unix.BPF_JSET, bits, then) }

// branch runs a program, which has to end in a verdict, if a test of the loaded value holds.
func branch(test uint16, value uint32, then program) program {
	skip := unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: uint8(len(then))}
	return append(program{skip}, then...)
}
