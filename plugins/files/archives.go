package files

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

func isArchive(path string) bool {
	return slices.Contains([]string{".tar", ".gz", ".tgz", ".xz", ".txz", ".bz2", ".tbz2", ".zst", ".zip"}, filepath.Ext(path))
}

// signatures pairs the first bytes of a format with the program that unpacks it.
var signatures = [][2]string{
	{"PK\x03\x04", "unzip"},
	{"\x1f\x8b", "gunzip"},
	{"\xfd7zXZ", "unxz"},
	{"BZh", "bunzip2"},
	{"\x28\xb5\x2f\xfd", "unzstd"},
}

// format returns the first file that a command names, and the program that unpacks it, by what it holds.
func format(f rule.Failure) (path, program string) {
	for _, path := range f.Operands() {
		const tarMagic = 257
		head := f.Dir.Head(path)
		if i := slices.IndexFunc(signatures, func(s [2]string) bool { return strings.HasPrefix(head, s[0]) }); i >= 0 {
			return path, signatures[i][1]
		}
		if len(head) > tarMagic && strings.HasPrefix(head[tarMagic:], "ustar") {
			return path, "tar"
		}
	}
	return "", ""
}

// letters returns tar's first group of options.
func letters(f rule.Failure) string {
	if strings.HasPrefix(f.Arg(1), "--") {
		return ""
	}
	return f.Arg(1)
}

func wrongCompression(f rule.Failure) rule.Lines {
	_, program := format(f)
	typed, right := letters(f), map[string]string{"gunzip": "z", "unxz": "J", "bunzip2": "j"}[program]
	// tar tells the compression by itself.
	return rule.When(program != "" && program != "unzip" && (right == "" || !strings.Contains(typed, right)) && !strings.Contains(typed, "c"),
		f.Splicing(1, min(2, len(f.Args)), strings.NewReplacer("z", "", "j", "", "J", "").Replace(typed)))
}

func wrongUnpacker(f rule.Failure) rule.Lines {
	path, program := format(f)
	into := f.Value("-C", "-d")
	switch isTar := program == "tar" || strings.Contains(path, ".tar") || strings.HasSuffix(path, ".tgz"); {
	case program == "" || f.Is(program) || f.Is("tar") && !strings.Contains(letters(f), "x") || f.Is("gzip") && program == "gunzip":
		return nil
	case program == "unzip" && f.Is("tar") && into != "":
		return f.With(program, path, "-d", into)
	case program == "unzip" || !isTar && !f.Is("tar"):
		return f.With(program, path)
	case f.Is("tar"):
		return rule.When(!isTar, f.With(program, "-k", path))
	case f.Is("unzip") && into != "":
		return f.Changed("tar", "-xf", path, "-C", into).After("mkdir", "-p", into)
	}
	return f.With("tar", "-xf", path)
}

// swappedArchive puts the archive's name first, where the command has taken a source for it.
func swappedArchive(f rule.Failure) rule.Lines {
	last := len(f.Args) - 1
	first := slices.IndexFunc(f.Args[1:], func(arg string) bool { return f.Dir.Exists(arg) }) + 1
	if first == 0 || first >= last || !isArchive(f.Args[last]) || f.Dir.Exists(f.Args[last]) || isArchive(f.Args[first-1]) ||
		f.Is("tar") && !f.Dir.IsDir(f.Args[first]) {
		return nil
	}
	return f.With(slices.Concat(f.Args[:first], f.Args[last:], f.Args[first:last])...)
}

var archiveRules = []rule.Rule{
	{
		Name: "wrong compression", On: "tar", Says: `not in gzip format|File format not recognized|is not a bzip2 file`,
		Cause: "the archive is compressed in another way", Why: "let tar tell", Fix: wrongCompression,
	},
	{
		Name:  "wrong unpacker",
		On:    "tar unzip gunzip gzip unxz bunzip2",
		Says:  `(?i)not look like a tar|End-of-central-directory|not in gzip format|unknown suffix|format not recognized|not a bzip2|more than one entry`,
		Cause: "the file is another kind of archive",
		Why:   "use the program for that",
		Fix:   wrongUnpacker,
	},
	{
		Name: "archive named last", On: "tar zip", Says: `Is a directory|name not matched|Nothing to do`,
		Cause: "the archive's name comes before what goes into it", Why: "swap them",
		Fix: swappedArchive,
	},
	{
		Name: "f before other letters", On: "tar", Cause: "f takes what follows it for the archive's name", Why: "put it last",
		Fix: func(f rule.Failure) rule.Lines {
			typed := letters(f)
			return rule.When(strings.HasPrefix(typed, "-") && strings.Contains(typed, "f") && len(typed) < 7 && !strings.HasSuffix(typed, "f"),
				f.Replacing(typed, strings.Replace(typed, "f", "", 1)+"f"))
		},
	},
	{
		Name: "tar without f", On: "tar", Cause: "tar only takes an archive's name after f", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			typed := letters(f)
			return rule.When(strings.Trim(typed, "-cxtzjJv") == "" && typed != "" && isArchive(f.Arg(2)) && !f.Has("-f"), f.Replacing(typed, typed+"f"))
		},
	},
	{
		Name: "tar without an action", On: "tar", Says: `You must specify one of|invalid option|Old option`,
		Cause: "tar was not told what to do", Why: "extract it",
		Fix: func(f rule.Failure) rule.Lines {
			path, _ := format(f)
			return rule.When(
				path != "" && path == f.Args[len(f.Args)-1] && (len(f.Args) == 2 || len(f.Args) == 3 && !strings.ContainsAny(f.Args[1], "ctr")),
				f.With(f.Args[0], "-xf", path),
			)
		},
	},
	{
		Name: "archive without a name", On: "tar", Says: `refusing to create an empty archive`,
		Cause: "the archive needs a name, before what goes into it", Why: "name it after that",
		Fix: func(f rule.Failure) rule.Lines {
			source, extension := filepath.Clean(f.Args[len(f.Args)-1]), rule.Either(strings.Contains(letters(f), "z"), ".tar.gz", ".tar")
			return rule.When(
				len(f.Args) == 3 && f.Dir.Exists(source) && !isArchive(source) && source[0] != '.' && !f.Dir.Exists(source+extension),
				f.Inserting(2, source+extension),
			)
		},
	},
	{
		Name: "extracting into no directory", On: "tar unzip",
		Says:  `Cannot (?:open|chdir): No such file|cannot create extraction directory`,
		Cause: "the directory to extract into is missing", Why: "make it first",
		Fix: func(f rule.Failure) rule.Lines {
			path, _ := format(f)
			dir := f.Value("-C", "-d", "--directory")
			return rule.When(path != "" && dir != "" && !f.Dir.Exists(dir), f.After("mkdir", "-p", dir))
		},
	},
	{
		Name: "compressing a directory", On: "gzip xz bzip2", Says: `(?i)(\S+):? is a directory`,
		Cause: "$program only takes files", Why: "have tar gather them",
		Fix: func(f rule.Failure) rule.Lines {
			kinds := map[string][2]string{"gzip": {"-czf", ".tar.gz"}, "xz": {"-cJf", ".tar.xz"}, "bzip2": {"-cjf", ".tar.bz2"}}
			dir, kind := filepath.Clean(f.Verb()), kinds[filepath.Base(f.Args[0])]
			return rule.When(len(f.Args) == 2 && f.Dir.IsDir(dir) && !f.Dir.Exists(dir+kind[1]), f.With("tar", kind[0], dir+kind[1], dir))
		},
	},
}
