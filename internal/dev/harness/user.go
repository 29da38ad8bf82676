package harness

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

const (
	// nobodyID is the user and the group of a home's programs when the tests run as root. It has an entry
	// in the list of users, without which some tools do not start.
	nobodyID = 65534
	// strangerID is a user who is not in the list of users, and owns nothing.
	strangerID = 61234
)

// AsRoot makes the home's programs run as root, for a test that cannot do without.
// It skips the test if the tests themselves do not run as root.
func (h *Home) AsRoot() {
	h.t.Helper()
	if os.Geteuid() != 0 {
		h.t.Skip("this test needs root")
	}
	h.giveTo(0)
	h.setSystemPath(os.Getenv("PATH"))
}

// AsRootIfOnlyRootHas skips the test unless the tools are installed, as Need does. If one of them is installed where
// only root can reach it, such as rustup or pyenv in root's home, it also calls AsRoot.
func (h *Home) AsRootIfOnlyRootHas(tools ...string) {
	h.t.Helper()
	Need(h.t, tools...)
	if os.Geteuid() != 0 {
		return
	}
	for _, tool := range tools {
		if !isPublic(findProgram(tool, publicPath())) {
			h.AsRoot()
			return
		}
	}
}

// Disown gives the home to a user who owns nothing else on the machine, and runs the home's programs as that user.
// It skips the test if the tests do not run as root.
func (h *Home) Disown() {
	h.t.Helper()
	if os.Geteuid() != 0 {
		h.t.Skip("only root can become a scratch user")
	}
	h.giveTo(strangerID)
}

// UID returns the id of the user as whom the home's programs run.
func (h *Home) UID() int {
	if h.user == nil {
		return os.Geteuid()
	}
	return int(h.user.Uid)
}

// TempDir returns a new directory outside the home, in which the home's programs can write.
func (h *Home) TempDir() string {
	h.t.Helper()
	dir := h.t.TempDir()
	h.Own(dir)
	return dir
}

// Own gives the home's user a file or a tree that the test has made by itself.
func (h *Home) Own(path string) {
	h.t.Helper()
	if h.user == nil {
		return
	}
	err := filepath.WalkDir(path, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return h.chown(path)
	})
	if err != nil {
		h.t.Fatal(err)
	}
}

// dropRoot gives a new home to nobody, so that a fault in a test or in copsh cannot harm the machine.
func (h *Home) dropRoot() {
	h.t.Helper()
	// Package testing keeps all of a test's temporary directories in one that is closed to others.
	err := os.Chmod(filepath.Dir(h.Dir), 0o755)
	if err != nil {
		h.t.Fatal(err)
	}
	h.giveTo(nobodyID)
	h.setSystemPath(publicPath())
}

func (h *Home) giveTo(id uint32) {
	h.t.Helper()
	h.user = &syscall.Credential{Uid: id, Gid: id}
	h.Own(h.Dir)
}

func (h *Home) chown(path string) error {
	if h.user == nil {
		return nil
	}
	return os.Lchown(path, int(h.user.Uid), int(h.user.Gid))
}

// ownStream gives the home's user a pipe or a terminal. Only its owner can open it again, as /dev/stdout does.
func (h *Home) ownStream(stream *os.File) {
	h.t.Helper()
	if h.user == nil {
		return
	}
	// A system whose pipes have no owner refuses this, and has no need of it.
	_ = stream.Chown(int(h.user.Uid), int(h.user.Gid))
}

// setSystemPath sets the part of PATH that follows the stubs.
func (h *Home) setSystemPath(path string) {
	h.path = h.programDir + ":" + path
	h.Env = slices.DeleteFunc(h.Env, func(entry string) bool { return strings.HasPrefix(entry, "PATH=") })
	h.Setenv("PATH=" + h.Dir + "/.stubs:" + h.path)
}

// publicPath returns PATH without the directories that are closed to other users. With one of those in it,
// a missing program would give "permission denied" in place of "not found".
var publicPath = sync.OnceValue(func() string {
	var public []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if isPublic(dir) {
			public = append(public, dir)
		}
	}
	return strings.Join(public, ":")
})

// isPublic reports whether a file exists, and any user may go through the directories that lead to it.
func isPublic(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	if err != nil || !filepath.IsAbs(path) {
		return false
	}
	return isSearchable(path) && isSearchable(target)
}

func isSearchable(path string) bool {
	const othersMaySearch = 0o001
	for path != "/" {
		info, err := os.Stat(path)
		if err != nil {
			return false
		}
		if info.IsDir() && info.Mode()&othersMaySearch == 0 {
			return false
		}
		path = filepath.Dir(path)
	}
	return true
}

// findProgram returns the first program of a name in a list of directories, or "". A path is returned as it is.
func findProgram(name, dirs string) string {
	if strings.Contains(name, "/") {
		return name
	}
	for _, dir := range filepath.SplitList(dirs) {
		path, err := exec.LookPath(dir + "/" + name)
		if err == nil {
			return path
		}
	}
	return ""
}
