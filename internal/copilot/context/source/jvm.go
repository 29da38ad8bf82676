package source

import (
	"path/filepath"
	"slices"
	"strings"
)

// jvmSourceRoots returns the directories in which packages start, in the project and in its modules.
func (p *project) jvmSourceRoots() []string {
	if roots, ok := p.jvmRoots[""]; ok {
		return roots
	}
	const maxModules, maxDepth = 200, 3
	var roots []string
	modules := slices.Compact([]string{string(p.command.Dir), p.root})
	for i := 0; i < min(len(modules), maxModules); i++ {
		if p.isDir(modules[i] + "/src") {
			roots = append(roots, p.rootsInSrc(modules[i]+"/src")...)
		}
		if !p.canSearch || strings.Count(strings.TrimPrefix(modules[i], p.root), "/") >= maxDepth {
			continue
		}
		for _, entry := range p.explore(modules[i]) {
			if isWorthSearching(entry) && entry.Name() != "src" {
				modules = append(modules, modules[i]+"/"+entry.Name())
			}
		}
	}
	p.jvmRoots[""] = append(roots, string(p.command.Dir), p.root+"/test")
	return p.jvmRoots[""]
}

// rootsInSrc returns those such as src/main/java and src/test/kotlin, or else src itself.
func (p *project) rootsInSrc(src string) (roots []string) {
	for _, set := range []string{"test", "main"} {
		for _, language := range []string{"java", "kotlin"} {
			if dir := filepath.Join(src, set, language); p.isDir(dir) {
				roots = append(roots, dir)
			}
		}
	}
	if roots == nil {
		return []string{src}
	}
	return roots
}

// jvmPackageDirs returns the project's directories for a package, whose name is given as a path such as com/acme.
func (p *project) jvmPackageDirs(pkg string) []string {
	if hasAnyPrefix(pkg, "java/", "javax/", "jdk/", "sun/", "kotlin/", "org/junit", "org/opentest4j", "org/gradle") {
		return nil
	}
	if dirs, ok := p.jvmRoots[pkg]; ok || pkg == "" {
		return dirs
	}
	// Only a root that has the package above can have this one.
	parents := p.jvmSourceRoots()
	if pkg != "." && filepath.Dir(pkg) != pkg {
		parents = p.jvmPackageDirs(filepath.Dir(pkg))
	}
	var dirs []string
	for _, parent := range parents {
		if dir := filepath.Join(parent, filepath.Base(pkg)); pkg == "." || p.isDir(dir) {
			dirs = append(dirs, dir)
		}
	}
	p.jvmRoots[pkg] = dirs
	return dirs
}

// jvmFile returns the file for a path such as com/acme/Cart.java, or nil.
func (p *project) jvmFile(path string) *file {
	pkg, name := filepath.Dir(path), filepath.Base(path)
	for _, dir := range p.jvmPackageDirs(pkg) {
		if f := p.open(dir + "/" + name); f != nil {
			return f
		}
	}
	// A file need not be in the directory of its package, if it is run by itself or is Kotlin.
	declaration := "package " + strings.ReplaceAll(pkg, "/", ".")
	for _, root := range first(p.jvmSourceRoots(), 10) {
		if f := p.open(root + "/" + name); f != nil && strings.Contains(f.text, declaration) {
			return f
		}
	}
	return nil
}

// jvmClassesUsed returns the files of the classes that a file names, in its own package and in those that it imports.
func (p *project) jvmClassesUsed(f *file, text string) (files []*file) {
	packages := []string{"."}
	for _, match := range statementsIn(text, jvmImport(), "package", "import") {
		// The package is the part before the first capital.
		parts := strings.Split(match[2], ".")
		class := slices.IndexFunc(parts, func(part string) bool { return part != strings.ToLower(part) })
		if class >= 0 {
			parts = parts[:class]
		}
		pkg := filepath.Join(parts...)
		if match[1] == "package" {
			packages[0] = pkg
		} else if pkg != "" && !slices.Contains(packages, pkg) {
			packages = append(packages, pkg)
		}
	}
	dirs := []string{f.dir()}
	for _, pkg := range packages {
		dirs = append(dirs, p.jvmPackageDirs(pkg)...)
	}
	words := wordsIn(text)
	words[strings.TrimSuffix(stemOf(f.path), "Test")] = true
	for _, dir := range dirs {
		for _, entry := range p.list(dir) {
			if words[stemOf(entry.Name())] && languageOf(entry.Name()) == f.language && len(files) < maxPackageFiles {
				files = appendNew(files, p.open(dir+"/"+entry.Name()))
			}
		}
	}
	return files
}
