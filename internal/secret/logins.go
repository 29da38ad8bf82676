package secret

import "strings"

// This file finds the passwords that nothing names, by the user's name that comes before them.

// isUsualUser holds for the accounts that servers come with.
var isUsualUser = wordSet("root admin administrator sa postgres elastic guest neo4j")

// isAccount recognises the name of a usual account, or an email address.
func isAccount(text string) bool {
	user, host, isAddress := strings.Cut(text, "@")
	isEmail := isAddress && consistsOf(user, isNameByte) && consistsOf(host, isNameByte) && strings.Contains(host, ".")
	return isEmail || isUsualUser(lowerASCII(text))
}

// readAfterAccount reads the string after an account among the arguments of any call, as in open("root", "x").
func (s *scanner) readAfterAccount(arguments []value) {
	for i := 1; i < len(arguments); i++ {
		user, v := arguments[i-1], arguments[i]
		text := s.text[v.from:v.to]
		if isAccount(s.text[user.from:user.to]) && len(text) >= minChosenLength && !isUUID(text) && !isAccount(text) {
			s.mask(v, demand{least: mixed})
		}
	}
}

// isLoginName reports whether the value of a name in lower case may be a user and a password together.
func isLoginName(name string) bool {
	const endings = "auth authident login credential credentials creds userpwd userpass userinfo proxy-user"
	for ending := range strings.FieldsSeq(endings) {
		if strings.HasSuffix(name, ending) {
			return !strings.HasSuffix(name, "oauth")
		}
	}
	// Bundler names the credentials of a server after its host.
	return strings.HasPrefix(name, "bundle_") && strings.Contains(name, "__")
}

// readLoginPair reads user:password, user/password and "user / password" after a name such as NEO4J_AUTH.
func (s *scanner) readLoginPair(name token) {
	if !isLoginName(s.lowerOf(name)) {
		return
	}
	start, separator := s.separatorAt(s.afterName(name))
	start = s.skipAny(start, `"'`)
	userEnd := s.skip(start, func(b byte) bool { return isNameByte(b) || b == '@' })
	user := s.text[start:userEnd]
	from := userEnd + 1
	switch {
	case user == "":
		return
	case s.startsWith(userEnd, " / "):
		from = userEnd + len(" / ")
	case s.at(userEnd) == ':' && (separator != "" || isAccount(user)) && user != "arn":
	case s.at(userEnd) == ' ' && s.textOf(name) == "LOGIN" && isAccount(user):
	case s.at(userEnd) != '/' || !isAccount(user):
		return
	}
	v := s.bareAt(from)
	isWhole := !isBlank(s.at(v.next)) || s.endsLine(v.next) || isAccount(user)
	if isWhole && v.to-v.from >= distinctiveLength {
		s.mask(v, demand{least: plain})
	}
}

// readUserOption reads the -p after `-u NAME`, whatever the program. A port or a short word there is no password.
func (s *scanner) readUserOption(t token) {
	if s.at(t.from) != '-' || !isListed("-u --user --username -user -username", s.lowerOf(t)) {
		return
	}
	option := s.skipBlanks(s.fieldEnd(s.skipBlanks(t.to)))
	// The MySQL clients ask for the password, and take the next word for a database.
	before := s.lineBefore(t.from)
	if !s.startsWith(option, "-p ") || strings.Contains(before, "mysql") || strings.Contains(before, "mariadb") {
		return
	}
	v := s.valueAt(s.skipBlanks(option + len("-p")))
	text := s.text[v.from:v.to]
	switch {
	case s.at(v.from) == '-' || strings.ContainsAny(text, ":,"):
		// It is the next option, a pair of ports, or a list.
	case len(text) >= minChosenLength && consistsOf(text, isLower):
		s.mask(v, demand{least: plain})
	default:
		s.mask(v, demand{least: mixed})
	}
}

// readPassCommand reads the PASS of FTP and POP3, which is told from the verdict on a test by the USER before it.
func (s *scanner) readPassCommand(t token) {
	before := s.text[max(t.from-reach, 0):t.from]
	if s.textOf(t) != "PASS" || !isBlank(s.at(t.to)) || !strings.Contains(before, "USER ") {
		return
	}
	if v := s.valueAt(t.to + 1); s.endsLine(v.next) {
		s.mask(v, anyPassword)
	}
}
