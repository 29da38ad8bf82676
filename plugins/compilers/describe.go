package compilers

import (
	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/workdir"
)

// describe tells a model of a Maven or a Gradle project.
func describe(c rule.Command) []rule.Fact {
	if dir := rule.ProjectDir(c, "pom.xml"); dir != "" {
		modules := plaintext.AllMatches(`<module>([^<]+)</module>`, workdir.Dir(dir).Read("pom.xml"))
		return []rule.Fact{
			rule.ProjectFact(c, "Java, Maven", dir),
			rule.NewFact("It is built with", buildTool(c, "mvnw", "mvn")),
			rule.NewFact("Modules", modules...),
		}
	}
	gradleFiles := []string{"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}
	if dir := rule.ProjectDir(c, gradleFiles...); dir != "" {
		return []rule.Fact{
			rule.ProjectFact(c, "Java or Kotlin, Gradle", dir),
			rule.NewFact("It is built with", buildTool(c, "gradlew", "gradle")),
		}
	}
	return nil
}

// buildTool returns the project's own wrapper script as it would be typed, or else the installed program.
func buildTool(c rule.Command, wrapper, program string) string {
	switch dir := rule.ProjectDir(c, wrapper); dir {
	case "":
		return program
	case string(c.Dir):
		return "./" + wrapper
	default:
		return c.Dir.Relative(dir + "/" + wrapper)
	}
}
