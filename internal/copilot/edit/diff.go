package edit

import (
	"cmp"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff returns the edit as a unified diff, with some unchanged lines around each change. It has the files' own bytes,
// so it is not fit for a terminal as it is.
func (e *Edit) Diff(contextLines int) string {
	var diff strings.Builder
	for _, c := range e.changes {
		name := strings.ReplaceAll(c.file.Name, "\n", `\n`)
		from, to := "a/"+name, "b/"+name
		if !c.file.exists {
			from = noFile
		}
		// The spans are valid, since finish has applied them.
		text, _ := udiff.ToUnified(from, to, c.file.raw, changedLines(c.file.raw, c.spans), contextLines)
		// The library has nothing to say of a new file that is empty.
		diff.WriteString(cmp.Or(text, "--- "+from+"\n+++ "+to+"\n"))
	}
	return diff.String()
}

// changedLines returns the whole lines that some spans change, without those that they leave as they were. Each group
// of lines is compared by itself, since the library gives a coarse answer for a text with many changes.
func changedLines(text string, spans []udiff.Edit) []udiff.Edit {
	var lines []udiff.Edit
	for len(spans) > 0 {
		start := strings.LastIndexByte(text[:spans[0].Start], '\n') + 1
		count, end := spansOnSameLines(text, spans)
		var group []udiff.Edit
		for _, span := range spans[:count] {
			group = append(group, shifted(span, -start))
		}
		spans = spans[count:]

		after, _ := udiff.Apply(text[start:end], group)
		for _, changed := range udiff.Lines(text[start:end], after) {
			lines = append(lines, shifted(changed, start))
		}
	}
	return lines
}

func shifted(span udiff.Edit, by int) udiff.Edit {
	return udiff.Edit{Start: span.Start + by, End: span.End + by, New: span.New}
}

// spansOnSameLines counts the spans, from the first on, that share their lines, and returns where those lines end.
func spansOnSameLines(text string, spans []udiff.Edit) (count, end int) {
	for _, span := range spans {
		if count > 0 && span.Start >= end && end < len(text) {
			break
		}
		count++
		if span.End >= end {
			end = endOfLines(text, span)
		}
	}
	return count, end
}

// endOfLines returns the offset after the last line that a span touches.
func endOfLines(text string, span udiff.Edit) int {
	if strings.HasSuffix(text[:span.End], "\n") && strings.HasSuffix(span.New, "\n") {
		return span.End
	}
	length := strings.IndexByte(text[span.End:], '\n')
	if length < 0 {
		return len(text)
	}
	return span.End + length + 1
}
