package source

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/workdir"
)

// goImports returns a file's own package, and then those that it imports.
func (p *project) goImports(f *file, text string) []*imported {
	imports := []*imported{{files: p.goPackage(f.dir(), f)}}
	header, _, _ := strings.Cut(text, "\nfunc ")
	for _, match := range goImport().FindAllStringSubmatch(header, maxImports) {
		name := cmp.Or(match[1], filepath.Base(match[2]))
		imports = append(imports, &imported{
			goPackage: p.goPackageDir(match[2], f.dir()),
			binds:     map[string]string{name: name},
		})
	}
	return imports
}

// goPackage returns the files of a directory as another file sees them. Those whose names it mentions come first.
func (p *project) goPackage(dir string, from *file) (files []*file) {
	seesTests := dir == from.dir() && strings.HasSuffix(from.path, "_test.go")
	var mentioned, others, tests []string
	for _, entry := range p.list(dir) {
		switch name := entry.Name(); {
		case !strings.HasSuffix(name, ".go"):
		case strings.HasSuffix(name, "_test.go"):
			if seesTests {
				tests = append(tests, name)
			}
		case from.mentions(stemOf(name)):
			mentioned = append(mentioned, name)
		default:
			others = append(others, name)
		}
	}
	for _, name := range first(slices.Concat(mentioned, others, tests), maxPackageFiles) {
		files = appendNew(files, p.open(dir+"/"+name))
	}
	return files
}

// goPackageDir returns the project's directory for an import path, or "". The module is the one around a directory,
// or another in the project, as in a workspace.
func (p *project) goPackageDir(importPath, from string) string {
	dirIn := func(manifest string) string {
		f := p.open(manifest)
		if f == nil {
			return ""
		}
		module := moduleLine().FindStringSubmatch(f.text)
		if module == nil || !workdir.IsInside(importPath, module[1]) {
			return ""
		}
		dir := filepath.Join(filepath.Dir(manifest), importPath[len(module[1]):])
		if !p.isDir(dir) {
			return ""
		}
		return dir
	}
	for _, dir := range p.upFrom(from) {
		if found := dirIn(dir + "/go.mod"); found != "" {
			return found
		}
	}
	if workspace := p.open(p.root + "/go.work"); workspace != nil {
		for _, word := range strings.Fields(workspace.text) {
			if !strings.HasPrefix(word, ".") {
				continue
			}
			if found := dirIn(filepath.Join(p.root, word, "go.mod")); found != "" {
				return found
			}
		}
	}
	return ""
}

var moduleLine = lazily(`(?m)^module\s+"?([^\s"]+)`)

// cHeaderAndSource returns the project's header for an #include, and the source file of the same name.
func (p *project) cHeaderAndSource(f *file, include string, isQuoted bool) []*file {
	var header *file
	for _, dir := range p.upFrom(f.dir()) {
		header = cmp.Or(header, p.open(filepath.Join(dir, "include", include)))
		if isQuoted {
			header = cmp.Or(header, p.openFirst(filepath.Join(dir, include), filepath.Join(dir, "src", include)))
		}
	}
	if header == nil {
		return nil
	}
	var sources []string
	above, _, _ := strings.Cut(header.absolute, "/include/")
	for _, dir := range []string{header.dir(), above + "/src"} {
		for _, extension := range []string{".c", ".cpp", ".cc"} {
			sources = append(sources, filepath.Join(dir, stemOf(include)+extension))
		}
	}
	return appendNew(nil, p.openFirst(sources...), header)
}
