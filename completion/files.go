package completion

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"copsh/interp"
	"copsh/interp/compspec"
	"copsh/interp/text"
)

// The actions of compgen that list files.
const (
	anyFile         = "file"
	onlyDirectories = "directory"
)

// The characters that need a backslash.
const (
	specialUnquoted     = " !\"#$&'()*;<>?[\\]`{|}~"
	specialDoubleQuoted = "\"$\\`"
)

// Files completes the word at the cursor as a path, whatever the command. It runs nothing.
func Files(sh *interp.Shell, line string, cursor int) Result {
	return completeFile(sh, locate(line, cursor), anyFile)
}

// rootPattern matches a first part of a path that the shell expands: ~/, ~alice/, $HOME/ or ${HOME}/.
// A completion looks inside the directory that it stands for, but leaves it in the line as it was typed.
var rootPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(~[\w.-]*|\$\w+|\$\{\w+\})/`)
})

func expandRoot(sh *interp.Shell, file string) string {
	root := rootPattern().FindString(file)
	if !strings.HasPrefix(root, "$") {
		return sh.ExpandTilde(file)
	}
	variable := strings.Trim(root, "${}/")
	return sh.Get(variable) + "/" + file[len(root):]
}

// completeFile tries the whole word, and then what follows each = or : in it, as in --output=file and PATH=a:b.
func completeFile(sh *interp.Shell, p place, action string) Result {
	start := p.wordStart
	for {
		typed := p.line[start:p.cursor]
		word := compspec.Unquote(typed)
		files := listFiles(sh, action, word)
		separator := strings.IndexAny(typed, "=:")
		// After a quote or a backslash, the separator may be part of a file's name.
		canRetry := separator >= 0 && !strings.ContainsAny(typed[:separator], `'"\`)
		if len(files) > 0 || !canRetry {
			return pathCandidates(sh, p, start, withoutHidden(files, word))
		}
		start += separator + 1
	}
}

// listFiles returns the paths that start with word. Their directory is spelt as it is in word, not expanded.
func listFiles(sh *interp.Shell, action, word string) []string {
	files := compspec.ListAction(sh, action, expandRoot(sh, word))
	dir, name := path.Split(word)
	if dir != "" {
		for i, file := range files {
			files[i] = dir + path.Base(file)
		}
	}
	if name == ".." {
		files = append(files, word)
	}
	return files
}

// withoutHidden leaves out the names that start with a dot, unless part of a name was typed or there are no others.
func withoutHidden(files []string, word string) []string {
	isHidden := func(file string) bool { return strings.HasPrefix(path.Base(file), ".") }
	isVisible := func(file string) bool { return !isHidden(file) }
	_, typedName := path.Split(word)
	if typedName != "" || !slices.ContainsFunc(files, isVisible) {
		return files
	}
	return slices.DeleteFunc(files, isHidden)
}

// pathCandidates makes candidates of files, to replace the text from start to the cursor.
func pathCandidates(sh *interp.Shell, p place, start int, files []string) Result {
	// A root such as $HOME/ must not be escaped, but only if it was typed so, and is not part of a file's name.
	typed, typedQuote := strings.CutPrefix(p.line[start:p.cursor], `"`)
	root := rootPattern().FindString(typed)
	rootIsQuoted := typedQuote && p.quote == '"'

	result := Result{Start: start}
	for _, file := range files {
		rest, hasRoot := strings.CutPrefix(file, root)
		display := path.Base(file)
		isDir := strings.HasSuffix(file, "/") || sh.IsDir(expandRoot(sh, file))
		if isDir {
			rest = strings.TrimSuffix(rest, "/") + "/"
			display += "/"
		}
		candidate := p.quotedCandidate(rest, display)
		if hasRoot {
			candidate.Text = withRoot(root, candidate.Text, rootIsQuoted)
		}
		if isDir {
			candidate.Ending = "" // the path may go on
		}
		result.Candidates = append(result.Candidates, candidate)
	}
	return result
}

// withRoot puts a root in front of a quoted path, or inside its opening double quote if it was typed there.
func withRoot(root, quoted string, insideQuote bool) string {
	if rest, ok := strings.CutPrefix(quoted, `"`); ok && insideQuote {
		return `"` + root + rest
	}
	return root + quoted
}

// quotedCandidate quotes a completion in the way that the word was begun. A name with a control character or a byte
// that is not UTF-8 gets $'...' instead.
func (p place) quotedCandidate(name, display string) Candidate {
	switch {
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		locale := text.Locale{UTF8: true}
		return Candidate{Text: locale.BackslashQuote(name), Display: locale.BackslashQuote(display), Ending: " "}
	case p.quote == '\'':
		return Candidate{Text: "'" + strings.ReplaceAll(name, "'", `'\''`), Display: display, Ending: "' "}
	case p.quote == '"':
		// Between double quotes the backslash of \! would stay in the word, so the quotes are closed around it.
		escaped := strings.ReplaceAll(escape(name, specialDoubleQuoted), "!", `"\!"`)
		return Candidate{Text: `"` + escaped, Display: display, Ending: `" `}
	}
	return Candidate{Text: escape(name, specialUnquoted), Display: display, Ending: " "}
}

// escape puts a backslash before each special character.
func escape(s, special string) string {
	var out strings.Builder
	for _, r := range s {
		if strings.ContainsRune(special, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
