package copsh

import (
	"strings"

	"copsh/interp/parse"
)

// Question is a line with ?? in it. Its text is literal: it is never parsed or expanded.
type Question struct {
	// Feeder is the commands before `| ??`, whose output is attached.
	Feeder, Text string
	// Guessed is set if the line has no ??, and only reads as a question.
	Guessed bool
}

// Explicit recognises `?? text` and `commands | ?? text`.
func Explicit(line string) (q Question, ok bool) {
	if !strings.Contains(line, "??") {
		return q, false
	}
	offset := 0
	for _, piece := range parse.Words(line, "|") {
		text, marked := strings.CutPrefix(strings.TrimLeft(line[offset:], " \t"), "??")
		if marked && (text == "" || strings.IndexByte(" \t\n", text[0]) >= 0) {
			q = Question{Feeder: line[:max(offset-1, 0)], Text: strings.TrimSpace(text)}
			return q, offset == 0 || strings.TrimSpace(q.Feeder) != "" && parse.Tree(q.Feeder) != nil && !strings.Contains(q.Feeder, "\n")
		}
		offset += len(piece) + 1
	}
	return q, false
}
