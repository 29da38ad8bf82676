// Package imports reads the histories that zsh, fish and atuin have kept. It changes none of their files, and holds
// only one entry at a time.
//
// Start at [Find], and then [Source.Entries]. Each format has a file of its own.
package imports

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"copsh/internal/store"
)

// The names of the sources.
const (
	Zsh   = "zsh"
	Fish  = "fish"
	Atuin = "atuin"
)

// Source is the history of another program.
type Source struct {
	Name, Path string
	// read passes each entry of the file to yield, until that returns false.
	read func(path string, yield func(store.Entry) bool) error
}

// Env returns the value of a variable, or "".
type Env func(name string) string

// baseDir returns the directory in one of the XDG variables, or else its usual place in the home. All three programs
// use the same places on macOS as on Linux.
func (env Env) baseDir(variable, usual string) string {
	return cmp.Or(env(variable), filepath.Join(env("HOME"), usual))
}

func (env Env) dataDir() string   { return env.baseDir("XDG_DATA_HOME", ".local/share") }
func (env Env) configDir() string { return env.baseDir("XDG_CONFIG_HOME", ".config") }

// Find returns the sources that the user has. It is quick, since the only file that it opens has atuin's settings.
func Find(env Env) (found []Source) {
	for _, source := range []Source{findZsh(env), findFish(env), findAtuin(env)} {
		if source.Path != "" {
			found = append(found, source)
		}
	}
	return found
}

// lastWritten returns the one of some files that was written last, or "". An empty file does not count, and so nor
// does a FIFO or a link to /dev/null.
func lastWritten(paths ...string) (last string) {
	var lastInfo os.FileInfo
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || info.Size() == 0 || !filepath.IsAbs(path) {
			continue
		}
		if lastInfo == nil || info.ModTime().After(lastInfo.ModTime()) {
			last = path
			lastInfo = info
		}
	}
	return last
}

// Entries yields the lines of a source, the oldest first. After an error it yields nothing more.
func (s Source) Entries() iter.Seq2[store.Entry, error] {
	return func(yield func(store.Entry, error) bool) {
		wanted := true
		err := s.read(s.Path, func(e store.Entry) bool {
			if strings.TrimSpace(e.Line) != "" {
				wanted = yield(e, nil)
			}
			return wanted
		})
		if err != nil && wanted {
			yield(store.Entry{}, err)
		}
	}
}
