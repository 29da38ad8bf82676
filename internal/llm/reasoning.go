package llm

import "strings"

// reasoningTags enclose the block in which some models think aloud before they answer.
var reasoningTags = []string{"think", "thinking", "thought", "reasoning"}

// answerText is an answer that is growing, without the reasoning at its start.
type answerText struct {
	pending string // what may yet turn out to be a tag
	closing string // the tag that ends the reasoning, while that lasts
	shown   strings.Builder
}

// add returns what a piece adds to the answer.
func (a *answerText) add(piece string) string {
	if a.pending += piece; a.closing != "" {
		_, after, closed := strings.Cut(a.pending, a.closing)
		if !closed {
			a.pending = a.pending[max(len(a.pending)-len(a.closing), 0):]
			return ""
		}
		a.pending, a.closing = after, ""
	}
	if a.shown.Len() == 0 {
		a.pending = strings.TrimLeft(a.pending, " \r\n")
		for _, tag := range reasoningTags {
			if strings.HasPrefix(a.pending, "<"+tag+">") {
				a.closing = "</" + tag + ">"
				return a.add("")
			} else if strings.HasPrefix("<"+tag+">", a.pending) {
				return ""
			}
		}
	}
	return a.flush()
}

// flush returns what has been held back and is no reasoning.
func (a *answerText) flush() (text string) {
	if a.closing == "" {
		text, a.pending = a.pending, ""
		a.shown.WriteString(text)
	}
	return text
}

// final returns the whole answer. Some templates open the reasoning for the model, so that only its end is seen,
// and other reasoning comes after some words.
func (a *answerText) final() string {
	text := a.shown.String()
	for _, tag := range reasoningTags {
		if before, after, closed := strings.Cut(text, "</"+tag+">"); closed {
			opened := strings.Index(before, "<"+tag+">")
			text = before[:max(opened, 0)] + after
		}
	}
	return strings.TrimSpace(text)
}
