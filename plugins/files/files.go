// Package files knows the commands that work on files. Its rules look at the files themselves,
// so they work in any language and without captured output.
package files

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/fix"
)

// Rules are what the plugin offers.
var Rules = []fix.Rule{missingParent, missingDestination, copiedDirectory, misspeltPath, notExecutable}

func operands(f fix.Failure) []string {
	return slices.DeleteFunc(slices.Clone(f.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

func missingParent(f fix.Failure) *fix.Diagnosis {
	if !f.Is("mkdir") || slices.Contains(f.Args, "-p") {
		return nil
	}
	if !slices.ContainsFunc(operands(f), func(path string) bool { return !f.Exists(filepath.Dir(filepath.Clean(path))) }) {
		return nil
	}
	return fix.Because("a parent directory is missing", "make the parents too", f.Inserting(1, "-p"))
}

func missingDestination(f fix.Failure) *fix.Diagnosis {
	if !f.Is("touch", "cp", "mv") {
		return nil
	}
	paths := operands(f)
	if len(paths) == 0 || !f.Is("touch") && !f.Exists(paths[0]) {
		return nil
	}
	dir := filepath.Dir(paths[len(paths)-1])
	if f.Exists(dir) {
		return nil
	}
	return fix.Because("the directory "+dir+" is missing", "make it first", f.After("mkdir", "-p", dir))
}

func copiedDirectory(f fix.Failure) *fix.Diagnosis {
	if !f.Is("cp") || f.Says(`-r not specified|is a directory \(not copied\)`) == nil {
		return nil
	}
	return fix.Because("cp leaves directories out", "copy what is inside too", f.Inserting(1, "-r"))
}

// misspeltPath only serves commands that read, since a near miss is no reason to change another file.
func misspeltPath(f fix.Failure) *fix.Diagnosis {
	if !f.Is("cd", "ls", "cat", "less", "head", "tail") {
		return nil
	}
	for _, path := range operands(f) {
		if f.Exists(path) {
			continue
		}
		dir, name := filepath.Split(strings.TrimRight(path, "/"))
		entries, _ := os.ReadDir(f.Path(dir))
		var names, lines []string
		for _, entry := range entries {
			if !f.Is("cd") || !entry.Type().IsRegular() {
				names = append(names, entry.Name())
			}
		}
		for _, near := range fix.Nearest(name, names) {
			lines = append(lines, f.Replacing(path, strings.TrimPrefix("./"+dir+near, localPrefix(dir+near))))
		}
		if lines != nil {
			return fix.Because("there is no "+path, "the nearest name", lines...)
		}
	}
	return nil
}

// localPrefix returns the ./ that a path can do without, as one that looks like an option cannot.
func localPrefix(path string) string {
	if strings.HasPrefix(path, "-") {
		return ""
	}
	return "./"
}

func notExecutable(f fix.Failure) *fix.Diagnosis {
	if f.Status != 126 || len(f.Args) == 0 || !strings.Contains(f.Args[0], "/") {
		return nil
	}
	if info, err := os.Stat(f.Path(f.Args[0])); err != nil || !info.Mode().IsRegular() || info.Mode()&0o100 != 0 {
		return nil
	}
	return fix.Because(f.Args[0]+" is not executable", "allow it to run", f.After("chmod", "+x", f.Args[0]))
}
