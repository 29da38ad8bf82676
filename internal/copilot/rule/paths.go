package rule

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/workdir"
)

// maxNearPaths limits how many paths NearPaths follows at each level, and so returns.
const maxNearPaths = 5

// NearPaths returns the existing paths that a missing one may be a typo for, in any of its parts: src/main.go for
// scr/mian.go. It returns nil for a path that exists.
func NearPaths(top workdir.Dir, path string) []string {
	if path == "" || top.Exists(path) {
		return nil
	}
	found := []string{""}
	for part := range strings.SplitAfterSeq(path, "/") {
		found = extendPaths(top, found, part)
		if len(found) > maxNearPaths {
			found = found[:maxNearPaths]
		}
	}
	return found
}

// extendPaths adds the next part of a path to each of some directories, corrected where it does not exist there.
// A part that ends in a slash has to be a directory.
func extendPaths(top workdir.Dir, dirs []string, part string) []string {
	name, wantsDir := strings.CutSuffix(part, "/")
	var paths []string
	for _, dir := range dirs {
		names := []string{name}
		if name != "" && !top.Exists(dir+name) {
			names = nearNames(top.List(dir), name)
		}
		for _, near := range names {
			path := workdir.Operand(dir + near)
			if wantsDir {
				path += "/"
			}
			if (!wantsDir || top.IsDir(path)) && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// nearNames returns the names that a typed one may stand for: first those that differ only in their extension, and
// then those that it may be a typo for.
func nearNames(names []string, typed string) []string {
	var near []string
	for _, name := range names {
		if differsInExtension(typed, name) {
			near = append(near, name)
		}
	}
	return append(near, Nearest(typed, names)...)
}

// equivalentExtensions has groups of extensions that mean the same kind of file.
var equivalentExtensions = [][]string{
	{".yml", ".yaml"},
	{".jpg", ".jpeg"},
	{".htm", ".html"},
	{".js", ".mjs", ".cjs"},
	{".cpp", ".cc", ".cxx"},
	{".md", ".markdown"},
	{".gz", ".gzip"},
	{".txt", ".text"},
}

// differsInExtension reports whether what was typed is a name without its extension, or with an equivalent one.
func differsInExtension(typed, name string) bool {
	if strings.Replace(typed, ".tgz", ".tar.gz", 1) == strings.Replace(name, ".tgz", ".tar.gz", 1) {
		return true
	}
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	typedExtension, sameStem := strings.CutPrefix(typed, stem)
	if stem == "" || !sameStem {
		return false
	}
	return typedExtension == "" || slices.ContainsFunc(equivalentExtensions, func(group []string) bool {
		return slices.Contains(group, extension) && slices.Contains(group, typedExtension)
	})
}
