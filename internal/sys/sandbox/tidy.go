package sandbox

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

// plainSettings are those that git init, git clone and git remote write, none of which names a program. In the names
// that they are matched with, each slash is a dash.
const plainSettings = "core.repositoryformatversion core.filemode core.bare core.logallrefupdates core.ignorecase " +
	"core.symlinks core.worktree extensions.objectformat extensions.refstorage user.name user.email " +
	"branch.*.remote branch.*.merge remote.*.url remote.*.fetch submodule.*.url submodule.*.active"

// Tidy is called once the sandbox's programs have ended. No mount could guard a repository that they have made, so
// Tidy sets its hooks aside, and its settings unless they are plain. It also removes the placeholders. It returns a
// sentence for the user about each file that it has set aside, or could not.
func (p *Plan) Tidy() (notes []string) {
	defer p.removePlaceholders()
	var found survey
	found.walk(p.Project, isNeverSecret)
	for _, dir := range found.closed {
		if unix.Access(dir, unix.X_OK) == nil {
			notes = append(notes, dir+" cannot be listed, so it may have a new repository whose hooks would run.")
		}
	}
	for _, dir := range found.gitDirs {
		if slices.Contains(p.GitDirs, dir) {
			continue
		}
		notes = append(notes, disarm(dir)...)
		common := namedIn(dir, "commondir")
		if workdir.IsInside(common, p.Project) && !slices.Contains(p.GitDirs, common) {
			notes = append(notes, disarm(common)...)
		}
	}
	return notes
}

// disarm sets aside whatever in one of git's directories may run a program.
func disarm(dir string) (notes []string) {
	hooks, err := os.ReadDir(dir + "/hooks")
	isHook := func(entry fs.DirEntry) bool { return !strings.HasSuffix(entry.Name(), ".sample") }
	if slices.ContainsFunc(hooks, isHook) || err != nil && exists(dir+"/hooks") {
		notes = append(notes, setAside(dir+"/hooks"))
	}
	for _, file := range []string{dir + "/config", dir + "/config.worktree"} {
		all := gitdir.SettingsIn(file)
		plain := slices.DeleteFunc(slices.Clone(all), isNotPlain)
		// A file that gives no settings may be too large to read.
		if len(plain) < len(all) || len(all) == 0 && exists(file) && !isPlaceholder(file) {
			notes = append(notes, setAside(file))
			_ = writeNewFile(file, formatSettings(plain)) // git can do without it
		}
	}
	return notes
}

func isNotPlain(setting gitdir.Setting) bool {
	return !isListed(plainSettings, strings.ReplaceAll(setting.Name, "/", "-"))
}

// setAside renames a file, and says what came of that.
func setAside(path string) string {
	aside := path + ".untrusted"
	if exists(aside) {
		aside += "-" + rand.Text()
	}
	if err := os.Rename(path, aside); err != nil {
		return fmt.Sprintf("%s is new and may run programs. Look at it before you run git there: %v", path, err)
	}
	return fmt.Sprintf("%s is new and may run programs, so it is now %s.", path, aside)
}
