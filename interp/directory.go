package interp

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"copsh/interp/vars"
)

// initDirectory sets $PWD and $OLDPWD for a new shell. An inherited $PWD is kept, with its symbolic links, if it
// names the current directory. An inherited $OLDPWD is kept if it names any directory.
func (sh *Shell) initDirectory() {
	sh.pwd = sh.proc.Dir()
	given := sh.Get("PWD")
	if given != sh.pwd && filepath.IsAbs(given) {
		// The physical directory is "" if it cannot be found out.
		if sh.pwd == "" || sh.sameFile(given, ".") {
			sh.pwd = filepath.Clean(given)
		}
	}
	sh.defineGlobal("PWD", vars.Text(sh.pwd), vars.Export)
	if old := sh.Get("OLDPWD"); old == "" || !sh.IsDir(old) {
		sh.defineGlobal("OLDPWD", vars.Variable{}, vars.Export)
	}
}

// Dir returns the current directory as `pwd` prints it, or if physical is set as `pwd -P` does.
func (sh *Shell) Dir(physical bool) string {
	if !physical {
		return sh.pwd
	}
	return sh.proc.Dir()
}

// Path turns a path as the script means it into one that this process can open. The two differ in a subshell that
// shares the process but has a directory of its own, so a builtin must pass every path through Path.
func (sh *Shell) Path(path string) string { return sh.proc.Path(path) }

// IsDir reports whether path is a directory.
func (sh *Shell) IsDir(path string) bool { return sh.fileKind(path) == unix.S_IFDIR }

// fileKind returns the type bits of a file's mode, or 0 if there is no such file.
func (sh *Shell) fileKind(path string) uint32 { return sh.proc.Kind(path) }

func (sh *Shell) sameFile(a, b string) bool {
	x, errX := os.Stat(sh.Path(a))
	y, errY := os.Stat(sh.Path(b))
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// Chdir changes the directory. An absolute path becomes the logical name, unless physical is set.
func (sh *Shell) Chdir(path string, physical bool) error {
	if err := sh.proc.Chdir(path); err != nil {
		return err
	}
	sh.pwd = path
	if physical || !filepath.IsAbs(path) {
		sh.pwd = sh.proc.Dir()
	}
	return nil
}

// DirStack returns the stack of pushd, with the current directory first.
func (sh *Shell) DirStack() []string { return append([]string{sh.pwd}, sh.dirStack...) }

// SetDirStack replaces the stack of pushd, apart from the current directory.
func (sh *Shell) SetDirStack(dirs []string) { sh.dirStack = dirs }

// ListDir returns the sorted paths in a directory, each starting with dir. That has to be "" or end in a slash, and may
// start with a tilde.
func (sh *Shell) ListDir(dir string) (paths []string) {
	entries, _ := os.ReadDir(sh.Path(sh.ExpandTilde(dir + ".")))
	for _, entry := range entries {
		paths = append(paths, dir+entry.Name())
	}
	return paths
}
