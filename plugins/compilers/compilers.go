// Package compilers knows the C, C++ and Java compilers, and the linker.
package compilers

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

const drivers = "gcc g++ cc c++ clang clang++"

// Plugin returns what copsh knows of compilers.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name: "compilers", Programs: strings.Fields(drivers + " javac java"),
		Subcommands: []rule.Subcommands{{After: "java -", Words: strings.Fields("-jar -cp -classpath -version")}},
		Rules:       slices.Concat(rules, javaRules),
	}
}

const undefined = "undefined (?:reference to [`']|symbol: )([^'\n]+)"

// libraries pairs the linker's option for a common library with its symbols.
var libraries = [][2]string{
	{"-lm", `(?:a?(?:sin|cos|tan)h?|atan2|sqrt|cbrt|pow|exp2?|log(?:2|10)?|floor|ceil|l?round|fmod|hypot|trunc)[fl]?`},
	{"-pthread", `pthread_\w+|sem_\w+`}, {"-lz", `(?:de|in)flate\w*|(?:un)?compress2?|crc32|gz\w+|zlibVersion`}, {"-ldl", `dl(?:open|sym)`},
	{"-lcurl", `curl_\w+`}, {"-lssl", `SSL_\w+`}, {"-lcrypto", `EVP_\w+|SHA\d+\w*`}, {"-lsqlite3", `sqlite3_\w+`}, {"-lncurses", `initscr|endwin`},
	{"-lreadline", `readline`}, {"-fopenmp", `omp_\w+|GOMP_\w+`},
}

func missingLibrary(f rule.Failure) rule.Lines {
	var options []string
	symbols := plaintext.AllMatches(undefined, f.Output)
	for _, library := range libraries {
		if !f.Has(library[0]) && slices.ContainsFunc(symbols, regexp.MustCompile(`^(?:`+library[1]+`)$`).MatchString) {
			options = append(options, library[0])
		}
	}
	return rule.When(options != nil, f.Adding(options...))
}

func isSource(path string) bool {
	return slices.Contains([]string{".c", ".cc", ".cpp", ".cxx"}, filepath.Ext(path))
}

// missingSources adds the files that define what the linker lacked.
func missingSources(f rule.Failure) rule.Lines {
	var files []string
	candidates := f.Dir.Below(func(path string) bool {
		return isSource(path) && !f.Has(path) && !f.Has("./"+path)
	})
	for _, symbol := range plaintext.AllMatches(undefined, f.Output) {
		name, _, _ := strings.Cut(symbol, "(")
		name = regexp.QuoteMeta(name[strings.LastIndexByte(name, ':')+1:])
		defines := regexp.MustCompile(`(?m)^(?:\w[\w:<>*& ]*[ *&:])?` + name + `\s*(?:\([^;{]*\)[\w\s]*\{|=)`)
		i := slices.IndexFunc(candidates, func(path string) bool {
			text := f.Dir.Read(path)
			return defines.MatchString(text) && (name == "main" || !strings.Contains(text, " main("))
		})
		if i >= 0 && !slices.Contains(files, candidates[i]) {
			files = append(files, candidates[i])
		}
	}
	last := len(f.Args) - 1
	for last > 0 && !isSource(f.Args[last]) && filepath.Ext(f.Args[last]) != ".o" {
		last--
	}
	return rule.When(files != nil, f.Inserting(last+1, files...))
}

// holding returns the directories below that hold a path.
func holding(f rule.Failure, paths ...string) (dirs []string) {
	for _, path := range paths {
		for _, found := range f.Dir.Below(func(found string) bool { return strings.HasSuffix("/"+found, "/"+path) }) {
			dirs = append(dirs, filepath.Clean(strings.TrimSuffix(found, path)))
		}
	}
	return dirs
}

func withEach(f rule.Failure, option string, dirs []string) (lines rule.Lines) {
	for _, dir := range dirs[:min(len(dirs), 3)] {
		lines = append(lines, f.Inserting(1, option+dir)...)
	}
	return lines
}

const noLibrary = `(?:cannot find|library not found for) -l([^\s:]+)`

var rules = []rule.Rule{
	{
		Name: "header elsewhere", On: drivers, Says: `fatal error: '?([^\s':]+\.h\w*)'?(?:: No such file| file not found)`,
		Cause: "the compiler does not know where $1 is", Why: "name its directory",
		Fix: func(f rule.Failure) rule.Lines { return withEach(f, "-I", holding(f, f.Match[1])) },
	},
	{
		Name: "C++ for a C compiler", On: "gcc cc clang", Says: "undefined reference to `(?:std::|operator new|__gxx|__cxa)",
		Cause: "a C compiler does not link C++'s library", Why: "use the C++ one",
		Fix: func(f rule.Failure) rule.Lines {
			return f.Splicing(0, 1, strings.NewReplacer("gcc", "g++", "clang", "clang++", "cc", "c++").Replace(filepath.Base(f.Args[0])))
		},
	},
	{
		Name: "library before its user", On: drivers, Says: undefined,
		Cause: "the linker only takes from a library what the files before it need", Why: "put it last",
		Fix: func(f rule.Failure) rule.Lines {
			isLibrary := func(arg string) bool { return strings.HasPrefix(arg, "-l") || filepath.Ext(arg) == ".a" }
			first := slices.IndexFunc(f.Args, isLibrary)
			if first < 0 || !slices.ContainsFunc(f.Args[first:], func(arg string) bool { return isSource(arg) || filepath.Ext(arg) == ".o" }) {
				return nil
			}
			linked := slices.DeleteFunc(slices.Clone(f.Args), func(arg string) bool { return !isLibrary(arg) })
			return f.With(append(slices.DeleteFunc(slices.Clone(f.Args), isLibrary), linked...)...)
		},
	},
	{Name: "source left out", On: drivers, Says: undefined, Cause: "$1 is in another file", Why: "compile that too", Fix: missingSources},
	{Name: "library left out", On: drivers, Says: undefined, Cause: "$1 is in a library", Why: "link it", Fix: missingLibrary},
	{
		Name: "no main", On: drivers, Says: "undefined reference to [`']main'",
		Cause: "there is no main function", Why: "compile without linking",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(!f.Has("-o") || filepath.Ext(f.Value("-o")) == ".o", f.Inserting(1, "-c"))
		},
	},
	{
		Name: "library's whole name", On: drivers, Says: noLibrary,
		Cause: "-l takes a name without lib and the extension", Why: "leave them out",
		Fix: func(f rule.Failure) rule.Lines {
			name := strings.TrimPrefix(strings.TrimSuffix(strings.TrimSuffix(f.Match[1], ".a"), ".so"), "lib")
			return f.Replacing("-l"+f.Match[1], "-l"+rule.Either(name == "math", "m", name))
		},
	},
	{
		Name: "library elsewhere", On: drivers, Says: noLibrary, Cause: "the linker does not know where lib$1 is", Why: "name its directory",
		Fix: func(f rule.Failure) rule.Lines {
			return withEach(f, "-L", holding(f, "lib"+f.Match[1]+".a", "lib"+f.Match[1]+".so"))
		},
	},
	{
		Name: "newer standard", On: drivers,
		Says:  `(?:only available (?:with|from)|requires) [‘'"]?(?:-std=)?(?i:(c|gnu|c\+\+|gnu\+\+))(\d[\da-z])|use option [‘']?-std=(c)(99)`,
		Cause: "the code needs a newer standard of the language", Why: "ask for it",
		Fix: func(f rule.Failure) rule.Lines {
			option := "-std=" + strings.ToLower(strings.Join(f.Match[1:], ""))
			if at := f.Index("-std"); at > 0 {
				return f.Splicing(at, at+1, option)
			}
			return f.Inserting(1, option)
		},
	},
	{
		Name: "position-dependent code", On: drivers, Says: `recompile with -fPIC`,
		Cause: "a shared library needs position-independent code", Why: "compile it so", Fix: rule.Option("-fPIC"),
	},
	{
		Name: "output and source swapped", On: drivers,
		Says:  `no input files|cannot find (\S+): No such file|input file .* is the same as output`,
		Cause: "-o names the output, and would overwrite the source", Why: "put the program's name there",
		Fix: func(f rule.Failure) rule.Lines {
			at, source := f.Index("-o"), f.Value("-o")
			if !isSource(source) || !f.Dir.IsFile(source) {
				return nil
			}
			name, args := strings.TrimSuffix(source, filepath.Ext(source)), slices.Clone(f.Args)
			if i := slices.Index(args, f.Match[1]); i > 0 {
				args[i], args[at+1] = source, f.Match[1]
				return f.With(args...)
			}
			if args[at+1] = name; !slices.Contains(args, source) {
				args = append(args, source)
			}
			return f.With(args...)
		},
	},
	{
		Name: "output without -o", On: drivers, Says: `(?:cannot find |error: )(\w+): No such file`,
		Cause: "the program's name follows -o", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(!f.Has("-o") && slices.ContainsFunc(f.Args, isSource), f.Replacing(f.Match[1], "-o", f.Match[1]))
		},
	},
	{
		Name: "shared library not found", Says: `error while loading shared libraries: (\S+): cannot open`,
		Cause: "the loader does not know where $1 is", Why: "name its directory",
		Fix: func(f rule.Failure) rule.Lines {
			if dirs := holding(f, f.Match[1]); dirs != nil {
				return f.Setting("LD_LIBRARY_PATH", dirs[0])
			}
			return nil
		},
	},
	{Name: "error in the source", On: drivers + " javac", Says: `(?m)^(\S+?:\d+)(?::\d+)?: (?:fatal )?error: (.+)`, Cause: "$1: $2"},
}
