package llm

import (
	"slices"
	"strings"

	"copsh/internal/secret"
)

const (
	reasoningStart = "<think>"
	reasoningEnd   = "</think>"
)

// WithoutReasoning drops the block in which some models think aloud before they answer. It may be given an
// answer that is still growing: what it returns then only ever grows too.
func WithoutReasoning(answer string) string {
	answer = strings.TrimLeft(answer, " \r\n")
	if strings.HasPrefix(reasoningStart, answer) {
		return ""
	}
	if strings.HasPrefix(answer, reasoningStart) {
		_, answer, _ = strings.Cut(answer, reasoningEnd)
	}
	return strings.TrimLeft(answer, " \r\n")
}

var shellFences = []string{"", "sh", "bash", "shell", "zsh", "console"}

// Commands returns the contents of an answer's closed blocks of shell code. Prose is never among them,
// nor is a block that would put the placeholder where a secret belongs.
func Commands(answer string) (commands []string) {
	var block []string
	var language, indent string
	open := false
	for line := range strings.Lines(WithoutReasoning(answer)) {
		line = strings.TrimRight(line, "\r\n")
		label, isFence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case isFence && !open:
			block, language, indent, open = nil, strings.ToLower(strings.TrimSpace(label)), line[:strings.IndexByte(line, '`')], true
		case isFence:
			command := typedPart(block)
			if open = false; command != "" && slices.Contains(shellFences, language) && !strings.Contains(command, secret.Placeholder) {
				commands = append(commands, command)
			}
		case open:
			block = append(block, strings.TrimPrefix(line, indent))
		}
	}
	return commands
}

// typedPart returns a block's text. Of a transcript it keeps the lines after a prompt, and not their output.
func typedPart(lines []string) string {
	var prompted []string
	for _, line := range lines {
		if typed, ok := strings.CutPrefix(line, "$ "); ok {
			prompted = append(prompted, typed)
		}
	}
	if prompted != nil {
		lines = prompted
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
