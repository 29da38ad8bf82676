package context

import "strings"

// The functions of this file shorten a masked text to some bytes, between lines where they can.

const (
	restLeftOut    = "\n[the rest is left out]"
	earlierLeftOut = "[earlier ones are left out]\n"
	middleLeftOut  = "\n[the middle is left out]\n"
)

func keepFirstLines(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return startOf(text, bytes-len(restLeftOut)) + restLeftOut
}

func keepLastLines(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return earlierLeftOut + endOf(text, bytes-len(earlierLeftOut))
}

// keepBothEnds is for output. A compiler's first error is at its start, and most other causes are at its end.
func keepBothEnds(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	bytes -= len(middleLeftOut)
	start := startOf(text, bytes/3)
	return start + middleLeftOut + endOf(text, bytes-len(start))
}

// middleOf returns the whole lines of a text that keepBothEnds leaves out.
func middleOf(text string, bytes int) string {
	start, end, _ := strings.Cut(keepBothEnds(text, bytes), middleLeftOut)
	middle := text[len(start) : len(text)-len(end)]
	_, middle, _ = strings.Cut(middle, "\n")
	return middle[:strings.LastIndexByte(middle, '\n')+1]
}

// startOf cuts inside a line only if more than half of the room would otherwise be lost.
func startOf(text string, bytes int) string {
	text = text[:max(bytes, 0)]
	if end := strings.LastIndexByte(text, '\n'); end > bytes/2 {
		return text[:end]
	}
	return strings.ToValidUTF8(text, "")
}

// endOf is startOf for the other end.
func endOf(text string, bytes int) string {
	text = lastBytes(text, max(bytes, 0))
	if start := strings.IndexByte(text, '\n'); start >= 0 && start < bytes/2 {
		return text[start+1:]
	}
	return strings.ToValidUTF8(text, "")
}
