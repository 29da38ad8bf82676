package secret

import "strings"

// This file finds the values that only white space or other words set apart from their names.

// isSetter holds for the word before a name and its value in a command, as in `ENV NAME x` and `config set NAME x`.
var isSetter = wordSet("env arg set setenv setx config --global --local --system -x -gx -ux -g define with encrypted")

// readSpaced reads the word after a name: `--password x`, `requirepass x`, `PASSWORD 'x'` and `| password | x |`.
func (s *scanner) readSpaced(name token, after int, d demand) bool {
	start := s.skipAny(after, " \t|│")
	if dots := s.skipAny(start, ". "); dots-start > len("... ") {
		start = dots
	}
	// The value of an option may be on a continued line, or be the next item of a list in YAML.
	if s.at(start) == '\\' && s.endsLine(start+1) {
		start = s.skip(start+1, isSpace)
	} else if s.startsWith(name.from-2, "- --") && s.startsWith(s.skip(start, isSpace), "- ") {
		start = s.skip(start, isSpace)
	}
	if s.at(start) == '-' && isBlank(s.at(start+1)) {
		start = s.skipBlanks(start + 1)
	}
	if start == after || s.at(start) == '-' && !looksRandom(s.text[start:s.fieldEnd(start)]) {
		return false
	}
	// A router's configuration has the number of an encoding first, as in `secret 0 x`.
	isNumbered := d == anyPassword && isOneOf(s.at(start), "057") && s.at(start+1) == ' '
	if isNumbered && s.endsLine(s.fieldEnd(start+len("0 "))) {
		return s.mask(s.valueAt(start+len("0 ")), d)
	}
	// A type may come first, as in `var password string = "x"`.
	if typeEnd := s.fieldEnd(start); s.startsWith(typeEnd, " = ") {
		v, ok := s.quotedAt(typeEnd + len(" = "))
		if d.isPassword {
			d = anyPassword
		}
		return ok && s.mask(v, d)
	}
	// So may the kind of value, as in debconf's `root_password password x`.
	if d == anyPassword && s.startsWith(start, "password ") {
		v := s.valueAt(start + len("password "))
		return s.endsLine(v.next) && s.mask(v, d)
	}

	v := s.valueAt(start)
	text := s.text[v.from:v.to]
	word := s.lowerOf(name)
	isLast := s.endsLine(s.skipAny(v.next, "; |"))
	isOption := s.at(name.from) == '-' && isOneOf(s.at(name.from-1), " \t'\"")
	followsLogin := namesUser(s.lineBefore(name.from))
	isNetrc := word == "password" && isLast && (followsLogin || s.startsLine(name))
	looksLikeSQL := s.at(name.from) == 'P' || isOneOf(s.at(v.next), ");")
	isSQL := v.isQuoted && s.at(start) == '\'' && word == "password" && looksLikeSQL
	isCompound := kindOfWord(word) == ordinaryWord || word == "requirepass" || word == "masterauth"
	switch {
	case !isOption && !v.isQuoted && isOneOf(s.at(start), "([<*"):
		return false
	case isOption && !hasByte(text, isLower) && !hasByte(text, isDigit):
		// It is the manual's `--password PASSWORD`.
		return false
	case isLast && isUUID(text) && isListed("auth login --auth --key", word) && s.wordBefore(name) != "":
		// It is a token after a subcommand or an option, as in `tool auth x`.
		d.least = mixed
	case v.isQuoted && word == "pass" && followsLogin:
		d = anyPassword
	case isOption || isNetrc || isSQL || isSetter(s.wordBefore(name)) && (isLast || v.isQuoted) && word != "secret":
	case d == anyPassword && word != "secret" && isLast && (v.isQuoted || strings.Count(text, "-") > 1):
	case isCompound && s.startsLine(name) && isLast && start == after+1 && !hasByte(text, isUpper):
	case s.at(name.from-1) == '/':
		// It ends a path or the name of a branch.
		d = d.atLeast(random)
	case isListed("pass secret pin salt credentials", word) && (!isLast || word == "pass"):
		d = d.atLeast(random)
	default:
		d = d.atLeast(mixed)
		d.isPassword = d.isPassword && isLast
	}
	return s.mask(v, d)
}

// namesUser reports whether the start of a line gives a user's name, so that "password" is likely to give the password.
func namesUser(before string) bool {
	words := strings.Fields(strings.TrimSuffix(strings.TrimSuffix(before, "and "), "with "))
	endsInUser := len(words) > 1 && isListed("user username", words[len(words)-2])
	return endsInUser || strings.Contains(before, "login ")
}

// goesOnAboutSecret holds for a word after which a sentence is still about the secret that it has named.
var goesOnAboutSecret = wordSet("for of on is was has to set changed reset generated created provided will you i we " +
	"should value")

// readProse reads sentences such as "the password is x" and "temporary password for root: x".
func (s *scanner) readProse(name token, after int, d demand) bool {
	const maxWords = 9
	if s.startsWith(name.to, "'s ") {
		return s.mask(s.valueAt(name.to+len("'s ")), d.atLeast(mixed))
	}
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
		isStated := word == "is" && endsSentence && count == 0 || v.isQuoted && isListed("is = to", word)
		if isStated && s.lowerOf(name) == "password" {
			needed = d
		}
		needed.isPassword = d.isPassword && (endsSentence || count == 0)
		text := s.text[v.from:v.to]
		isDigest := count > 1 && needed.least == random && consistsOf(text, isHex)
		if !isDigest && s.mask(v, needed) {
			return true
		}
	}
	return false
}
