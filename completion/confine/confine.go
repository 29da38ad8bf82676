// Package confine keeps a completion that copsh has found by itself from running a folder's code. Such completions run
// `make -npq`, `./gradlew tasks` or `rake -T`, which is only right where the user has asked for them.
//
// It needs no list of dangerous programs. Any program runs in an empty directory, where it finds no project, and is
// refused if it lies in the folder or is told where that is. Only a few that just read, such as sed, and git with its
// helpers turned off, stay in the folder.
//
// Start at [Folder.Rules]. git.go has what is special to git.
package confine

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/probe"
	"copsh/internal/sys/workdir"
	"copsh/interp"
)

// readers are the programs that take no code or settings from their directory.
var readers = []string{
	"awk", "basename", "cat", "cut", "dirname", "egrep", "fgrep", "find", "gawk", "grep", "head", "jq", "ls", "mawk",
	"readlink", "realpath", "sed", "sort", "stat", "tail", "tar", "tr", "uniq", "unzip", "wc", "zipinfo",
}

// harmless are the readers that change nothing and start nothing, whatever their arguments.
var harmless = []string{"cat", "grep", "ls"}

// Folder is the directory in which a command is being completed, with the project that it belongs to.
type Folder struct {
	typed    cmdline.Command
	emptyDir workdir.Dir
}

// Around returns the folder of a command that is being typed.
func Around(typed cmdline.Command) Folder {
	return Folder{typed: typed, emptyDir: probe.EmptyDir()}
}

// Rules returns the confinement for the completion of the folder's command.
func (f Folder) Rules(deadline time.Time) interp.Confinement {
	return interp.Confinement{
		Deadline:  deadline,
		Variables: map[string]string{"PATH": probe.PathWithoutProject(f.typed)},
		EmptyDir:  string(f.emptyDir),
		MayStart:  f.mayStart,
		MaySource: func(path string) bool { return !f.Holds(path) },
	}
}

// Holds reports whether a file came with the folder, or is a link to one that did. The home directory is no project,
// but a script that lies right in it is still not an installed one.
func (f Folder) Holds(path string) bool {
	if holdsName(f.typed, path) {
		return true
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return false
	}
	physical := f.typed
	if dir, err := filepath.EvalSymlinks(string(f.typed.Dir)); err == nil {
		physical.Dir = workdir.Dir(dir)
	}
	return holdsName(physical, target)
}

func holdsName(c cmdline.Command, path string) bool {
	here := string(c.Dir)
	isRightHere := path == here || filepath.Dir(path) == here && !strings.HasPrefix(filepath.Base(path), ".")
	return isRightHere || probe.BelongsToProject(c, path)
}

func (f Folder) mayStart(launch *interp.Launch) bool {
	name := filepath.Base(launch.Path)
	switch {
	case f.Holds(launch.Path):
		return false
	case launch.IsImprovised && !slices.Contains(harmless, name):
		// The completions that Cobra writes use eval to run `tool __complete WORDS`.
		asksForWords := len(launch.Args) > 1 && strings.Contains(launch.Args[1], "complet")
		if !asksForWords || name != filepath.Base(f.typed.Arg(0)) {
			return false
		}
	case slices.Contains(readers, name) && !runsOtherCode(name, launch.Args):
		return true
	case name == "git" && disarmGit(launch):
		return true
	}
	if f.NamesAPlace() || slices.ContainsFunc(launch.Args[1:], f.leadsBack) {
		return false
	}
	launch.Dir = string(f.emptyDir)
	launch.Env = probe.ToolEnv(cmdline.Command{Dir: f.typed.Dir, Env: launch.Env}, f.emptyDir)
	return true
}

// runsOtherCode reports whether one of the readers is told to start a program, or to take its script from a file.
func runsOtherCode(name string, args []string) bool {
	c := cmdline.Command{Args: args}
	if name == "find" {
		return c.Has("-exec", "-execdir", "-ok", "-okdir")
	}
	return (name == "sed" || strings.HasSuffix(name, "awk")) && c.Has("-f", "--file")
}

// NamesAPlace reports whether the typed arguments name a file that a program would find even from the empty directory,
// as in `make -C ~/other`. That may be any folder, and a program may be told of it in ways that cannot be seen.
func (f Folder) NamesAPlace() bool {
	return slices.ContainsFunc(f.typed.Args[1:], func(word string) bool {
		isExpanded := strings.ContainsAny(word, "$`") || strings.HasPrefix(word, "~") || strings.Contains(word, "~/")
		isFound := slices.ContainsFunc(pathsIn(word), func(path string) bool { return f.emptyDir.Exists(path) })
		return isExpanded || isFound || strings.Contains(word, "../")
	})
}

// leadsBack reports whether an argument names the folder or one of its files, as "$PWD/Makefile" does.
func (f Folder) leadsBack(arg string) bool {
	return slices.ContainsFunc(pathsIn(arg), func(path string) bool {
		return f.emptyDir.Exists(path) && f.Holds(f.emptyDir.Path(path))
	})
}

// pathsIn returns the parts of a word that may be a path out of the directory: /srv in --root=/srv and in -C/srv.
func pathsIn(word string) (paths []string) {
	parts := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(" \t\n=:,;@'\"", r) })
	_, value, _ := strings.Cut(word, "=")
	for _, part := range append(parts, word, value) {
		if len(part) > len("-C") && part[0] == '-' {
			part = part[len("-C"):]
		}
		// A slash alone is the delimiter of a pattern more often than a place.
		if strings.Trim(part, "/") != "" && (part[0] == '/' || strings.Contains(part, "..")) {
			paths = append(paths, part)
		}
	}
	return paths
}
