package context

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

// generatedDirs are listed in a project's tree without their contents.
var generatedDirs = []string{"node_modules", ".venv", "__pycache__"}

// Project describes the project in a command's directory in about the given number of characters. Up to a third of
// them go to the tree of its files, and the rest to the starts of its README and its manifests.
func (b Builder) Project(here cmdline.Command, chars int) string {
	paths, complete := listTree(here, chars/3)
	slices.Sort(paths)
	text := "Files:\n" + b.Masker.Mask(strings.Join(paths, "\n")) + "\n"
	if !complete {
		text += "(There are more.)\n"
	}

	var keyFiles []string
	for _, path := range paths {
		if b.isKeyFile(here.Dir, path) {
			keyFiles = append(keyFiles, path)
		}
	}
	for i, path := range keyFiles {
		content := here.Dir.Read(path)
		if strings.Contains(content, "\x00") {
			continue
		}
		// Each file gets an equal share of what is left, so a short file leaves more for those after it.
		share := max(chars-len(text), 0) / (len(keyFiles) - i)
		text += "\n--- " + path + " ---\n" + b.keepStart(content, share) + "\n"
	}
	return text
}

// isKeyFile reports whether a file is the project's README or one of its manifests, and may be sent.
func (b Builder) isKeyFile(dir workdir.Dir, path string) bool {
	isReadme := strings.HasPrefix(strings.ToUpper(path), "README") && !strings.Contains(path, "/")
	if !isReadme && !b.isWatched(path) {
		return false
	}
	// A lockfile is long and says little.
	isLockfile := strings.Contains(path, "lock") || path == "go.sum"
	if isLockfile || secret.IsSecretFile(path) {
		return false
	}
	// A symbolic link could lead out of the project.
	info, err := os.Lstat(dir.Path(path))
	return err == nil && info.Mode().IsRegular()
}

// isWatched reports whether a plugin knows a file as a manifest or a lockfile.
func (b Builder) isWatched(path string) bool {
	for _, p := range b.Plugins {
		if slices.Contains(p.Watched, path) {
			return true
		}
	}
	return false
}

// listTree returns the paths that git would not ignore, with a slash after each directory. It goes breadth first, so
// if the paths do not all fit in the given number of characters, the deepest are the ones left out.
func listTree(here cmdline.Command, chars int) (paths []string, complete bool) {
	ignores := gitdir.NewIgnores(here)
	queue := []string{"."}
	for len(queue) > 0 {
		dir := queue[0]
		queue = queue[1:]
		for _, name := range here.Dir.List(dir) {
			path := filepath.Join(dir, name)
			info, err := os.Lstat(here.Dir.Path(path))
			if err != nil || name == ".git" || ignores.Has(path, info.IsDir()) {
				continue
			}
			if info.IsDir() {
				if !slices.Contains(generatedDirs, name) {
					queue = append(queue, path)
				}
				path += "/"
			}
			chars -= len(path) + len("\n")
			if chars < 0 {
				return paths, false
			}
			paths = append(paths, path)
		}
	}
	return paths, true
}
