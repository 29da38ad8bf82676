package gitdir

import (
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
)

// attributes is what gitattributes(5) may do to the files of one directory on their way into git. It errs towards
// yes: a line that takes an attribute away again is not heeded.
type attributes struct {
	convertsLineEnds bool
	// filters match the files whose blobs may differ from them in more than their line ends.
	filters attributeRules
	// unmarked match the files in which a merge may leave no conflict markers.
	unmarked attributeRules
}

type attributeRule struct {
	dir  string
	rule ignoreRule
}

type attributeRules []attributeRule

// attributeFiles reads a tree's attributes, each file once. Its paths are absolute.
type attributeFiles struct {
	repository Repository
	command    cmdline.Command
	settings   *config
	byDir      map[string]attributes
}

func newAttributeFiles(r Repository, c cmdline.Command, settings *config) *attributeFiles {
	return &attributeFiles{repository: r, command: c, settings: settings, byDir: map[string]attributes{}}
}

// MayConvertLineEnds reports whether git may store a file without the CRs at its line ends.
func (w *WorkTree) MayConvertLineEnds(path string) bool {
	return w.attributes.around(path).convertsLineEnds
}

func (a *attributeFiles) isFiltered(path string) bool { return a.matches(a.around(path).filters, path) }

func (a *attributeFiles) matches(rules attributeRules, path string) bool {
	return slices.ContainsFunc(rules, func(r attributeRule) bool {
		return r.rule.matches(a.fold(strings.TrimPrefix(path[len(r.dir):], "/")), false)
	})
}

func (a *attributeFiles) fold(text string) string {
	if a.settings.isOn("core.ignorecase", false) {
		return strings.ToLower(text)
	}
	return text
}

// around returns the attributes of the directory that holds a path.
func (a *attributeFiles) around(path string) attributes {
	dir := path[:max(strings.LastIndexByte(path, '/'), 1)]
	found, known := a.byDir[dir]
	if known {
		return found
	}
	files := []string{dir + "/.gitattributes"}
	if dir == a.repository.Top || dir == "/" {
		found.convertsLineEnds = a.settings.isOn("core.autocrlf", false)
		usersFile, isSet := a.settings.values["core.attributesfile"]
		if !isSet {
			usersFile = configHome(a.command) + "/git/attributes"
		}
		usersFile = a.settings.expandHome(usersFile)
		files = append(files, "/etc/gitattributes", usersFile, a.repository.commonDir.Path("info/attributes"))
	} else {
		found = a.around(dir)
		found.filters = slices.Clip(found.filters)
		found.unmarked = slices.Clip(found.unmarked)
	}
	for _, file := range files {
		text, _ := readUpTo(file, maxIgnoreBytes)
		for line := range strings.Lines(a.fold(strings.TrimPrefix(text, "\ufeff"))) {
			found.addLine(dir, strings.Fields(line))
		}
	}
	a.byDir[dir] = found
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
			a.filters.add(dir, pattern)
		case "binary", "-merge", "merge":
			a.unmarked.add(dir, pattern)
		}
	}
}

func (rules *attributeRules) add(dir, pattern string) {
	if rule, ok := parseIgnoreLine(pattern); ok {
		*rules = append(*rules, attributeRule{dir: dir, rule: rule})
	}
}
