package secret

import "strings"

// This file finds the secrets that a protocol or a language announces with a word of its own.

// anyPassword is the demand where the syntax leaves no doubt that a password stands.
var anyPassword = demand{least: plain, isPassword: true}

// isAuthScheme holds for the word before the credentials in an Authorization header.
var isAuthScheme = wordSet("bearer basic token digest negotiate ntlm apikey api-key bot oauth ssws splunk key")

func (s *scanner) readKeyword(t token) {
	switch s.lowerOf(t) {
	case "authorization", "proxy-authorization", "http_authorization":
		s.readAuthorization(t)
	case "bearer":
		if isBlank(s.at(t.to)) {
			s.mask(s.afterScheme(t.to), demand{least: mixed})
		}
	case "basic":
		s.readBasic(t)
	case "cookie", "set-cookie":
		s.readCookies(t)
	case "identified":
		s.readIdentifiedBy(t)
	case "auth":
		s.readRedisAuth(t)
	case "pass":
		s.readPassCommand(t)
	case "add-mask":
		if s.startsWith(t.to, "::") {
			s.mask(s.bareAt(t.to+len("::")), anyPassword)
		}
	case "send":
		s.readExpectSend(t)
	case "sensitive":
		s.readSensitive(t)
	case "data", "stringdata":
		s.readSecretManifest(t)
	case "private-lines":
		s.readPuttyKey(t)
	}
}

// afterScheme reads the value after a word such as Bearer. In `"Bearer " + token` there is none.
func (s *scanner) afterScheme(end int) value {
	start := s.skipBlanks(end)
	if isQuote(s.at(start)) && !isAlnum(s.at(start+1)) {
		return value{from: start, to: start, next: start}
	}
	return s.valueAt(start)
}

func (s *scanner) readAuthorization(t token) {
	start := s.skipAny(t.to, `\"']:=>, `)
	if end := s.skip(start, isLetter); isBlank(s.at(end)) && isAuthScheme(s.lower[start:end]) {
		s.mask(s.afterScheme(end), demand{least: plain})
	} else if strings.Contains(s.text[t.to:start], ":") {
		s.mask(s.bareAt(start), demand{least: mixed})
	}
}

// readBasic reads "Basic" and a user and a password in base64.
func (s *scanner) readBasic(t token) {
	end := s.skip(t.to+1, isBase64)
	if isBlank(s.at(t.to)) && isEncodedLogin(s.text[t.to+1:end]) {
		s.add(t.to+1, end)
	}
}

// readCookies reads the name=value pairs of a header.
func (s *scanner) readCookies(t token) {
	start, separator := s.separatorAt(s.afterName(t))
	if separator != ":" {
		return
	}
	start = s.skipAny(start, `\"'[`)
	end := s.skip(start, func(b byte) bool { return !isLineEnd(b) && !isQuote(b) })
	for pair := range strings.SplitSeq(s.text[start:end], ";") {
		name, content, _ := strings.Cut(pair, "=")
		if !isListed("path domain expires max-age samesite", lowerASCII(strings.TrimSpace(name))) && content != "" {
			from := start + len(name) + 1
			s.mask(s.bareAt(from), demand{least: mixed})
		}
		start += len(pair) + 1
	}
}

// readIdentifiedBy reads SQL's IDENTIFIED BY 'x' and IDENTIFIED WITH plugin BY 'x'.
func (s *scanner) readIdentifiedBy(t token) {
	const maxWords = 4
	i := t.to
	for range maxWords {
		from := s.skip(i, isSpace)
		i = s.fieldEnd(from)
		if word := s.lower[from:i]; word != "by" && word != "as" {
			continue
		}
		// In a sentence, something may be identified by 'name'.
		before := s.lineBefore(t.from)
		isSQL := isUpper(s.at(t.from)) || strings.Contains(before, "user ") || strings.Contains(before, "grant ")
		if v := s.valueAt(s.skip(i, isSpace)); isSQL && s.lower[v.from:v.to] != "password" {
			s.mask(v, anyPassword)
		}
		return
	}
}

// readRedisAuth reads `AUTH password` and `AUTH user password`, also with the quotes that MONITOR adds.
func (s *scanner) readRedisAuth(t token) {
	isAfterPrompt := strings.HasSuffix(s.lineBefore(t.from), "> ")
	isInSentence := isBlank(s.at(t.from-1)) && isCommonWord(s.wordBefore(t))
	isInSentence = isInSentence || !isAfterPrompt && isSentence(s.lineBefore(t.from))
	if s.textOf(t) != "AUTH" && !isAfterPrompt || isInSentence || !isBlank(s.at(s.skipAny(t.to, `"`))) {
		return
	}
	v := s.valueAt(s.skipBlanks(s.skipAny(t.to, `"`)))
	if !s.endsLine(v.next) && isBlank(s.at(v.next)) {
		v = s.valueAt(s.skipBlanks(v.next))
	}
	if s.endsLine(s.skipAny(v.next, `"'`)) && hasByte(s.text[v.from:v.to], isLower) {
		s.mask(v, anyPassword)
	}
}

// readPuttyKey reads the lines of base64 after "Private-Lines: 4".
func (s *scanner) readPuttyKey(t token) {
	if s.at(t.to) != ':' || !s.endsLine(s.skipAny(t.to+1, " 0123456789")) {
		return
	}
	for line := s.nextLine(t.to); consistsOf(s.text[line:s.lineEnd(line)], isBase64); line = s.nextLine(line) {
		s.add(line, s.lineEnd(line))
	}
}

// readSensitive reads the value that Terraform's JSON marks with "sensitive": true.
func (s *scanner) readSensitive(t token) {
	if s.startsWith(t.to, `": true`) {
		s.readPair(t.to+len(`": true`), anyPassword)
	}
}

// readExpectSend reads what an Expect script sends just after it has waited for a password prompt.
func (s *scanner) readExpectSend(t token) {
	before := s.lower[max(t.from-maxDistance, 0):t.from]
	expect := strings.LastIndex(before, "expect ")
	v, isQuoted := s.quotedAt(s.skipAny(t.to, " -"))
	if isQuoted && expect >= 0 && strings.Contains(before[expect:], "assword") {
		v.to = v.from + len(strings.TrimSuffix(s.text[v.from:v.to], `\r`))
		s.mask(v, anyPassword)
	}
}
