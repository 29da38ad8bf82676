package files

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/fix"
)

// readers complain of nothing but their files, so they need no output to tell.
const readers = "cd pushd ls cat less more head tail wc source ."

// outputs returns the paths that a command makes.
func outputs(f fix.Failure) []string {
	operands := f.Operands()
	switch {
	case f.Is("touch tee mkdir"):
		return operands
	case f.Is("cp mv ln install rsync") && len(operands) > 1 || f.Does("git", "mv"):
		return operands[len(operands)-1:]
	case f.Is("zip") || f.Is("tar") && strings.Contains(f.Arg(1), "c"):
		return slices.DeleteFunc(operands, func(path string) bool { return !strings.Contains(path, "/") || !isArchive(path) })
	}
	return slices.DeleteFunc([]string{f.Value("-o -O --output --out --outfile of")}, func(path string) bool { return !strings.Contains(path, "/") })
}

// lost returns the arguments that name a file which is not there, and which the command needed.
func lost(f fix.Failure) []string {
	paths := f.Blamed(fix.Missing + "|not a directory|can't cd|no rule")
	if f.Output == "" && f.Is(readers+" cp") {
		paths = f.Operands()
	}
	made := outputs(f)
	return slices.DeleteFunc(paths, func(path string) bool {
		isVerb := path == f.Verb() && len(f.Shell.Subcommands(filepath.Base(f.Args[0]))) > 0
		return isVerb || f.Is("ln") && f.Has("-s -sf") || path == "" || path[0] == '-' || f.Exists(path) || slices.Contains(made, path)
	})
}

// mayRedirect reports whether a command can be pointed at another file without the loss of one.
func mayRedirect(f fix.Failure) bool {
	operands := f.Operands()
	return !f.Removes() && (!f.Is("mv") || len(operands) > 0 && !f.IsFile(operands[len(operands)-1]))
}

// forLost returns a rule's Fix that offers other paths for one that is not there. The rest, if there are more,
// get their likeliest.
func forLost(find func(f fix.Failure, path string) []string) func(fix.Failure) fix.Lines {
	return func(f fix.Failure) fix.Lines {
		if !mayRedirect(f) {
			return nil
		}
		var lines fix.Lines
		for _, path := range lost(f) {
			found := slices.DeleteFunc(find(f, path), func(other string) bool {
				return f.Is("cd pushd") && !f.IsDir(other) || f.Is("cat source . python node bash sh") && f.IsDir(other) || f.Has(other)
			})
			if more := f.Respelling(path, found); more != nil {
				at := slices.Index(f.Args, path)
				if lines = more; at > 0 {
					f = f.Changed(slices.Replace(slices.Clone(f.Args), at, at+1, found[0])...)
				}
			}
		}
		return lines
	}
}

// existing returns a path if it is there.
func existing(f fix.Failure, path string) []string { return fix.When(f.Exists(path), []string{path}) }

func elsewhere(f fix.Failure, path string) []string {
	if filepath.IsAbs(path) {
		return existing(f, strings.TrimLeft(path, "/"))
	}
	path = filepath.Clean(path)
	tail := strings.TrimLeft(strings.TrimPrefix(path, "../"), "/")
	if found := f.Below(func(other string) bool { return strings.HasSuffix("/"+other, "/"+tail) }); found != nil {
		return found
	}
	// The path may start at the top of the project, which this directory is inside.
	if dir := f.In("..").Above(path); dir != "" && (dir == f.Path("..") || strings.HasPrefix(dir, f.Above(".git")+"/") && f.Above(".git") != "" || dir == f.Above(".git")) {
		return []string{f.Relative(filepath.Join(dir, path))}
	}
	return nil
}

func unquotedSpaces(f fix.Failure) fix.Lines {
	const mostWords = 8
	for from := 1; from < len(f.Args) && !f.Removes(); from++ {
		for to := min(from+mostWords, len(f.Args)); to > from+1; to-- {
			words := f.Args[from:to]
			if name := strings.Join(words, " "); f.Exists(name) && slices.ContainsFunc(words, func(word string) bool { return !f.Exists(word) }) {
				return f.Splicing(from, to, name)
			}
		}
	}
	return nil
}

// missingDirectory returns the directory that a path would be in, if that is not there, and nothing near it is.
func missingDirectory(f fix.Failure, path string) string {
	if dir := filepath.Dir(path); !f.Exists(dir) && !f.Exists(strings.ReplaceAll(dir, "~", f.Getenv("HOME"))) {
		return fix.Operand(dir)
	}
	return ""
}

// creating returns the lines for a path whose directory is missing: with a near directory, and with that one made.
func creating(f fix.Failure, path string, respell func(path string) fix.Lines) (lines fix.Lines) {
	dir := missingDirectory(f, path)
	if dir == "" {
		return nil
	}
	if near := f.NearPaths(dir + "/"); near != nil {
		if other := near[0] + path[strings.LastIndexByte(path, '/')+1:]; !f.IsFile(other) {
			lines = respell(other)
		}
	}
	if f.Is("mkdir") && slices.Contains(f.Args, path) {
		return append(lines, f.Inserting(1, "-p")...)
	}
	return append(lines, f.After("mkdir", "-p", dir)...)
}

func missingParent(f fix.Failure) fix.Lines {
	made := outputs(f)
	if f.Is("cp mv ln") && !f.Has("-s") && slices.ContainsFunc(f.Operands(), func(path string) bool { return !f.Exists(path) && !slices.Contains(made, path) }) {
		return nil
	}
	if f.Output != "" && f.Says(`(?i)no such file|not a directory|does not exist|could not create|failed`) == nil {
		return nil
	}
	for _, path := range made {
		whole := path
		if f.Is("mkdir") {
			whole = filepath.Clean(path)
		} else if f.Is("cp mv") && len(f.Operands()) > 2 && !strings.HasSuffix(path, "/") {
			whole += "/"
		}
		if lines := creating(f, whole, func(other string) fix.Lines { return f.Respelling(path, []string{other}) }); lines != nil {
			return lines
		}
	}
	return nil
}

// redirection returns a rule's Fix for the path that the shell could not open for one kind of redirection.
func redirection(sign string, correct func(f fix.Failure, path string, respell func(string) fix.Lines) fix.Lines) func(fix.Failure) fix.Lines {
	return func(f fix.Failure) fix.Lines {
		stmt, _ := f.Step()
		for i := 0; stmt != nil && i < len(stmt.Redirs); i++ {
			r := stmt.Redirs[i]
			if paths := f.Fields(r.Word); len(paths) == 1 && strings.Contains(r.Op.String(), sign) && !f.Exists(paths[0]) &&
				(f.Output == "" || strings.Contains(f.Output, paths[0]+": No such")) {
				return correct(f, paths[0], func(other string) fix.Lines {
					return fix.Lines{f.Line[:r.Word.Pos().Offset()] + fix.Quote(other) + f.Line[r.Word.End().Offset():]}
				})
			}
		}
		return nil
	}
}

// fromExample copies the template that a project has for a file of settings.
func fromExample(f fix.Failure) fix.Lines {
	for _, example := range f.List(".") {
		for _, mark := range []string{".example", ".sample", ".template", ".dist"} {
			name := strings.Replace(example, mark, "", 1)
			if name != example && name != "" && !f.Exists(name) && !f.Is("cat cp mv ls less rm") && len(fix.Failure{Command: fix.Command{Args: []string{"", name}}, Output: f.Output}.Blamed(fix.Missing)) > 0 {
				return f.After("cp", fix.Operand(example), fix.Operand(name))
			}
		}
	}
	return nil
}

// startingWith returns the directories whose names start as a path's does.
func startingWith(f fix.Failure, path string) (dirs []string) {
	dir, start := filepath.Split(strings.TrimSuffix(path, "/"))
	for _, name := range f.List(dir) {
		if len(start) > 1 && strings.HasPrefix(strings.ToLower(name), strings.ToLower(start)) && f.IsDir(dir+name) {
			dirs = append(dirs, dir+name)
		}
	}
	return dirs
}

const noPath = "there is no $word"

var pathRules = []fix.Rule{
	{Name: "redirection into no directory", Cause: "the directory for the output is missing", Why: "make it first", Fix: redirection(">", creating)},
	{
		Name: "misspelt redirection", Cause: "the file for the input is not there", Guess: true,
		Fix: redirection("<", func(f fix.Failure, path string, respell func(string) fix.Lines) (lines fix.Lines) {
			for _, near := range f.NearPaths(path) {
				lines = append(lines, respell(near)...)
			}
			return lines
		}),
	},
	{Name: "spaces in a name", Cause: "a name with spaces is not quoted", Why: "quote it", Fix: unquotedSpaces},
	{
		Name: "quoted tilde", Cause: "~ is not expanded inside quotes", Why: "write the directory out",
		Fix: forLost(func(f fix.Failure, path string) []string {
			return fix.When(strings.HasPrefix(path, "~/"), existing(f, f.Getenv("HOME")+path[1:]))
		}),
	},
	{
		Name: "quoted pattern", Cause: "a pattern is not expanded inside quotes", Why: "leave them out",
		Fix: func(f fix.Failure) fix.Lines {
			for _, path := range lost(f) {
				if matches, _ := filepath.Glob(f.Path(path)); matches != nil && !f.Removes() && fix.One(`^([\w./*?][\w./*?-]*)$`, path) != "" {
					return fix.Lines{strings.NewReplacer(`"`+path+`"`, path, "'"+path+"'", path).Replace(f.Line)}
				}
			}
			return nil
		},
	},
	{
		Name: "backslashes", Cause: "paths are written with / here", Why: "turn them round",
		Fix: func(f fix.Failure) fix.Lines {
			for _, word := range strings.Fields(f.Line) {
				if path := strings.ReplaceAll(word, `\`, "/"); path != word && f.Exists(path) && !f.Removes() {
					return fix.Lines{strings.Replace(f.Line, word, path, 1)}
				}
			}
			return nil
		},
	},
	{
		Name: "line number in a path", Cause: "a line number follows the name", Why: "leave it out",
		Fix: forLost(func(f fix.Failure, path string) []string {
			name := fix.One(`^(.+?)(?::\d+)+:?$`, path)
			return fix.When(name != "", existing(f, name))
		}),
	},
	{Name: "settings from an example", Cause: "a file of settings has not been made from its example", Why: "copy that first", Fix: fromExample},
	{Name: "path in another directory", Cause: noPath, Why: "it is in another directory", Guess: true, Fix: forLost(elsewhere)},
	{Name: "misspelt path", Cause: noPath, Guess: true, Fix: forLost(func(f fix.Failure, path string) []string { return f.NearPaths(path) })},
	{Name: "missing directory", Cause: "a parent directory is missing", Why: "make it too", Fix: missingParent},
	{
		Name: "cd to a file", On: "cd pushd", Cause: "that is a file", Why: "go to its directory",
		Fix: func(f fix.Failure) fix.Lines {
			return fix.When(f.IsFile(f.Arg(1)) && strings.Contains(f.Arg(1), "/"), f.Splicing(1, 2, filepath.Dir(f.Arg(1))))
		},
	},
	{
		Name: "cd with more dots", On: "cd", Cause: "only two dots mean the directory above", Why: "write each step",
		Fix: func(f fix.Failure) fix.Lines {
			dots := f.Arg(1)
			if len(dots) < 3 || strings.Trim(dots, ".") != "" {
				return nil
			}
			return f.Splicing(1, 2, strings.Repeat("../", len(dots)-2)+"..")
		},
	},
	{
		Name: "cd to the start of a name", On: "cd", Cause: "there is no such directory", Why: "the one whose name starts so",
		Fix: forLost(func(f fix.Failure, path string) []string {
			return fix.When(f.NearPaths(path) == nil, startingWith(f, path))
		}),
	},
	{
		Name: "cd to a new directory", On: "cd", Cause: "there is no such directory", Why: "make it",
		Fix: func(f fix.Failure) fix.Lines {
			dir := f.Arg(1)
			fresh := len(f.Args) == 2 && lost(f) != nil && !filepath.IsAbs(dir) && strings.Trim(dir, "./") != "" && !strings.ContainsAny(dir, "~*") && !strings.Contains(f.Line, `\`)
			// What follows would run in an empty directory.
			return fix.When(fresh && fix.Words(f.Line) != nil && elsewhere(f, dir) == nil, f.After("mkdir", "-p", dir))
		},
	},
}
