package formatters

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/interp/parse"
)

// findChecks returns the commands that the failed step may have run, each once: the step itself, and those of its
// script or its recipes.
func findChecks(f rule.Failure) []rule.Command {
	checks := []rule.Command{f.Command}
	var scripts []string
	switch {
	case f.Is("test", "["):
		scripts = []string{f.Line}
	case f.Is("npm", "pnpm", "yarn"):
		scripts = packageScripts(f)
	case f.Is("make", "gmake") && !f.Has("-C", "--directory") && !f.Prints("Entering directory"):
		scripts = recipes(f)
	case f.Is("sh", "bash"):
		scripts = []string{f.Dir.Read(f.Verb())}
	case strings.Contains(f.Arg(0), "/") && plaintext.FirstMatch(`^#!.*(sh)\b`, f.Dir.Head(f.Arg(0))) != "":
		scripts = []string{f.Dir.Read(f.Arg(0))}
	}
	for _, script := range scripts {
		for _, args := range plainCalls(f, script) {
			if !slices.ContainsFunc(checks, func(c rule.Command) bool { return slices.Equal(c.Args, args) }) {
				checks = append(checks, rule.Command{Args: args})
			}
		}
	}
	return checks
}

// plainCalls returns the commands of a script that mean the same when they are typed here: they have no variable, and
// come before any cd.
func plainCalls(f rule.Failure, script string) [][]string {
	file := parse.Tree(script)
	if file == nil {
		return nil
	}
	f.Line = script
	var calls [][]string
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 || strings.ContainsAny(script[call.Pos().Offset():call.End().Offset()], "$`") {
			continue
		}
		var args []string
		for _, word := range call.Args {
			args = append(args, f.Fields(word)...)
		}
		if (rule.Command{Args: args}).Is("cd", "pushd") {
			break
		}
		calls = append(calls, args)
	}
	return calls
}

// packageScripts returns the scripts of the package.json in this directory that the package manager says it has run.
func packageScripts(f rule.Failure) []string {
	var manifest struct{ Scripts map[string]string }
	isElsewhere := f.Has("--prefix", "-C", "--dir", "--cwd") ||
		f.Has("-w", "--workspace", "--workspaces", "-r", "--filter", "-F")
	if isElsewhere || json.Unmarshal([]byte(f.Dir.Read("package.json")), &manifest) != nil {
		return nil
	}
	var scripts []string
	for name, script := range manifest.Scripts {
		if f.Has(name) || f.Prints("> "+script+"\n", "$ "+script+"\n") {
			scripts = append(scripts, script)
		}
	}
	slices.Sort(scripts)
	return scripts
}

// recipes returns the line of the makefile at which make stopped. If that has variables, it returns the line as make
// has printed it.
func recipes(f rule.Failure) []string {
	match := f.Says(`\*\*\* \[(\S+):(\d+): `)
	if match == nil {
		return nil
	}
	source := f.Sources().Open(f.Dir.Path(match[1]))
	if source == nil {
		return nil
	}
	recipe := strings.TrimLeft(source.Line(rule.Number(match[2])), "\t@+- ")
	if !strings.Contains(strings.ReplaceAll(recipe, "$$", ""), "$") {
		return []string{strings.ReplaceAll(recipe, "$$", "$")}
	}
	if echoed := plaintext.AllMatches(`(?m)^(`+recipePattern(recipe)+`)$`, f.Output); len(echoed) == 1 {
		return echoed
	}
	return nil
}

// recipePattern returns a regular expression for what a line of a recipe may expand to.
func recipePattern(recipe string) string {
	parts := regexp.MustCompile(`\$\([^)]*\)|\$\{[^}]*\}|\$.`).Split(recipe, -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(strings.ToValidUTF8(part, ""))
	}
	return strings.Join(parts, ".*")
}

// throughScript adapts a fixer that was found in a package's script, where the package's programs are on PATH. An
// option is passed to the script if that is all of it.
func throughScript(f rule.Failure, check rule.Command, fixer []string, option string) []string {
	if !f.Is("npm", "pnpm", "yarn") || slices.Equal(check.Args, f.Args) {
		return fixer
	}
	scripts := packageScripts(f)
	isWholeScript := len(scripts) == 1 && !strings.ContainsAny(scripts[0], "&|;") && len(fixer) > len(check.Args)
	switch {
	case isWholeScript && f.Is("npm") && !f.Has("--"):
		return slices.Concat(f.Args, []string{"--", option})
	case isWholeScript:
		return slices.Concat(f.Args, []string{option})
	case f.Dir.Above("node_modules/.bin/"+fixer[0]) != "":
		return slices.Concat([]string{"npx"}, fixer)
	}
	return fixer
}
