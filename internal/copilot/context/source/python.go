package source

import (
	"path/filepath"
	"slices"
	"strings"
)

// pythonImports takes the blanked start of a file. A test also gets each conftest.py above it.
func (p *project) pythonImports(f *file, code string) (imports []*imported) {
	for _, match := range statementsIn(code, pythonImport(), "import ", "from ") {
		if from := match[1]; from != "" {
			module := p.pythonModule(f, from)
			statement := &imported{files: appendNew(nil, module), binds: bindings(match[2])}
			// Each name may be a module of its own, unless it is from a library or from a plain file.
			isPackage := p.isPythonPackage(f, from)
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
		if p.lists(base, top) || p.lists(base, top+".py") {
			paths = append(paths, filepath.Join(base, path))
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
