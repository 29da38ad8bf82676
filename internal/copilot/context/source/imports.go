package source

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	maxImports      = 40 // of one file
	maxVisibleFiles = 50
	maxPackageFiles = 30
	// maxImportBytes is how much of the start of a file is searched for imports.
	maxImportBytes = 16 << 10
)

// imported is what one statement brings into a file.
type imported struct {
	// files is empty for a library, and for a package of Go, whose directory is read only if it is needed.
	files     []*file
	goPackage string
	// binds has the names that it defines here, each with its name at its origin.
	binds map[string]string
}

var (
	pythonImport = lazily(`^(?:from[ \t]+(\S+)[ \t]+)?import[ \t]+(\([^)]*\)|.+)`)
	// jsImport matches `import {a} from "./a"`, `export * from "./a"` and `const a = require("./a")`.
	jsImport = lazily(`(?:\b(?:import|export)\s+([^;'"=()]*?)\s*from|` +
		`(?:\b(?:const|let|var)\s+([^;'"=()]+)=\s*(?:await\s+)?)?\b(?:require|import)\s*\()\s*['"]([^'"\n]+)`)
	goImport  = lazily(`(?m)^(?:import)?[ \t]*(?:([\w.]+)[ \t]+)?"([^"\s]+)"[ \t]*(?://.*)?$`)
	cInclude  = lazily(`^#[ \t]*include[ \t]*(["<])([^">\n]+)`)
	jvmImport = lazily(`^(package|import)[ \t]+(?:static[ \t]+)?([\w.]+)`)
)

// visibleFrom returns a file, those that it imports, and those that they pass on.
func (p *project) visibleFrom(f *file) []*file {
	if f.visible == nil {
		files := []*file{f}
		for _, i := range p.importsOf(f) {
			files = appendNew(files, i.files...)
		}
		f.visible = p.withImports(files)
	}
	return f.visible
}

// withImports returns some files, followed by what they pass on from others, the nearest first. Only a short file, or
// the front of a package, is likely to pass anything on. Each file of Go already comes with its package.
func (p *project) withImports(files []*file) []*file {
	const maxSteps, maxShortBytes = 2, 4 << 10
	files = slices.Clone(files)
	next := 0
	for range maxSteps {
		for end := len(files); next < end && len(files) < maxVisibleFiles; next++ {
			f := files[next]
			isFront := slices.Contains([]string{"__init__", "index", "conftest"}, stemOf(f.path))
			if !isFront && len(f.text) > maxShortBytes || strings.HasSuffix(f.path, ".go") {
				continue
			}
			for _, i := range p.importsOf(f) {
				files = appendNew(files, i.files...)
			}
		}
	}
	return files
}

func (p *project) importsOf(f *file) []*imported {
	if f.imports != nil || f.language == nil {
		return f.imports
	}
	f.imports = []*imported{}
	text := f.text[:min(len(f.text), maxImportBytes)]
	switch f.language.name {
	case "python":
		f.imports = append(f.imports, p.pythonImports(f, f.language.blank(text))...)
	case "javascript":
		for _, match := range jsImport().FindAllStringSubmatch(upToLastImport(text), maxImports) {
			files := appendNew(nil, p.jsModule(f, match[3]))
			f.imports = append(f.imports, &imported{files: files, binds: bindings(match[1] + match[2])})
		}
	case "go":
		f.imports = p.goImports(f, text)
	case "c":
		for _, match := range statementsIn(text, cInclude(), "#") {
			f.imports = append(f.imports, &imported{files: p.cHeaderAndSource(f, match[2], match[1] == `"`)})
		}
	case "jvm":
		f.imports = []*imported{{files: p.jvmClassesUsed(f, text)}}
	}
	return f.imports
}

// statementsIn returns the groups of a pattern at each line that starts with one of some words. That is far quicker
// than searching the whole text for the pattern.
func statementsIn(text string, pattern *regexp.Regexp, starts ...string) (matches [][]string) {
	for text != "" && len(matches) < maxImports {
		text = strings.TrimLeft(text, " \t")
		if hasAnyPrefix(text, starts...) {
			if match := pattern.FindStringSubmatch(text); match != nil {
				matches = append(matches, match)
			}
		}
		_, text, _ = strings.Cut(text, "\n")
	}
	return matches
}

// upToLastImport cuts off the end of some JavaScript, where there can be no import.
func upToLastImport(text string) string {
	end := 0
	for _, sign := range []string{"from '", `from "`, "require(", "import("} {
		end = max(end, strings.LastIndex(text, sign))
	}
	return text[:min(end+maxHeaderBytes, len(text))]
}

// bindings reads a list such as "a, {b as c, d: e}" or "(a as b, c)".
func bindings(list string) map[string]string {
	binds := map[string]string{}
	for item := range strings.SplitSeq(list, ",") {
		words := slices.DeleteFunc(splitWords(item), func(word string) bool { return word == "type" })
		if len(words) > 0 {
			binds[words[len(words)-1]] = words[0]
		}
	}
	return binds
}

// jsModule returns the file for what stands in an import's quotes, or nil.
func (p *project) jsModule(f *file, specifier string) *file {
	var paths []string
	switch {
	case strings.HasPrefix(specifier, "."):
		paths = []string{filepath.Join(f.dir(), specifier)}
	case hasAnyPrefix(specifier, "@/", "~/", "#", "src/"):
		// These are the usual aliases of a package's own top, or of its src.
		_, rest, _ := strings.Cut(strings.Replace(specifier, "#", "#/", 1), "/")
		for _, dir := range p.upFrom(f.dir()) {
			paths = append(paths, filepath.Join(dir, "src", rest), filepath.Join(dir, rest))
		}
	case !strings.HasPrefix(specifier, "node:"):
		// Another package of a workspace is a link in node_modules.
		dir, err := filepath.EvalSymlinks(filepath.Join(p.root, "node_modules", specifier))
		if err == nil && p.maySend(dir+"/index.js") {
			paths = []string{dir + "/src", dir}
		}
	}
	for _, path := range paths {
		// TypeScript imports cart.ts as "./cart.js".
		stem := strings.TrimSuffix(path, filepath.Ext(path))
		for _, base := range []string{path, path + "/index", stem} {
			for _, extension := range append([]string{""}, f.language.extensions...) {
				if p.lists(filepath.Dir(base), filepath.Base(base)+extension) && p.open(base+extension) != nil {
					return p.open(base + extension)
				}
			}
		}
	}
	return nil
}
