package makefile

import (
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// indentWithTabs gives a tab to each line of a recipe that starts with spaces. The line that make stopped at has to be
// one of them, since other mistakes give the same message.
func indentWithTabs(f rule.Failure) []rule.Patch {
	if !f.Prints("*** missing separator") {
		return nil
	}
	match := f.Says(`(?m)^(.+):(\d+): \*\*\* missing separator`)
	if match == nil {
		return nil
	}
	stoppedAt := rule.Number(match[2])
	source := f.Sources().Find(match[1], func(s *rule.Source) bool {
		return slices.Contains(recipesWithSpaces(s), stoppedAt)
	})
	if source == nil {
		return nil
	}
	way := rule.NewWay("turn them into tabs")
	for _, line := range recipesWithSpaces(source) {
		way.Changes = append(way.Changes, source.Reindent(line, "\t"))
	}
	return rule.Patches(source.Remedy(stoppedAt, "it starts with spaces, where a recipe needs a tab", way))
}

// recipesWithSpaces returns the numbers of the lines that follow a rule and start with spaces. A conditional, a comment
// and the rest of a continued line may do so.
func recipesWithSpaces(source *rule.Source) []int {
	isRule := regexp.MustCompile(`^[^\s#=][^#=]*:(?:[^=:]|:[^=]|:?$)`)
	conditionals := []string{"ifeq", "ifneq", "ifdef", "ifndef"}
	var lines []int
	isInRule, isInDefine := false, false
	ruleDepth, depth := 0, 0 // of conditionals
	for line := 1; line <= source.LineCount(); line++ {
		text := source.Line(line)
		trimmed := strings.TrimSpace(text)
		word := rule.NameAt(trimmed)
		switch {
		case isInDefine || word == "define":
			isInDefine = word != "endef"
			isInRule = false
		case trimmed == "" || trimmed[0] == '#' || text[0] == '\t' || strings.HasSuffix(source.Line(line-1), `\`):
		case slices.Contains(conditionals, word):
			depth++
		case word == "endif":
			depth--
		case word == "else":
		case text[0] != ' ':
			isInRule = isRule.MatchString(text)
			ruleDepth = depth
		case isInRule && (depth <= ruleDepth || !isAssignment(trimmed)):
			lines = append(lines, line)
		}
	}
	return lines
}

// isAssignment reports whether a line sets one of make's variables, as an indented one in a conditional often does.
func isAssignment(line string) bool {
	const assignment = `^(?:export |override )?\w+(?: +=| *[:?+!]=)|^\$\((?:error|warning|info) `
	return regexp.MustCompile(assignment).MatchString(line)
}
