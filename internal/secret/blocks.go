package secret

import "strings"

// This file finds the values that whole lines give away: those of an indented block below a name, of a .env file that
// a diff or grep shows, and of a .pgpass file.

// opensBlock reports whether a value starts on the next line: there is none here, or only a sign such as YAML's |.
func (s *scanner) opensBlock(start int) bool {
	if s.startsWith(start, "<<") {
		return s.endsLine(s.fieldEnd(start))
	}
	const maxSigns = 2
	end := s.skipAny(start, `|>-+([\`)
	return end-start <= maxSigns && s.endsLine(end)
}

// readBlock reads the lines that are indented below a name.
func (s *scanner) readBlock(name token, d demand, start int) bool {
	if name.from < s.blockEnd {
		// The outer block has gone through these lines, but with less reason to take a word for a secret.
		v := s.valueAt(s.contentStart(s.nextLine(start)))
		return s.endsLine(v.next) && s.at(v.next-1) != ':' && s.mask(v, d.atLeast(mixed))
	}
	isText := isOneOf(s.at(start), "|><")
	indent := s.contentStart(s.lineStart) - s.lineStart
	if s.at(start) == '<' {
		// The lines of a here-document need no indentation, so only the first is sure to belong to it.
		return s.mask(s.valueAt(s.contentStart(s.nextLine(start))), d)
	}
	// `if not password:` and its like are followed by code.
	if !s.startsLine(name) && !isQuote(s.at(name.from-1)) {
		d = d.atLeast(mixed)
	}
	found := false
	for line := s.nextLine(start); line < len(s.text); line = s.nextLine(line) {
		from := s.contentStart(line)
		isItem := s.startsWith(from, "- ")
		if from-line < indent || from-line == indent && !isItem {
			break
		}
		s.blockEnd = s.nextLine(line)
		if isText {
			to := line + len(strings.TrimRight(s.text[line:s.blockEnd], " \r\n"))
			found = from < to && s.mask(value{from: from, to: to, isQuoted: true}, d) || found
		} else {
			found = s.readBlockLine(from, d) || found
		}
	}
	return found
}

// readBlockLine reads a line below a name, which may be a value, an item of a list, or a name of its own with a value.
func (s *scanner) readBlockLine(from int, d demand) bool {
	if s.startsWith(from, "- ") {
		from += len("- ")
		d = d.atLeast(mixed)
	}
	inner := token{from: s.skipAny(from, `"'`)}
	inner.to = s.skip(inner.from, isNameByte)
	start, separator := s.separatorAt(s.afterName(inner))
	if separator == ":" && isSpace(s.at(start-1)) || separator == ":" && s.endsLine(start) {
		words := splitName(nil, s.textOf(inner), s.lowerOf(inner))
		if len(words) > 0 && isDescriptor(words[len(words)-1]) {
			return false
		}
		if !isValueLabel(s.lowerOf(inner)) {
			d = d.atLeast(random)
		}
		from = start
	}
	v := s.valueAt(from)
	return s.endsLine(s.skipAny(v.next, ",;")) && s.mask(v, d)
}

// readSecretManifest reads the entries below the `data:` of a Kubernetes Secret, whose names may be anything.
func (s *scanner) readSecretManifest(t token) {
	if s.at(t.to) != ':' || !s.endsLine(t.to+1) || t.from < s.blockEnd {
		return
	}
	before := s.text[max(t.from-reach, 0):t.from]
	after, _, _ := strings.Cut(s.ahead(t.to), "---")
	document := before[strings.LastIndex(before, "---")+1:] + after
	if !strings.Contains(document, "kind: Secret\n") && !strings.Contains(document, "kind: Secret\r") {
		return
	}
	indent := t.from - s.lineStart
	for line := s.nextLine(t.to); line < len(s.text); line = s.nextLine(line) {
		from := s.contentStart(line)
		if from-line <= indent {
			return
		}
		s.blockEnd = s.nextLine(line)
		if start, separator := s.separatorAt(s.skip(from, isNameByte)); separator == ":" {
			s.mask(s.valueAt(start), demand{least: plain, isPassword: true})
		}
	}
}

// readDotEnvLine masks the value on a line of a .env file, which is known by the file's name before it, as grep
// prints that, or above it, as diff and head do.
func (s *scanner) readDotEnvLine() {
	start := s.lineStart
	if s.startsWith(start, "+++ ") || s.startsWith(start, "==> ") {
		path := s.text[start+len("+++ ") : s.fieldEnd(start+len("+++ "))]
		s.inDotEnv = IsDotEnv(path) && IsCredentialsFile(path)
		return
	}
	pathEnd := s.skip(start, func(b byte) bool { return isNameByte(b) || b == '/' })
	path := s.text[start:pathEnd]
	if s.at(pathEnd) == ':' && strings.Contains(path, ".env") && IsDotEnv(path) && IsCredentialsFile(path) {
		start = s.skipAny(pathEnd, ":0123456789")
	} else if !s.inDotEnv {
		return
	}
	start = s.skipAny(start, "+- ")
	if s.startsWith(start, "export ") {
		start += len("export ")
	}
	if equals := s.skip(start, isIdentifierByte); equals > start && s.at(equals) == '=' {
		s.mask(s.valueAt(equals+1), demand{least: mixed})
	}
}

// readPgpassLine reads a line such as host:5432:database:user:password.
func (s *scanner) readPgpassLine() {
	const separators = 4
	end := s.lineEnd(s.lineStart)
	start := s.lineStart + strings.LastIndexAny(s.text[s.lineStart:end], " \t") + 1
	if strings.Count(s.text[start:end], ":") < separators {
		return
	}
	// grep may have put the file's name in front.
	line := strings.TrimPrefix(s.text[start:end], "+")
	if _, rest, found := strings.Cut(line, "pgpass:"); found {
		line = rest
	}
	fields := strings.SplitN(line, ":", separators+1)
	if len(fields) <= separators {
		return
	}
	isName := func(field string) bool {
		return field == "*" || consistsOf(field, isNameByte) && hasByte(field, isLetter)
	}
	const minPortDigits = 4
	hasPort := fields[1] == "*" || consistsOf(fields[1], isDigit) && len(fields[1]) >= minPortDigits
	password := fields[separators]
	isAddress := consistsOf(line, func(b byte) bool { return isHex(b) || isOneOf(b, ":/") })
	if hasPort && !isAddress && isName(fields[2]) && isName(fields[3]) && !isSourceFile(fields[0]) {
		s.mask(value{from: end - len(password), to: end, isQuoted: true}, demand{least: plain, isPassword: true})
	}
}

func isSourceFile(name string) bool {
	return isListed(codeExtensions, name[strings.LastIndexByte(name, '.')+1:])
}
