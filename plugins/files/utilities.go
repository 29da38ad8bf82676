package files

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
)

// swapped returns the line with its last two arguments in the other order.
func swapped(f rule.Failure) rule.Lines {
	n := len(f.Args)
	return f.Splicing(n-2, n, f.Arg(n-1), f.Arg(n-2))
}

func isMode(word string) bool {
	return plaintext.FirstMatch(`^([0-7]{3,4}|[ugoa]*[+=-][rwxXst]+)$`, word) != ""
}

// utilityRules are for the programs that copy, move and link.
var utilityRules = []rule.Rule{
	{
		Name: "copying a directory", On: "cp scp", Says: `-r not specified|is a directory \(not copied\)|not a regular file`,
		Cause: "$program leaves directories out", Why: "copy what is inside too", Fix: rule.Option("-r"),
	},
	{
		Name: "deleting a directory", On: "rm", Says: `(?i)is a directory`,
		Cause: "rm leaves directories alone", Why: "delete what is inside too", Fix: rule.Option("-r"),
	},
	{Name: "directory not empty", On: "rmdir", Says: `(?i)directory not empty`, Cause: "the directory is not empty"},
	{
		Name: "reading a directory", On: "cat less", Says: `(?i)is a directory`, Cause: "that is a directory", Why: "list it",
		Fix: func(f rule.Failure) rule.Lines { return rule.When(len(f.Args) == 2, f.Splicing(0, 1, "ls")) },
	},
	{
		Name: "directory exists", On: "mkdir", Says: `File exists`, Cause: "the directory is there already", Why: "go on with it",
		Fix: func(f rule.Failure) rule.Lines {
			// Alone, it has nothing left to do.
			return rule.When(
				cmdline.Words(f.Line) == nil && !slices.ContainsFunc(f.Operands(), func(path string) bool { return f.Dir.IsFile(path) }),
				f.Inserting(1, "-p"),
			)
		},
	},
	{
		Name: "no destination", On: "cp mv", Says: `missing destination file operand`,
		Cause: "$program needs a destination", Why: "take this directory",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Dir.Exists(f.Verb()) && !f.Dir.Exists(filepath.Base(f.Verb())), f.Adding("."))
		},
	},
	{
		Name: "link and target swapped", On: "ln", Says: `File exists`,
		Cause: "the target comes first, and then the link's name", Why: "swap them",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(len(f.Operands()) == 2 && !f.Dir.Exists(f.Operands()[0]), swapped(f))
		},
	},
	{
		Name: "link exists", On: "ln", Says: `File exists`, Cause: "that link is there already", Why: "point it at the new target",
		Fix: func(f rule.Failure) rule.Lines {
			_, err := os.Readlink(f.Dir.Path(f.Args[len(f.Args)-1]))
			return rule.When(err == nil, f.Replacing("-s", "-sfn"))
		},
	},
	{
		Name: "hard link to a directory", On: "ln", Says: `hard link not allowed for directory|cross-device link`,
		Cause: "only a symbolic link can lead there", Why: "make one", Fix: rule.Option("-s"),
	},
	{
		Name: "mode after the file", On: "chmod", Says: `(?i)invalid (?:file )?mode`,
		Cause: "the mode comes before the file", Why: "swap them",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(len(f.Args) > 2 && isMode(f.Args[len(f.Args)-1]), swapped(f))
		},
	},
	{
		Name: "mode without its sign", On: "chmod", Says: `(?i)invalid (?:file )?mode: [‘']?([rwx]+)\+?[’']?\n`,
		Cause: "a permission is added with +", Why: "put it first",
		Fix: func(f rule.Failure) rule.Lines { return f.Replacing(f.Verb(), "+"+f.Match[1]) },
	},
	{
		Name: "name like an option", On: "cat ls mv cp rm wc head tail touch", Says: `(?:invalid|unrecognized|illegal) option`,
		Cause: "the file's name starts with a dash", Why: "put ./ before it",
		Fix: func(f rule.Failure) rule.Lines {
			at := slices.IndexFunc(f.Args, func(arg string) bool { return strings.HasPrefix(arg, "-") && f.Dir.Exists(arg) })
			return f.Splicing(at, at+1, "./"+f.Arg(at))
		},
	},
	{
		Name: "-r for a whole tree", On: "mkdir chmod chown chgrp mv", Says: `(?:invalid|illegal) option|cannot access '[0-7ugoa+]`,
		Cause: "$program has no -r", Why: "use its own way",
		Fix: func(f rule.Failure) rule.Lines {
			own := map[string]string{"mkdir": "-p", "chmod": "-R", "chown": "-R", "chgrp": "-R"}[filepath.Base(f.Args[0])]
			return f.Replacing("-r", strings.Fields(own)...)
		},
	},
	{
		Name: "option from BSD", On: "base64 xargs sed stat date", Says: `invalid option|cannot read file system information`,
		Cause: "that option is BSD's, and this $program is GNU's", Why: "use GNU's",
		Fix: func(f rule.Failure) rule.Lines {
			if f.Is("stat") && f.Value("-f") == "%z" {
				return f.Splicing(f.Index("-f"), f.Index("-f")+2, "-c", "%s")
			}
			for i, arg := range f.Args {
				if other := map[string]string{"base64 -D": "-d", "xargs -J": "-I", "sed -I": "-i"}[filepath.Base(f.Args[0])+" "+arg]; other != "" {
					return f.Splicing(i, i+1, other)
				}
				if days := plaintext.FirstMatch(`^-v([-+]\d+)d$`, arg); days != "" && f.Is("date") {
					return f.Splicing(i, i+1, "-d", days+" days")
				}
			}
			return nil
		},
	},
	{
		Name: "date's format without +", On: "date", Says: `invalid date [‘'](%.*)[’']`, Cause: "a format starts with +", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines { return f.Replacing(f.Match[1], "+"+f.Match[1]) },
	},
}
