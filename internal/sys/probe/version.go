// Package probe finds out what the plugins' checks need to know about the machine: the version of a tool, which
// port a server will want and who holds it, and what a manifest says. It never runs a project's own code. Start at
// [Version] and [IsPortInUse].
package probe

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
)

// versionNumber matches 1.22, 20.11.1 and 3.13.0rc2.
const versionNumber = `(\d+\.\d+(?:\.\d+)?(?:(?:a|b|rc)\d+)?)`

// Stamp returns a text that changes when a file does, or "" if there is no such file.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
}

// Version returns the version that a program prints when given some arguments, or "".
//
// A project that has just been cloned must not be able to run code this way. So the program runs in the root
// directory, away from the project's settings, and a program that lies inside the project is not run at all.
//
// The answer is cached until the program or a version manager's choice changes, and for a day at most.
func Version(c cmdline.Command, program string, args ...string) string {
	path := c.Which(program)
	if path == "" || BelongsToProject(c, path) {
		return ""
	}
	// A cache file is one line: the state that it is valid for, and the version.
	state := toolState(c, path) + " "
	cacheDir := filepath.Join(cmp.Or(c.Getenv("XDG_CACHE_HOME"), c.Getenv("HOME")+"/.cache"), "copsh", "versions")
	cacheFile := filepath.Join(cacheDir, hash(path, args))
	cached, isCurrent := strings.CutPrefix(c.Dir.Head(cacheFile), state)
	if isCurrent && strings.HasSuffix(cached, "\n") {
		return strings.TrimSpace(cached)
	}

	version := plaintext.FirstMatch(versionNumber, RunTool(context.Background(), c, "/", path, args...))
	if version == "" || !filepath.IsAbs(cacheDir) {
		return version
	}
	// If the cache cannot be written, the tool is only asked more often.
	if err := os.MkdirAll(cacheDir, 0o700); err == nil {
		_ = os.WriteFile(cacheFile, []byte(state+version+"\n"), 0o600)
	}
	return version
}

// toolState returns a hash of the date, and of all that decides which version the program at path turns out to be.
func toolState(c cmdline.Command, path string) string {
	home := c.Getenv("HOME")
	rustup := cmp.Or(c.Getenv("RUSTUP_HOME"), home+"/.rustup")
	pyenv := cmp.Or(c.Getenv("PYENV_ROOT"), home+"/.pyenv")
	return hash(time.Now().YearDay(), []string{
		Stamp(path),
		c.Getenv("PATH"),
		c.Getenv("RUSTUP_TOOLCHAIN"),
		c.Getenv("PYENV_VERSION"),
		Stamp(rustup + "/settings.toml"),
		Stamp(rustup + "/update-hashes"),
		Stamp(pyenv + "/version"),
		Stamp(home + "/.tool-versions"),
	})
}

func hash(values ...any) string {
	return fmt.Sprintf("%x", sha256.Sum224(fmt.Append(nil, values...)))
}

// IsShimmed reports whether a version manager such as pyenv, asdf or Volta chooses a program's version for this
// directory, by one of pinFiles or by a file of asdf's or mise's. [Version] would then give the wrong answer, since it
// runs the program elsewhere.
func IsShimmed(c cmdline.Command, program string, pinFiles ...string) bool {
	path := c.Which(program)
	isShim := strings.Contains(path, "/shims/") || strings.Contains(path, "/.volta/")
	return isShim && c.Dir.Above(append(pinFiles, ".tool-versions", "mise.toml", ".mise.toml")...) != ""
}

// NameWithVersion returns a text such as "node 20.11.1", or "" if the version is not known.
func NameWithVersion(name, version string) string {
	if version == "" {
		return ""
	}
	return name + " " + version
}
