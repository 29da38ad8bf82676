package source

import (
	"path/filepath"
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
	// files is empty for a library.
	files []*file
	// binds has the names that it defines here, each with its name at its origin.
	binds map[string]string
}

var (
	pythonImport = lazily(`(?m)^[ \t]*(?:from[ \t]+(\S+)[ \t]+)?import[ \t]+(\([^)]*\)|.+)`)
	// jsImport matches `import {a} from "./a"`, `export * from "./a"` and `const a = require("./a")`.
	jsImport = lazily(`(?:\b(?:import|export)\s+([^;'"=()]*?)\s*from|` +
		`(?:\b(?:const|let|var)\s+([^;'"=()]+)=\s*(?:await\s+)?)?\b(?:require|import)\s*\()\s*['"]([^'"\n]+)`)
	goImport  = lazily(`(?m)^(?:import)?[ \t]*(?:([\w.]+)[ \t]+)?"([^"\s]+)"[ \t]*(?://.*)?$`)
	cInclude  = lazily(`(?m)^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)`)
	jvmImport = lazily(`(?m)^(package|import)[ \t]+(?:static[ \t]+)?([\w.]+)`)
)

// visibleFrom returns a file, those that it imports, and those that they import.
func (p *project) visibleFrom(f *file) []*file {
	if f.visible == nil {
		f.visible = p.withImports([]*file{f})
	}
	return f.visible
}

// withImports returns some files followed by those that they import, the nearest first.
func (p *project) withImports(files []*file) []*file {
	const maxSteps = 3
	files = slices.Clone(files)
	next := 0
	for range maxSteps {
		for end := len(files); next < end && len(files) < maxVisibleFiles; next++ {
			for _, i := range p.importsOf(files[next]) {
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
		for _, match := range jsImport().FindAllStringSubmatch(text, maxImports) {
			files := appendNew(nil, p.jsModule(f, match[3]))
			f.imports = append(f.imports, &imported{files: files, binds: bindings(match[1] + match[2])})
		}
	case "go":
		f.imports = p.goImports(f, text)
	case "c":
		for _, match := range cInclude().FindAllStringSubmatch(text, maxImports) {
			f.imports = append(f.imports, &imported{files: p.cHeaderAndSource(f, match[2], match[1] == `"`)})
		}
	case "jvm":
		f.imports = []*imported{{files: p.jvmClassesUsed(f, text)}}
	}
	return f.imports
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

func (p *project) pythonImports(f *file, code string) (imports []*imported) {
	for _, match := range pythonImport().FindAllStringSubmatch(code, maxImports) {
		if from := match[1]; from != "" {
			module := p.pythonModule(f, from)
			statement := &imported{files: appendNew(nil, module), binds: bindings(match[2])}
			// Each name may be a module of its own, unless it is from a library or from a plain file.
			isPackage := module != nil && stemOf(module.path) == "__init__" || module == nil && p.isPythonPackage(f, from)
			for item := range strings.SplitSeq(strings.Trim(match[2], "()"), ",") {
				if words := splitWords(item); isPackage && len(words) > 0 {
					submodule := p.pythonModule(f, strings.TrimSuffix(from, ".")+"."+words[0])
					statement.files = appendNew(statement.files, submodule)
				}
			}
			imports = append(imports, statement)
			continue
		}
		for item := range strings.SplitSeq(match[2], ",") {
			path, _, _ := strings.Cut(strings.TrimSpace(item), " ")
			imports = append(imports, &imported{files: appendNew(nil, p.pythonModule(f, path)), binds: bindings(item)})
		}
	}
	if testPath().MatchString(f.path) {
		for _, dir := range p.upFrom(f.dir()) {
			imports = append(imports, &imported{files: appendNew(nil, p.open(dir+"/conftest.py"))})
		}
	}
	return imports
}

// pythonPaths returns where a module such as shop.cart or ..cart may be, without an extension.
func (p *project) pythonPaths(f *file, module string) (paths []string) {
	relative := strings.TrimLeft(module, ".")
	path := strings.ReplaceAll(relative, ".", "/")
	if dots := len(module) - len(relative); dots > 0 {
		return []string{filepath.Join(f.dir(), strings.Repeat("../", dots-1), path)}
	}
	bases := strings.Split(p.command.Getenv("PYTHONPATH"), ":")
	for _, dir := range p.upFrom(f.dir()) {
		bases = append(bases, dir, dir+"/src", dir+"/lib")
	}
	top, _, _ := strings.Cut(path, "/")
	for _, base := range bases {
		// The listings are kept, so most modules of libraries cost no look-up.
		base = p.command.Dir.Path(base)
		for _, entry := range p.list(base) {
			if strings.TrimSuffix(entry.Name(), ".py") == top {
				paths = append(paths, filepath.Join(base, path))
			}
		}
	}
	return paths
}

func (p *project) isPythonPackage(f *file, module string) bool {
	return slices.ContainsFunc(p.pythonPaths(f, module), p.isDir)
}

func (p *project) pythonModule(f *file, module string) *file {
	for _, path := range p.pythonPaths(f, module) {
		if found := p.openFirst(path+".py", path+"/__init__.py"); found != nil {
			return found
		}
	}
	// A test may have put any directory on the path. If it is named after the module, that is worth a search.
	path := strings.ReplaceAll(module, ".", "/")
	if name := filepath.Base(path); stemOf(f.path) == "test_"+name || stemOf(f.path) == name+"_test" {
		return p.searchEnding([]string{p.root}, path+".py", path+"/__init__.py")
	}
	return nil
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
			for _, entry := range p.list(filepath.Dir(base)) {
				extension, ok := strings.CutPrefix(entry.Name(), filepath.Base(base))
				isSource := slices.Contains(f.language.extensions, extension) || extension == "" && !entry.IsDir()
				if ok && isSource && p.open(base+extension) != nil {
					return p.open(base + extension)
				}
			}
		}
	}
	return nil
}
