package fix

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// NotFound reports whether the shell did not find the command.
func (f Failure) NotFound() bool {
	return f.Status == 127 && len(f.Args) > 0 && !f.Shell.Knows(f.Args[0])
}

// Says returns the groups of the first match of a regular expression in the output, or nil.
func (f Failure) Says(expr string) []string {
	return regexp.MustCompile(expr).FindStringSubmatch(f.Output)
}

// Every returns the first group of each match of a regular expression in a text, without repeats.
func Every(expr, text string) (found []string) {
	seen := map[string]bool{}
	for _, match := range regexp.MustCompile(expr).FindAllStringSubmatch(text, -1) {
		if !seen[match[1]] {
			found, seen[match[1]] = append(found, match[1]), true
		}
	}
	return found
}

// One returns the first group of the first match of a regular expression in a text, or "".
func One(expr, text string) string {
	if match := regexp.MustCompile(expr).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// Mentions reports whether a text has a word that is not part of a longer one.
func Mentions(text, word string) bool {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
	for from := 0; word != ""; from++ {
		at := strings.Index(text[from:], word)
		if from += at; at < 0 {
			break
		}
		before, after := text[max(from-1, 0):from], text[from+len(word):min(from+len(word)+1, len(text))]
		// A dot ends a sentence, or starts an extension.
		if rest := text[from+len(word):]; after == "." {
			after = rest[1:min(2, len(rest))]
		}
		if !strings.ContainsFunc(before+after, inWord) {
			return true
		}
	}
	return false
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
			shortened := len(word) > 3 && (Mentions(complaints, word[1:]) || Mentions(complaints, bare) &&
				(word[0] != '-' || strings.Contains(complaints, bare+"'") || strings.Contains(complaints, bare+`"`)))
			if Mentions(complaints, word) || shortened {
				blamed = append(blamed, word)
			}
		}
	}
	return blamed
}
