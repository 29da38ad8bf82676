package files

import (
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
)

func substitution(f rule.Failure) (at int) {
	return slices.IndexFunc(f.Args, func(arg string) bool { return strings.HasPrefix(arg, "s/") })
}

// otherDelimiter rewrites s/a/b/ whose text has slashes. It only knows where they part if one side has none,
// or both are paths from the root.
func otherDelimiter(f rule.Failure) rule.Lines {
	at := substitution(f)
	body := strings.TrimPrefix(f.Arg(at), "s/")
	end := strings.LastIndexByte(body, '/')
	if end < 0 || strings.ContainsAny(body, `|\`) || strings.Count(body, "/") < 3 {
		return nil
	}
	from, to, _ := strings.Cut(body[:end], "/")
	if cut := strings.LastIndex(body[:end], "//"); from == "" && cut > 0 {
		from, to = body[:cut], body[cut+1:end]
	} else if from == "" || strings.HasSuffix(from, ":") {
		return nil
	}
	return f.Splicing(at, at+1, "s|"+from+"|"+to+"|"+body[end+1:])
}

func unquotedPattern(f rule.Failure) rule.Lines {
	_, words := f.Step()
	for i, word := range words {
		if i > 0 && slices.Contains([]string{"-name", "-iname", "-path"}, words[i-1].Lit()) && strings.ContainsAny(word.Lit(), "*?[") {
			return rule.Lines{f.Line[:word.Pos().Offset()] + cmdline.Quote(word.Lit()) + f.Line[word.End().Offset():]}
		}
	}
	return nil
}

// textRules are for the programs that search and edit text.
var textRules = []rule.Rule{
	{
		Name: "sed -i as on macOS", On: "sed", Says: `can't read`,
		Cause: "GNU sed takes no argument after -i", Why: "leave the empty one out",
		Fix: func(f rule.Failure) rule.Lines {
			at := f.Index("-i") + 1
			return rule.When(at > 0 && at < len(f.Args) && f.Args[at] == "", f.Splicing(at, at+1))
		},
	},
	{
		Name: "unterminated substitution", On: "sed", Says: "unterminated `s' command",
		Cause: "the substitution lacks its last slash", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			at := substitution(f)
			return rule.When(strings.Count(strings.ReplaceAll(f.Arg(at), `\/`, ""), "/") == 2, f.Splicing(at, at+1, f.Arg(at)+"/"))
		},
	},
	{
		Name: "slashes in a substitution", On: "sed", Says: "unknown option to `s'",
		Cause: "the text has slashes, which end it", Why: "part it with bars", Fix: otherDelimiter,
	},
	{
		Name: "groups in a basic expression", On: "sed", Says: `invalid reference \\\d`,
		Cause: "( ) only make a group in an extended expression", Why: "ask for that",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(strings.Contains(f.Arg(substitution(f)), "(") && !f.Has("-E", "-r"), f.Inserting(1, "-E"))
		},
	},
	{
		Name: "unquoted pattern", On: "find", Says: `paths must precede|unknown primary`,
		Cause: "the shell expanded the pattern before find saw it", Why: "quote it", Fix: unquotedPattern,
	},
	{
		Name: "find's directory last", On: "find", Says: "paths must precede expression: [`'‘]?([^'’\n]+)",
		Cause: "find takes its directories first", Why: "move it",
		Fix: func(f rule.Failure) rule.Lines {
			last := len(f.Args) - 1
			if last == 0 || f.Args[last] != f.Match[1] || !f.Dir.IsDir(f.Match[1]) {
				return nil
			}
			return f.With(slices.Concat(f.Args[:1], f.Args[last:], f.Args[1:last])...)
		},
	},
	{
		Name: "exec without its end", On: "find", Says: "missing argument to `-exec", Cause: `-exec has to end with \;`, Why: "add that",
		Fix: func(f rule.Failure) rule.Lines {
			last := f.Args[len(f.Args)-1]
			if strings.HasPrefix(last, "{}") && len(last) == 3 {
				return f.Replacing(last, "{}", last[2:])
			}
			return rule.When(f.Has("{}"), f.Adding(";"))
		},
	},
	{
		Name: "find without -name", On: "find", Says: `No such file`, Cause: "find takes a name after -name", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			last := len(f.Args) - 1
			name := f.Args[last]
			if last > 2 || len(f.Operands()) != last || strings.Contains(name, "/") || !strings.ContainsAny(name, ".*") {
				return nil
			}
			return f.With(f.Args[0], rule.Either(last == 2, f.Args[1], "."), "-name", name)
		},
	},
	{
		Name: "type as a word", On: "find", Says: `-type`, Cause: "-type takes one letter", Why: "write it so",
		Fix: func(f rule.Failure) rule.Lines {
			word := f.Value("-type")
			letter := map[string]string{"file": "f", "dir": "d", "directory": "d", "folder": "d", "link": "l", "symlink": "l"}[word]
			return rule.When(letter != "", f.Splicing(f.Index("-type")+1, f.Index("-type")+2, letter))
		},
	},
	{
		Name: "awk's program not quoted", On: "awk gawk mawk", Says: `(?i)syntax error|missing }|unexpected newline`,
		Cause: "the shell has expanded awk's program", Why: "put it in single quotes",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.Lines{regexp.MustCompile(`(awk (?:-F\S+ )?)"?(\{[^'"]*\})"?`).ReplaceAllString(f.Line, "$1'$2'")}
		},
	},
	{
		Name: "searching a directory", On: "grep egrep fgrep", Says: `Is a directory`,
		Cause: "grep only enters a directory with -r", Why: "add it", Fix: rule.Option("-r"),
	},
	{
		Name: "file before the pattern", On: "grep egrep fgrep", Says: `No such file`,
		Cause: "the pattern comes before the file", Why: "swap them",
		Fix: func(f rule.Failure) rule.Lines {
			last := len(f.Args) - 1
			return rule.When(
				len(f.Operands()) == 2 && f.Dir.Exists(f.Arg(last-1)) && rule.NearPaths(f.Dir, f.Args[last]) == nil,
				f.Splicing(last-1, last+1, f.Args[last], f.Arg(last-1)),
			)
		},
	},
	{
		Name: "pattern of several words", On: "grep egrep fgrep", Says: `No such file`, Cause: "the pattern is not quoted", Why: "quote it",
		Fix: func(f rule.Failure) rule.Lines {
			from := f.VerbIndex()
			to := from + 1
			for to < len(f.Args) && !f.Dir.Exists(f.Args[to]) && !strings.ContainsAny(f.Args[to], "./*") && rule.NearPaths(f.Dir, f.Args[to]) == nil {
				to++
			}
			if from < 0 || to == from+1 || !f.Dir.Exists(f.Arg(to)) || to == len(f.Args) {
				return nil
			}
			return f.Splicing(from, to, strings.Join(f.Args[from:to], " "))
		},
	},
	{
		Name: "pattern like an option", On: "grep egrep fgrep", Says: `(?:unrecognized|invalid) option`,
		Cause: "the pattern starts with a dash", Why: "-e marks it",
		Fix: func(f rule.Failure) rule.Lines {
			at := len(f.Args) - len(f.Operands()) - 1
			onlyFiles := len(f.Operands()) > 0 && !slices.ContainsFunc(f.Operands(), func(path string) bool { return !f.Dir.Exists(path) })
			return rule.When(onlyFiles && strings.HasPrefix(f.Args[at], "-"), f.Inserting(at, "-e"))
		},
	},
	{
		Name: "text taken for an expression", On: "grep",
		Says:  `Unmatched [\[(]|Invalid regular expression|Trailing backslash|brackets .* not balanced`,
		Cause: "the pattern is no regular expression", Why: "search for it as text",
		Fix: func(f rule.Failure) rule.Lines { return rule.When(!f.Has("-E", "-P"), f.Inserting(1, "-F")) },
	},
	{
		Name: "count without -n", On: "head tail", Says: `cannot open '(\d+)'`, Cause: "a number of lines follows -n", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines { return f.Replacing(f.Match[1], "-n", f.Match[1]) },
	},
	{
		Name: "tab as two characters", On: "cut sort", Says: `delimiter must be a single character|multi-character tab`,
		Cause: `\t is two characters to $program`, Why: "have the shell make a tab of it",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.Lines{strings.NewReplacer(`'\t'`, `$'\t'`, `"\t"`, `$'\t'`).Replace(f.Line)}
		},
	},
}
