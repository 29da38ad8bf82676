package gitdir

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"

	"mvdan.cc/sh/v3/pattern"
)

// Ignores answers what .gitignore files leave out, in a repository or outside one.
type Ignores struct {
	here  cmdline.Command
	top   string
	rules map[string][]ignoreRule // by directory
}

type ignoreRule struct {
	*regexp.Regexp
	keeps, onlyDirs bool
}

// NewIgnores returns those for the paths from a command's directory.
func NewIgnores(here cmdline.Command) *Ignores {
	return &Ignores{here, string(cmp.Or(workdir.Dir(here.Dir.Above(".git")), here.Dir)), map[string][]ignoreRule{}}
}

// Has reports whether a path is ignored, given that the directories above it are not. The deepest file decides,
// and in that the last line.
func (g *Ignores) Has(path string, isDir bool) bool {
	path = g.here.Dir.Path(path)
	for dir := path; dir != g.top && dir != "/"; {
		dir = filepath.Dir(dir)
		rules, relative := g.of(dir), strings.TrimPrefix(path[len(dir):], "/")
		for i := len(rules) - 1; i >= 0; i-- {
			if (isDir || !rules[i].onlyDirs) && rules[i].MatchString(relative) {
				return !rules[i].keeps
			}
		}
	}
	return false
}

func (g *Ignores) of(dir string) []ignoreRule {
	rules, known := g.rules[dir]
	if known {
		return rules
	}
	text := g.here.Dir.Read(dir, ".gitignore")
	if dir == g.top {
		settings := cmp.Or(g.here.Getenv("XDG_CONFIG_HOME"), g.here.Getenv("HOME")+"/.config")
		text = g.here.Dir.Read(settings, "git/ignore") + "\n" + g.here.Dir.Read(dir, ".git/info/exclude") + "\n" + text
	}
	for line := range strings.Lines(text) {
		if rule := parseIgnore(strings.TrimRight(line, "\r\n")); rule.Regexp != nil {
			rules = append(rules, rule)
		}
	}
	g.rules[dir] = rules
	return rules
}

func parseIgnore(line string) (rule ignoreRule) {
	if !strings.HasSuffix(line, `\ `) {
		line = strings.TrimRight(line, " ")
	}
	if line == "" || line[0] == '#' {
		return rule
	}
	line, rule.keeps = strings.CutPrefix(line, "!")
	if line, rule.onlyDirs = strings.CutSuffix(line, "/"); !strings.Contains(line, "/") {
		line = "**/" + line
	}
	// As in git, a pattern that is not well formed matches nothing.
	if expr, err := pattern.Regexp(strings.TrimPrefix(line, "/"), pattern.Filenames|pattern.EntireString|pattern.GlobLeadingDot); err == nil {
		rule.Regexp, _ = regexp.Compile(expr)
	}
	return rule
}
