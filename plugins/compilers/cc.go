package compilers

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// cCompilers are the C and C++ compilers, in the form that a rule's On takes.
const cCompilers = "gcc g++ cc c++ clang clang++"

// libraryNotFound matches the linker's error for a -l. Its group is the name after the -l.
const libraryNotFound = `(?:cannot find|library not found for) -l([^\s:]+)`

var cRules = []rule.Rule{
	{
		Name: "header elsewhere", On: cCompilers,
		Says:  `fatal error: '?([^\s':]+\.h\w*)'?(?:: No such file| file not found)`,
		Cause: "the compiler does not know where $1 is", Why: "name its directory",
		Fix: func(f rule.Failure) rule.Lines { return withSearchDir(f, "-I", dirsContaining(f, f.Match[1])) },
	},
	{
		Name: "C++ for a C compiler", On: "gcc cc clang",
		Says:  "undefined reference to `(?:std::|operator new|__gxx|__cxa)",
		Cause: "a C compiler does not link C++'s library", Why: "use the C++ one",
		Fix: func(f rule.Failure) rule.Lines {
			// Only a part of the name is replaced, so that gcc-13 becomes g++-13.
			toCPlusPlus := strings.NewReplacer("gcc", "g++", "clang", "clang++", "cc", "c++")
			return f.Splicing(0, 1, toCPlusPlus.Replace(filepath.Base(f.Args[0])))
		},
	},
	{
		Name: "library before its user", On: cCompilers,
		Says:  undefinedSymbol,
		Cause: "the linker only takes from a library what the files before it need", Why: "put it last",
		Fix: moveLibrariesLast,
	},
	{
		Name: "source left out", On: cCompilers,
		Says:  undefinedSymbol,
		Cause: "$1 is in another file", Why: "compile that too",
		Fix: addMissingSources,
	},
	{
		Name: "library left out", On: cCompilers,
		Says:  undefinedSymbol,
		Cause: "$1 is in a library", Why: "link it",
		Fix: addMissingLibraries,
	},
	{
		Name: "no main", On: cCompilers,
		Says:  "undefined reference to [`']main'",
		Cause: "there is no main function", Why: "compile without linking",
		Fix: func(f rule.Failure) rule.Lines {
			namesProgram := f.Has("-o") && !isObject(f.Value("-o"))
			return rule.When(!namesProgram, f.Inserting(1, "-c"))
		},
	},
	{
		Name: "library's whole name", On: cCompilers,
		Says:  libraryNotFound,
		Cause: "-l takes a name without lib and the extension", Why: "leave them out",
		Fix: shortenLibraryName,
	},
	{
		Name: "library elsewhere", On: cCompilers,
		Says:  libraryNotFound,
		Cause: "the linker does not know where lib$1 is", Why: "name its directory",
		Fix: func(f rule.Failure) rule.Lines {
			stem := "lib" + f.Match[1]
			return withSearchDir(f, "-L", dirsContaining(f, stem+".a", stem+".so"))
		},
	},
	{
		Name: "newer standard", On: cCompilers,
		Says: `(?:only available (?:with|from)|requires) [‘'"]?(?:-std=)?(?i:(c|gnu|c\+\+|gnu\+\+))(\d[\da-z])|` +
			`use option [‘']?-std=(c)(99)`,
		Cause: "the code needs a newer standard of the language", Why: "ask for it",
		Fix: func(f rule.Failure) rule.Lines {
			// The groups that have matched are the language and the year, such as "C++" and "20".
			option := "-std=" + strings.ToLower(strings.Join(f.Match[1:], ""))
			if at := f.Index("-std"); at > 0 {
				return f.Splicing(at, at+1, option)
			}
			return f.Inserting(1, option)
		},
	},
	{
		Name: "position-dependent code", On: cCompilers,
		Says:  `recompile with -fPIC`,
		Cause: "a shared library needs position-independent code", Why: "compile it so",
		Fix: rule.Option("-fPIC"),
	},
	{
		Name: "output and source swapped", On: cCompilers,
		Says:  `no input files|cannot find (\S+): No such file|input file .* is the same as output`,
		Cause: "-o names the output, and would overwrite the source", Why: "put the program's name there",
		Fix: correctOutputName,
	},
	{
		Name: "output without -o", On: cCompilers,
		Says:  `(?:cannot find |error: )(\w+): No such file`,
		Cause: "the program's name follows -o", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			if f.Has("-o") || !slices.ContainsFunc(f.Args, isSource) {
				return nil
			}
			return f.Replacing(f.Match[1], "-o", f.Match[1])
		},
	},
	{
		// This is an error of the program that was built, so it may have any name.
		Name:  "shared library not found",
		Says:  `error while loading shared libraries: (\S+): cannot open`,
		Cause: "the loader does not know where $1 is", Why: "name its directory",
		Fix: func(f rule.Failure) rule.Lines {
			dirs := dirsContaining(f, f.Match[1])
			if len(dirs) == 0 {
				return nil
			}
			return f.Setting("LD_LIBRARY_PATH", dirs[0])
		},
	},
	{
		Name: "error in the source", On: cCompilers + " javac",
		Says:  `(?m)^(\S+?:\d+)(?::\d+)?: (?:fatal )?error: (.+)`,
		Cause: "$1: $2",
	},
}

func isSource(path string) bool {
	return slices.Contains([]string{".c", ".cc", ".cpp", ".cxx"}, filepath.Ext(path))
}

func isObject(path string) bool { return filepath.Ext(path) == ".o" }

// withSearchDir returns a line for each of the first few directories, which gives it to an option such as -I.
func withSearchDir(f rule.Failure, option string, dirs []string) rule.Lines {
	const maxDirs = 3
	var lines rule.Lines
	for _, dir := range dirs[:min(len(dirs), maxDirs)] {
		lines = append(lines, f.Inserting(1, option+dir)...)
	}
	return lines
}

// shortenLibraryName turns -llibz.so into -lz, and -lmath into -lm.
func shortenLibraryName(f rule.Failure) rule.Lines {
	typed := f.Match[1]
	name := strings.TrimSuffix(typed, ".a")
	name = strings.TrimSuffix(name, ".so")
	name = strings.TrimPrefix(name, "lib")
	if name == "math" {
		name = "m"
	}
	return f.Replacing("-l"+typed, "-l"+name)
}

// correctOutputName is for a source file that was given to -o. Both `gcc shop -o shop.c` and `gcc shop.c -o shop.c`
// become `gcc shop.c -o shop`, and `gcc -o shop.c` becomes `gcc -o shop shop.c`.
func correctOutputName(f rule.Failure) rule.Lines {
	source := f.Value("-o")
	if !slices.Contains(f.Args, "-o") || !isSource(source) || !f.Dir.IsFile(source) {
		return nil
	}
	args := slices.Clone(f.Args)
	output := f.Index("-o") + 1

	// An input that was not found is the name that the program was meant to have.
	missingInput := f.Match[1]
	if i := slices.Index(args, missingInput); i > 0 {
		args[i] = source
		args[output] = missingInput
		return f.With(args...)
	}

	args[output] = strings.TrimSuffix(source, filepath.Ext(source))
	if !slices.Contains(args, source) {
		args = append(args, source)
	}
	return f.With(args...)
}
