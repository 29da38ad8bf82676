package files

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/workdir"
)

// readers complain of nothing but their files, so they need no output to tell.
const readers = "cd pushd ls cat less more head tail wc source ."

// lost returns the arguments that name a file which is not there, and which the command needed.
func lost(f rule.Failure) []string {
	paths := f.Blamed(rule.Missing + "|not a directory|can't cd|no rule")
	if f.Output == "" && f.Is(strings.Fields(readers+" cp")...) {
		paths = f.Operands()
	}
	made := outputs(f)
	return slices.DeleteFunc(paths, func(path string) bool {
		isVerb := path == f.Verb() && len(f.Shell.Subcommands(filepath.Base(f.Args[0]))) > 0
		return isVerb || f.Is("ln") && f.Has("-s", "-sf") || path == "" || path[0] == '-' || f.Dir.Exists(path) || slices.Contains(made, path)
	})
}

// mayRedirect reports whether a command can be pointed at another file without the loss of one.
func mayRedirect(f rule.Failure) bool {
	operands := f.Operands()
	return !f.Removes() && (!f.Is("mv") || len(operands) > 0 && !f.Dir.IsFile(operands[len(operands)-1]))
}

// forLost returns a rule's Fix that offers other paths for one that is not there. The rest, if there are more,
// get their likeliest.
func forLost(find func(f rule.Failure, path string) []string) func(rule.Failure) rule.Lines {
	return func(f rule.Failure) rule.Lines {
		if !mayRedirect(f) {
			return nil
		}
		var lines rule.Lines
		for _, path := range lost(f) {
			found := slices.DeleteFunc(find(f, path), func(other string) bool {
				return f.Is("cd", "pushd") && !f.Dir.IsDir(other) || f.Is("cat", "source", ".", "python", "node", "bash", "sh") && f.Dir.IsDir(other) || f.Has(other)
			})
			if more := f.Respelling(path, found); more != nil {
				at := slices.Index(f.Args, path)
				if lines = more; at > 0 {
					f = f.Changed(slices.Replace(slices.Clone(f.Args), at, at+1, found[0])...)
				}
			}
		}
		return lines
	}
}

// existing returns a path if it is there.
func existing(f rule.Failure, path string) []string {
	return rule.When(f.Dir.Exists(path), []string{path})
}

func elsewhere(f rule.Failure, path string) []string {
	if filepath.IsAbs(path) {
		return existing(f, strings.TrimLeft(path, "/"))
	}
	path = filepath.Clean(path)
	tail := strings.TrimLeft(strings.TrimPrefix(path, "../"), "/")
	if found := f.Dir.Below(func(other string) bool { return strings.HasSuffix("/"+other, "/"+tail) }); found != nil {
		return found
	}
	if name := filepath.Base(path); f.Dir.IsFile(name) && !f.Dir.IsDir(filepath.Dir(path)) && rule.NearPaths(f.Dir, path) == nil {
		return []string{workdir.Operand(name)}
	}
	// The path may start at the top of the project, which this directory is inside.
	dir, top := f.In("..").Dir.Above(path), cmp.Or(f.Dir.Above(".git"), f.Dir.Path(".."))
	if dir != "" && strings.HasPrefix(dir+"/", top+"/") {
		return []string{f.Dir.Relative(filepath.Join(dir, path))}
	}
	return nil
}

// startingWith returns the directories whose names start as a path's does.
func startingWith(f rule.Failure, path string) (dirs []string) {
	dir, start := filepath.Split(strings.TrimSuffix(path, "/"))
	for _, name := range f.Dir.List(dir) {
		if len(start) > 1 && strings.HasPrefix(strings.ToLower(name), strings.ToLower(start)) && f.Dir.IsDir(dir+name) {
			dirs = append(dirs, dir+name)
		}
	}
	return dirs
}
