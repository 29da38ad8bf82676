package repair

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/copilot/edit"
	"copsh/internal/copilot/rule"
	"copsh/interp/parse"
)

// RewritesFiles reports whether a line runs something that changes the text of the user's files: a formatter, a
// linter's fixer, an editor such as sed -i, a patch, or copsh --apply. Such a fix never runs unless the user picks it.
// What a package manager writes to its own manifest and lockfile does not count.
func RewritesFiles(line string) bool {
	file := parse.Tree(line)
	if file == nil {
		return false
	}
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		var args []string
		for _, word := range call.Args {
			args = append(args, literalText(word))
		}
		if rewrites(rule.Command{Args: args}) {
			return true
		}
	}
	return false
}

// literalText returns a word without its quotes. Of an expansion, only the literal text inside it is left.
func literalText(word *syntax.Word) string {
	var text strings.Builder
	for node := range syntax.Preorder(word) {
		switch node := node.(type) {
		case *syntax.Lit:
			text.WriteString(strings.ReplaceAll(node.Value, `\`, ""))
		case *syntax.SglQuoted:
			text.WriteString(node.Value)
		}
	}
	return text.String()
}

// rewrites judges one command, and any that it runs in its turn.
func rewrites(c rule.Command) bool {
	if inner, isWrapper := c.Unwrap(); isWrapper {
		return rewrites(rule.Command{Args: c.Args[inner.Start:]})
	}
	c = rule.Tool(c)
	switch {
	case c.Is("sh", "bash", "dash", "zsh", "copsh") && hasShortOption(c, "[a-z]*c"):
		return slices.ContainsFunc(c.Operands(), RewritesFiles)
	case c.Is("eval"):
		return RewritesFiles(strings.Join(c.Args[1:], " "))
	case c.Is("find"):
		at := c.Index("-exec", "-execdir")
		return at > 0 && rewrites(rule.Command{Args: c.Args[at+1:]})
	}
	return editsInPlace(c) || formats(c) || isToldToFix(c) || runsFixingScript(c)
}

// hasShortOption reports whether an argument is a dash and then starts with a match of a regular expression.
func hasShortOption(c rule.Command, letters string) bool {
	return slices.ContainsFunc(c.Args[1:], regexp.MustCompile("^-"+letters).MatchString)
}

func editsInPlace(c rule.Command) bool {
	switch {
	case c.Is("copsh"):
		return c.Has(edit.Flag)
	case c.Is("sed", "gsed"):
		return hasShortOption(c, "[nrEsuz]*[iI]") || c.Has("--in-place")
	case c.Is("perl", "ruby"):
		return hasShortOption(c, "[0-9alnpsw]*i")
	case c.Is("awk", "gawk"):
		return c.Has("inplace")
	case c.Is("git"):
		return c.HasVerb("apply", "am") && !c.Has("--check", "--stat")
	}
	return c.Is("dos2unix", "unix2dos", "mac2unix", "fromdos", "todos", "patch", "sponge", "ed", "sd")
}

// formats reports whether a command is a formatter or a fixer in a mode that writes.
func formats(c rule.Command) bool {
	onlyChecks := c.Has("--check", "-check", "--check-only", "--diff", "--dry-run") || c.AsksForHelp()
	switch {
	case c.Is("black", "rustfmt", "pyupgrade", "php-cs-fixer", "phpcbf"):
		return !onlyChecks
	case c.Is("isort"):
		return !onlyChecks && !c.Has("-c")
	case c.Is("cargo", "ruff", "terraform", "tofu", "go", "deno", "dotnet", "dart", "mix", "zig", "uv"):
		return c.HasVerb("fmt", "format", "fix") && !onlyChecks
	case c.Is("gofmt", "goimports", "gofumpt", "shfmt", "prettier"):
		return hasShortOption(c, "[a-z]*w$") || c.Has("--write")
	case c.Is("clang-format", "autopep8", "yapf", "autoflake", "yq"):
		return c.Has("-i", "--in-place", "--inplace")
	case c.Is("rubocop"):
		return c.Has("-a", "-A", "-x", "--autocorrect", "--autocorrect-all", "--auto-correct", "--fix-layout")
	}
	return false
}

// isToldToFix reports whether a command has the option with which linters mend what they find, also where a script
// passes it on, as in `npm run lint -- --fix`.
func isToldToFix(c rule.Command) bool {
	isScriptOrBiome := c.Is("npm", "pnpm", "yarn", "bun", "biome")
	return c.Has("--fix", "--fix-only") || isScriptOrBiome && c.Has("--write")
}

// runsFixingScript goes by a script's name, as in `npm run lint:fix` and `make fmt`.
func runsFixingScript(c rule.Command) bool {
	if !c.Is("npm", "pnpm", "yarn", "bun", "make", "just") || c.HasVerb("install", "add", "i", "audit") {
		return false
	}
	fixingWords := []string{"fix", "fmt", "format", "prettier"}
	return slices.ContainsFunc(c.Operands(), func(name string) bool {
		parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(":-_", r) })
		isFixing := func(part string) bool { return slices.Contains(fixingWords, part) }
		return slices.ContainsFunc(parts, isFixing) && !slices.Contains(parts, "check")
	})
}
