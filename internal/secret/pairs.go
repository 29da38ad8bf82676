package secret

import "strings"

// This file finds the values that have no separator before them: the text of an element, the next argument of a call,
// and the second half of a pair.

// readElement reads the text of an XML element such as <password type="plain">x</password>.
func (s *scanner) readElement(name token, d demand) bool {
	opening := name.from - 1
	if s.at(opening) == ':' && s.previous.to == opening {
		opening = s.previous.from - 1
	}
	tagEnd := s.skip(name.to, func(b byte) bool { return b != '>' && b != '<' })
	// The name may also be an attribute, as in <entry key="password">.
	isAttribute := s.at(opening) == '"' && isListed("name key", s.lowerOf(s.previous))
	if s.at(opening) != '<' && !isAttribute || s.at(tagEnd) != '>' || s.at(tagEnd-1) == '/' {
		return false
	}
	from := s.skip(tagEnd+1, isSpace)
	closing := "</"
	if s.startsWith(from, "<![cdata[") {
		from += len("<![cdata[")
		closing = "]]>"
	}
	content, _, isClosed := strings.Cut(s.ahead(from), closing)
	content = strings.TrimSpace(content)
	if !isClosed || strings.HasPrefix(content, "<") {
		return false
	}
	return s.mask(value{from: from, to: from + len(content), isQuoted: true}, d)
}

// readNextArgument reads the string after a name that is a string itself, as in define('DB_PASSWORD', 'x').
func (s *scanner) readNextArgument(name token, after int, d demand) bool {
	comma := s.skipBlanks(after)
	if after > name.to && d == anyPassword && hasPrefixIn(s.ahead(after), ").type( ).fill( ).send_keys( ).sendKeys(") {
		// A test types into the field of that name.
		v, ok := s.quotedAt(s.skip(after, func(b byte) bool { return b != '(' }) + 1)
		return ok && s.mask(v, d)
	}
	if after == name.to || s.at(comma) != ',' {
		return false
	}
	v, ok := s.quotedAt(s.skip(comma+1, isSpace))
	// In a list or an object the next string may as well be another name.
	caller := s.lowerOf(s.previous)
	isSetter := hasPrefixIn(caller[strings.LastIndexByte(caller, '.')+1:], "define set put") || s.at(name.from) == '-'
	if !isSetter && isConstantName(s.text[v.from:v.to]) {
		return false
	}
	if !isSetter {
		d = d.atLeast(mixed)
	}
	return ok && s.at(v.next) != ':' && s.mask(v, d)
}

// isConstantName recognises a name such as S3_BUCKET.
func isConstantName(text string) bool {
	return strings.Contains(text, "_") && !hasByte(text, isLower) && isWordy(text)
}

// readFormPart reads the body of a part of a form, which a blank line sets apart from its `name="password"`.
func (s *scanner) readFormPart(name token, after int, d demand) bool {
	if !strings.HasSuffix(s.lineBefore(name.from), `form-data; name="`) || !s.endsLine(after) {
		return false
	}
	from := s.skip(after, isSpace)
	return s.mask(value{from: from, to: s.lineEnd(from), isQuoted: true}, d)
}

// isValueLabel holds for the word that introduces the second half of a pair of a name and a value.
var isValueLabel = wordSet("value default string parametervalue --value --body --secret-string -b defaultvalue " +
	"input_value")

// readPair reads the value of a name that is itself the value of something, as in `name: DB_PASSWORD`, `value: x`.
func (s *scanner) readPair(after int, d demand) bool {
	const maxTokens = 14
	// A name in a sentence has a word after it.
	isInSentence := isBlank(s.at(after)) && isLetter(s.at(after+1)) && isNameByte(s.at(after-1))
	if isInSentence && !strings.Contains(s.text[after:s.lineEnd(after)], " --") {
		return false
	}
	i := after
	for count := range maxTokens {
		from := s.skip(i, func(b byte) bool { return !isNameByte(b) && b != '}' })
		i = s.skip(from, isNameByte)
		label := s.lower[from:i]
		if label == "" || s.at(from-1) != '/' && isListed("name key valuefrom variable parameterkey", label) {
			return false
		}
		if !isValueLabel(label) || s.at(from-1) == '/' {
			continue
		}
		if count > 2 {
			d = demand{least: max(d.least, mixed)}
		}
		start, separator := s.separatorAt(s.afterName(token{from: from, to: i}))
		switch {
		case s.at(from-1) == '<':
			return s.readElement(token{from: from, to: i}, d)
		case label != "string" && (separator == ":" || separator == "=" || label[0] == '-'):
			return s.mask(s.valueAt(start), d)
		}
	}
	return false
}
