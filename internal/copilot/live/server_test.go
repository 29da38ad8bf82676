package live

import (
	"errors"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"copsh/internal/copilot/transcript"
	"copsh/internal/dev/harness"
	"copsh/internal/secret"
)

// newDir returns a place for sockets, with a shorter path than t.TempDir has.
func newDir(t *testing.T) string {
	parent, err := os.MkdirTemp("/tmp", "live")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(parent) })
	return parent + "/sockets"
}

func start(t *testing.T, dir, home string, lines *transcript.Transcript) *Server {
	s := listenIn(dir, NewBoard(lines, true), home, "state")
	<-s.ready
	t.Cleanup(s.Close)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestADirectoryThatOthersControlIsNotUsed(t *testing.T) {
	cases := map[string]func(dir string) error{
		"open to all": func(dir string) error { return errors.Join(os.Mkdir(dir, 0o700), os.Chmod(dir, 0o755)) },
		"a link":      func(dir string) error { return os.Symlink(filepath.Dir(dir), dir) },
		"a file":      func(dir string) error { return os.WriteFile(dir, nil, 0o700) },
	}
	if os.Geteuid() == 0 {
		cases["another's"] = func(dir string) error { return errors.Join(os.Mkdir(dir, 0o700), os.Chown(dir, 1, 1)) }
	}
	for name, prepare := range cases {
		dir := newDir(t)
		must(t, prepare(dir))
		harness.Equal(t, name+": listener", start(t, dir, "/home", &transcript.Transcript{}).listener, nil)
		if _, err := findIn(dir, "/home"); err == nil {
			t.Errorf("%s: it was searched", name)
		}
	}
}

func TestAnySpellingOfALongHomeFindsTheShell(t *testing.T) {
	dir := newDir(t)
	home := t.TempDir() + "/" + strings.Repeat("long", 50)
	must(t, os.Mkdir(home, 0o700))
	must(t, os.Symlink(home, home+"2"))
	server := start(t, dir, home, &transcript.Transcript{})
	for spelling, want := range map[string]int{home: 1, home + "/": 1, home + "2": 1, home + "3": 0} {
		shells, err := findIn(dir, spelling)
		must(t, err)
		harness.Equal(t, "shells", len(shells), want)
	}
	server.Close()
	left, _ := os.ReadDir(dir)
	harness.Equal(t, "files that are left", len(left), 0)
}

func TestTheSocketOfAKilledShellIsRemoved(t *testing.T) {
	dir := newDir(t)
	start(t, dir, "/home", &transcript.Transcript{})
	asked, replaced, ofOtherHome := newAddress(dir, "/home"), newAddress(dir, "/home"), newAddress(dir, "/other")
	ofOtherHome.PID = math.MaxInt32
	for _, killed := range []Shell{asked, replaced, ofOtherHome} {
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: dir + "/draft"})
		must(t, err)
		listener.SetUnlinkOnClose(false)
		must(t, listener.Close())
		must(t, os.Rename(dir+"/draft", killed.path()))
	}

	_, _, err := asked.Lines()
	harness.Equal(t, "error", err, ErrEnded)
	removeStale(dir, "/home")
	shells, _ := shellsIn(dir)
	harness.Equal(t, "sockets", len(shells), 1)
}

func TestBadClientsKeepNobodyWaiting(t *testing.T) {
	dir := newDir(t)
	lines := &transcript.Transcript{}
	known := &secret.Masker{}
	known.Hide("hunter22")
	lines.LearnSecrets(known)
	server := start(t, dir, "/home", lines)
	for _, sent := range []string{"", "not JSON", `{"Operation":`} {
		conn, err := net.Dial("unix", server.path)
		must(t, err)
		defer conn.Close()
		_, err = conn.Write([]byte(sent))
		must(t, err)
	}

	shells, _ := findIn(dir, "/home")
	_, err := shells[0].ask(request{Operation: "later"})
	harness.Contains(t, err.Error(), "older copsh")
	// This is more than a socket holds.
	padding := strings.Repeat("a b\n", 200_000)
	masked, err := shells[0].Mask([]string{padding + "hunter22"})
	must(t, err)
	harness.Equal(t, "masked", masked[0] == padding+secret.Placeholder, true)
}
