// Package harness lets tests use copsh as people do: as a program, with a scratch home, on a real terminal,
// and with a model server on loopback. Only tests import it.
//
// A package's TestMain calls [Main], and each test starts with [NewHome]:
//
//	h := harness.NewHome(t)
//	h.Write(".bashrc", "alias hi='echo hello'")
//	term := h.Shell()
//	term.Check("hi", "hello\n")
//
// [Home.Run] runs a program without a terminal, and [Home.Model] gives the home a scripted model. skip.go has the
// reasons for which a test may be skipped.
package harness

import (
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"testing"
)

// Copsh is the path of the shell under test.
var Copsh string

// SharedDir is a directory in which the programs of every home may write, whichever user they run as.
// It lasts until the package's tests have ended.
var SharedDir string

// Main serves as TestMain, and does not return.
//
// The shell under test is a copy of the test binary, which calls shell in place of the tests when it is started under
// the name copsh or bash. That way the race detector and go test's cache both see the shell's code.
func Main(m *testing.M, shell func(args, environ []string) int) {
	self, err := os.Executable()
	if err != nil {
		panic(err)
	}
	name := filepath.Base(self)
	if name == "copsh" || name == "bash" {
		os.Exit(shell(os.Args, os.Environ()))
	}

	dir, err := os.MkdirTemp("", "copsh-test")
	if err != nil {
		panic(err)
	}
	if err := install(self, dir); err != nil {
		panic(err)
	}
	resetIgnoredSignals()
	hideInheritedDescriptors()
	raiseParallelismIfShort()

	status := m.Run()
	if reportRaces() {
		status = 1
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// install fills dir with Copsh, which is a copy of the test binary, with the stubs of machineStoppers and with
// SharedDir.
func install(testBinary, dir string) error {
	Copsh = filepath.Join(dir, "copsh")
	SharedDir = filepath.Join(dir, "shared")
	// The programs may run as another user.
	if err := os.Chmod(dir, 0o755); err != nil {
		return err
	}
	program, err := os.ReadFile(testBinary)
	if err != nil {
		return err
	}
	if err := writeProgram(Copsh, program); err != nil {
		return err
	}
	if err := writeStopperStubs(dir); err != nil {
		return err
	}
	if err := os.Mkdir(SharedDir, 0o700); err != nil {
		return err
	}
	return os.Chmod(SharedDir, os.ModeSticky|0o777)
}

// resetIgnoredSignals gives the tests' programs the default action for signals, even if the tests were started with
// some ignored, as under nohup. A child inherits an ignored signal, but starts with the default for a caught one.
func resetIgnoredSignals() {
	dropped := make(chan os.Signal, 1)
	// Go cannot tell whether the signals of job control are ignored, so they are always caught.
	signal.Notify(dropped, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU)
	for _, sig := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(sig) {
			signal.Notify(dropped, sig)
		}
	}
}

// hideInheritedDescriptors keeps the descriptors that the tests were started with from reaching their programs,
// where they would change which numbers a shell finds free.
func hideInheritedDescriptors() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}

// raiseParallelismIfShort runs more tests at once under -short, unless -parallel is given. The quick tests spend much
// of their time waiting for a terminal, which would leave the processors idle.
func raiseParallelismIfShort() {
	const name = "test.parallel"
	flag.Parse()
	isGiven := false
	flag.Visit(func(f *flag.Flag) {
		if f.Name == name {
			isGiven = true
		}
	})
	if testing.Short() && !isGiven {
		_ = flag.Set(name, strconv.Itoa(3*runtime.GOMAXPROCS(0)))
	}
}

// reportRaces prints what the race detector has found in the shells that the tests started, and reports whether there
// was anything.
func reportRaces() bool {
	paths, _ := filepath.Glob(filepath.Join(SharedDir, "race.*"))
	for _, path := range paths {
		report, _ := os.ReadFile(path)
		fmt.Printf("FAIL: a data race in the shell\n%s", report)
	}
	return len(paths) > 0
}
