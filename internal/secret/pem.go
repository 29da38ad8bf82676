package secret

import "strings"

// readPrivateKey reads a key in PEM format from its first line, or from its last if the start has been cut off.
func (s *scanner) readPrivateKey(t token) bool {
	isBegin := strings.HasSuffix(s.textOf(t), "-----BEGIN")
	if !isBegin && !strings.HasSuffix(s.textOf(t), "-----END") {
		return false
	}
	title, _, isClosed := strings.Cut(s.text[t.to:s.lineEnd(t.to)], "-----")
	if !isClosed || !strings.Contains(title, "PRIVATE KEY") && !strings.Contains(title, "Static key") {
		return false
	}
	titleEnd := t.to + len(title) + len("-----")
	if isBegin {
		if end := s.keyEnd(titleEnd); end > titleEnd {
			s.add(t.to-len("-----BEGIN"), end)
		}
	} else if start := s.keyStart(); start < s.lineStart {
		s.add(start, titleEnd)
	}
	return true
}

// minKeyRun is the length from which a run of base64 counts as a line of a key.
const minKeyRun = 20

// keyEnd returns the end of the key that starts at an offset, or the offset if no key does. Its lines may be quoted,
// numbered or joined, and the last ones may be missing.
func (s *scanner) keyEnd(start int) int {
	// maxGap leaves room for headers such as Proc-Type, and for the short last line.
	const maxGap = 160
	end := start
	for i := start; i < min(end+maxGap, len(s.text)); i++ {
		run := runEnd(s.text, i, func(b byte) bool { return isAlnum(b) || isOneOf(b, "+/=") })
		switch {
		case s.startsWith(run, "-----end"):
			title, _, _ := strings.Cut(s.ahead(run+len("-----")), "-----")
			if end == start && !looksRandom(s.text[start:run]) {
				return start
			}
			return min(run+len(title)+2*len("-----"), len(s.text))
		case s.startsWith(run, "-----begin"):
			return end
		case run-i >= minKeyRun || run == len(s.text) && run > i && isLineEnd(s.at(i-1)):
			end = run
		}
		i = run
	}
	return end
}

// keyStart returns the start of the lines of base64 that come just before the current line.
func (s *scanner) keyStart() int {
	start := s.lineStart
	for start > 0 {
		above := strings.LastIndexByte(s.text[:start-1], '\n') + 1
		line := strings.TrimSpace(s.text[above:start])
		content := line[strings.LastIndexAny(line, " \t:")+1:]
		isShort := len(content) < minKeyRun && content != line
		if !consistsOf(content, isBase64) || strings.HasSuffix(content, "-----") || isShort && start < s.lineStart {
			break
		}
		start = above
	}
	return start
}
