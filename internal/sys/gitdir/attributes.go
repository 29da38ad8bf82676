package gitdir

import (
	"path/filepath"
	"slices"
	"strings"
)

// attributes is what gitattributes(5) may do to the files of one directory on their way into git. It errs towards
// yes: a line that takes an attribute away again is not heeded.
type attributes struct {
	convertsLineEnds bool
	filters          []filterRule
}

// filterRule matches files whose blobs may differ from them in more than their line ends.
type filterRule struct {
	dir  string
	rule ignoreRule
}

// MayConvertLineEnds reports whether git may store a file without the CRs at its line ends.
func (w *WorkTree) MayConvertLineEnds(path string) bool {
	return w.attributesIn(filepath.Dir(path)).convertsLineEnds
}

func (w *WorkTree) isFiltered(path string) bool {
	dir := path[:max(strings.LastIndexByte(path, '/'), 1)]
	for _, filter := range w.attributesIn(dir).filters {
		if filter.rule.matches(w.Ignores.fold(strings.TrimPrefix(path[len(filter.dir):], "/")), false) {
			return true
		}
	}
	return false
}

func (w *WorkTree) attributesIn(dir string) attributes {
	found, known := w.attributes[dir]
	if known {
		return found
	}
	files := []string{dir + "/.gitattributes"}
	if dir == w.Top || dir == "/" {
		found.convertsLineEnds = w.settings.isOn("core.autocrlf", false)
		usersFile, isSet := w.settings.values["core.attributesfile"]
		if !isSet {
			usersFile = configHome(w.command) + "/git/attributes"
		}
		usersFile = w.settings.expandHome(usersFile)
		files = append(files, "/etc/gitattributes", usersFile, w.commonDir.Path("info/attributes"))
	} else {
		found = w.attributesIn(filepath.Dir(dir))
		found.filters = slices.Clip(found.filters)
	}
	for _, file := range files {
		text, _ := readUpTo(file, maxIgnoreBytes)
		for line := range strings.Lines(w.Ignores.fold(strings.TrimPrefix(text, "\ufeff"))) {
			found.addLine(dir, strings.Fields(line))
		}
	}
	w.attributes[dir] = found
	return found
}

// addLine takes in the words of a line: a pattern, and then attributes.
func (a *attributes) addLine(dir string, words []string) {
	if len(words) == 0 || strings.HasPrefix(words[0], "#") {
		return
	}
	pattern := words[0]
	// A macro or a quoted pattern is not read, and so counts for every file.
	if strings.HasPrefix(pattern, "[attr]") || strings.HasPrefix(pattern, `"`) {
		pattern = "*"
	}
	for _, word := range words[1:] {
		name, _, _ := strings.Cut(word, "=")
		switch name {
		case "text", "eol", "crlf":
			a.convertsLineEnds = true
		case "filter", "ident", "working-tree-encoding":
			if rule, ok := parseIgnoreLine(pattern); ok {
				a.filters = append(a.filters, filterRule{dir: dir, rule: rule})
			}
		}
	}
}
