package golang

import (
	"cmp"
	_ "embed" // for the lists of subcommands and flags
	"path"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/workdir"
	"copsh/plugins/internal/complete"
	"copsh/plugins/internal/flags"
)

var (
	//go:embed subcommands.txt
	describedSubcommands string
	//go:embed flags.txt
	describedFlags string
)

// The limits on one search.
const (
	maxDirsSearched  = 200
	maxTestFilesRead = 300
)

func completions() complete.Table {
	const valueFlags = "-C -o -tags -ldflags -gcflags -asmflags -mod -modfile -p -count -timeout -parallel -cpu " +
		"-benchtime -fuzztime -coverprofile -covermode -coverpkg -cpuprofile -memprofile -exec -vet -f"
	packagesOrFiles := complete.UntilMatch(offerPackages, complete.Files)
	return complete.Table{
		{Option: valueFlags},
		{On: "go", After: "...", NamesOptions: true, Offer: complete.Subcommands(describedFlags)},
		{On: "go", Option: "-run -skip -list", After: "test ...", Offer: offerFunctions("Test", "Example", "Fuzz")},
		{On: "go", Option: "-bench", After: "test ...", Offer: offerFunctions("Benchmark")},
		{On: "go", Option: "-fuzz", After: "test ...", Offer: offerFunctions("Fuzz")},
		{On: "go", After: "run, build|test|vet|install|list|fmt|fix|generate|clean ...", Offer: packagesOrFiles},
		{On: "go", After: "get ..., mod why|download ...", Offer: offerRequirements},
		{On: "go", After: "...", Offer: complete.Subcommands(describedSubcommands)},
	}
}

// sourceDir is a directory with its Go files.
type sourceDir struct {
	// path is as go is given it, such as ./cmd/shop.
	path  string
	files []string
}

// searchDirs returns a directory and those below it that go would look in, the shallowest first. It also returns the
// paths of those that it did not get to.
func searchDirs(from workdir.Dir, top string) (dirs []sourceDir, unread []string) {
	queue := []string{top}
	for ; len(queue) > 0 && len(dirs) < maxDirsSearched; queue = queue[1:] {
		dir := sourceDir{path: queue[0]}
		for _, entry := range from.Entries(dir.path) {
			name := entry.Name()
			switch {
			case name[0] == '.' || name[0] == '_' || name == "testdata" || workdir.IsDependencyDir(name):
			case entry.IsDir():
				queue = append(queue, dir.path+"/"+name)
			case isGoFile(name):
				dir.files = append(dir.files, name)
			}
		}
		dirs = append(dirs, dir)
	}
	return dirs, queue
}

// offerPackages finds the packages below the directory that has been typed, and for go run only the programs.
func offerPackages(p complete.Place) (list complete.List) {
	c := p.In(flags.Value(p.Command, "-C"))
	top := "."
	if strings.HasPrefix(p.Typed, "./") || strings.HasPrefix(p.Typed, "../") {
		top = p.Typed[:strings.LastIndexByte(p.Typed, '/')]
	}
	if c.Dir.In(top).Above("go.mod", "go.work") == "" {
		return nil
	}
	wantsPrograms := p.Word(0) == "run"
	dirs, unread := searchDirs(c.Dir, top)
	for _, dir := range dirs {
		name, summary := readPackageClause(c.Dir, dir)
		if name == "main" || name != "" && !wantsPrograms {
			list = append(list, complete.Names(cmp.Or(summary, "package "+name), dir.path)...)
		}
	}
	for _, dir := range unread {
		list = append(list, complete.Names("directory", dir+"/")...)
	}
	slices.SortFunc(list, complete.ByName)
	if len(list) > 0 && !wantsPrograms {
		list = slices.Concat(complete.Names("all the packages in and below "+top+"/", top+"/..."), list)
	}
	return list
}

// readPackageClause returns the name of a directory's package, or "", and the first sentence of its documentation. It
// reads only the file that is likeliest to have that.
func readPackageClause(from workdir.Dir, dir sourceDir) (name, summary string) {
	likeliest := []string{"doc.go", "main.go", path.Base(from.Path(dir.path)) + ".go"}
	likeliest = slices.DeleteFunc(likeliest, func(file string) bool { return !slices.Contains(dir.files, file) })
	for _, file := range slices.Concat(likeliest, dir.files) {
		comment := ""
		for line := range strings.Lines(from.Read(dir.path, file)) {
			if strings.HasPrefix(line, "//go:build ignore") {
				break
			}
			if clause, isClause := strings.CutPrefix(line, "package "); isClause {
				summary, _, _ = strings.Cut(comment, ". ")
				return strings.TrimSuffix(rule.NameAt(clause), "_test"), strings.TrimSpace(summary)
			}
			text, isComment := strings.CutPrefix(line, "//")
			comment = rule.Either(isComment, comment+strings.TrimSpace(text)+" ", "")
		}
	}
	return "", ""
}

// offerFunctions returns the source of the functions with some prefixes, in the tests of the packages that are named.
func offerFunctions(prefixes ...string) complete.Source {
	return func(p complete.Place) (list complete.List) {
		c := p.In(flags.Value(p.Command, "-C"))
		for _, file := range testFiles(c.Dir, p.Words[1:]) {
			for _, rest := range strings.Split(c.Dir.Read(file), "\nfunc ")[1:] {
				name := rule.NameAt(rest)
				hasPrefix := slices.ContainsFunc(prefixes, func(s string) bool { return strings.HasPrefix(name, s) })
				if hasPrefix && name != "TestMain" {
					list = append(list, complete.Names(file, name)...)
				}
			}
		}
		return list
	}
}

// testFiles returns the files of tests in some packages, or else in the directory itself.
func testFiles(from workdir.Dir, patterns []string) (files []string) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	for _, pattern := range patterns {
		dirs := []sourceDir{{path: pattern, files: from.List(pattern)}}
		if top, isTree := strings.CutSuffix(pattern, "/..."); isTree {
			dirs, _ = searchDirs(from, top)
		}
		for _, dir := range dirs {
			for _, file := range dir.files {
				if strings.HasSuffix(file, "_test.go") && len(files) < maxTestFilesRead {
					files = append(files, path.Join(dir.path, file))
				}
			}
		}
	}
	return files
}

func offerRequirements(p complete.Place) complete.List {
	_, modules := outline(p.In(flags.Value(p.Command, "-C")))
	return complete.Names("required in go.mod", modules...)
}
