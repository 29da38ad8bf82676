package source

import (
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// FirstPlace returns the most telling place that an output names, for the user's editor, or "" if there is none.
// Nothing of the file is sent anywhere, so it may be hidden or lie outside the project. A library's does not count.
func FirstPlace(c cmdline.Command, output, projectDir string) (path string, line int) {
	p := openProject(c, projectDir)
	if p == nil {
		return "", 0
	}
	p.isForUser = true
	// A compiler starts with its first error, and an interpreter ends with its trace.
	if len(output) > 2*maxOutputBytes {
		output = output[:maxOutputBytes] + "\n" + output[len(output)-maxOutputBytes:]
	}
	places := p.placesIn(output)
	for _, at := range places {
		if workdir.IsInside(at.file.absolute, p.root) {
			return at.file.absolute, at.line
		}
	}
	if len(places) == 0 {
		return "", 0
	}
	return places[0].file.absolute, places[0].line
}

// isLibrary reports whether a path, with its links resolved, is that of code which the user would not edit.
func (p *project) isLibrary(path string) bool {
	if relative, isInProject := strings.CutPrefix(path, p.root+"/"); isInProject {
		return workdir.IsInDependency(relative)
	}
	parts := []string{"/usr/", "/lib/", "/include/", "/pkg/mod/", "/registry/", "/go/src/", "/gems/", "/Cellar/"}
	for _, part := range parts {
		if strings.Contains(path, part) {
			return true
		}
	}
	return workdir.IsInDependency(path)
}
