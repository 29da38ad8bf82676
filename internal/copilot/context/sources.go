package context

import (
	"copsh/internal/copilot/context/source"
	"copsh/internal/copilot/rule"
)

// sources returns the lines that a failure's output names, and for a failing test the definitions that it calls.
// Each excerpt starts with an empty line, and the most useful come first.
func (b Builder) sources(f rule.Failure, projectDir string) string {
	if f.PrintsSecrets {
		return ""
	}
	return source.Excerpts(f.Command, f.Output, projectDir, b.Masker.Mask)
}
