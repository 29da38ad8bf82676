package sandbox

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"copsh/internal/sys/workdir"
)

// ownDir holds the files that the sandbox adds. selfPath is a copy of this executable, so that it does not matter
// whether the real one is hidden, in the project, or has been replaced.
const (
	ownDir   = "/run/copsh"
	selfPath = ownDir + "/copsh"
)

// The descriptors that bubblewrap starts with, after the standard three. Those of [Plan.Inputs] come last.
const (
	// ChannelFD is the only one that the confined program gets. See [Plan.Start].
	ChannelFD = 3 + iota
	selfFD
	optionsFD
)

// isolation are the options that cut a program off from the machine, apart from its files.
var isolation = []string{
	"--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts",
	"--cap-drop", "ALL", "--new-session", "--die-with-parent",
}

// systemMounts are the options for the root, /dev and /proc.
var systemMounts = []string{"--ro-bind", "/", "/", "--dev", "/dev", "--tmpfs", "/dev/shm", "--proc", "/proc"}

// options are bubblewrap's options, with the contents of the descriptors that they name.
type options struct {
	args     []string
	contents [][]byte
}

func (o *options) add(args ...string) { o.args = append(o.args, args...) }

// descriptor returns the number of a descriptor from which bubblewrap can read some content.
func (o *options) descriptor(content []byte) string {
	o.contents = append(o.contents, content)
	return strconv.Itoa(optionsFD + len(o.contents))
}

// inputs returns the [Plan.Inputs] for a program that starts in a directory. The options are not on the command line,
// where other users could read the variables.
func (v view) inputs(dir string, environ []string) [][]byte {
	var o options
	o.add(isolation...)
	o.add("--seccomp", o.descriptor(filter()))
	o.add(systemMounts...)
	toClose := []string{"/dev"}
	// Root needs no capability to change the kernel's settings in /proc.
	if os.Geteuid() == 0 {
		toClose = append(toClose, "/proc")
	}

	// In this order a directory comes before what is in it.
	for _, path := range slices.Sorted(maps.Keys(v)) {
		if path == "/" || path == "/dev" || path == "/proc" {
			continue
		}
		v.addMount(&o, path)
		if v[path].kind == hidden {
			toClose = append(toClose, path)
		}
	}
	o.add("--perms", "0555", "--file", strconv.Itoa(selfFD), selfPath)
	for _, path := range toClose {
		o.add("--remount-ro", path)
	}

	o.add("--chdir", dir)
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		o.add("--setenv", name, value)
	}
	return append([][]byte{[]byte(strings.Join(o.args, "\x00") + "\x00")}, o.contents...)
}

func (v view) addMount(o *options, path string) {
	switch m := v[path]; m.kind {
	case readOnly:
		o.add("--ro-bind", path, path)
	case writable:
		// A directory could be renamed with the guarded files in it, and another put in its place, unless something is
		// mounted on it. But files cannot be renamed or linked from one mount to another. So the directories are
		// mounted on, and those mounts are then buried under a second one of the whole.
		o.add("--bind", path, path)
		for _, dir := range v.dirsToPin(path) {
			o.add("--bind", dir, dir)
		}
		o.add("--bind", path, path)
	case hidden, scratch:
		o.add("--tmpfs", path)
	case replaced:
		o.add("--ro-bind-data", o.descriptor([]byte(m.text)), path)
	case link:
		// The directory that has the link may have been shown since.
		if !v.shows(filepath.Dir(path)) {
			o.add("--symlink", m.text, path)
		}
	}
}

// dirsToPin returns the directories between a writable one and the mounts inside it.
func (v view) dirsToPin(top string) []string {
	dirs := map[string]bool{}
	for path := range v {
		for dir := filepath.Dir(path); dir != top && workdir.IsInside(dir, top); dir = filepath.Dir(dir) {
			dirs[dir] = true
		}
	}
	return slices.Sorted(maps.Keys(dirs))
}
