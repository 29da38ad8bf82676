package failures

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"copsh/internal/plaintext"
)

// particular matches what differs between two occurrences of one error: paths, times, pids, addresses and hashes.
// None of these needs quoting, so one can take the place of another in a command.
var particular = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:[\w.][\w.@+-]*)?/[\w./@+-]+|\b\d{4}-\d\d-\d\d(?:T[\d:_.]+Z?)?|\b\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?|` +
		`\b\d+(?:\.\d+)?(?:ms|s|m|us|ns)\b|\b\d+\.\d\d+\b|\b0x[0-9a-f]+|\b[0-9a-f]{7,}\b|\b\d{4,}\b`)
})

// passing matches more of the same, which no fix is expected to repeat.
var passing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\bline \d+|\b\d+ ?(?:ms|seconds?)\b|` +
		`\b(?:mon|tue|wed|thu|fri|sat|sun)\b|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) +\d\d?\b|\b[ap]m\b`)
})

// shape is an error without its particulars, and those in their order.
type shape struct {
	signature   string
	particulars []string
	inLine      int // how many of them the line has
}

func shapeOf(line, output string, status int) (s shape) {
	general := func(text string) string {
		return strings.Join(strings.Fields(particular().ReplaceAllStringFunc(text, func(found string) string {
			s.particulars = append(s.particulars, found)
			return "\x00"
		})), " ")
	}
	// The program's own path is what it is.
	program, arguments, _ := strings.Cut(line, " ")
	arguments = general(arguments)
	s.inLine = len(s.particulars)
	// A pid is one whatever its length.
	output = regexp.MustCompile(`(?i)(\bpid[ :=]*|\bprocess |\(node:|\[)(\d{1,3})\b`).ReplaceAllString(output, "${1}0000")
	output = passing().ReplaceAllString(general(output), "")
	s.signature = fmt.Sprintf("%x", sha256.Sum224(fmt.Appendln(nil, status, program, arguments, output)))
	return s
}

// adapt rewrites a fix that was saved with other particulars, and returns "" if that cannot be done with certainty.
func (s shape) adapt(line string, old []string) string {
	if len(old) != len(s.particulars) {
		return ""
	}
	now, has := map[string]string{}, particular().FindAllString(line, -1)
	for i, was := range old {
		is := s.particulars[i]
		if other, seen := now[was]; seen && other != is && slices.Contains(has, was) {
			return ""
		}
		if now[was] = is; was == is {
			continue
		}
		// The fix has changed that argument, or made another word from it, as mkdir -p does from a file's path.
		derived := slices.ContainsFunc(strings.Fields(line), func(word string) bool {
			word = strings.Trim(word, `'"`)
			return strings.Contains(was, "/") && !strings.Contains(word, was) && plaintext.Mentions(was, word) && !plaintext.Mentions(is, word)
		})
		if derived || i < s.inLine && !slices.Contains(has, was) {
			return ""
		}
	}
	return particular().ReplaceAllStringFunc(line, func(was string) string {
		if is, changed := now[was]; changed {
			return is
		}
		return was
	})
}
