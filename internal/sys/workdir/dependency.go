package workdir

import (
	"path/filepath"
	"slices"
	"strings"
)

// IsDependencyDir reports whether a directory's name says that it holds installed packages, as node_modules does.
func IsDependencyDir(name string) bool {
	names := []string{"node_modules", "bower_components", "site-packages", "dist-packages", "vendor", "_deps"}
	return slices.Contains(names, strings.ToLower(name))
}

// IsInDependency reports whether a file's path goes through such a directory.
func IsInDependency(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.Dir(path), "/"), IsDependencyDir)
}
