package plugin

import (
	"path/filepath"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/workdir"
)

// Found is a project that was found in a directory.
type Found struct {
	Kind    string   `json:"kind"`
	Plugin  string   `json:"plugin"`
	Markers []string `json:"markers"` // the files that gave it away, such as go.mod
}

// Detect returns the projects in a command's directory. If there are none it looks in the directories above, as far
// as the top of the git repository, and returns the one where it found some. The list is never nil, so that it is
// [] in JSON.
func (s Set) Detect(c rule.Command) (dir string, found []Found) {
	top := c.Dir.Above(".git")
	for current := c.Dir; ; current = current.In("..") {
		found = s.projectsIn(current)
		if found != nil {
			return string(current), found
		}
		if top == "" || string(current) == top {
			return string(c.Dir), []Found{}
		}
	}
}

func (s Set) projectsIn(dir workdir.Dir) []Found {
	var found []Found
	for _, p := range s {
		for _, project := range p.Projects {
			var markers []string
			for _, name := range project.Markers {
				if dir.IsFile(name) {
					markers = append(markers, name)
				}
			}
			if len(markers) > 0 {
				found = append(found, Found{Kind: project.Kind, Plugin: p.Name, Markers: markers})
			}
		}
	}
	return found
}

// Watched returns the paths of a plugin's manifests and lockfiles in the project that a command runs in.
func Watched(c rule.Command, p rule.Plugin) []string {
	dir := c.Dir.Above(p.Watched...)
	if dir == "" {
		return nil
	}
	var paths []string
	for _, name := range p.Watched {
		if c.Dir.IsFile(dir, name) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}
