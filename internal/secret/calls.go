package secret

import "strings"

// This file finds the secrets among the arguments of a call in a program.

var (
	// isLoginCall holds for the last word of the name of a function that takes a password among its arguments.
	isLoginCall = wordSet("auth login logon authenticate credential credentials creds " +
		"connect connection pdo mysqli sequelize")
	// isKeyedCall holds for that of one which takes a key.
	isKeyedCall = wordSet("sign verify hmac encrypt decrypt cipher fernet")
)

// readCall reads the strings among the arguments of setPassword("x"), login("me", "x") and their like.
func (s *scanner) readCall(name token) {
	method := name
	method.from += strings.LastIndexByte(s.textOf(name), '.') + 1
	var buffer [maxNameWords]string
	words := splitName(buffer[:0], s.textOf(method), s.lowerOf(method))
	if len(words) == 0 {
		return
	}
	d := demandOf(s.textOf(method), s.lowerOf(method), "")
	first, last := words[0], words[len(words)-1]
	arguments := s.stringArguments(name.to)
	s.readAfterAccount(arguments)
	switch {
	case isLoginCall(last) || hasPrefixIn(s.lowerOf(name), "wifi.begin credentials.new"):
		s.readLogin(name.to)
	case hasPrefixIn(s.lowerOf(name), "jwt.sign jwt.verify jwt.encode jwt.decode bcrypt. argon2. cookieparser"):
		s.maskArguments(arguments, demand{least: plain})
	case isKeyedCall(last):
		s.readLogin(name.to)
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

// readLogin reads a list in brackets in which a password follows the name of a user.
func (s *scanner) readLogin(bracket int) {
	arguments := s.stringArguments(bracket)
	if len(arguments) > 0 && arguments[0].from == bracket+len(`("`) {
		s.mask(arguments[0], demand{least: random})
		arguments = arguments[1:]
	}
	s.maskArguments(arguments, anyPassword.atLeast(mixed))
}

func (s *scanner) maskArguments(arguments []value, d demand) {
	for _, v := range arguments {
		s.mask(v, d)
	}
}

// stringArguments returns the arguments after an opening bracket that are strings, and have no name before them.
func (s *scanner) stringArguments(bracket int) (arguments []value) {
	const maxLength = 240
	startsArgument := true
	for i := bracket + 1; i < min(bracket+maxLength, len(s.text)) && !isOneOf(s.text[i], "(){"); i++ {
		if v, ok := s.quotedAt(i); ok {
			if startsArgument {
				arguments = append(arguments, v)
			}
			i = v.next - 1
		}
		startsArgument = s.text[i] == ',' || startsArgument && isSpace(s.text[i])
	}
	return arguments
}
