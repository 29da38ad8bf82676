package gitdir

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// Ignores tells which paths .gitignore files leave out, in a repository or outside one. It reads each file once.
type Ignores struct {
	dir        workdir.Dir             // where relative paths start
	top        string                  // the highest directory whose .gitignore counts
	configHome string                  // the directory that holds the user's own git/ignore
	rules      map[string][]ignoreRule // by directory
}

// ignoreRule is one line of a .gitignore file.
type ignoreRule struct {
	pattern  *regexp.Regexp
	negated  bool // the line starts with "!"
	onlyDirs bool // the line ends with "/"
}

// NewIgnores returns the Ignores for paths that start in a command's directory.
func NewIgnores(c cmdline.Command) *Ignores {
	return &Ignores{
		dir:        c.Dir,
		top:        cmp.Or(c.Dir.Above(".git"), string(c.Dir)),
		configHome: cmp.Or(c.Getenv("XDG_CONFIG_HOME"), c.Getenv("HOME")+"/.config"),
		rules:      map[string][]ignoreRule{},
	}
}

// Has reports whether a path is ignored, assuming that the directories above it are not. As in git, the deepest
// .gitignore that has a matching line decides, and within it the last such line.
func (g *Ignores) Has(path string, isDir bool) bool {
	path = g.dir.Path(path)
	dir := path
	for dir != g.top && dir != "/" {
		dir = filepath.Dir(dir)
		relative := strings.TrimPrefix(path[len(dir):], "/")
		for _, r := range slices.Backward(g.rulesIn(dir)) {
			if (isDir || !r.onlyDirs) && r.pattern.MatchString(relative) {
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
	text := g.dir.Read(dir, ".gitignore")
	if dir == g.top {
		text = g.dir.Read(g.configHome, "git/ignore") + "\n" + g.dir.Read(dir, ".git/info/exclude") + "\n" + text
	}
	var rules []ignoreRule
	for line := range strings.Lines(text) {
		if r, ok := parseIgnoreLine(strings.TrimRight(line, "\r\n")); ok {
			rules = append(rules, r)
		}
	}
	g.rules[dir] = rules
	return rules
}

// parseIgnoreLine reads a line as gitignore(5) describes. It reports false for a blank line, a comment, and a
// malformed pattern, which in git matches nothing.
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
	const mode = pattern.Filenames | pattern.EntireString | pattern.GlobLeadingDot
	expr, err := pattern.Regexp(strings.TrimPrefix(line, "/"), mode)
	if err != nil {
		return ignoreRule{}, false
	}
	r.pattern, err = regexp.Compile(expr)
	return r, err == nil
}
