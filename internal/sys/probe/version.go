// Package probe asks the machine what checks need to know: the versions of tools, who holds a port, and what
// a manifest says.
package probe

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"copsh/internal/plaintext"
	"copsh/internal/sys"
	"copsh/internal/sys/cmdline"
)

// patience ends a tool that does not answer.
const patience = 5 * time.Second

// Stamp returns a text that changes when a file does, or "" if there is none.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
}

// isForeign reports whether a program came with the folder, and not with the machine or the user's home.
func isForeign(c cmdline.Command, path string) bool {
	inside := func(path, dir string) bool { return strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/") }
	for _, dir := range []string{string(c.Dir), c.Dir.Above(".git", "package.json", "pyproject.toml", "Cargo.toml", "go.mod")} {
		if dir != "" && !inside(c.Getenv("HOME"), dir) && inside(filepath.Clean(path), dir) {
			return true
		}
	}
	return !filepath.IsAbs(path) || strings.Contains(path, "/node_modules/.bin/")
}

// Version returns the version that a program prints for some arguments, or "". The program runs in the root
// directory, where no project's settings can make it run that project's code, and one that lies in the project
// is not run. The answer is cached until the program or a version manager's choice changes, and for a day at most.
func Version(c cmdline.Command, program string, args ...string) string {
	path := c.Which(program)
	if path == "" || isForeign(c, path) {
		return ""
	}
	home := c.Getenv("HOME")
	rustup, pyenv := cmp.Or(c.Getenv("RUSTUP_HOME"), home+"/.rustup"), cmp.Or(c.Getenv("PYENV_ROOT"), home+"/.pyenv")
	state := fmt.Sprintf("%x ", sha256.Sum224(fmt.Append(nil, time.Now().YearDay(), []string{
		Stamp(path), c.Getenv("PATH"), c.Getenv("RUSTUP_TOOLCHAIN"), c.Getenv("PYENV_VERSION"), Stamp(rustup + "/settings.toml"),
		Stamp(rustup + "/update-hashes"), Stamp(pyenv + "/version"), Stamp(home + "/.tool-versions"),
	})))
	dir := filepath.Join(cmp.Or(c.Getenv("XDG_CACHE_HOME"), home+"/.cache"), "copsh", "versions")
	file := filepath.Join(dir, fmt.Sprintf("%x", sha256.Sum224(fmt.Append(nil, path, args))))
	if rest, ok := strings.CutPrefix(c.Dir.Head(file), state); ok && strings.HasSuffix(rest, "\n") {
		return strings.TrimSpace(rest)
	}
	version := plaintext.FirstMatch(`(\d+\.\d+(?:\.\d+)?(?:(?:a|b|rc)\d+)?)`, output(c, path, args...))
	// Without a cache the tool is only asked more often.
	if version != "" && filepath.IsAbs(dir) && os.MkdirAll(dir, 0o700) == nil {
		_ = os.WriteFile(file, []byte(state+version+"\n"), 0o600)
	}
	return version
}

// output returns what a program of the machine prints, or "" if it fails.
func output(c cmdline.Command, path string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := sys.CommandContext(ctx, path, args...)
	// A shim would find the folder's programs first if they stayed in PATH.
	var safe []string
	for dir := range strings.SplitSeq(c.Getenv("PATH"), ":") {
		if !isForeign(c, dir+"/") {
			safe = append(safe, dir)
		}
	}
	// Asking must not download a toolchain.
	cmd.Env = slices.Concat(c.Env, []string{
		"PWD=/", "PATH=" + strings.Join(safe, ":"), "GOTOOLCHAIN=local", "RUSTUP_AUTO_INSTALL=0", "COREPACK_ENABLE_NETWORK=0",
	})
	cmd.Dir, cmd.SysProcAttr, cmd.WaitDelay = "/", &syscall.SysProcAttr{Setsid: true}, time.Second
	cmd.Cancel = func() error { return sys.SignalGroup(cmd.Process.Pid, syscall.SIGKILL) }
	printed, err := cmd.Output()
	if err != nil {
		return ""
	}
	return string(printed)
}

// IsShimmed reports whether a version manager picks a program's version for this folder by one of some files,
// so that Version does not tell it.
func IsShimmed(c cmdline.Command, program string, pins ...string) bool {
	path := c.Which(program)
	shim := strings.Contains(path, "/shims/") || strings.Contains(path, "/.volta/")
	return shim && c.Dir.Above(append(pins, ".tool-versions", "mise.toml", ".mise.toml")...) != ""
}

// Named puts a name before a version that is known.
func Named(name, version string) string {
	if version == "" {
		return ""
	}
	return name + " " + version
}
