package context

import (
	"cmp"

	"copsh/internal/copilot/context/source"
	"copsh/internal/copilot/rule"
)

// otherProjectMarkers mark the top of a project of a kind that no plugin detects.
var otherProjectMarkers = []string{
	"pom.xml", "build.gradle", "build.gradle.kts", "CMakeLists.txt", "Makefile", "Gemfile", "composer.json", ".git",
}

// sources returns the lines that a failure's output names, and for a failing test the definitions that it calls. The
// failure may be nil.
func (b Builder) sources(f *rule.Failure) string {
	if f == nil || f.PrintsSecrets {
		return ""
	}
	projectDir, found := b.Plugins.Detect(f.Command)
	if len(found) == 0 {
		projectDir = cmp.Or(rule.ProjectDir(f.Command, otherProjectMarkers...), projectDir)
	}
	return source.Excerpts(f.Command, keepBothEnds(f.Output, maxLatestOutput), projectDir, b.Masker.Mask)
}
