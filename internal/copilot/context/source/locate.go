package source

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"copsh/internal/plaintext"
	"copsh/internal/sys/workdir"
)

// placesIn returns the places in the project that an output names, the most telling first.
func (p *project) placesIn(output string) (places []place) {
	for _, m := range append(p.dataFileMentions(output), mentionsIn(output)...) {
		at := place{file: p.locate(m), line: m.line}
		if at.file == nil {
			continue
		}
		// An unexpected end of a file is reported just after its last line.
		if at.line == len(at.file.lines)+1 {
			at.line--
		}
		if at.line >= 1 && at.line <= len(at.file.lines) && !slices.Contains(places, at) {
			places = append(places, at)
		}
	}
	return places
}

// dataFileMentions is for a parser that says "line 3, column 5" of the one data file among the command's arguments.
func (p *project) dataFileMentions(output string) []mention {
	paths := slices.DeleteFunc(slices.Clone(p.command.Args), func(arg string) bool {
		return !slices.Contains([]string{".json", ".yaml", ".yml", ".toml"}, filepath.Ext(arg))
	})
	if len(paths) != 1 {
		return nil
	}
	line, err := strconv.Atoi(plaintext.FirstMatch(`\bline (\d+)(?:,? col|: did not|: mapping)`, output))
	if err != nil {
		return nil
	}
	return []mention{{lead: paths[0], line: line}}
}

// locate returns the file that a mention is about, or nil.
func (p *project) locate(m mention) *file {
	if m.jvmClass != "" {
		dir := filepath.Dir(strings.ReplaceAll(m.jvmClass, ".", "/"))
		return p.jvmFile(filepath.Join(dir, m.lead))
	}
	paths := pathsEnding(m.lead)
	if len(paths) == 0 {
		return nil
	}
	shortest := paths[len(paths)-1]
	// A failing Go test gives only the name of its file.
	if m.goPackage != "" && strings.HasSuffix(shortest, ".go") && !strings.Contains(m.lead, "/") {
		if dir := p.goPackageDir(m.goPackage, string(p.command.Dir)); dir != "" {
			return p.open(filepath.Join(dir, strings.TrimSpace(m.lead)))
		}
	}
	bases := p.basesOf(m)
	for _, path := range paths {
		for _, base := range bases {
			if f := p.open(workdir.Dir(base).Path(path)); f != nil {
				return f
			}
		}
		// The end of a path that leads elsewhere must not be taken for a path in the project.
		if filepath.IsAbs(path) && (path == shortest || p.stat(path) != nil) {
			return nil
		}
	}
	language := languageOf(shortest)
	if language == nil {
		return nil
	}
	// The tool ran in a directory that it does not name.
	starts := []string{p.root}
	if language.name == "jvm" {
		starts = append(p.jvmSourceRoots(), p.root)
	}
	for strings.HasPrefix(shortest, "../") {
		shortest = shortest[len("../"):]
	}
	return p.searchEnding(starts, filepath.Clean(shortest))
}

// pathsEnding returns the ends of a text that could be a path, the longest first.
func pathsEnding(text string) (paths []string) {
	const maxWords, maxBytes = 6, 1000
	text = text[max(len(text)-maxBytes, 0):]
	for i := len(text) - 1; i >= 0 && len(paths) < maxWords; i-- {
		isStart := i == 0 || strings.IndexByte(" \t([<'\"`=:", text[i-1]) >= 0
		if isStart && text[i] != ' ' {
			paths = append(paths, text[i:])
		}
		if i > 0 && strings.IndexByte("\t\":", text[i-1]) >= 0 {
			break
		}
	}
	slices.Reverse(paths)
	return paths
}

// basesOf returns the directories from which a mention's path may start, the likeliest first.
func (p *project) basesOf(m mention) (bases []string) {
	c := p.command
	for _, dir := range slices.Backward(m.dirs) {
		bases = append(bases, c.Dir.Path(dir))
	}
	if dir := c.Value("-C", "--directory", "--prefix", "--cwd", "--build"); dir != "" {
		bases = append(bases, c.Dir.Path(dir))
	}
	if manifest := c.Value("--manifest-path"); manifest != "" {
		bases = append(bases, filepath.Dir(c.Dir.Path(manifest)))
	}
	bases = append(bases, string(c.Dir), p.root)
	// Cargo gives paths from the top of a workspace, which may be above the project.
	if strings.HasSuffix(m.lead, ".rs") {
		bases = append(bases, filepath.Dir(p.root), filepath.Dir(filepath.Dir(p.root)))
	}
	return slices.Compact(bases)
}
