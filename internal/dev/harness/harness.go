// Package harness lets tests use copsh as people do: as a program, with a scratch home, on a real terminal,
// and with a model server on loopback. Only tests import it.
package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience only ends a test that would otherwise hang.
const patience = 3 * time.Minute

// Copsh is the path of the shell under test.
var Copsh string

// SharedDir is where the programs of every home may write, whoever they run as. It lasts until Main returns.
var SharedDir string

// Main serves as TestMain. The shell under test is a copy of the test's own executable, which acts as
// copsh under that name or bash's, so that the race detector and the test cache both see the shell's code.
func Main(m *testing.M, shell func(args, environ []string) int) {
	self, err := os.Executable()
	if name := filepath.Base(self); name == "copsh" || name == "bash" {
		os.Exit(shell(os.Args, os.Environ()))
	}
	dir, dirErr := os.MkdirTemp("", "copsh-test")
	program, readErr := os.ReadFile(self)
	Copsh = filepath.Join(dir, "copsh")
	if err := errors.Join(err, dirErr, readErr, os.Chmod(dir, 0o755), os.WriteFile(Copsh, program, 0o755)); err != nil {
		panic(err)
	}
	SharedDir = filepath.Join(dir, "shared")
	err = errors.Join(writeStopperStubs(dir), os.Mkdir(SharedDir, 0o700), os.Chmod(SharedDir, os.ModeSticky|0o777))
	if err != nil {
		panic(err)
	}
	// Programs start with the default for a signal that is caught here, even if the tests were started to ignore it.
	// Go cannot tell whether the stopping ones are ignored.
	dropped := make(chan os.Signal, 1)
	signal.Notify(dropped, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU)
	for _, sig := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(sig) {
			signal.Notify(dropped, sig)
		}
	}
	// Descriptors that the tests were started with would change which ones a shell finds free.
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	status := m.Run()
	races, _ := filepath.Glob(filepath.Join(SharedDir, "race.*"))
	for _, path := range races {
		report, _ := os.ReadFile(path)
		fmt.Printf("FAIL: a data race in the shell\n%s", report)
		status = 1
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// Need skips a test unless some programs or files are installed. Where REQUIRE_TOOLS is set, as in CI, it fails it.
func Need(t testing.TB, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		_, err := exec.LookPath(tool)
		if filepath.IsAbs(tool) {
			_, err = os.Stat(tool)
		}
		if err != nil && os.Getenv("REQUIRE_TOOLS") != "" {
			t.Fatalf("%s is not installed", tool)
		} else if err != nil {
			t.Skipf("%s is not installed", tool)
		}
	}
}

// Home is a scratch home directory, which is also where commands start.
type Home struct {
	Dir string
	Env []string
	// Patience is how long a program may run.
	Patience time.Duration

	t          testing.TB
	user       *syscall.Credential // nil unless the tests run as root
	programDir string
	path       string // PATH without ~/.stubs
}

// NewHome returns an empty home. Its PATH starts with ~/.stubs, then copsh and stubs for the commands that stop
// a machine. Its model's address leads nowhere. When the tests run as root, its programs run as nobody.
func NewHome(t testing.TB) *Home {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := &Home{Dir: dir, Patience: patience, t: t, programDir: programDir(t), Env: []string{
		"HOME=" + dir, "LANG=C.UTF-8", "TERM=xterm-256color",
		"COPSH_BASE_URL=http://127.0.0.1:1", "GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(SharedDir, "race"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
		"npm_config_update_notifier=false", "npm_config_offline=true", "CARGO_NET_OFFLINE=true",
		"DOCKER_HOST=unix://" + dir + "/docker.sock", "GOPROXY=off", "GOTOOLCHAIN=local", "RUSTUP_AUTO_INSTALL=0",
		"PIP_NO_INDEX=1", "PIP_DISABLE_PIP_VERSION_CHECK=1",
	}}
	// These tools find their installation through the real home.
	home, _ := os.UserHomeDir()
	for name, usual := range map[string]string{"RUSTUP_HOME": ".rustup", "PYENV_ROOT": ".pyenv"} {
		value, set := os.LookupEnv(name)
		if !set {
			value = filepath.Join(home, usual)
		}
		h.Env = append(h.Env, name+"="+value)
	}
	h.setSystemPath(os.Getenv("PATH"))
	if os.Geteuid() == 0 {
		h.dropRoot()
	}
	return h
}

// Setenv adds entries of the form NAME=value, which override earlier ones.
func (h *Home) Setenv(entries ...string) { h.Env = append(h.Env, entries...) }

// Write makes a file, and the directories above it.
func (h *Home) Write(name, content string) {
	h.t.Helper()
	path := filepath.Join(h.Dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		h.t.Fatal(err)
	}
	for ; strings.HasPrefix(path, h.Dir+"/"); path = filepath.Dir(path) {
		err := h.chown(path)
		if err != nil {
			h.t.Fatal(err)
		}
	}
}

// Copy writes a file of the test's own into the home. The home's user may not be able to reach the original.
func (h *Home) Copy(from, name string) {
	h.t.Helper()
	content, err := os.ReadFile(from)
	if err != nil {
		h.t.Fatal(err)
	}
	h.Write(name, string(content))
}

// Read returns the content of a file, or "" if there is none.
func (h *Home) Read(name string) string {
	content, _ := os.ReadFile(filepath.Join(h.Dir, name))
	return string(content)
}

// Exists reports whether there is a file of some kind.
func (h *Home) Exists(name string) bool {
	_, err := os.Lstat(filepath.Join(h.Dir, name))
	return err == nil
}

// Stub puts on PATH a program that logs its arguments to ~/NAME.log, and then runs a script.
func (h *Home) Stub(name, script string) {
	h.t.Helper()
	// Another process writes it: a file that this one held open could be busy in a child of a parallel test.
	h.Write(".stubs/source", "#!/bin/sh\necho \"$*\" >>\"$HOME/"+name+".log\"\n"+script+"\n")
	h.Prepare("cd .stubs && cp source " + name + " && chmod +x " + name + " && rm source")
}

// Equal fails a test unless it got what it wants.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got\n%v\nwant\n%v", what, got, want)
	}
}

// Contains fails a test unless a text holds each part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// Lacks fails a test if a text holds any part.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}
