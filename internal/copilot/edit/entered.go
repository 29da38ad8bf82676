package edit

import (
	"path/filepath"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// RootAsEntered returns the root of a directory's project, by the path along which the user went there. The history has
// such paths, whereas those of a [Project] have their links resolved.
func RootAsEntered(dir, home string) string {
	project := ProjectAt(cmdline.Command{Dir: workdir.Dir(dir), Env: []string{"HOME=" + home}})
	below := strings.TrimPrefix(project.Dir, project.Root)
	root, found := strings.CutSuffix(dir, below)
	if !found || !filepath.IsAbs(root) {
		return project.Root
	}
	return root
}
