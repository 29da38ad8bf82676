package history

import (
	"fmt"
	"strconv"
	"strings"
)

// maxExpansion bounds an expanded line, which each !# would double and each :q would triple.
const maxExpansion = 1 << 20

func tooLong() error { return fmt.Errorf("the line would be longer than %d bytes", maxExpansion) }

const (
	digits        = "0123456789"
	operatorChars = ";&|()<>"
	// metaChars end a word.
	metaChars = " \t\n" + operatorChars
)

// UsualChars is $histchars when it is not set.
const UsualChars = "!^#"

// The meaning of each position in $histchars.
const (
	referenceChar = iota
	quickSubstitutionChar
	commentChar
)

// Syntax is the part of the shell's state that decides what a reference is.
type Syntax struct {
	ExtGlob      bool   // !( starts a pattern
	Posix        bool   // double quotes hide a reference
	DollarQuotes bool   // a backslash escapes in $'...', which bash only knows once the history is on
	Chars        string // the characters that start a reference, a quick substitution and a comment
}

// char returns one of Chars, or its usual value if Chars is too short.
func (s Syntax) char(i int) byte {
	if i < len(s.Chars) {
		return s.Chars[i]
	}
	return UsualChars[i]
}

// expansion is the state of Expand while it reads one line.
type expansion struct {
	list      *List
	mark      byte   // the character that starts a reference, usually !
	rest      string // the text that has not been read yet
	out       strings.Builder
	quoted    bool // the current reference stands between double quotes
	printOnly bool
	// errorFrom is the length that rest had at the start of the part that an error message quotes.
	// It is 0 if the message quotes the whole reference.
	errorFrom int
}

// Expand replaces the references to earlier lines in a text. before holds the earlier lines of the same command,
// whose quotes and here-documents may still be open. With printOnly, a :p asked that the text be shown and not run.
func (l *List) Expand(before, text string, syntax Syntax) (expanded string, printOnly bool, err error) {
	if syntax.Chars == "" {
		return text, false, nil
	}
	mark := syntax.char(referenceChar)
	if before == "" && text != "" && text[0] == syntax.char(quickSubstitutionChar) {
		// ^old^new^ is short for !!:s^old^new^.
		text = string([]byte{mark, mark}) + ":s" + text
	}
	s := scanner{mark: mark, comment: syntax.char(commentChar), dollarQuotes: syntax.DollarQuotes}
	x := &expansion{list: l, mark: mark}
	whole := before + text
	scanned := 0
	for {
		at := s.nextMark(whole, scanned)
		for at < len(before) {
			// The earlier lines have been expanded already. They are only scanned for their quotes.
			at = s.nextMark(whole, at+1)
		}
		x.out.WriteString(whole[max(scanned, len(before)):at])
		if at == len(whole) {
			return x.out.String(), x.printOnly, nil
		}
		x.rest = whole[at:]
		x.quoted = s.quoted
		hiddenByQuotes := x.quoted && syntax.Posix
		if hiddenByQuotes || !x.isReference(whole[:at], syntax.ExtGlob) {
			x.out.WriteString(x.take(1))
		} else if err := x.expandReference(); err != nil {
			return "", false, x.describe(err, whole[at:len(whole)-len(x.rest)])
		}
		scanned = len(whole) - len(x.rest)
	}
}

// describe puts before an error the part of the reference that bash quotes, as in ":3: bad word specifier".
func (x *expansion) describe(err error, reference string) error {
	if x.errorFrom > 0 {
		partLen := x.errorFrom - len(x.rest)
		reference = reference[max(len(reference)-partLen, 0):]
	}
	return fmt.Errorf("%s: %w", reference, err)
}

// isReference tells a reference from the other uses of !, as in ${!name}, [!a] and $!.
func (x *expansion) isReference(before string, extglob bool) bool {
	after := x.rest[1:]
	switch {
	case after == "" || isOneOf(after[0], " \t\r\n=;&|)<>"):
		return false
	case x.quoted && after[0] == '"':
		return false
	case strings.HasSuffix(before, "$"):
		return false
	case strings.HasSuffix(before, "["):
		return !strings.Contains(after, "]")
	case strings.HasSuffix(before, "${"):
		return !strings.Contains(after, "}")
	}
	startsPattern := extglob && after[0] == '('
	return !startsPattern
}

func isOneOf(c byte, characters string) bool { return strings.IndexByte(characters, c) >= 0 }

// take reads the next n bytes.
func (x *expansion) take(n int) string {
	taken := x.rest[:n]
	x.rest = x.rest[n:]
	return taken
}

// takeUntil reads up to the first of some characters, or else to the end.
func (x *expansion) takeUntil(characters string) string {
	if i := strings.IndexAny(x.rest, characters); i >= 0 {
		return x.take(i)
	}
	return x.take(len(x.rest))
}

// takeNumber reads the digits that come next. Without any it returns 0.
func (x *expansion) takeNumber() int {
	size := len(x.rest) - len(strings.TrimLeft(x.rest, digits))
	n, _ := strconv.Atoi(x.take(size))
	return n
}

// skip reads a prefix if that comes next.
func (x *expansion) skip(prefix string) { x.rest = strings.TrimPrefix(x.rest, prefix) }

// nextIs reports whether one of some characters comes next.
func (x *expansion) nextIs(characters string) bool {
	return x.rest != "" && isOneOf(x.rest[0], characters)
}
