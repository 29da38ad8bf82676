package live

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Each shell listens at /tmp/copsh-UID/HOME-PID-NAME, where HOME is a hash of its home directory and NAME is random.
//
// The place depends on no variable but $HOME, since an editor starts its MCP servers with few others. It is not in the
// home, which may be shared with other hosts, or have a path that is too long for a socket's 104 bytes.

// socketDir returns the directory of this user's sockets.
func socketDir() string { return "/tmp/copsh-" + strconv.Itoa(os.Geteuid()) }

// makeDir makes a directory for sockets, unless there is one that is safe to use.
func makeDir(dir string) error {
	err := os.Mkdir(dir, 0o700)
	if err == nil {
		// The umask may have taken away the owner's own rights.
		err = os.Chmod(dir, 0o700)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return checkDir(dir)
}

// checkDir makes sure that only this user can enter a directory. Anybody could have made one of that name in /tmp.
func checkDir(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	owner := info.Sys().(*syscall.Stat_t).Uid
	if !info.IsDir() || int(owner) != os.Geteuid() || info.Mode().Perm() != 0o700 {
		return fmt.Errorf("%s is not a directory of yours with mode 700, so no shell listens there", dir)
	}
	return nil
}

// hashOfHome is the same for each spelling of a directory.
func hashOfHome(home string) string {
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		home = resolved
	}
	hash := fnv.New64a()
	hash.Write([]byte(filepath.Clean(home)))
	return fmt.Sprintf("%016x", hash.Sum64())
}

// Shell is the socket of a shell, which may have ended.
type Shell struct {
	// Name tells it from the other shells. A PID does not, since it outlasts exec and repeats in containers.
	Name string
	PID  int

	dir, homeHash string
}

// newAddress returns a socket's address for this process.
func newAddress(dir, home string) Shell {
	const nameLength = 6
	name := strings.ToLower(rand.Text()[:nameLength])
	return Shell{Name: name, PID: os.Getpid(), dir: dir, homeHash: hashOfHome(home)}
}

func (s Shell) path() string { return fmt.Sprintf("%s/%s-%d-%s", s.dir, s.homeHash, s.PID, s.Name) }

// shellsIn returns the sockets in a directory, of any home.
func shellsIn(dir string) ([]Shell, error) {
	err := checkDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	var shells []Shell
	for _, entry := range entries {
		parts := strings.Split(entry.Name(), "-")
		if len(parts) != 3 {
			continue
		}
		if pid, err := strconv.Atoi(parts[1]); err == nil {
			shells = append(shells, Shell{Name: parts[2], PID: pid, dir: dir, homeHash: parts[0]})
		}
	}
	return shells, err
}
