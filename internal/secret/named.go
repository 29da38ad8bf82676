package secret

import "strings"

// This file finds the value that belongs to a name which says secret, whatever the format.

// readNamed tries each way in which a value may follow its name.
func (s *scanner) readNamed(name token, d demand) {
	after := s.afterName(name)
	// After a blank, /pass: is a switch of a Windows program.
	isPathEnd := s.at(name.from-1) == '/' && !isOneOf(s.at(name.from-2), "/ ") && s.at(after) == ':'
	// PASS is the verdict on a test, unless it is assigned to or is indented as a setting is.
	isIndented := s.previous.to == 0 && name.from > s.lineStart && s.at(after) == ':'
	if s.textOf(name) == "PASS" && s.at(s.skipBlanks(after)) != '=' && !isIndented {
		return
	}
	if isPathEnd {
		d = demand{least: random}
	}
	if s.at(name.from-1) == ':' && strings.Contains(s.lineBefore(name.from), "arn:aws") && s.at(name.to) == ':' {
		// It is the kind of resource in an ARN, and the resource's name follows.
		return
	}
	if s.startsWith(name.from-len("://"), "://") && strings.Contains(s.text[name.to:s.fieldEnd(name.to)], "@") {
		// It is the user in a URL, whose password has been read without the host.
		return
	}
	// Pwd=x is a part of a connection string, a query or an option.
	if d.isPassword && isOneOf(s.at(name.from-1), ";=&?,") && s.at(name.to) == '=' {
		d = anyPassword
	}
	// A header such as X-Acme-Token holds nothing else.
	if d.least == mixed && s.startsWith(name.from, "x-") {
		d.least = plain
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
			s.readFormPart(name, after, d) || s.readSpaced(name, after, d) || s.readProse(name, after, d)
	}
	if !found {
		s.readNearby(name, after)
	}
	if !found && d == anyPassword {
		s.readNearPassword(name)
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
	"===", "!==", "==>", "==", "!=", "=>", ":=", "?=", "+=", "||=", "??=", "||", "??",
	"<-", "->", "=", ":", "%3d", "→",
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
	// A value in YAML may have a tag or an anchor before it.
	if end := s.fieldEnd(start); separator == ":" && isOneOf(s.at(start), "&!") && !s.endsLine(end) {
		if label := strings.TrimLeft(s.text[start:end], "&!"); consistsOf(label, isLower) && label != "vault" {
			start = s.skipBlanks(end)
		}
	}
	// PHP's var_dump puts the type and the length first.
	if end := s.fieldEnd(start); s.startsWith(start, "string(") && s.startsWith(end, ` "`) {
		start = end + 1
	}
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
	if !v.isQuoted && s.startsLine(name) {
		v = s.wholeSetting(v)
	}
	if isVariable && !v.isQuoted && s.readQuotedVariable(name, start, d) {
		return true
	}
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
	case v.isQuoted && d.isPassword && v.to-v.from >= minChosenLength && s.at(name.to) == ' ':
		return s.mask(v, anyPassword)
	case v.isQuoted && isListed("== === != !==", separator):
		return s.mask(v, d.atLeast(mixed))
	case v.isQuoted && isListed("pw pwd pass", s.lowerOf(name)):
		return s.mask(v, anyPassword)
	case v.isQuoted:
		return s.mask(v, d)
	case s.at(start) == '{' && s.readPair(start, d):
		return true
	case separator == ":" && s.standsInCode(name, v):
		// It may be a type, with the value after it.
		return s.mask(v, d.atLeast(random)) || s.readExpression(start, d)
	case !isListed("= : => ==> -> → %3d ?=", separator) || s.standsInCode(name, v):
		d = d.atLeast(random)
	case d == anyPassword && s.isSetting(name, v) && isUncommonWord(s.text[v.from:v.to]):
		// No sentence goes on here, so a word counts whatever its ending.
		v.isQuoted = true
	case !s.endsLine(v.next) && !isVariable && s.at(start-1) != '=' && isBlank(s.at(v.next)):
		return s.readWords(name, v, d) || s.readExpression(start, d)
	}
	return s.mask(v, d) || s.readExpression(start, d)
}

// isSetting recognises `password=x` anywhere, and `db_password: x` as a whole line. There a word such as "expired"
// may still report a state.
func (s *scanner) isSetting(name token, v value) bool {
	if s.at(name.to) == '=' && v.from == name.to+1 {
		return true
	}
	isCompound := strings.ContainsAny(s.textOf(name), "_.-")
	return isCompound && s.startsLine(name) && s.endsLine(v.next) && !s.startsWith(v.to-len("ed"), "ed")
}

// readQuotedVariable reads a value that has blanks and is in quotes together with its name, as in `-e "NAME=a b"`.
// Elsewhere such a string may be a command with a variable before it.
func (s *scanner) readQuotedVariable(name token, start int, d demand) bool {
	if !isQuote(s.at(name.from - 1)) {
		return false
	}
	whole, isQuoted := s.quotedAt(name.from - 1)
	if !isQuoted || whole.to <= start || !strings.Contains(s.text[start:whole.to], " ") {
		return false
	}
	label := s.labelBefore(name.from)
	isItem := s.startsWith(name.from-len(`- "`), "- ")
	if !isItem && !isListed("e env environment export arg", label) {
		return false
	}
	whole.from = start
	return s.mask(whole, d)
}

// wholeSetting extends a bare value to the end of its line, if a sign that seemed to end it is a part of it.
func (s *scanner) wholeSetting(v value) value {
	end := s.fieldEnd(v.from)
	whole := s.text[v.from:end]
	hasMoreSigns := strings.ContainsAny(s.text[min(v.to, end):end], "!#^*@(<")
	if hasMoreSigns && s.endsLine(end) && !isCode(whole) && looksRandom(whole) {
		return value{from: v.from, to: end, next: end}
	}
	return v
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
