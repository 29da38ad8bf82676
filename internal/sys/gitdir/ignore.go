package gitdir

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

const maxIgnoreBytes = 1 << 20

// Ignores tells which paths .gitignore files leave out, in a repository or outside one. It reads each file once.
type Ignores struct {
	dir        workdir.Dir // where relative paths start
	top        string      // the highest directory whose .gitignore counts
	excludes   []string    // the files of the user's own rules, and of the repository's
	ignoreCase bool
	rules      map[string][]ignoreRule // by directory
}

// ignoreRule is one line of a .gitignore file.
type ignoreRule struct {
	// literal is text that any matching path has. It spares most patterns from being compiled.
	literal  string
	pattern  func() *regexp.Regexp
	negated  bool // the line starts with "!"
	onlyDirs bool // the line ends with "/"
}

// NewIgnores returns the Ignores for paths that start in a command's directory.
func NewIgnores(c cmdline.Command) *Ignores {
	r := Find(c.Dir)
	return r.ignores(c, r.settings(c))
}

func (r Repository) ignores(c cmdline.Command, settings *config) *Ignores {
	top := workdir.Dir(cmp.Or(r.Top, c.Dir.Above(".git"), string(c.Dir)))
	globalFile, isSet := settings.values["core.excludesfile"]
	if !isSet {
		globalFile = configHome(c) + "/git/ignore"
	}
	localFile := cmp.Or(r.commonDir, top.In(".git")).Path("info/exclude")
	return &Ignores{
		dir:        c.Dir,
		top:        string(top),
		excludes:   []string{top.Path(settings.expandHome(globalFile)), localFile},
		ignoreCase: settings.isOn("core.ignorecase", false),
		rules:      map[string][]ignoreRule{},
	}
}

// fold returns a text in lower case if git is set to ignore case.
func (g *Ignores) fold(text string) string {
	if g.ignoreCase {
		return strings.ToLower(text)
	}
	return text
}

func (r ignoreRule) matches(path string, isDir bool) bool {
	if r.onlyDirs && !isDir || !strings.Contains(path, r.literal) {
		return false
	}
	return r.pattern() != nil && r.pattern().MatchString(path)
}

// Has reports whether a path is ignored, assuming that the directories above it are not. As in git, the deepest
// .gitignore that has a matching line decides, and within it the last such line.
func (g *Ignores) Has(path string, isDir bool) bool {
	path = g.dir.Path(path)
	dir := path
	for dir != g.top && dir != "/" {
		dir = filepath.Dir(dir)
		relative := g.fold(strings.TrimPrefix(path[len(dir):], "/"))
		for _, r := range slices.Backward(g.rulesIn(dir)) {
			if r.matches(relative, isDir) {
				return !r.negated
			}
		}
	}
	return false
}

// rulesIn returns the rules of one directory. Those of the top directory start with the user's and the repository's.
func (g *Ignores) rulesIn(dir string) []ignoreRule {
	if rules, ok := g.rules[dir]; ok {
		return rules
	}
	files := []string{filepath.Join(dir, ".gitignore")}
	if dir == g.top {
		files = slices.Concat(g.excludes, files)
	}
	var rules []ignoreRule
	for _, file := range files {
		text, _ := readUpTo(file, maxIgnoreBytes)
		for line := range strings.Lines(g.fold(strings.TrimPrefix(text, "\ufeff"))) {
			if r, ok := parseIgnoreLine(strings.TrimRight(line, "\r\n")); ok {
				rules = append(rules, r)
			}
		}
	}
	g.rules[dir] = rules
	return rules
}

// parseIgnoreLine reads a line as gitignore(5) describes. It reports false for a blank line and a comment.
func parseIgnoreLine(line string) (r ignoreRule, ok bool) {
	if !strings.HasSuffix(line, `\ `) {
		line = strings.TrimRight(line, " ")
	}
	if line == "" || line[0] == '#' {
		return ignoreRule{}, false
	}
	line, r.negated = strings.CutPrefix(line, "!")
	line, r.onlyDirs = strings.CutSuffix(line, "/")
	// A pattern without a slash matches at any depth.
	if !strings.Contains(line, "/") {
		line = "**/" + line
	}
	line = strings.TrimPrefix(line, "/")
	r.pattern = sync.OnceValue(func() *regexp.Regexp { return compileGlob(line) })
	plain := line
	if special := strings.IndexAny(line, `[\`); special >= 0 {
		plain = line[:special]
	}
	for part := range strings.FieldsFuncSeq(plain, func(char rune) bool { return strings.ContainsRune("*?/", char) }) {
		if len(part) > len(r.literal) {
			r.literal = part
		}
	}
	return r, true
}
