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
func (b Builder) sources(failure *pastFailure, s Situation) string {
	if failure == nil || failure.details.PrintsSecrets {
		return ""
	}
	f := failure.details
	projectDir, found := b.Plugins.Detect(f.Command)
	if len(found) == 0 {
		projectDir = cmp.Or(rule.ProjectDir(f.Command, otherProjectMarkers...), projectDir)
	}
	output := failure.errorLines + keepBothEnds(f.Output, maxLatestOutput-len(failure.errorLines))
	excerpts := source.Excerpts(f.Command, output, projectDir, b.Masker.Mask)
	top := cmp.Or(projectDir, string(f.Dir))
	if excerpts == "" || top == string(s.Here.Dir) {
		return excerpts
	}
	return "The paths below start from " + top + ".\n" + excerpts
}
