package workdir

import "strings"

// IsInside reports whether a path is a directory or lies below it. It only compares the two, so both have to be clean.
func IsInside(path, dir string) bool {
	rest, hasPrefix := strings.CutPrefix(path, dir)
	return hasPrefix && (rest == "" || rest[0] == '/' || strings.HasSuffix(dir, "/"))
}
