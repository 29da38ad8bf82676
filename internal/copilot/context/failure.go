package context

import (
	"fmt"
	"strings"

	"copsh/internal/copilot/context/source"
	"copsh/internal/copilot/rule"
	"copsh/internal/copilot/transcript"
	"copsh/internal/llm"
)

// The limits on a report. Outputs and lines are in characters, and keep their ends.
const (
	maxLatestOutput  = 8000
	maxEarlierOutput = 1000
	maxCommandLine   = 4000

	// These are for a list of a project's scripts or dependencies.
	maxListedNames = 60
	maxNameBytes   = 100
)

// Explanation returns the request that asks for a [Builder.FailureReport] to be explained. It starts with a made-up
// exchange, because a small model ignores a rule about the form of its answer but follows an earlier turn.
func (b Builder) Explanation(report string) llm.Request {
	const (
		system = "You explain why a shell command failed, and fix it. " +
			"Answer in three short parts: Error, Cause and Fix. " + commandFormat + " " + diffFormat + " " + dataWarning
		exampleReport = "Command: ./example.sh\nExit status: 126\nOutput:\n./example.sh: Permission denied"
		exampleAnswer = "**Error:** example.sh may not be run.\n**Cause:** The file is not executable.\n" +
			"**Fix:** Make it executable.\n```sh\nchmod +x example.sh\n```"
	)
	return llm.Request{
		System: system,
		Messages: []llm.Message{
			{Role: llm.User, Content: exampleReport},
			{Role: llm.Assistant, Content: exampleAnswer},
			{Role: llm.User, Content: report},
		},
	}
}

// FailureReport describes a failure, and then the failures of any fixes that were tried for it. The list must not be
// empty. With IncludeProject it goes on to the machine, the project and the source lines that the latest error names.
// That is for a request that may not have a briefing, which says all of this and more.
func (b Builder) FailureReport(failures []rule.Failure) string {
	var text strings.Builder
	for i, f := range failures {
		label := "Command"
		if i > 0 {
			label = fmt.Sprintf("Attempt %d to fix it, which failed too", i)
		}
		maxOutput := maxEarlierOutput
		if i == len(failures)-1 {
			maxOutput = maxLatestOutput
		}
		output := b.keepEnd(strings.TrimSpace(f.Output), maxOutput)
		if f.PrintsSecrets {
			output = transcript.Withheld
		} else if output == "" {
			output = "(none was captured)"
		}
		if f.ModelsDiff != "" {
			fmt.Fprintf(&text, "Your diff was applied:\n%s\n", b.keepEnd(f.ModelsDiff, maxCommandLine))
		}
		line := b.keepEnd(f.Line, maxCommandLine)
		fmt.Fprintf(&text, "%s: %s\nExit status: %d\nOutput:\n%s\n\n", label, line, f.Status, output)
	}

	latest := failures[len(failures)-1]
	if latest.NotFound() {
		text.WriteString("The command was not found. It may be mistyped, or not installed.\n\n")
	}
	if len(failures) > 1 {
		text.WriteString("Suggest something that has not been tried.\n\n")
	}
	if b.IncludeProject {
		text.WriteString(b.surroundings(latest))
	}
	return text.String()
}

// surroundings describes the machine, and the project in which a command failed.
func (b Builder) surroundings(f rule.Failure) string {
	projectDir, _ := b.Plugins.Detect(f.Command)
	text := platform()
	for _, p := range b.Plugins {
		isRelevant := f.Is(p.Programs...) || f.Dir.In(projectDir).FirstOf(p.Watched...) != ""
		if !isRelevant {
			continue
		}
		if p.Version != nil {
			text += labelledList("Version", p.Version(f.Command))
		}
		if p.Outline != nil {
			scripts, dependencies := p.Outline(f.Command)
			text += labelledList("Scripts ("+p.Name+")", scripts...)
			text += labelledList("Dependencies ("+p.Name+")", dependencies...)
		}
	}
	if f.PrintsSecrets {
		return text
	}
	return text + source.NamedLines(f.Command, f.Output, projectDir, b.Masker.Mask)
}

// labelledList returns a line such as "Scripts (node): build, test", or "" if there is nothing to list.
func labelledList(label string, names ...string) string {
	var listed []string
	for _, name := range names {
		if name != "" && len(name) <= maxNameBytes {
			listed = append(listed, name)
		}
	}
	if len(listed) == 0 {
		return ""
	}
	if len(listed) > maxListedNames {
		listed = append(listed[:maxListedNames], "…")
	}
	return label + ": " + strings.Join(listed, ", ") + "\n"
}
