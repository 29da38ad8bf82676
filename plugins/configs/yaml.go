package configs

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"copsh/internal/copilot/rule"
)

func mendYAML(f rule.Failure) []rule.Patch {
	isRefused := f.Prints("cannot start any token", "tab characters must not", "found a tab character",
		"Tabs are not allowed", "tabs as indentation")
	if !isRefused {
		return nil
	}
	var usual []string
	if strings.Contains(f.Line, "compose") {
		usual = []string{"compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"}
	} else if f.Is("pnpm") {
		usual = []string{"pnpm-workspace.yaml"}
	}
	for _, source := range suspects(f, "ya?ml", usual...) {
		line := firstTab(source)
		if _, isValid := yamlOutline(source.Text()); line > 0 && !isValid {
			return rule.Patches(source.Remedy(line, "YAML cannot be indented with tabs", replaceTabs(source)...))
		}
	}
	return nil
}

// firstTab returns the first line that is indented with a tab, or 0.
func firstTab(source *rule.Source) int {
	for line := 1; line <= source.LineCount(); line++ {
		if strings.Contains(rule.Indentation(source.Line(line)), "\t") {
			return line
		}
	}
	return 0
}

// replaceTabs returns a way for each width of a tab that gives a valid file, with another meaning than those before it.
// The likeliest width is that by which the file's other lines are indented.
func replaceTabs(source *rule.Source) []rule.Way {
	tabStops := []int{2, 4, 8}
	indentsByFour := strings.Contains(source.Text(), "\n    ") &&
		strings.Count(source.Text(), "\n  ") == strings.Count(source.Text(), "\n    ")
	if indentsByFour {
		tabStops = []int{4, 2, 8}
	}
	var ways []rule.Way
	var seen []string
	for _, tabStop := range tabStops {
		changes := expandTabs(source, tabStop)
		outline, isValid := yamlOutline(source.Changed(changes))
		if isValid && !slices.Contains(seen, outline) {
			seen = append(seen, outline)
			ways = append(ways, rule.NewWay(fmt.Sprintf("indent with %d spaces for a tab", tabStop), changes...))
		}
	}
	return ways
}

// expandTabs leaves alone a tab that is part of a block of text, such as a makefile after "key: |".
func expandTabs(source *rule.Source, tabStop int) []rule.Change {
	var changes []rule.Change
	blockParent, blockSpaces := -1, 0 // the width before the block's key, and the spaces before its first line
	for line := 1; line <= source.LineCount(); line++ {
		text := source.Line(line)
		indentation := rule.Indentation(text)
		width := rule.Width(indentation, tabStop)
		spaces := len(text) - len(strings.TrimLeft(text, " "))
		if text != indentation && width <= blockParent {
			blockParent, blockSpaces = -1, 0
		}
		if blockParent >= 0 && blockSpaces == 0 && spaces > blockParent {
			blockSpaces = spaces
		}
		isText := blockSpaces > 0 && spaces >= blockSpaces
		if strings.Contains(indentation, "\t") && !isText {
			changes = append(changes, source.Reindent(line, strings.Repeat(" ", width)))
		}
		if ending := strings.TrimRight(text, " +-"); blockParent < 0 && rule.HasAny(ending+"\n", " |\n", " >\n") {
			blockParent = width
		}
	}
	return changes
}

// yamlOutline returns the documents of a text in a form that does not depend on their layout. It reports false if the
// text is not YAML. Aliases are not expanded.
func yamlOutline(text string) (outline string, isValid bool) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			return outline, errors.Is(err, io.EOF)
		}
		written, err := yaml.Marshal(&document)
		if err != nil {
			return "", false
		}
		outline += string(written)
	}
}
