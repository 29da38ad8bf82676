package manpage

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// Limits on reading a page: its size once it is unpacked, and how many .so links lead to it.
const (
	maxPageBytes = 2 << 20
	maxLinks     = 4
)

// commandSections are the sections that describe commands.
var commandSections = []string{"1", "8", "6"}

// Manual is the pages of one program.
type Manual struct {
	program string
	// sections are the folders, such as /usr/share/man/man1, in the order in which they are searched.
	sections []workdir.Dir
}

// Of returns the manual of a command's program. It looks in MANPATH, beside the program and the folders of PATH, and in
// the usual places. A program that is run by its path, such as ./install, is not taken for another of its name.
func Of(c cmdline.Command) Manual { return inSections(c, commandSections) }

// OfTopic is [Of] for a name that man is given, which may be a function or a file. The section may be "".
func OfTopic(c cmdline.Command, section string) Manual {
	if section != "" {
		return inSections(c, []string{section[:1]})
	}
	// This is the order in which man-db looks.
	return inSections(c, []string{"1", "8", "3", "2", "5", "4", "6", "7"})
}

func inSections(c cmdline.Command, sections []string) Manual {
	m := Manual{program: filepath.Base(c.Arg(0))}
	var roots []string
	prefixes := c.Prefixes(c.Arg(0))
	if !c.HasNamesake() {
		roots = filepath.SplitList(c.Getenv("MANPATH"))
		for _, dir := range filepath.SplitList(c.Getenv("PATH")) {
			prefixes = append(prefixes, filepath.Dir(filepath.Clean(dir)))
		}
		prefixes = append(prefixes, c.Getenv("HOME")+"/.local", "/usr/local", "/usr", "/opt/homebrew", "/opt/local",
			"/Library/Developer/CommandLineTools/usr")
	}
	for _, prefix := range prefixes {
		roots = append(roots, prefix+"/share/man", prefix+"/man")
	}
	for _, root := range roots {
		for _, section := range sections {
			dir := c.Dir.In(filepath.Join(root, "man"+section))
			if root != "" && !slices.Contains(m.sections, dir) && dir.IsDir(".") {
				m.sections = append(m.sections, dir)
			}
		}
	}
	return m
}

// Page returns the page of the program, or of one of its subcommands: git-stash.1 for "stash". The page is shared, and
// must not be changed.
func (m Manual) Page(subcommands ...string) (page Page, found bool) {
	path := m.find(subcommands)
	if path == "" {
		return Page{}, false
	}
	words := m.words(subcommands)
	page = pages.get(path, strings.Join(words, " "), func() (Page, string) {
		source, file := readPage(path, maxPageBytes)
		return parse(source, words), file
	})
	return page, true
}

// Has reports whether a subcommand has a page of its own.
func (m Manual) Has(subcommands ...string) bool { return m.find(subcommands) != "" }

func (m Manual) words(subcommands []string) []string {
	return append([]string{m.program}, subcommands...)
}

// find returns the path of a page, or "".
func (m Manual) find(subcommands []string) string {
	if slices.ContainsFunc(subcommands, func(word string) bool { return !isName(word) }) {
		return ""
	}
	words := m.words(subcommands)
	names := slices.Compact([]string{strings.Join(words, "-"), strings.Join(words, "_")})
	for _, dir := range m.sections {
		section := strings.TrimPrefix(filepath.Base(string(dir)), "man")
		for _, name := range names {
			// OpenSSL has sections of its own, and so have the types of C.
			for _, ending := range []string{".gz", "", "ssl.gz", "ssl", "type.gz"} {
				if file := name + "." + section + ending; dir.IsFile(file) {
					return dir.Path(file)
				}
			}
		}
	}
	return ""
}

// Subpages returns the words that have a page of their own after some subcommands: "stash" for git-stash.1.
func (m Manual) Subpages(subcommands ...string) (words []string) {
	command := m.words(subcommands)
	for _, dir := range m.sections {
		list := func() ([]string, string) { return subpagesIn(dir, command), string(dir) }
		words = append(words, subpages.get(string(dir), strings.Join(command, " "), list)...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func subpagesIn(dir workdir.Dir, command []string) (words []string) {
	dashed := strings.Join(command, "-") + "-"
	underscored := strings.Join(command, "_") + "_"
	for _, file := range unsortedNames(dir) {
		rest, found := strings.CutPrefix(file, dashed)
		if !found {
			rest, found = strings.CutPrefix(file, underscored)
			found = found && !strings.Contains(rest, "_")
		}
		if word, _, _ := strings.Cut(rest, "."); found && isName(word) {
			words = append(words, strings.Clone(word))
		}
	}
	return words
}

// unsortedNames lists a folder. It may hold tens of thousands of pages, and sorting those would take longest.
func unsortedNames(dir workdir.Dir) []string {
	folder, err := os.Open(string(dir))
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(-1)
	return names
}

// readPage returns the start of a page's source, and the file that has it. A page that only says ".so man1/other.1"
// stands for that other page.
func readPage(path string, maxBytes int64) (source, file string) {
	for range maxLinks {
		source = unpack(path, maxBytes)
		target := linkTarget(source)
		if target == "" {
			return source, path
		}
		section := workdir.Dir(filepath.Dir(path))
		next := section.FirstOf("../"+target, "../"+target+".gz", target, target+".gz")
		if next == "" || !filepath.IsLocal(target) {
			break
		}
		path = section.Path(next)
	}
	return "", path
}

// linkTarget returns the file that a page includes before anything else but comments, or "".
func linkTarget(source string) string {
	for line := range strings.Lines(source) {
		if target, isLink := strings.CutPrefix(line, ".so "); isLink {
			return strings.TrimSpace(target)
		}
		if !strings.Contains(line, `\"`) && strings.TrimSpace(line) != "" {
			break
		}
	}
	return ""
}

// unpack returns the start of a file that may be compressed. Of a damaged one it returns what can be read.
func unpack(path string, maxBytes int64) string {
	// Opening a FIFO would wait for a writer.
	if !workdir.Dir("/").IsFile(path) {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var reader io.Reader = io.NewSectionReader(file, 0, maxBytes)
	if unzipped, err := gzip.NewReader(io.LimitReader(file, maxPageBytes)); err == nil {
		reader = unzipped
	}
	var source strings.Builder
	_, _ = io.Copy(&source, io.LimitReader(reader, maxBytes))
	return strings.TrimPrefix(source.String(), "\ufeff")
}
