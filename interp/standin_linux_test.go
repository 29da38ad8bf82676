package interp_test

import (
	"runtime"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"copsh/internal/dev/harness"
)

// refuseStandIns makes the kernel refuse, to this thread and all that it starts, a process that shares descriptors
// and is no thread. Darwin has no such process either, and nor do some emulators.
func refuseStandIns(t *testing.T) {
	// The thread is never unlocked, so it ends with the test.
	runtime.LockOSThread()
	const number, firstArgument = 0, 16 // offsets in struct seccomp_data
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: number},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_CLONE, Jf: 4},
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: firstArgument},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: unix.CLONE_THREAD, Jt: 2},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: unix.CLONE_FILES, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		t.Skipf("cannot filter system calls: %v", err)
	}
	_, _, errno := unix.Syscall(unix.SYS_PRCTL,
		unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(program)))
	if errno != 0 {
		t.Skipf("cannot filter system calls: %v", errno)
	}
}

func TestWithoutStandInsADoubtfulSubshellIsAProcess(t *testing.T) {
	refuseStandIns(t)
	// The first line finds out that there are none, which on Darwin is known from the start.
	const script = `(env true; env echo programs run)
		pid() { echo $BASHPID; }; c=pid; u=ulimit; t=trap
		for p in $(pid) $($c) $(eval pid) $(: | $c); do [[ $p != $$ ]] && echo own; done
		($u -n 40; sh -c 'ulimit -n')
		($t 'echo trapped' USR1; kill -USR1 $BASHPID; :)
		exec 3< <(echo ready; while :; do :; done); read -u3; kill $!; wait $!; echo $?
		mkdir a; (cd a; mv ../a ../b; touch f; ls)`
	got := harness.NewHome(t).Run(script, harness.Copsh)
	harness.Equal(t, "result", got, harness.Result{Stdout: "programs run\nown\nown\nown\nown\n40\ntrapped\n143\nf\n"})
}

// The shell learns that a stand-in has died a moment after the kernel has freed its pid. About one subshell in ten
// thousand gets to its next command within that moment, and only on a busy machine, so several shells run at once.
func TestASubshellRunsNothingAfterItsSIGKILL(t *testing.T) {
	harness.Endurance(t)
	const script = `for ((i = 0; i < 5000; i++)); do
			(trap 'echo exit trap' EXIT; kill -KILL $BASHPID; echo next command)
		done 2>/dev/null
		echo $?`
	const shells = 8
	const driver = `for _ in $(seq "$2"); do "$0" -c "$1" & done; wait`
	got := harness.NewHome(t).Run("", "/bin/sh", "-c", driver, harness.Copsh, script, strconv.Itoa(shells))
	harness.Equal(t, "result", got, harness.Result{Stdout: strings.Repeat("137\n", shells)})
}
