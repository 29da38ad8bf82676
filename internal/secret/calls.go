package secret

import "strings"

// This file finds the secrets among the arguments of a call in a program.

var (
	// isLoginCall holds for the last word of the name of a function that takes a password among its arguments.
	isLoginCall = wordSet("auth login logon authenticate credential credentials creds " +
		"connect connection pdo mysqli sequelize ftp")
	// isKeyedCall holds for that of one which takes a key.
	isKeyedCall = wordSet("sign verify hmac encrypt decrypt cipher fernet")
)

// readCall reads the strings among the arguments of setPassword("x"), login("me", "x") and their like.
func (s *scanner) readCall(name token) {
	// A trace of PHP's shows a constructor as PDO->__construct, and Ruby calls one as Credentials.new.
	bracket := name.to
	if s.lowerOf(name) == "__construct" && s.at(name.from-1) == '>' && s.previous.to == name.from-1 {
		name = s.previous
	} else if strings.HasSuffix(s.lowerOf(name), ".new") {
		name.to -= len(".new")
	}
	method := name
	method.from += strings.LastIndexByte(s.textOf(name), '.') + 1
	var buffer [maxNameWords]string
	words := splitName(buffer[:0], s.textOf(method), s.lowerOf(method))
	if len(words) == 0 {
		return
	}
	d := demandOf(s.textOf(method), s.lowerOf(method), "")
	first, last := words[0], words[len(words)-1]
	arguments := s.stringArguments(bracket)
	s.readAfterAccount(arguments)
	s.readCharArrays(arguments)
	switch {
	case isListed("auth credential credentials login", last) && s.isTwoStrings(bracket, arguments):
		s.mask(arguments[0], demand{least: random})
		s.mask(arguments[1], anyPassword)
	case isLoginCall(last) || s.lowerOf(name) == "wifi.begin":
		s.readLogin(bracket)
	case hasPrefixIn(s.lowerOf(name), "jwt.sign jwt.verify jwt.encode jwt.decode bcrypt. argon2. cookieparser"):
		s.maskArguments(arguments, demand{least: plain})
	case isKeyedCall(last):
		s.readLogin(bracket)
	case last == "client" || s.startsWith(name.from, "jwt."):
		s.maskArguments(arguments, demand{least: random})
	case !d.exists():
	case isListed("get read ask prompt find load fetch has is test", first) || last == "getpass":
		s.maskArguments(arguments, d.atLeast(random))
	case first == "set" || first == "with" || len(words) == 1 && last == "password":
		s.maskArguments(arguments, d)
	default:
		s.maskArguments(arguments, d.atLeast(mixed))
	}
}

// isTwoStrings reports whether a call has two arguments, and both are strings.
func (s *scanner) isTwoStrings(bracket int, arguments []value) bool {
	if len(arguments) != 2 {
		return false
	}
	first, second := arguments[0], arguments[1]
	return first.from == bracket+len(`("`) && s.skipAny(first.next, ", ")+1 == second.from && s.at(second.next) == ')'
}

// readLogin reads a list in brackets in which a password follows the name of a user.
func (s *scanner) readLogin(bracket int) {
	arguments := s.stringArguments(bracket)
	// Just after an account, even a word or a phrase is the password.
	for i := 1; i < len(arguments); i++ {
		user, v := arguments[i-1], arguments[i]
		if isAccount(s.text[user.from:user.to]) && s.skipAny(user.next, ", ")+1 == v.from {
			s.mask(v, anyPassword)
		}
	}
	if len(arguments) > 0 && arguments[0].from == bracket+len(`("`) {
		s.mask(arguments[0], demand{least: random})
		arguments = arguments[1:]
	}
	s.maskArguments(arguments, anyPassword.atLeast(mixed))
}

// readCharArrays reads "x".toCharArray(), which is how Java's libraries take a password.
func (s *scanner) readCharArrays(arguments []value) {
	for _, v := range arguments {
		if s.startsWith(v.next, ".tochararray()") {
			s.mask(v, demand{least: mixed})
		}
	}
}

func (s *scanner) maskArguments(arguments []value, d demand) {
	for _, v := range arguments {
		s.mask(v, d)
	}
}

// stringArguments returns the arguments after an opening bracket that are strings, and have no name before them. The
// strings inside other arguments, such as objects and calls, do not count.
func (s *scanner) stringArguments(bracket int) (arguments []value) {
	const maxLength, maxDepth = 240, 2
	startsArgument := true
	depth := 0
	for i := bracket + 1; i < min(bracket+maxLength, len(s.text)) && depth >= 0 && depth <= maxDepth; i++ {
		v, isString := s.quotedAt(i)
		switch {
		case isString:
			if startsArgument && depth == 0 || depth == 1 && opensConversion(s.lower[bracket+1:i]) {
				arguments = append(arguments, v)
			}
			i = v.next - 1
		case isOneOf(s.text[i], "({"):
			depth++
		case isOneOf(s.text[i], ")}"):
			depth--
		}
		startsArgument = s.text[i] == ',' || startsArgument && isSpace(s.text[i])
	}
	return arguments
}
