package secret

import "strings"

// This file reads the value that stands at some place, and masks it if it is what its name demands.

// value is a place in the text that may be a secret.
type value struct {
	from, to int
	// next is the offset after it and its closing quote.
	next     int
	isQuoted bool
}

// valueAt reads a quoted or a bare value.
func (s *scanner) valueAt(i int) value {
	if v, ok := s.quotedAt(i); ok {
		return v
	}
	// A quote that nothing closes may as well end the string around the name.
	from := s.skipAny(i, `"'`)
	if from > i && isOneOf(s.at(from), "),;]}") {
		return value{from: i, to: i, next: i}
	}
	return s.bareAt(from)
}

// quotedAt reads a string such as "x", b'x', """x""" or, inside another string, \"x\".
func (s *scanner) quotedAt(i int) (v value, ok bool) {
	if isOneOf(s.at(i), "bruf@$LNE") && isOneOf(s.at(i+1), `"'`) {
		i++
	}
	quote := s.skipAny(i, `\`)
	var mark string
	switch {
	case s.startsWith(i, `"""`) || s.startsWith(i, `'''`):
		mark = s.text[i : i+3]
	case s.startsWith(i, "&quot;"):
		mark = "&quot;"
	case isQuote(s.at(quote)):
		mark = s.text[i : quote+1]
	default:
		return value{}, false
	}
	from := i + len(mark)
	spansLines := mark == `"""` || mark == `'''`
	for to := from; to < min(from+reach, len(s.text)); to++ {
		switch {
		case mark == "'" && s.startsWith(to, "''") && to > from:
			to++
		case s.startsWith(to, mark):
			return value{from: from, to: to, next: to + len(mark), isQuoted: true}, true
		case s.text[to] == '\\' && len(mark) == 1:
			to++
		case isLineEnd(s.text[to]) && !spansLines:
			return value{}, false
		}
	}
	return value{}, false
}

// bareAt reads a value that has no quotes. A password may have any sign in it, so one ends the value only where
// what follows looks like the rest of a query, a connection string, a list or a tag.
func (s *scanner) bareAt(from int) value {
	to := from
	for to < from+reach && !s.endsBare(to) {
		to++
	}
	for to > from && s.isTrailing(from, to) {
		to--
	}
	return value{from: from, to: to, next: to}
}

func (s *scanner) endsBare(i int) bool {
	switch b := s.at(i); b {
	case '&', ';', ',':
		const maxNameLength = 32
		name := s.text[i+1 : min(i+1+maxNameLength, len(s.text))]
		end := runEnd(name, 0, isNameByte)
		isNextName := end > 0 && byteAt(name, end) == '=' && isLetter(name[0]) && textureOf(name[:end]).changes*4 <= end
		return isNextName || isQuote(s.at(i+1)) || s.startsWith(i, "&&")
	case '"', '\'', '`':
		return !isAlnum(s.at(i+1)) || isOneOf(s.at(i-1), "([{=")
	case '<':
		return s.at(i+1) == '/'
	case '\\':
		return isQuote(s.at(i+1)) || s.at(i+1) == 'n' && !isLower(s.at(i+2)) || s.startsWith(i, `\r\n`)
	default:
		return isSpace(b)
	}
}

// isTrailing reports whether the last byte of a bare value belongs to the text around it.
func (s *scanner) isTrailing(from, to int) bool {
	last := s.text[to-1]
	if i := strings.IndexByte(")]}>", last); i >= 0 {
		return strings.IndexByte(s.text[from:to], "([{<"[i]) < 0
	}
	return isOneOf(last, ",;:") || last == '.' && s.at(to-2) != '.'
}

// mask adds a value if it meets a demand, and reports whether it does.
func (s *scanner) mask(v value, d demand) bool {
	text := strings.TrimSpace(s.text[v.from:v.to])
	// A scheme such as Bearer says that a secret follows, and is none itself.
	if scheme, rest, found := strings.Cut(text, " "); found && isAuthScheme(lowerASCII(scheme)) {
		text = rest
		v.from = v.to - len(rest)
	}
	if text == "" || !meets(text, v.isQuoted, d) {
		return false
	}
	if v.to-v.from >= reach {
		v.to = runEnd(s.text, v.to, func(b byte) bool { return !isSpace(b) && !isQuote(b) })
	}
	s.add(v.from, v.to)
	return true
}

func meets(text string, isQuoted bool, d demand) bool {
	// docker's --secret id=x,src=y only says where a secret is.
	isReference := strings.HasPrefix(text, "id=")
	if !isQuoted && (isCode(text) || isReference || d.least > plain && isAssignment(text)) {
		return false
	}
	isPrompt := strings.HasSuffix(text, ":") && !hasByte(text, isDigit)
	if isPrompt || d.least == random && (isFingerprint(text) || isCacheKey(text)) {
		return false
	}
	if strings.Contains(text, " ") {
		// Only a passphrase has blanks in it.
		return d.least == plain && !isMessage(text, isQuoted && d.isPassword) && gradeOf(text, false) > harmless
	}
	g := gradeOf(text, d.isPassword)
	if g == plain && len(text) < minLength && !d.isPassword {
		return false
	}
	if g == plain && !isQuoted && (len(text) < minLength || isOrdinaryWord(text)) {
		return false
	}
	return g >= d.least
}

// isMessage recognises some words that are about a secret. Where a passphrase is likely, that takes more than its
// having ordinary words.
func isMessage(text string, isPassphraseLikely bool) bool {
	first, _, _ := strings.Cut(text, " ")
	if !isSentence(text) || gradeOf(first, false) >= mixed {
		return false
	}
	return !isPassphraseLikely || isUpper(text[0]) || strings.Contains(text, " be ") || strings.Contains(text, " not ")
}

// isFingerprint recognises the ID of a GPG key, which stands after "key" in many errors.
func isFingerprint(text string) bool {
	const shortID, wholeID = 16, 40
	return (len(text) == shortID || len(text) == wholeID) && consistsOf(text, isHex) && !hasByte(text, isLower)
}

// isCacheKey recognises some words and a digest, such as Linux-node-3f2a..., by which a build names its cache.
func isCacheKey(text string) bool {
	const minDigestLength = 40
	dash := strings.LastIndexByte(text, '-')
	label, digest := text[:max(dash, 0)], text[dash+1:]
	return strings.Contains(label, "-") && isMostlyWords(label) && len(digest) >= minDigestLength &&
		consistsOf(digest, isHex)
}
