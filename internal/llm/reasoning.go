package llm

import "strings"

// reasoningTags enclose the block in which some models think aloud before they answer.
var reasoningTags = []string{"think", "thinking", "thought", "reasoning"}

// answerText collects an answer piece by piece, and drops the reasoning at its start, as in <think>...</think>.
// A tag may be split among any number of pieces.
type answerText struct {
	pending    string // text that is held back, since it may be the start of a tag
	closingTag string // the tag that will end the reasoning, or "" outside reasoning
	shown      strings.Builder
}

// add takes the next piece, and returns the text that can now be shown.
func (a *answerText) add(piece string) string {
	a.pending += piece
	if a.closingTag != "" {
		reasoningEnded := a.skipReasoning()
		if !reasoningEnded {
			return ""
		}
	}
	if a.shown.Len() > 0 {
		return a.flush()
	}
	a.pending = strings.TrimLeft(a.pending, " \r\n")
	for _, tag := range reasoningTags {
		openingTag := "<" + tag + ">"
		if strings.HasPrefix(a.pending, openingTag) {
			a.closingTag = "</" + tag + ">"
			return a.add("")
		}
		if strings.HasPrefix(openingTag, a.pending) {
			return ""
		}
	}
	return a.flush()
}

// skipReasoning drops the pending text up to the closing tag, and reports whether that has come.
func (a *answerText) skipReasoning() bool {
	_, after, closed := strings.Cut(a.pending, a.closingTag)
	if closed {
		a.pending = after
		a.closingTag = ""
		return true
	}
	// Only the end can be the start of the tag.
	if excess := len(a.pending) - len(a.closingTag); excess > 0 {
		a.pending = a.pending[excess:]
	}
	return false
}

// flush returns the text that has been held back, unless that is reasoning.
func (a *answerText) flush() string {
	if a.closingTag != "" {
		return ""
	}
	text := a.pending
	a.pending = ""
	a.shown.WriteString(text)
	return text
}

// final returns the whole answer. It also drops the reasoning that add cannot recognise in time: a block that comes
// after some words, and one whose opening tag the server's prompt template has written for the model.
func (a *answerText) final() string {
	text := a.shown.String()
	for _, tag := range reasoningTags {
		before, after, closed := strings.Cut(text, "</"+tag+">")
		if !closed {
			continue
		}
		text = after
		if words, _, opened := strings.Cut(before, "<"+tag+">"); opened {
			text = words + after
		}
	}
	return strings.TrimSpace(text)
}
