package history

import (
	"cmp"
	"errors"
	"strings"

	"copsh/interp/text"
)

// modify reads the modifier that follows a colon, such as h or s/old/new/, and applies it to s.
func (x *expansion) modify(s string) (string, error) {
	scope := ""
	if x.nextIs("gaG") {
		scope = x.take(1)
	}
	letter := x.take(min(len(x.rest), 1))
	switch letter {
	case "h", "t", "r", "e":
		return pathPart(s, letter), nil
	case "p":
		x.printOnly = true
		return s, nil
	case "q":
		return text.SingleQuote(s), nil
	case "x":
		return quoteEachWord(s), nil
	case "&":
		return x.list.substitute(s, scope)
	case "s":
		if x.rest == "" {
			break
		}
		if err := x.readSubstitution(); err != nil {
			return "", err
		}
		return x.list.substitute(s, scope)
	}
	x.errorFrom = len(x.rest) + len(letter)
	return "", errors.New("unrecognized history modifier")
}

// pathPart returns the head, the tail, the root or the extension of a path. Of a/b.c those are a, b.c, a/b and .c.
// A path that lacks the slash or the dot stays whole.
func pathPart(path, letter string) string {
	slash := strings.LastIndexByte(path, '/')
	dot := strings.LastIndexByte(path, '.')
	switch {
	case letter == "h" && slash >= 0:
		return path[:slash]
	case letter == "t":
		return path[slash+1:]
	case letter == "r" && dot >= 0:
		return path[:dot]
	case letter == "e" && dot >= 0:
		return path[dot:]
	}
	return path
}

func quoteEachWord(s string) string {
	words := strings.Fields(s)
	for i, word := range words {
		words[i] = text.SingleQuote(word)
	}
	return strings.Join(words, " ")
}

// readSubstitution reads /old/new/, with any delimiter, and makes it the last substitution. An empty old stands
// for the previous one, or else for the last search. In new, & stands for old.
func (x *expansion) readSubstitution() error {
	list := x.list
	delimiter := x.take(1)
	old := x.takeDelimited(delimiter)
	replacement := x.takeDelimited(delimiter)
	list.lastOld = cmp.Or(old, list.lastOld, list.lastSearch)
	if strings.Count(replacement, "&")*len(list.lastOld) > maxExpansion {
		return tooLong()
	}
	list.lastReplacement = strings.NewReplacer(`\&`, "&", "&", list.lastOld).Replace(replacement)
	return nil
}

// takeDelimited reads past a delimiter, which a backslash makes ordinary, or else to the end of the line.
func (x *expansion) takeDelimited(delimiter string) string {
	var s strings.Builder
	for x.rest != "" && !x.nextIs("\n") {
		if x.nextIs(delimiter) {
			x.take(1)
			break
		}
		if strings.HasPrefix(x.rest, `\`+delimiter) {
			x.take(1)
		}
		s.WriteString(x.take(1))
	}
	return s.String()
}

// substitute applies the last substitution to s. The scope is "" for once, "G" for once in each word, and "g" or
// "a" for everywhere.
func (l *List) substitute(s, scope string) (string, error) {
	switch {
	case l.lastOld == "":
		return "", errors.New("no previous substitution")
	case !strings.Contains(s, l.lastOld):
		return "", errors.New("substitution failed")
	case scope == "":
		return strings.Replace(s, l.lastOld, l.lastReplacement, 1), nil
	case strings.Count(s, l.lastOld)*len(l.lastReplacement) > maxExpansion:
		return "", tooLong()
	case scope == "G":
		words := Words(s)
		for i, word := range words {
			words[i] = strings.Replace(word, l.lastOld, l.lastReplacement, 1)
		}
		return strings.Join(words, " "), nil
	}
	return strings.ReplaceAll(s, l.lastOld, l.lastReplacement), nil
}
