package completion

import (
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/compspec"
	"copsh/interp/match"
)

// Glob returns the files that the word at the cursor matches as a pattern, once a suffix such as * is added to it.
func Glob(sh *interp.Shell, line string, cursor int, suffix string) Result {
	p := locate(line, cursor)
	found := expandPattern(sh, p, anyFile, suffix)
	found.closeness = byPrefix // the start that the files share may replace the pattern
	return fileCandidates(sh, p, found, false)
}

// IsPattern reports whether the word at the cursor has a wildcard.
func IsPattern(sh *interp.Shell, line string, cursor int) bool {
	return isPattern(sh, locate(line, cursor).typed())
}

func isPattern(sh *interp.Shell, word string) bool {
	var flags match.Flags
	if sh.Option("extglob") {
		flags = match.Extended
	}
	return match.HasMeta(word, flags)
}

// expandPattern returns the files that the word, or the end of it, matches. As in bash, a wildcard counts even between
// quotes, and a tilde is expanded.
func expandPattern(sh *interp.Shell, p place, kind fileKind, suffix string) fileMatches {
	for _, start := range p.pathStarts() {
		pattern := p.line[start:p.cursor]
		if strings.ContainsAny(pattern, `'"`) {
			pattern = compspec.Unquote(pattern)
		}
		root := rootPattern().FindString(pattern)
		pattern = string(match.Quote(nil, expandRoot(sh, root))) + pattern[len(root):]
		files := lookUpFiles(sh, sh.Glob(pattern+suffix))
		files = slices.DeleteFunc(files, func(f file) bool { return !f.isOfKind(sh, kind) })
		if len(files) > 0 {
			return fileMatches{start: start, files: files, closeness: byLetters}
		}
	}
	return fileMatches{start: p.wordStart, closeness: noMatch}
}

// Braces returns one candidate that brace expansion turns into all the files that start with the word at the cursor,
// such as note-{one,two}.
func Braces(sh *interp.Shell, line string, cursor int) Result {
	p := locate(line, cursor)
	found := findFiles(sh, p, anyFile)
	found.files = withoutIgnored(sh, found.files)
	if found.closeness != byPrefix {
		return Result{Start: p.wordStart}
	}
	if len(found.files) < 2 {
		return fileCandidates(sh, p, found, false)
	}
	root := rootPattern().FindString(strings.TrimPrefix(line[found.start:cursor], `"`))
	var names []string
	for _, f := range found.files {
		names = append(names, strings.TrimPrefix(f.path, root))
	}
	word := root + foldIntoBraces(names)
	return Result{Start: found.start, Candidates: []Candidate{{Text: word, Display: word, Ending: " "}}}
}

// foldIntoBraces writes names, which are sorted and all different, as what they share and then the rest in braces.
func foldIntoBraces(names []string) string {
	shared := sharedStart(names[0], names[len(names)-1], false)
	quoted := place{}.quotedCandidate(shared, "").Text
	if !strings.HasPrefix(quoted, "$'") {
		quoted = escape(quoted, ",")
	}
	if len(names) == 1 {
		return quoted
	}
	var groups [][]string // what is left of the names, by its first character
	for i, name := range names {
		rest := name[len(shared):]
		if i == 0 || sharedStart(names[i-1][len(shared):], rest, false) == "" {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], rest)
	}
	var alternatives []string
	for _, group := range groups {
		alternatives = append(alternatives, foldIntoBraces(group))
	}
	return quoted + "{" + strings.Join(alternatives, ",") + "}"
}
