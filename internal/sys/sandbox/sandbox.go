// Package sandbox confines programs with bubblewrap, so that they can write only a project and a private /tmp.
//
// Start at [Sandbox].
package sandbox

import "strings"

// Sandbox is a confinement for the programs of one task.
type Sandbox struct {
	project string
}

// Project returns the directory that can be written.
func (s *Sandbox) Project() string { return s.project }

// Hides reports whether a file is out of reach in the sandbox. The path is absolute, with its links resolved.
func (s *Sandbox) Hides(path string) bool { return !isWithin(path, s.project) }

// AllowsWrite reports whether a file, which need not exist, can be written in the sandbox, and is the same file
// outside it. The path is absolute, with its links resolved.
func (s *Sandbox) AllowsWrite(path string) bool { return isWithin(path, s.project) }

// isWithin reports whether a path is a directory or lies below it.
func isWithin(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}
