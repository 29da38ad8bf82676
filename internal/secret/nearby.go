package secret

import "strings"

// This file is the last resort. It finds the values that no syntax ties to a secret's name, but that look too much
// like a secret to be anything else where they stand.

// maxDistance is how far from a name, in bytes, a value still counts as near it.
const maxDistance = 80

// readNearby masks what can only be a generated secret, if it stands soon after a name, or alone on the next line.
// One just before the name counts too, as in "x is your new API key".
func (s *scanner) readNearby(name token, after int) {
	end := s.lineEnd(after)
	for i := after; i < min(end, after+maxDistance); i++ {
		next := s.skip(i, isBase64)
		s.maskIfGenerated(i, next)
		i = next
	}
	if end-after < maxDistance && isLineEnd(s.at(end)) {
		start := s.skip(end, isSpace)
		v := s.valueAt(start)
		announces := strings.HasSuffix(strings.TrimRight(s.text[after:end], " "), ":")
		switch {
		case !s.endsLine(v.next):
		case announces && isUUID(s.text[v.from:v.to]):
			s.add(v.from, v.to)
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
	isGenerated := (hasBothCases || isOnePiece) && hasByte(text, isDigit) || hasGeneratedCase(text)
	if isGenerated && !isLabelled {
		s.mask(value{from: from, to: to}, demand{least: random})
	}
}

// readNearPassword masks what looks like a chosen password on the line of the word "password". If that line ends by
// asking for one, the next line counts too.
func (s *scanner) readNearPassword(name token) {
	from := max(s.lineStart, name.from-maxDistance)
	end := s.lineEnd(name.to)
	if rest := strings.TrimSpace(s.text[name.to:end]); strings.HasSuffix(rest, "=>") || strings.HasSuffix(rest, `:"`) {
		end = s.lineEnd(s.skip(end, isSpace))
	}
	isSeparator := func(b byte) bool { return isSpace(b) || isQuote(b) || isOneOf(b, `,;:()[]{}<>=/\|`) }
	for i := from; i < min(end, name.to+2*maxDistance); i++ {
		next := s.skip(i, func(b byte) bool { return !isSeparator(b) })
		word := strings.TrimRight(s.text[i:next], ".?")
		isWhole := isSeparator(s.at(i-1)) && (i < name.from || i >= name.to)
		if isWhole && s.looksChosen(i, word) {
			s.mask(value{from: i, to: i + len(word)}, demand{least: mixed})
		}
		i = next
	}
}

// looksChosen reports whether a word has what a password policy asks for: some length, letters, digits, and a sign.
// In quotes it needs no sign, unless it is said to be something else.
func (s *scanner) looksChosen(from int, word string) bool {
	if len(word) < minChosenLength || !hasByte(word, isLetter) || !hasByte(word, isDigit) {
		return false
	}
	if strings.ContainsAny(word[1:], "!#$*^") || strings.Contains(word, "@") && !strings.Contains(word, ".") &&
		!strings.Contains(word, "@localhost") && hasByte(word, isUpper) {
		return true
	}
	isQuoted := isQuote(s.at(from-1)) && (isQuote(s.at(from+len(word))) || s.at(from+len(word)) == '\\')
	isConstant := !hasByte(word, isLower) && strings.ContainsAny(word, "_-")
	// Kubernetes quotes the name of a Secret in its messages.
	followsKind := s.startsWith(from-len(`secret "`), `secret "`)
	isResource := followsKind && strings.Contains(word, "-") && !hasByte(word, isUpper)
	isName := IsSecretName(word) || isConstant || isResource
	return isQuoted && !isAboutOtherThing(s.labelBefore(from)) && !isName && !isUUID(word)
}

// labelBefore returns the last word before a value in lower case, if only signs and blanks are between the two.
func (s *scanner) labelBefore(from int) string {
	const maxLength = 48
	start := max(from-maxLength, 0)
	end := start + len(strings.TrimRight(s.text[start:from], " \t\"'`\\:=>([]"))
	words := splitName(nil, s.text[start:end], s.lower[start:end])
	if len(words) > 1 && isDigit(words[len(words)-1][0]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// isPublicLabel holds for a word before a value that may look random, and is no secret.
var isPublicLabel = wordSet("hash hashes sha md digest checksum sum integrity etag crc commit rev revision build " +
	"uuid guid uid gid cid oid cursor nonce trace span request thumbprint kid n x y h cert certificate ca data " +
	"pub pubkey public publickey publishable role for database db table image tag content input output want " +
	"got expected actual boundary symbol module hostname account address")

func isAboutOtherThing(label string) bool { return isDescriptor(label) || isPublicLabel(label) }

// readGenerated masks a long value that only a generator would make, if it is assigned to any name, is in quotes, or is
// a word by itself. Hex does not count, since that is what digests and IDs are written in.
func (s *scanner) readGenerated(t token) {
	const shortest, longest = 20, 200
	before := s.at(t.from - 1)
	isAssigned := before == '=' || isBlank(before) && isOneOf(s.at(t.from-2), "=:")
	isBare := !isAssigned && !isQuote(before)
	if isBare && (!isSpace(before) || t.to-t.from < shortest) {
		return
	}
	end := s.skip(t.from, isBase64)
	if isBare && !s.isLoneWord(t.from, end) {
		return
	}
	text := s.text[t.from:end]
	isWhole := isSpace(s.at(end)) || isQuote(s.at(end)) || isOneOf(s.at(end), ",;&\\")
	if len(text) < shortest || len(text) > longest || !isWhole {
		return
	}
	// After the name of an environment variable, one case is enough.
	isVariable := before == '=' && s.previous.to == t.from-1 && isConstantName(s.textOf(s.previous))
	if !hasGeneratedCase(text) && (!isVariable || !consistsOf(text, isAlnum)) {
		return
	}
	label := s.labelBefore(t.from)
	// A name that has a secret word, as public_key does, has been judged already.
	isJudged := label == "key" || label == "token"
	if !isJudged && !isAboutOtherThing(label) {
		s.maskIfGenerated(t.from, end)
	}
}

// isLoneWord reports whether a run of letters and digits has the length of a key, and is no line of a block of base64.
// JSON in base64 counts at any length, since many tokens are that.
func (s *scanner) isLoneWord(from, to int) bool {
	const shortest, blockWidth = 24, 60
	if strings.HasPrefix(s.text[from:to], "eyJ") {
		return true
	}
	above := s.text[max(from-blockWidth, 0):from]
	endsBlock := len(above) == blockWidth && consistsOf(strings.TrimSpace(above), isBase64)
	return to-from >= shortest && to-from < blockWidth && consistsOf(s.text[from:to], isAlnum) && !endsBlock
}

// hasGeneratedCase reports whether small letters, capitals and digits take turns about as often as by chance.
// A prefix such as the cus_ of an ID rules that out.
func hasGeneratedCase(text string) bool {
	if prefix := runEnd(text, 0, isLower); prefix > 1 && isOneOf(byteAt(text, prefix), "_-") {
		return false
	}
	return textureOf(text).pieces*3 > len(text) && hasByte(text, isUpper) && hasByte(text, isLower)
}
