package files

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/workdir"
)

// pathRules are for the paths that any program is given. Most have no Says, and look at the files instead.
func pathRules() []rule.Rule {
	return []rule.Rule{
		{
			Name:  "redirection into no directory",
			Cause: "the directory for the output is missing", Why: "make it first",
			Fix: fixOutputRedirection,
		},
		{
			Name:  "misspelt redirection",
			Cause: "the file for the input is not there", Guess: true,
			Fix: respellInputRedirection,
		},
		{
			Name:  "spaces in a name",
			Cause: "a name with spaces is not quoted", Why: "quote it",
			Fix: quoteNameWithSpaces,
		},
		{
			Name:  "quoted tilde",
			Cause: "~ is not expanded inside quotes", Why: "write the directory out",
			Fix: replaceMissing(findInHome),
		},
		{
			Name:  "quoted pattern",
			Cause: "a pattern is not expanded inside quotes", Why: "leave them out",
			Fix: unquoteGlob,
		},
		{
			Name:  "backslashes",
			Cause: "paths are written with / here", Why: "turn them round",
			Fix: useForwardSlashes,
		},
		{
			Name:  "line number in a path",
			Cause: "a line number follows the name", Why: "leave it out",
			Fix: replaceMissing(findWithoutLineNumber),
		},
		{
			Name:  "settings from an example",
			Cause: "a file of settings has not been made from its example", Why: "copy that first",
			Fix: copyExampleSettings,
		},
		{
			Name: "typo before a usual directory", On: "cd pushd",
			Cause: "there is no $word", Why: "the nearest name here", Guess: true,
			Fix: respellBeforeUsualDir,
		},
		{
			Name: "cd to a usual directory", On: "cd pushd",
			Cause: "there is no $word", Why: "you have worked there", Guess: true,
			Fix: goToUsualDir,
		},
		{
			Name:  "path in another directory",
			Cause: "there is no $word", Why: "it is in another directory", Guess: true,
			Fix: replaceMissing(findElsewhere),
		},
		{
			Name:  "misspelt path",
			Cause: "there is no $word", Guess: true,
			Fix: replaceMissing(findMisspelt),
		},
		{
			Name:  "missing directory",
			Cause: "a parent directory is missing", Why: "make it too",
			Fix: fixOutputDir,
		},
		{
			Name: "output directory of a build", On: "make sh bash",
			Says: `(?:cannot (?:open output file|create|touch)|can't create|opening \w+ file) ` +
				`'?([\w][\w./-]*/[\w.-]+)'?: (?:No such file|Directory nonexistent)`,
			Cause: "the directory for $1 is missing", Why: "make it first",
			Fix: createBuildOutputDir,
		},
	}
}

// failedRedirection finds a redirection whose operator has a sign, "<" or ">", and whose file the shell could not
// open. It returns the word after the operator and the path that this expands to, or nil.
func failedRedirection(f rule.Failure, sign string) (word *syntax.Word, path string) {
	stmt, _ := f.Step()
	if stmt == nil {
		return nil, ""
	}
	for _, redirect := range stmt.Redirs {
		fields := f.Fields(redirect.Word)
		if len(fields) != 1 || !strings.Contains(redirect.Op.String(), sign) {
			continue
		}
		path := fields[0]
		agreesWithOutput := f.Output == "" || strings.Contains(f.Output, path+": No such")
		if agreesWithOutput && !f.Dir.Exists(path) {
			return redirect.Word, path
		}
	}
	return nil, ""
}

// fixOutputRedirection offers a similar directory, if there is one, and then to create the missing one.
func fixOutputRedirection(f rule.Failure) rule.Lines {
	word, path := failedRedirection(f, ">")
	if word == nil {
		return nil
	}
	dir := missingParent(f, path)
	if dir == "" {
		return nil
	}
	var lines rule.Lines
	if corrected := inSimilarDir(f, path, dir); corrected != "" {
		lines = append(lines, replaceWord(f, word, corrected))
	}
	return append(lines, createParent(f, path, dir)...)
}

func respellInputRedirection(f rule.Failure) rule.Lines {
	word, path := failedRedirection(f, "<")
	if word == nil {
		return nil
	}
	var lines rule.Lines
	for _, similar := range rule.NearPaths(f.Dir, path) {
		lines = append(lines, replaceWord(f, word, similar))
	}
	return lines
}

// quoteNameWithSpaces looks for a run of arguments that together name a file, and are not all files themselves. Of
// the runs that start at one argument, it tries the longest first.
func quoteNameWithSpaces(f rule.Failure) rule.Lines {
	const maxWordsInName = 8
	if f.Removes() || len(f.Args) > rule.MaxLineWords {
		return nil
	}
	for from := 1; from < len(f.Args); from++ {
		for to := min(from+maxWordsInName, len(f.Args)); to > from+1; to-- {
			words := f.Args[from:to]
			name := strings.Join(words, " ")
			if f.Dir.Exists(name) && !allExist(f, words) {
				return f.Splicing(from, to, name)
			}
		}
	}
	return nil
}

// unquoteGlob turns `wc -l '*.log'` into `wc -l *.log`, if that matches some files.
func unquoteGlob(f rule.Failure) rule.Lines {
	// Without its quotes, the word must mean nothing to the shell but a pattern.
	const plainGlob = `^([\w./*?][\w./*?-]*)$`
	if f.Removes() {
		return nil
	}
	for _, glob := range missingPaths(f) {
		matches, _ := filepath.Glob(f.Dir.Path(glob))
		if matches != nil && plaintext.FirstMatch(plainGlob, glob) != "" {
			unquote := strings.NewReplacer(`"`+glob+`"`, glob, "'"+glob+"'", glob)
			return rule.Lines{unquote.Replace(f.Line)}
		}
	}
	return nil
}

// useForwardSlashes turns src\main.c into src/main.c. It reads the line, since the arguments have lost the backslashes.
func useForwardSlashes(f rule.Failure) rule.Lines {
	if f.Removes() {
		return nil
	}
	for word := range strings.FieldsSeq(f.Line) {
		path := strings.ReplaceAll(word, `\`, "/")
		if path != word && f.Dir.Exists(path) {
			return rule.Lines{strings.Replace(f.Line, word, path, 1)}
		}
	}
	return nil
}

// copyExampleSettings copies a template such as .env.example to .env, if a program has said that .env is missing.
func copyExampleSettings(f rule.Failure) rule.Lines {
	// These programs work on the file, and do not take settings from it.
	if f.Is("cat", "cp", "mv", "ls", "less", "rm") {
		return nil
	}
	for _, example := range f.Dir.List(".") {
		for _, marker := range []string{".example", ".sample", ".template", ".dist"} {
			name := strings.Replace(example, marker, "", 1)
			if name == example || f.Dir.Exists(name) {
				continue
			}
			if plaintext.Mentions(f.OutputLinesWith(rule.Missing), name) {
				return f.After("cp", workdir.Operand(example), workdir.Operand(name))
			}
		}
	}
	return nil
}
