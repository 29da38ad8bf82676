package copilot

import (
	"strings"

	"copsh/internal/copilot/classify"
	"copsh/interp/parse"
)

// Question is a line for the model. Its text is literal: it is never parsed or expanded.
type Question struct {
	Text string
	// Feeder holds the commands before `| ??`, such as make in `make | ?? why`. Their output is attached.
	Feeder string
	// Guessed is set if the line has no ??, and only reads as a question.
	Guessed bool
}

// ParseQuestion recognises `?? text` and `commands | ?? text`.
func ParseQuestion(line string) (question Question, ok bool) {
	if !strings.Contains(line, "??") {
		return Question{}, false
	}
	offset := 0
	for _, stage := range parse.Words(line, "|") {
		if text, marked := cutMarker(line[offset:]); marked {
			if offset == 0 {
				return Question{Text: text}, true
			}
			feeder := line[:offset-len("|")]
			return Question{Text: text, Feeder: feeder}, isFeeder(feeder)
		}
		offset += len(stage) + len("|")
	}
	return Question{}, false
}

// cutMarker returns what follows ??, if that is the first word of a text. `??.txt` is a pattern, and no question.
func cutMarker(text string) (rest string, marked bool) {
	rest, marked = strings.CutPrefix(strings.TrimLeft(text, " \t"), "??")
	endsWord := rest == "" || strings.IndexByte(" \t\n", rest[0]) >= 0
	return strings.TrimSpace(rest), marked && endsWord
}

// isFeeder reports whether the text before `| ??` is one valid line of commands.
func isFeeder(text string) bool {
	return strings.TrimSpace(text) != "" && !strings.Contains(text, "\n") && parse.Check(text) == nil
}

// Classify says whether a typed line with no ?? reads as English. Where the help is off, or there is nobody to ask,
// every line is a command.
func (c *Copilot) Classify(line string) classify.Kind {
	kind := classify.Classify(line, c.isCommandWord)
	if kind != classify.Command && c.Settings().Assist && c.user.Presence().HasTerminal {
		return kind
	}
	return classify.Command
}
