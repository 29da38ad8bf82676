package interp

import (
	"slices"
	"strings"
	"sync/atomic"

	"copsh/interp/match"
	"copsh/interp/parse"
)

// pattern is a word that is used as a pattern, as in `case $x in *.go)`. One without expansions is compiled only once.
type pattern struct {
	word     *word
	constant bool
	compiled atomic.Pointer[match.Pattern]
}

func newPattern(w *word) *pattern {
	return &pattern{word: w, constant: isConstant(w.parts)}
}

// isConstant reports whether parts hold no expansion, and so give the same text each time.
func isConstant(parts []part) bool {
	for _, p := range parts {
		switch p := p.(type) {
		case *literal, ansiCQuoted:
		case doubleQuoted:
			if !isConstant(p) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// get expands the pattern and compiles it. Subshells on several goroutines may call it at once.
func (p *pattern) get(sh *Shell, flags match.Flags) *match.Pattern {
	if compiled := p.compiled.Load(); compiled != nil && compiled.Flags() == flags {
		return compiled
	}
	compiled := compilePattern(p.word.render(sh, toPattern), flags)
	if p.constant {
		p.compiled.Store(compiled)
	}
	return compiled
}

type patternKey struct {
	source string
	flags  match.Flags
}

// patternCache holds the patterns that were compiled lately.
var patternCache cache[patternKey, *match.Pattern]

func compilePattern(source string, flags match.Flags) *match.Pattern {
	key := patternKey{source: source, flags: flags}
	return patternCache.get(key, func() *match.Pattern { return match.Compile(source, flags) })
}

// matchFlags returns the flags that the shell's options and locale call for.
func (sh *Shell) matchFlags(foldCase bool) (flags match.Flags) {
	if sh.opts[optExtglob] {
		flags |= match.Extended
	}
	if foldCase {
		flags |= match.FoldCase
	}
	if !sh.locale.UTF8 {
		flags |= match.Bytes
	}
	return flags
}

// Matches reports whether a pattern matches all of s.
func (sh *Shell) Matches(pattern, s string) bool {
	return compilePattern(pattern, sh.matchFlags(sh.opts[optNocasematch])).Match(s)
}

// expandGlob adds the files that the current field matches, and reports whether they replace the field.
func (b *wordBuilder) expandGlob() bool {
	sh := b.sh
	source := b.globPattern()
	if !match.HasMeta(source, sh.matchFlags(false)) {
		return false
	}
	paths := sh.Glob(source)
	if len(paths) == 0 && sh.opts[optFailglob] {
		sh.abortf("no match: %s", b.buf)
	}
	b.fields = append(b.fields, paths...)
	return len(paths) > 0 || sh.opts[optNullglob]
}

// globPattern returns the current field as a pattern in which the quoted text is escaped: "*"* becomes \**.
func (b *wordBuilder) globPattern() string {
	var source []byte
	end := 0
	for i := 0; i < len(b.quoted); i += 2 {
		start := b.quoted[i]
		source = append(source, b.buf[end:start]...)
		end = b.quoted[i+1]
		source = match.Quote(source, string(b.buf[start:end]))
	}
	source = append(source, b.buf[end:]...)
	return string(source)
}

// Glob returns the sorted paths that a pattern matches, without those that $GLOBIGNORE rules out.
func (sh *Shell) Glob(pattern string) []string {
	globber := match.Globber{
		Flags:    sh.matchFlags(sh.opts[optNocaseglob]),
		Dots:     sh.opts[optDotglob],
		DotDirs:  !sh.opts[optGlobskipdots],
		Globstar: sh.opts[optGlobstar],
		Resolve:  sh.Path,
		Poll:     sh.pollInterrupt,
	}
	paths := globber.Glob(pattern)
	if globIgnore := sh.valueOf(symGlobignore); globIgnore != "" {
		ignored := splitGlobIgnore(globIgnore)
		paths = slices.DeleteFunc(paths, func(path string) bool { return isIgnoredPath(path, ignored, globber.Flags) })
	}
	slices.SortFunc(paths, sh.locale.Compare)
	return paths
}

// isIgnoredPath reports whether the patterns of $GLOBIGNORE rule out a path. They always rule out . and .. too.
func isIgnoredPath(path string, ignored []string, flags match.Flags) bool {
	base := path[strings.LastIndexByte(path, '/')+1:]
	if base == "." || base == ".." {
		return true
	}
	return slices.ContainsFunc(ignored, func(pattern string) bool { return matchPath(pattern, path, flags) })
}

// globIgnoreChanged follows a change to $GLOBIGNORE. As in bash, giving it a value turns dotglob on, unsetting it
// turns dotglob off, and an empty value does neither.
func (sh *Shell) globIgnoreChanged() {
	if value, set := sh.Lookup("GLOBIGNORE"); value != "" || !set {
		sh.opts[optDotglob] = set
	}
}

// splitGlobIgnore cuts $GLOBIGNORE at its colons, except those inside brackets or parentheses, as in [[:digit:]].
func splitGlobIgnore(s string) []string {
	var ignored []string
	start := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '[', '(':
			if end := parse.Closing(s, i); end > i {
				i = end
			}
		case ':':
			ignored = append(ignored, s[start:i])
			start = i + 1
		}
	}
	return append(ignored, s[start:])
}

// matchPath matches a path one component at a time, so that only a slash matches a slash.
// The exception is a * at the end of the pattern, which also covers everything below: a* matches a/b.
func matchPath(pattern, path string, flags match.Flags) bool {
	parts := strings.Split(pattern, "/")
	names := strings.Split(path, "/")
	if strings.HasSuffix(pattern, "*") && len(names) > len(parts) {
		names = names[:len(parts)]
	}
	return slices.EqualFunc(parts, names, func(p, name string) bool { return compilePattern(p, flags).Match(name) })
}
