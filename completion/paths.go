package completion

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"copsh/interp"
	"copsh/interp/compspec"
)

// rootPattern matches a first part of a path that the shell expands: ~/, ~alice/, $HOME/ or ${HOME}/.
// A completion looks inside the directory that it stands for, but leaves it in the line as it was typed.
var rootPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(~[\w.-]*|\$\w+|\$\{\w+\})/`)
})

func expandRoot(sh *interp.Shell, file string) string {
	if !strings.HasPrefix(file, "$") {
		return sh.ExpandTilde(file)
	}
	root := rootPattern().FindString(file)
	if root == "" {
		return file
	}
	variable := strings.Trim(root, "${}/")
	return sh.Get(variable) + "/" + file[len(root):]
}

// pathCandidates makes candidates of the paths that a specification has given, to replace the text from start to the
// cursor.
func pathCandidates(sh *interp.Shell, p place, start int, paths []string) Result {
	found := fileMatches{start: start, files: lookUpFiles(sh, paths)}
	return fileCandidates(sh, p, found, slices.Contains(directoryCommands, p.words()[0]))
}

// lookUpFiles finds out which of some paths are directories. One that ends in a slash is taken for one.
func lookUpFiles(sh *interp.Shell, paths []string) []file {
	files := make([]file, len(paths))
	for i, name := range paths {
		var mode fs.FileMode
		if strings.HasSuffix(name, "/") {
			mode = fs.ModeDir
		} else if info, err := os.Lstat(sh.Path(expandRoot(sh, name))); err == nil {
			mode = info.Mode()
		}
		files[i] = newFile(sh, name, mode)
	}
	return files
}

// fileCandidates makes candidates of files. wantsDirectory is set if the place takes nothing else.
func fileCandidates(sh *interp.Shell, p place, found fileMatches, wantsDirectory bool) Result {
	typed := p.line[found.start:p.cursor]
	word := compspec.Unquote(typed)
	// A root such as $HOME/ must not be escaped, but only if it was typed so, and is not part of a file's name.
	afterQuote, typedQuote := strings.CutPrefix(typed, `"`)
	root := rootPattern().FindString(afterQuote)
	rootIsQuoted := typedQuote && p.quote == '"'

	marksDirectories := setting(sh, "mark-directories") != "off"
	linkSetting := setting(sh, "mark-symlinked-directories")
	marksLinks := linkSetting == "on" || linkSetting == "" && wantsDirectory

	files := withoutIgnored(sh, found.files)
	showsPaths := found.closeness != byPrefix && !shareDirectory(files)
	spell := speller(sh, root)
	result := Result{Start: found.start, Candidates: make([]Candidate, len(files)), closeness: found.closeness}
	for i, f := range files {
		rest, hasRoot := strings.CutPrefix(spell(f.path), root)
		name := path.Base(f.path)
		display := name
		if showsPaths {
			display = f.path
		}
		if f.isDir && marksDirectories {
			display += "/"
			// `rm -r link/` is not `rm -r link`, so a link gets its slash only once it has been typed in full.
			if !f.isLink || marksLinks || f.path == word {
				rest = withSlash(rest)
			}
		}
		candidate := p.quotedCandidate(rest, display)
		candidate.file = f.path
		candidate.fileName = name
		if hasRoot {
			candidate.Text = withRoot(root, candidate.Text, rootIsQuoted)
		}
		switch {
		case f.isDir && marksDirectories:
			candidate.Ending = "" // the path may go on
		case f.isDir:
			candidate.Ending = candidate.openQuote
		}
		result.Candidates[i] = candidate
	}
	return result
}

func withSlash(dir string) string { return strings.TrimSuffix(dir, "/") + "/" }

func shareDirectory(files []file) bool {
	return !slices.ContainsFunc(files, func(f file) bool { return directoryOf(f.path) != directoryOf(files[0].path) })
}

// directoryOf returns a path up to and with its last slash.
func directoryOf(file string) string {
	dir, _ := path.Split(file)
	return dir
}

// withRoot puts a root in front of a quoted path, or inside its opening double quote if it was typed there.
func withRoot(root, quoted string, insideQuote bool) string {
	if rest, ok := strings.CutPrefix(quoted, `"`); ok && insideQuote {
		return `"` + root + rest
	}
	return root + quoted
}

// withoutIgnored leaves out the files that end in a suffix from $FIGNORE. If that would be all of them, they stay
// unless force_fignore is on.
func withoutIgnored(sh *interp.Shell, files []file) []file {
	suffixes := strings.FieldsFunc(sh.Get("FIGNORE"), func(r rune) bool { return r == ':' })
	if len(suffixes) == 0 {
		return files
	}
	kept := slices.DeleteFunc(slices.Clone(files), func(f file) bool {
		isSuffix := func(suffix string) bool { return f.path != suffix && strings.HasSuffix(f.path, suffix) }
		return slices.ContainsFunc(suffixes, isSuffix)
	})
	if len(kept) == 0 && !sh.Option("force_fignore") {
		return files
	}
	return kept
}

// speller returns a function that spells a path for the line. root is what the typed word starts with, if anything.
// As in bash, expand-tilde expands a tilde, and direxpand a variable and any ../.
func speller(sh *interp.Shell, root string) func(string) string {
	direxpand := sh.Option("direxpand")
	expandsTilde := setting(sh, "expand-tilde") == "on"
	expandsRoot := strings.HasPrefix(root, "~") && expandsTilde || strings.HasPrefix(root, "$") && direxpand
	return func(file string) string {
		switch {
		case direxpand && strings.Contains("/"+file, "/../"):
			dir, name := path.Split(file)
			return absoluteDirectory(sh, dir) + name
		case expandsRoot:
			return expandRoot(sh, file)
		}
		return file
	}
}

// absoluteDirectory returns the full path of a directory, with a slash at its end. If that would be another directory,
// as it is for ../ behind a link, the directory is returned as it is.
func absoluteDirectory(sh *interp.Shell, dir string) string {
	expanded := expandRoot(sh, dir)
	absolute := path.Clean(expanded)
	if !path.IsAbs(absolute) {
		absolute = path.Join(sh.Dir(false), absolute)
	}
	if !sh.CompareFiles("-ef", expanded, absolute) {
		return dir
	}
	return withSlash(absolute)
}
