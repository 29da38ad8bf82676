package history

import (
	"errors"
	"strings"
)

// wordSelectors are the characters that can select words without a colon before them, as in !$ and !!*.
const wordSelectors = "^$*%-"

// expandReference reads one reference, and writes what it stands for. In !grep:2:h, "grep" selects a line, ":2"
// selects a word of it, and ":h" is a modifier. The last two parts are optional.
func (x *expansion) expandReference() error {
	x.take(1)
	x.errorFrom = 0
	line, found := x.selectLine()
	if !found {
		return errors.New("event not found")
	}
	x.errorFrom = len(x.rest)
	text, err := x.selectWords(line)
	if err != nil {
		return err
	}
	x.errorFrom = len(x.rest)
	for len(text) <= maxExpansion && x.nextIs(":") {
		x.take(1)
		text, err = x.modify(text)
		if err != nil {
			return err
		}
	}
	if x.out.Len()+len(text) > maxExpansion {
		return tooLong()
	}
	x.out.WriteString(text)
	return nil
}

// selectLine reads the part of a reference that bash's manual calls the event designator, and returns its line.
func (x *expansion) selectLine() (line string, found bool) {
	list := x.list
	designator := x.rest
	var index int
	switch {
	case x.nextIs("#"): // the current line so far
		x.take(1)
		return x.out.String(), true
	case x.rest != "" && x.rest[0] == x.mark: // !!
		x.take(1)
		index = list.FindNthLast(list.CountBeforeRunning(), 1)
	case x.nextIs(":^$*%"): // !$ is short for !!$
		index = list.FindNthLast(list.CountBeforeRunning(), 1)
	case x.nextIs(digits):
		index = list.Index(x.takeNumber())
	case x.nextIs("-"):
		x.take(1)
		index = list.FindNthLast(list.CountBeforeRunning(), x.takeNumber())
	case x.nextIs("?"):
		index = x.findBySubstring()
	default:
		index = x.findByPrefix()
	}
	if index < 0 && list.LoadAll() {
		x.rest = designator
		return x.selectLine()
	}
	if index < 0 || index >= len(list.Entries) {
		return "", false
	}
	return list.Entries[index].Line, true
}

// findBySubstring reads ?text? and returns the index of the latest line that contains the text, or -1.
// An empty text repeats the last search.
func (x *expansion) findBySubstring() int {
	list := x.list
	x.skip("?")
	text := x.takeUntil("?\n")
	x.skip("?")
	if text != "" {
		list.lastSearch = text
	}
	if list.lastSearch == "" {
		return -1
	}
	matches := func(line string) bool { return strings.Contains(line, list.lastSearch) }
	return list.Find(list.CountBeforeRunning(), matches)
}

// findByPrefix reads the word of !word and returns the index of the latest line that starts with it, or -1.
func (x *expansion) findByPrefix() int {
	const usualEnds = metaChars + ":" + wordSelectors
	ends := usualEnds
	if x.quoted {
		ends = usualEnds + `"`
	}
	prefix := x.takeUntil(ends)
	if prefix == "" {
		return -1
	}
	return x.list.FindPrefix(x.list.CountBeforeRunning(), prefix)
}

// selectWords reads a word designator such as :2-$, and returns those words of a line.
// If none comes next, it returns the whole line.
func (x *expansion) selectWords(line string) (string, error) {
	hasColon := len(x.rest) > 1 && x.rest[0] == ':' && isOneOf(x.rest[1], digits+wordSelectors)
	if hasColon {
		x.take(1)
	} else if !x.nextIs(wordSelectors) {
		return line, nil
	}
	words := Words(line)
	switch {
	case x.nextIs("*"): // all the arguments, of which there may be none
		x.take(1)
		return strings.Join(words[min(len(words), 1):], " "), nil
	case x.nextIs("%"): // the word that the last !?text? has matched
		x.take(1)
		return lastContaining(words, x.list.lastSearch), nil
	}
	return x.selectRange(words)
}

// selectRange reads N, N*, N-M or N-, and returns those words. N- leaves out the last word.
func (x *expansion) selectRange(words []string) (string, error) {
	last := len(words) - 1
	from := x.takeWordIndex(last, 0)
	to := from
	minCount := 1
	switch {
	case x.nextIs("*"):
		x.take(1)
		to = last
	case x.nextIs("-"):
		x.take(1)
		if !x.nextIs(digits + "^$") {
			minCount = 0
		}
		to = x.takeWordIndex(last, last-1)
	}
	if from < 0 || to > last || to-from+1 < minCount {
		return "", errors.New("bad word specifier")
	}
	return strings.Join(words[from:to+1], " "), nil
}

// takeWordIndex reads a number, ^ for the first argument, or $ for the last word. Without any it returns fallback.
func (x *expansion) takeWordIndex(last, fallback int) int {
	switch {
	case x.nextIs("^"):
		x.take(1)
		return 1
	case x.nextIs("$"):
		x.take(1)
		return last
	case x.nextIs(digits):
		return x.takeNumber()
	}
	return fallback
}

// lastContaining returns the last word that contains a text, or "" if there is none or the text is empty.
func lastContaining(words []string, text string) string {
	if text == "" {
		return ""
	}
	for i := len(words) - 1; i >= 0; i-- {
		if strings.Contains(words[i], text) {
			return words[i]
		}
	}
	return ""
}
