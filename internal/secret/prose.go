package secret

import "strings"

// This file finds the values that only white space or other words set apart from their names.

// isSetter holds for the word before a name and its value in a command, as in `ENV NAME x` and `config set NAME x`.
var isSetter = wordSet("env arg set setenv setx config --global --local --system -x -gx -ux -g define with encrypted")

// readSpaced reads the word after a name: `--password x`, `requirepass x`, `PASSWORD 'x'` and `| password | x |`.
func (s *scanner) readSpaced(name token, after int, d demand) bool {
	start := s.skipAny(after, " \t|│")
	if s.at(start) == '\\' && s.endsLine(start+1) {
		start = s.skip(start+1, isSpace)
	}
	if s.at(start) == '-' && isBlank(s.at(start+1)) {
		start = s.skipBlanks(start + 1)
	}
	if start == after || s.at(start) == '-' && !looksRandom(s.text[start:s.fieldEnd(start)]) {
		return false
	}
	// A type may come first, as in `var password string = "x"`.
	if typeEnd := s.fieldEnd(start); s.startsWith(typeEnd, " = ") {
		v, ok := s.quotedAt(typeEnd + len(" = "))
		return ok && s.mask(v, d)
	}

	v := s.valueAt(start)
	text := s.text[v.from:v.to]
	word := s.lowerOf(name)
	isLast := s.endsLine(s.skipAny(v.next, "; |"))
	isOption := s.at(name.from) == '-' && isOneOf(s.at(name.from-1), " \t'\"")
	isNetrc := word == "password" && (strings.Contains(s.lineBefore(name.from), "login ") || s.startsLine(name)) && isLast
	isSQL := v.isQuoted && s.at(start) == '\'' && word == "password" && s.at(name.from) == 'P'
	isCompound := kindOfWord(word) == ordinaryWord || word == "requirepass" || word == "masterauth"
	switch {
	case !isOption && !v.isQuoted && isOneOf(s.at(start), "([<*"):
		return false
	case isOption && !hasByte(text, isLower) && !hasByte(text, isDigit):
		// It is the manual's `--password PASSWORD`.
		return false
	case isOption || isNetrc || isSQL || isSetter(s.wordBefore(name)) && (isLast || v.isQuoted) && word != "secret":
	case isCompound && s.startsLine(name) && isLast && start == after+1 && !hasByte(text, isUpper):
	case isListed("pass secret pin salt credentials", word) && !(s.startsLine(name) && isLast && word != "pass"):
		d = d.atLeast(random)
	default:
		d = d.atLeast(mixed)
		d.isPassword = d.isPassword && isLast
	}
	return !isFingerprint(text, d) && s.mask(v, d)
}

// isFingerprint recognises the ID of a GPG key, which stands after "key" in many errors.
func isFingerprint(text string, d demand) bool {
	hasLength := len(text) == 16 || len(text) == 40
	return d.least == random && hasLength && consistsOf(text, isHex) && !hasByte(text, isLower)
}

// goesOnAboutSecret holds for a word after which a sentence is still about the secret that it has named.
var goesOnAboutSecret = wordSet("for of on is was has to set changed reset generated created provided will you i we " +
	"should value")

// readProse reads sentences such as "the password is x" and "temporary password for root: x".
func (s *scanner) readProse(name token, after int, d demand) bool {
	const maxWords = 9
	if !isBlank(s.at(after)) {
		return false
	}
	i := s.skipBlanks(after)
	if first := s.lower[i:s.skip(i, isLetter)]; !goesOnAboutSecret(first) && s.at(i) != '(' {
		d = d.atLeast(random)
	}
	for count := 0; count < maxWords && !isLineEnd(s.at(i)); count++ {
		end := s.fieldEnd(i)
		word := s.lower[i:end]
		i = s.skipBlanks(end)
		if strings.HasSuffix(word, ".") || strings.HasSuffix(word, ";") {
			return false
		}
		if !strings.HasSuffix(word, ":") && !isListed("is was to now be = ->", word) {
			continue
		}
		v := s.valueAt(s.skipAny(i, "*"))
		endsSentence := s.endsLine(s.skipAny(v.next, ".!*"))
		needed := d.atLeast(mixed)
		if word == "is" && s.lowerOf(name) == "password" && (v.isQuoted || endsSentence && count == 0) {
			needed = d
		}
		needed.isPassword = d.isPassword && (endsSentence || count == 0)
		text := s.text[v.from:v.to]
		isDigest := count > 1 && needed.least == random && consistsOf(text, isHex)
		if !isDigest && !isFingerprint(text, needed) && s.mask(v, needed) {
			return true
		}
	}
	return false
}

// readNearby masks what can only be a generated secret, if it stands soon after a name, or alone on the next line.
// One just before the name counts too, as in "x is your new API key".
func (s *scanner) readNearby(name token, after int) {
	const maxDistance = 80
	end := s.lineEnd(after)
	for i := after; i < min(end, after+maxDistance); i++ {
		runEnd := s.skip(i, isBase64)
		s.maskIfGenerated(i, runEnd)
		i = runEnd
	}
	if end-after < maxDistance && isLineEnd(s.at(end)) {
		start := s.skip(end, isSpace)
		v := s.valueAt(start)
		announces := strings.HasSuffix(strings.TrimRight(s.text[after:end], " "), ":")
		switch {
		case !s.endsLine(v.next):
		case announces && !strings.Contains(s.text[v.from:v.to], ":"):
			s.mask(v, demand{least: random})
		default:
			s.maskIfGenerated(v.from, v.to)
		}
	}

	before := s.lineBefore(name.from)
	before = before[max(len(before)-maxDistance, 0):]
	if link := max(strings.LastIndex(before, " is "), strings.LastIndex(before, " as ")); link > 0 {
		start := name.from - len(before) + strings.LastIndexByte(before[:link], ' ') + 1
		if v := s.valueAt(start); !consistsOf(s.text[v.from:v.to], isHex) {
			s.mask(v, demand{least: random})
		}
	}
}

// maskIfGenerated masks a run that looks random, unless it may be a digest, an ID or a part of a path.
func (s *scanner) maskIfGenerated(from, to int) {
	const minGeneratedLength = 16
	text := s.text[from:to]
	if len(text) < minGeneratedLength || isOneOf(s.at(from-1), ".:@") && isAlnum(s.at(from-2)) {
		return
	}
	hasBothCases := hasByte(text, isUpper) && hasByte(text, isLower)
	isOnePiece := consistsOf(text, isAlnum) && !consistsOf(text, isHex)
	isLabelled := strings.Contains(strings.TrimRight(text, "="), "=") || hasPrefixIn(text, "AAAA req_ Test test_")
	if (hasBothCases || isOnePiece) && hasByte(text, isDigit) && !isLabelled {
		s.mask(value{from: from, to: to}, demand{least: random})
	}
}
