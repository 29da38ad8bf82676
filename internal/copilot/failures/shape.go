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

// particularPattern matches a particular: a word that differs between two occurrences of one error. None of these
// needs quoting, so one can take the place of another in a command.
var particularPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`(?:[\w.][\w.@+-]*)?/[\w./@+-]+`,     // a path, or a branch such as feature/cart
		`\b\d{4}-\d\d-\d\d(?:T[\d:_.]+Z?)?`,  // 2026-01-05, 2026-01-05T01:02:03Z
		`\b\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?`, // 9:41, 12:00:01.250
		`\b\d+(?:\.\d+)?(?:ms|s|m|us|ns)\b`,  // 3.5s, 12ms
		`\b\d+\.\d\d+\b`,                     // 0.042
		`\b0x[0-9a-f]+`,                      // an address
		`\b[0-9a-f]{7,}\b`,                   // a hash
		`\b\d{4,}\b`,                         // a pid or a port, but not a status such as 404
	}, "|"))
})

// noisePattern matches other things that differ, which no fix is expected to repeat.
var noisePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join([]string{
		`\bline \d+`,
		`\b\d+ ?(?:ms|seconds?)\b`,
		`\b(?:mon|tue|wed|thu|fri|sat|sun)\b`,
		`\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) +\d\d?\b`,
		`\b[ap]m\b`,
	}, "|"))
})

// shortPidPattern matches "pid 77", "process 77", "(node:77" and "[77", with the number as its second group.
var shortPidPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(\bpid[ :=]*|\bprocess |\(node:|\[)(\d{1,3})\b`)
})

// shape is an error, taken apart into what is the same each time that it occurs and what is not.
type shape struct {
	signature   string   // a hash of the status, the line and the output, without their particulars
	particulars []string // those of the line and then those of the output
	inLine      int      // how many of them the line has
}

// shapeOf takes a failure apart. Signatures are stored, so a change in how they are made loses the saved fixes.
func shapeOf(line, output string, status int) shape {
	// The program's own path is no particular: ./a/up and ./b/down are different commands.
	program, arguments, _ := strings.Cut(line, " ")
	arguments, inLine := extractParticulars(arguments)
	// A short pid is made long enough to be a particular, as a longer one would be.
	output = shortPidPattern().ReplaceAllString(output, "${1}0000")
	output, inOutput := extractParticulars(output)
	output = noisePattern().ReplaceAllString(output, "")

	hash := sha256.Sum224(fmt.Appendln(nil, status, program, arguments, output))
	return shape{signature: fmt.Sprintf("%x", hash), particulars: append(inLine, inOutput...), inLine: len(inLine)}
}

// extractParticulars returns a text with a NUL for each particular and a space for each run of white space, and the
// particulars in their order.
func extractParticulars(text string) (general string, particulars []string) {
	text = particularPattern().ReplaceAllStringFunc(text, func(found string) string {
		particulars = append(particulars, found)
		return "\x00"
	})
	return strings.Join(strings.Fields(text), " "), particulars
}

// adapt rewrites a fix that was saved with other particulars: `git push -u origin feature/cart` becomes
// `git push -u origin feature/tax` if the error now names that branch. It returns "" if the result would be a guess.
func (s shape) adapt(fix string, savedParticulars []string) string {
	if len(savedParticulars) != len(s.particulars) {
		return ""
	}
	inFix := particularPattern().FindAllString(fix, -1)
	replacements := map[string]string{}
	for i, saved := range savedParticulars {
		current := s.particulars[i]
		isInFix := slices.Contains(inFix, saved)
		if other, seen := replacements[saved]; seen && other != current && isInFix {
			return "" // one word has become two, and the fix could mean either
		}
		replacements[saved] = current
		if saved == current {
			continue
		}
		if i < s.inLine && !isInFix {
			return "" // the fix corrected that very argument, as cat a/config does for cat a/confg
		}
		if usesPartOfPath(fix, saved, current) {
			return ""
		}
	}
	return particularPattern().ReplaceAllStringFunc(fix, func(saved string) string {
		if current, ok := replacements[saved]; ok {
			return current
		}
		return saved
	})
}

// usesPartOfPath reports whether a word of a fix is a part of the saved path that the current one lacks, as the a in
// `mkdir a && touch a/x` is when the path has become b/y.
func usesPartOfPath(fix, saved, current string) bool {
	if !strings.Contains(saved, "/") {
		return false
	}
	for word := range strings.FieldsSeq(fix) {
		word = strings.Trim(word, `'"`)
		if !strings.Contains(word, saved) && plaintext.Mentions(saved, word) && !plaintext.Mentions(current, word) {
			return true
		}
	}
	return false
}
