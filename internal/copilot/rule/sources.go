package rule

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/edit"
	"copsh/internal/plaintext"
	"copsh/internal/sys/workdir"
)

// maxSourceBytes keeps the rules quick. A larger file is seldom written by hand.
const maxSourceBytes = 1 << 20

// Prints reports whether the output has one of some texts. A rule for any program starts with it, so that other
// failures cost no regular expression.
func (f Failure) Prints(texts ...string) bool { return HasAny(f.Output, texts...) }

// HasAny reports whether a text contains one of some others.
func HasAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// Sources finds the project's files by the names that a failure's output gives them, and reads each of them once.
type Sources struct {
	project edit.Project
	// dirs are the directories that a relative name may start from, the likeliest first.
	dirs  []workdir.Dir
	read  map[string]*Source
	below []string
}

// Sources returns a finder for the files that the output names.
func (f Failure) Sources() *Sources {
	s := &Sources{project: edit.ProjectAt(f.Command), read: map[string]*Source{}}
	entered := plaintext.AllMatches("Entering directory [`'‘](.+)['’]", f.Output)
	for _, dir := range slices.Backward(entered) {
		s.dirs = append(s.dirs, f.Dir.In(dir))
	}
	if dir := f.Value("-C", "--directory", "-chdir", "--prefix", "--cwd", "--dir", "--build"); dir != "" {
		s.dirs = append(s.dirs, f.Dir.In(dir))
	}
	if manifest := f.Value("--manifest-path"); manifest != "" {
		s.dirs = append(s.dirs, f.Dir.In(filepath.Dir(manifest)))
	}
	// Cargo names files from the top of the workspace, and a script of npm's from its package.
	for dir := s.project.Dir; ; dir = filepath.Dir(dir) {
		s.dirs = append(s.dirs, workdir.Dir(dir))
		if len(dir) <= len(s.project.Root) {
			return s
		}
	}
}

// Find returns the file that a path or a file:// URL stands for, if fits accepts it, or nil. A name that is in none
// of the likely directories may be in any other of the project, since a script can change directory. Then only one
// file may fit.
func (s *Sources) Find(name string, fits func(*Source) bool) *Source {
	if address, err := url.Parse(name); err == nil && address.Scheme == "file" {
		name = address.Path
	}
	exists := false
	for _, dir := range s.dirs {
		exists = exists || dir.IsFile(name)
		if source := s.Open(dir.Path(name)); source != nil && fits(source) {
			return source
		}
	}
	if exists || filepath.IsAbs(name) {
		return nil
	}
	hasName := func(path string) bool { return strings.HasSuffix(path, "/"+filepath.Clean(name)) }
	return s.Only(hasName, fits)
}

// Showing returns the file that a name stands for, if one of its lines is still as the output shows it, or nil.
func (s *Sources) Showing(name string, line int, shown string) *Source {
	return s.Find(name, func(source *Source) bool { return source.Shows(line, shown) })
}

// Only returns the one file of the project whose path and content are both accepted, or nil if there are more or none.
func (s *Sources) Only(isWanted func(path string) bool, fits func(*Source) bool) *Source {
	const maxRead = 200
	root := workdir.Dir(s.project.Root)
	if s.below == nil {
		s.below = root.Below(func(string) bool { return true })
	}
	var found *Source
	read := 0
	for _, path := range s.below {
		if !isWanted("/" + path) {
			continue
		}
		read++
		if read > maxRead {
			return nil
		}
		source := s.Open(root.Path(path))
		if source == nil || source == found || !fits(source) {
			continue
		}
		if found != nil {
			return nil
		}
		found = source
	}
	return found
}

// Open returns the file at an absolute path, or nil if that is not a text file of the project's own.
func (s *Sources) Open(path string) *Source {
	source, known := s.read[path]
	if known {
		return source
	}
	file, err := s.project.Read(path)
	if err == nil && len(file.Text()) <= maxSourceBytes && !workdir.IsInDependency(file.Name) {
		source = newSource(file)
	}
	s.read[path] = source
	return source
}

// AnySource accepts every file.
func AnySource(*Source) bool { return true }
