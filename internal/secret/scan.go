package secret

import "strings"

// reach is how far from a name, in bytes, anything is looked for. It keeps the time linear in the text.
const reach = 512

// scanner finds the secrets in a text by its structure. It reads the text once, a token at a time, and looks around
// only at the few tokens that announce a secret.
type scanner struct {
	text  string
	lower string // the text with its ASCII letters in lower case
	found []span
	// long is the latest secret that is longer than the reach, and does not start inside another such.
	long span

	lineStart int
	// previous is the token before the current one, on the same line.
	previous token
	// inDotEnv is set while the text shows a .env file, as a diff does.
	inDotEnv bool
	// tableEnd and blockEnd are where the last table and the last indented block that were read ended.
	tableEnd, blockEnd int
}

// token is a run of the bytes that names are made of.
type token struct{ from, to int }

// findShapes returns the places in a text that look like credentials.
func findShapes(text string) []span {
	s := &scanner{text: text, lower: lowerASCII(text)}
	s.startLine(0)
	for i := 0; i < len(text); {
		switch b := text[i]; {
		case isNameByte(b):
			t := token{from: i, to: runEnd(text, i, isNameByte)}
			end := s.digestEnd(t)
			if end == 0 {
				s.readToken(t)
			}
			s.previous = t
			i = s.pastSecret(max(end, t.to))
		case b == '[' && strings.HasPrefix(text[i:], Placeholder):
			i += len(Placeholder)
		case b == '\\' && isOneOf(s.at(i+1), "nt") && isUpper(s.at(i+2)):
			// The letter of an escape is no part of the name after it.
			i += 2
		default:
			s.readSign(i)
			i = s.pastSecret(i + 1)
		}
	}
	return s.found
}

// pastSecret returns the end of the latest secret if an offset is inside that, and otherwise the offset.
func (s *scanner) pastSecret(i int) int {
	if len(s.found) == 0 {
		return i
	}
	// Reading on inside a long one would find its end again and again, in quadratic time.
	if s.long.from < i && i < s.long.to {
		return s.long.to
	}
	// The first token of a short one is still read, since it may start a longer secret, such as a private key.
	last := s.found[len(s.found)-1]
	if last.from < i || last.from == i && last.to-last.from > reach {
		return max(i, last.to)
	}
	return i
}

// digestEnd returns the end of a digest that starts at a token, such as sha512-... in a lock file or h1:... in go.sum,
// or 0 if there is none. The pieces of a digest spell a name only by chance.
func (s *scanner) digestEnd(t token) int {
	if !isOneOf(s.at(t.from), "shS") || !hasPrefixIn(s.lower[t.from:], digestPrefixes) {
		return 0
	}
	const minDigestLength = 27 // of SHA-1
	from := s.skip(t.from, isAlnum) + 1
	to := s.skip(from, func(b byte) bool { return isAlnum(b) || b == '+' || b == '/' })
	if to-from < minDigestLength || !looksRandom(s.text[from:to]) {
		return 0
	}
	return to
}

func (s *scanner) startLine(i int) {
	s.lineStart = i
	s.previous = token{}
	s.readPgpassLine()
	s.readDotEnvLine()
}

func (s *scanner) readSign(i int) {
	switch s.text[i] {
	case '\n':
		s.startLine(i + 1)
	case ':':
		s.readURL(i)
	case '@':
		s.readDataSource(i)
	case '$', '{':
		s.readPasswordHash(i)
	}
}

func (s *scanner) readToken(t token) {
	if s.readVendorToken(t) || s.readPrivateKey(t) {
		return
	}
	// Dots and dashes at the end belong to the sentence.
	for t.to > t.from && isOneOf(s.text[t.to-1], ".-") {
		t.to--
	}
	s.readCommand(t)
	s.readKeyword(t)
	s.readGenerated(t)
	s.readChosen(t)
	s.readUserOption(t)
	d := demandOf(s.textOf(t), s.lowerOf(t), s.wordBefore(t))
	if d.exists() && !s.isInsideEncoding(t) {
		s.readNamed(t, d)
	}
	if d.exists() || isOneOf(s.at(s.skipAny(t.to, ` "'`)), ":=") {
		s.readLoginPair(t)
	}
	if s.at(t.to) == '(' {
		s.readCall(t)
	}
}

// isInsideEncoding reports whether a token is a piece of a digest or of base64, which spells a word only by chance.
func (s *scanner) isInsideEncoding(t token) bool {
	text := s.textOf(t)
	return consistsOf(text, isAlnum) && (looksRandom(text) || isOneOf(s.at(t.to), "/+") && hasByte(text, isDigit))
}

func (s *scanner) add(from, to int) {
	if from < to {
		s.found = append(s.found, span{from: from, to: to})
	}
	if to-from > reach && from >= s.long.to {
		s.long = span{from: from, to: to}
	}
}

func (s *scanner) at(i int) byte { return byteAt(s.text, i) }

func (s *scanner) textOf(t token) string { return s.text[t.from:t.to] }

func (s *scanner) lowerOf(t token) string { return s.lower[t.from:t.to] }

// wordBefore returns the previous token in lower case, if only a blank is between the two.
func (s *scanner) wordBefore(t token) string {
	if s.previous.to != t.from-1 || !isBlank(s.at(s.previous.to)) {
		return ""
	}
	return s.lowerOf(s.previous)
}

// ahead returns the text from an offset on, as far as is in reach.
func (s *scanner) ahead(i int) string {
	i = min(i, len(s.text))
	return s.text[i:min(i+reach, len(s.text))]
}

// startsWith reports whether some text in lower case stands at an offset, in any case.
func (s *scanner) startsWith(i int, prefix string) bool {
	return i >= 0 && i <= len(s.lower) && strings.HasPrefix(s.lower[i:], prefix)
}

// skip returns the end of the run of bytes at an offset that pass a test, as far as is in reach.
func (s *scanner) skip(i int, test func(byte) bool) int { return i + runEnd(s.ahead(i), 0, test) }

func (s *scanner) skipBlanks(i int) int { return s.skip(i, isBlank) }

func (s *scanner) skipAny(i int, set string) int {
	return s.skip(i, func(b byte) bool { return isOneOf(b, set) })
}

// fieldEnd returns the offset of the next white space, as far as is in reach.
func (s *scanner) fieldEnd(i int) int { return s.skip(i, func(b byte) bool { return !isSpace(b) }) }

// lineEnd returns the end of a line, as far as is in reach.
func (s *scanner) lineEnd(i int) int { return s.skip(i, func(b byte) bool { return !isLineEnd(b) }) }

// endsLine reports whether only blanks or a comment are left of a line.
func (s *scanner) endsLine(i int) bool {
	next := s.skipBlanks(i)
	return isLineEnd(s.at(next)) || next > i && s.at(next) == '#'
}

// nextLine returns the start of the line after that of an offset, or the end of the text.
func (s *scanner) nextLine(i int) int {
	if newline := strings.IndexByte(s.text[i:], '\n'); newline >= 0 {
		return i + newline + 1
	}
	return len(s.text)
}

// lineBefore returns the part of the current line before an offset in lower case, as far as is in reach.
func (s *scanner) lineBefore(i int) string { return s.lower[max(min(s.lineStart, i), i-reach):i] }

// contentStart returns where a line's own text starts: after the marks of a diff, the file and number that grep and
// cat -n add, and the indentation.
func (s *scanner) contentStart(lineStart int) int {
	i := s.skipBlanks(lineStart)
	path := s.skip(i, func(b byte) bool { return isNameByte(b) || b == '/' })
	digits := s.skip(i, isDigit)
	switch {
	case digits > i && isOneOf(s.at(digits), ":-\t ") && !isDigit(s.at(digits+1)):
		i = s.skipAny(digits+1, " |")
	case i == lineStart && s.at(path) == ':' && isDigit(s.at(path+1)) && s.at(s.skip(path+1, isDigit)) == ':':
		i = s.skip(path+1, isDigit) + 1
	case i == lineStart && isOneOf(s.at(i), "+-<>") && (s.at(i) == '+' || isBlank(s.at(i+1))):
		i++
	}
	return s.skipBlanks(i)
}

// startsLine reports whether a token is the first of its line's own text.
func (s *scanner) startsLine(t token) bool {
	const maxPrefix = 200
	return t.from-s.lineStart < maxPrefix && s.skipAny(s.contentStart(s.lineStart), "#;- \t") >= t.from
}
