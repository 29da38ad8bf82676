package rule

import (
	"regexp"
	"slices"
	"strings"

	"copsh/internal/plaintext"
)

// NotFound reports whether the shell did not find the command.
func (f Failure) NotFound() bool {
	return f.Status == 127 && len(f.Args) > 0 && !f.Shell.IsCommandWord(f.Args[0])
}

// Says returns the groups of the first match of a regular expression in the output, or nil.
func (f Failure) Says(expr string) []string {
	return regexp.MustCompile(expr).FindStringSubmatch(f.Output)
}

// The ways in which programs say that a file is missing, and that a word means nothing to them. Phrases are
// separated by bars.
const (
	Missing = "no such file|no such path|not found|cannot find|can't find|could not find|couldn't find|not exist|doesn't exist|can't open|" +
		"cannot open|could not open|couldn't read|unable to access|cannot access|cannot stat|did not match any|" +
		"bad source|enoent|path not in the working tree|not matched"
	Unknown = "unknown|unrecognized|unrecognised|not recognized|invalid|illegal|unexpected|unsupported|not a valid|not valid|" +
		"is not a|no such|not found|not defined|bad option|ambiguous|don't know|do not know|named|does not contain|must be one of|" +
		"can't be assumed|not understood"
)

// Complaints returns the lines of the output that have one of some phrases.
func (f Failure) Complaints(phrases string) string {
	var complaints strings.Builder
	list := strings.Split(phrases, "|")
	for line := range strings.Lines(f.Output) {
		lower := strings.ToLower(line)
		if slices.ContainsFunc(list, func(phrase string) bool { return strings.Contains(lower, phrase) }) {
			complaints.WriteString(line)
		}
	}
	return complaints.String()
}

// Blamed returns the arguments that those lines name. Of an option with an equals sign it returns the side
// that is named.
func (f Failure) Blamed(phrases string) (blamed []string) {
	const mostArguments = 200
	complaints := f.Complaints(phrases)
	for _, arg := range f.Args[min(1, len(f.Args)):min(mostArguments, len(f.Args))] {
		words := []string{arg}
		if name, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(arg, "-") {
			words = []string{name, value}
		}
		for _, word := range words {
			// Some programs quote an option without its dashes, or name a path without its ./ or its last slash.
			bare := strings.Trim(word, "-./")
			shortened := len(word) > 3 && (plaintext.Mentions(complaints, word[1:]) || plaintext.Mentions(complaints, bare) &&
				(word[0] != '-' || strings.Contains(complaints, bare+"'") || strings.Contains(complaints, bare+`"`)))
			if plaintext.Mentions(complaints, word) || shortened {
				blamed = append(blamed, word)
			}
		}
	}
	return blamed
}
