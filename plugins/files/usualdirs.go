package files

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
)

// This file offers `cd ~/work/api` for `cd api`, where the user has worked there before. The offer comes before a
// directory that only happens to have the name, but after one here for which the name is a typo.

// respellBeforeUsualDir gives the fixes of the rule for misspelt paths, whose own turn comes too late.
func respellBeforeUsualDir(f rule.Failure) rule.Lines {
	respelt := replaceMissing(findMisspelt)(f)
	if respelt == nil || goToUsualDir(f) == nil {
		return nil
	}
	return respelt
}

func goToUsualDir(f rule.Failure) (lines rule.Lines) {
	missing := missingPaths(f)
	if len(missing) != 1 {
		return nil
	}
	nearby := findElsewhere(f, missing[0])
	for _, dir := range findUsualDirs(f, missing[0]) {
		// One that another rule finds too is spelt as it is there, so that the menu has it once.
		if i := slices.IndexFunc(nearby, func(path string) bool { return f.Dir.Path(path) == dir }); i >= 0 {
			dir = nearby[i]
		}
		for _, line := range f.Replacing(missing[0], dir) {
			lines = append(lines, withTilde(line, dir, f.Shell.Get("HOME")))
		}
	}
	return lines
}

// findUsualDirs returns the best few directories of the history that still exist, and whose paths end with one that
// is missing. A path that starts with a slash or with dots says where it is, and so gets none.
func findUsualDirs(f rule.Failure, path string) (dirs []string) {
	const maxOffered = 3
	first, _, _ := strings.Cut(path, "/")
	if strings.Trim(first, ".") == "" {
		return nil
	}
	ending := strings.ToLower("/" + filepath.Clean(path))
	for _, dir := range f.Shell.UsualDirs(filepath.Base(path)) {
		if len(dirs) == maxOffered {
			break
		}
		if strings.HasSuffix(strings.ToLower(dir), ending) && dir != f.Dir.Path() && f.Dir.IsDir(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// withTilde shortens a path in a line if it is in the home. The tilde has to stay outside the quotes.
func withTilde(line, path, home string) string {
	rest, isInHome := strings.CutPrefix(path, home+"/")
	quoted := cmdline.Quote(path)
	if !isInHome || home == "" || strings.Count(line, quoted) != 1 {
		return line
	}
	return strings.Replace(line, quoted, "~/"+cmdline.Quote(rest), 1)
}
