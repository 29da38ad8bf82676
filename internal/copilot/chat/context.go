package chat

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/excerpt"
	"copsh/internal/copilot/rule"
	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/gitdir"
)

// Context pictures the project in a directory within some characters: its tree, and the start of its key files.
func Context(here cmdline.Command, plugins []rule.Plugin, chars int, mask excerpt.Mask) string {
	paths, whole := tree(here, chars/3)
	text := "Files:\n" + mask(strings.Join(paths, "\n")) + "\n"
	if !whole {
		text += "(There are more.)\n"
	}
	var manifests []string
	for _, p := range plugins {
		manifests = append(manifests, p.Watched...)
	}
	// A link may lead out of the project, and a lockfile says little at length.
	key := slices.DeleteFunc(paths, func(path string) bool {
		telling := slices.Contains(manifests, path) || strings.HasPrefix(strings.ToUpper(path), "README") && !strings.Contains(path, "/")
		info, err := os.Lstat(here.Dir.Path(path))
		return !telling || err != nil || !info.Mode().IsRegular() || strings.Contains(path, "lock") || path == "go.sum" || secret.InFile(path)
	})
	for i, path := range key {
		if content := here.Dir.Read(path); !strings.Contains(content, "\x00") {
			text += "\n--- " + path + " ---\n" + excerpt.Start(content, max(chars-len(text), 0)/(len(key)-i), mask) + "\n"
		}
	}
	return text
}

// tree returns the paths that git would not ignore, the shallowest if not all fit. Those of directories end in a slash.
func tree(here cmdline.Command, chars int) (paths []string, whole bool) {
	ignores := gitdir.NewIgnores(here)
	defer func() { slices.Sort(paths) }()
	for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
		for _, name := range here.Dir.List(queue[0]) {
			path := filepath.Join(queue[0], name)
			info, err := os.Lstat(here.Dir.Path(path))
			if err != nil || name == ".git" || ignores.Has(path, info.IsDir()) {
				continue
			}
			if info.IsDir() {
				// What is in these is nobody's own work.
				if !slices.Contains([]string{"node_modules", ".venv", "__pycache__"}, name) {
					queue = append(queue, path)
				}
				path += "/"
			}
			if chars -= len(path) + 1; chars < 0 {
				return paths, false
			}
			paths = append(paths, path)
		}
	}
	return paths, true
}
