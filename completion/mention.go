package completion

import (
	"strings"

	"copsh/interp"
)

// Mention completes an @path in a text that is prose, such as a question. It reports false if the cursor is not in one.
// The quotes before it do not count, since an apostrophe opens no quotation in prose.
func Mention(sh *interp.Shell, line string, cursor int) (Result, bool) {
	for at := cursor - 1; at >= 0; at-- {
		startsWord := at == 0 || strings.IndexByte(" \t\n(", line[at-1]) >= 0
		if line[at] != '@' || !startsWord {
			continue
		}
		start := at + len("@")
		p := locate(line[start:], cursor-start)
		if p.wordStart != 0 {
			break
		}
		result := completeFile(sh, p, anyFile)
		result.Start += start
		return result, true
	}
	return Result{}, false
}
