package secret

import "strings"

// This file finds the value that belongs to a name which says secret, whatever the format.

// readNamed tries each way in which a value may follow its name.
func (s *scanner) readNamed(name token, d demand) {
	after := s.afterName(name)
	isPathEnd := s.at(name.from-1) == '/' && s.at(name.from-2) != '/' && s.at(after) == ':'
	// PASS is the verdict on a test, unless it is assigned to or is indented as a setting is.
	isIndented := s.previous.to == 0 && name.from > s.lineStart && s.at(after) == ':'
	if s.textOf(name) == "PASS" && s.at(s.skipBlanks(after)) != '=' && !isIndented {
		return
	}
	if isPathEnd {
		d = demand{least: random}
	}
	// Pwd=x is a part of a connection string.
	if d.isPassword && s.at(name.from-1) == ';' && s.at(name.to) == '=' {
		d = anyPassword
	}
	s.readTable(name)
	found := false
	start, separator := s.separatorAt(after)
	isExpanded := s.at(name.from-1) == '$' && !hasByte(s.textOf(name), isLower) || s.startsWith(name.from-2, "${")
	switch {
	case isExpanded && (separator == "" || after > name.to):
		// A variable is used here, and not given a value.
		return
	case separator != "":
		found = s.readAssigned(name, d, separator, start)
	default:
		found = s.readElement(name, d) || s.readNextArgument(name, after, d) || s.readPair(after, d) ||
			s.readSpaced(name, after, d) || s.readProse(name, after, d)
	}
	if !found {
		s.readNearby(name, after)
	}
}

// afterName returns the offset after whatever closes a name, as in ["password"], **Password** and password[32].
func (s *scanner) afterName(name token) int {
	i := s.skipAny(name.to, "\\\"'`]*?")
	if s.startsWith(i, "&quot;") {
		return i + len("&quot;")
	}
	if end := s.skip(i+1, isDigit); s.at(i) == '[' && s.at(end) == ']' {
		return end + 1
	}
	return i
}

// separators stand between a name and its value. A longer one comes before its own start.
var separators = []string{
	"===", "!==", "==", "!=", "=>", ":=", "?=", "+=", "||=", "??=", "||", "??", "<-", "->", "=", ":", "%3d", "→",
}

// separatorAt returns the separator after any blanks at an offset, and where the value starts.
func (s *scanner) separatorAt(i int) (start int, separator string) {
	i = s.skipBlanks(i)
	// Some reports line their values up with dots.
	if dots := s.skipAny(i, ". "); dots-i > len("...") && s.at(dots) == ':' {
		i = dots
	}
	for _, candidate := range separators {
		if s.startsWith(i, candidate) && !s.startsWith(i, "::") && !s.startsWith(i, "://") {
			end := i + len(candidate)
			if s.startsWith(end, "** ") {
				end += len("**")
			}
			return s.skipBlanks(end), candidate
		}
	}
	return i, ""
}

// readAssigned reads what follows a separator.
func (s *scanner) readAssigned(name token, d demand, separator string, start int) bool {
	if s.opensBlock(start) {
		return s.readBlock(name, d, start)
	}
	if s.startsWith(name.from-2, "${") {
		// It is the default in ${PASSWORD:-x}.
		start = s.skipAny(start, "-=")
		end := s.skip(start, func(b byte) bool { return b != '}' && !isSpace(b) })
		return s.at(start) != '?' && s.at(start) != '+' && s.mask(value{from: start, to: end}, d)
	}
	if end := s.skip(start, isLetter); isBlank(s.at(end)) && isAuthScheme(s.lower[start:end]) {
		return s.mask(s.afterScheme(end), demand{least: mixed})
	}
	isVariable := separator == "=" && s.at(name.to) == '=' && !hasByte(s.textOf(name), isLower)
	v := s.valueAt(start)
	if isVariable && start > name.to+1 && !v.isQuoted {
		// `PASSWORD= make` sets it to nothing.
		d = d.atLeast(mixed)
	} else if isVariable && d.least == mixed && v.to-v.from >= 2*minLength {
		d.least = plain
	}
	switch {
	case s.at(start) == '(' && isLoginCall(s.lowerOf(name)):
		s.readLogin(start)
		return true
	case v.isQuoted && s.closesString(start):
		return false
	case v.isQuoted && isListed("== === != !==", separator):
		return s.mask(v, d.atLeast(mixed))
	case v.isQuoted:
		return s.mask(v, d)
	case !isListed("= : => %3d ?=", separator) || s.standsInCode(name, v):
		d = d.atLeast(random)
	case !s.endsLine(v.next) && !isVariable && s.at(start-1) != '=' && isBlank(s.at(v.next)):
		return s.readWords(name, v, d) || s.readExpression(start, d)
	}
	return s.mask(v, d) || s.readExpression(start, d)
}

// closesString reports whether a quote after a separator ends the string that the name is in, as that of
// `input("Password: ")` and `"token=" + token + "&"` does.
func (s *scanner) closesString(start int) bool {
	quote := s.at(start)
	isInString := strings.Count(s.lineBefore(start), string(quote))%2 == 1
	return isQuote(quote) && isInString && isOneOf(s.at(start+1), " ,)+.;]")
}

// standsInCode reports whether a bare value is an identifier in a program, and not a word in a file of settings.
func (s *scanner) standsInCode(name token, v value) bool {
	text := s.text[v.from:v.to]
	if !isWordy(text) {
		return false
	}
	isDeclared := isListed("let const var val final my auto mut", s.wordBefore(name))
	isField := hasPrefixIn(s.lowerOf(name), "self. this. cls. _") && s.at(name.to) != '=' || s.at(name.from-1) == '$'
	if isDeclared || isField {
		return true
	}
	// A variable may have one digit at its end, as password2 does.
	stem := strings.TrimRight(text, "0123456789")
	if hasByte(stem, isDigit) || len(text) > len(stem)+1 || stem != text && !IsSecretName(stem) {
		return false
	}
	isSetting := !hasByte(s.textOf(name), isLower) && s.at(name.to) == '=' || s.at(name.from) == '-'
	isInConnectionString := s.at(name.from-1) == ';'
	isCompound := strings.Contains(text, "_") || isLower(text[0]) && hasByte(text, isUpper)
	isInList := isOneOf(s.at(v.next), ",;)") || s.startsWith(v.next, " }")
	isSpaced := isBlank(s.at(name.to))
	return !isSetting && !isInConnectionString && (isInList || isCompound && (isSpaced || IsSecretName(text)))
}

// readWords reads a bare value that other words follow. The first may be the secret, or all may be a passphrase.
func (s *scanner) readWords(name token, first value, d demand) bool {
	if s.mask(first, d.atLeast(mixed)) {
		return true
	}
	end := s.lineEnd(first.from)
	words, _, _ := strings.Cut(s.text[first.from:end], " #")
	isPhrase := consistsOf(words, func(b byte) bool { return isAlnum(b) || b == ' ' || b == '-' })
	isSetting := s.startsLine(name) || s.startsLine(s.previous)
	return d.isPassword && isPhrase && isSetting && s.mask(value{from: first.from, to: first.from + len(words)}, d)
}

// readExpression reads the strings in an expression, as in `str = "x"`, `[]byte("x")` and `getenv("PW") or "x"`.
func (s *scanner) readExpression(start int, d demand) bool {
	const maxLength = 120
	found := false
	end := min(s.lineEnd(start), start+maxLength)
	depth := 0
	for i := start; i < end; i++ {
		switch b := s.text[i]; {
		case isOneOf(b, "([{"):
			depth++
		case isOneOf(b, ")]}"):
			depth--
		case depth <= 0 && isOneOf(b, ",;#"):
			return found
		case isQuote(b):
			v, ok := s.quotedAt(i)
			if !ok {
				return found
			}
			found = s.mask(v, d.atLeast(s.gradeInExpression(start, i, depth))) || found
			i = v.next - 1
		}
		if depth < 0 {
			break
		}
	}
	return found
}

// gradeInExpression returns the grade that a string needs, by what stands before it in an expression.
func (s *scanner) gradeInExpression(start, quote, depth int) grade {
	const maxTypeWords = 3 // as in str | None
	before := strings.TrimRight(s.lower[start:quote], " ")
	isFallback := strings.HasSuffix(before, "||") || strings.HasSuffix(before, "??") || strings.HasSuffix(before, " or")
	switch {
	case depth == 0 && strings.HasSuffix(before, " =") && strings.Count(before, " ") <= maxTypeWords:
		// What came before was a type.
		return plain
	case isFallback || strings.HasPrefix(before, "[") && depth == 1 || strings.Contains(before, "env") && strings.HasSuffix(before, ","):
		return mixed
	case depth == 1 && strings.HasSuffix(before, "(") && isListed("[]byte( secretstr( string::from( some(", before):
		return mixed
	}
	return random
}

// readElement reads the text of an XML element such as <password type="plain">x</password>.
func (s *scanner) readElement(name token, d demand) bool {
	opening := name.from - 1
	if s.at(opening) == ':' && s.previous.to == opening {
		opening = s.previous.from - 1
	}
	tagEnd := s.skip(name.to, func(b byte) bool { return b != '>' && b != '<' })
	if s.at(opening) != '<' || s.at(tagEnd) != '>' {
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
	if after == name.to || s.at(comma) != ',' {
		return false
	}
	v, ok := s.quotedAt(s.skip(comma+1, isSpace))
	// In a list or an object the next string may as well be another name.
	caller := s.lowerOf(s.previous)
	isSetter := hasPrefixIn(caller[strings.LastIndexByte(caller, '.')+1:], "define set put") || s.at(name.from) == '-'
	if !isSetter {
		d = d.atLeast(mixed)
	}
	return ok && s.at(v.next) != ':' && s.mask(v, d)
}

// isValueLabel holds for the word that introduces the second half of a pair of a name and a value.
var isValueLabel = wordSet("value default string parametervalue --value --body --secret-string -b defaultvalue")

// readPair reads the value of a name that is itself the value of something, as in `name: DB_PASSWORD`, `value: x`.
func (s *scanner) readPair(after int, d demand) bool {
	const maxTokens = 14
	// A name in a sentence has a word after it.
	if isBlank(s.at(after)) && isLetter(s.at(after+1)) && isNameByte(s.at(after-1)) {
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
			d = d.atLeast(mixed)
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
