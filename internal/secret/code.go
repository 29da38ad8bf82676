package secret

import "strings"

// This file tells the expressions of a program from the values of settings, and finds the strings inside them.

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
	isUnpacked := s.startsWith(s.previous.to, ", ") && s.previous.to+len(", ") == name.from && isBlank(s.at(name.to))
	asLastWord := strings.ToUpper(text[:1]) + text[1:]
	endsName := strings.HasSuffix(s.textOf(name), text) || strings.HasSuffix(s.textOf(name), asLastWord)
	isCopied := isBlank(s.at(name.to)) && endsName
	if isDeclared || isField || isUnpacked || isCopied {
		return true
	}
	// A variable may have one digit at its end, as password2 does.
	stem := strings.TrimRight(text, "0123456789")
	if hasByte(stem, isDigit) || len(text) > len(stem)+1 || stem != text && !IsSecretName(stem) {
		return false
	}
	isSetting := !hasByte(s.textOf(name), isLower) && s.at(name.to) == '=' || s.at(name.from) == '-'
	isInConnectionString := s.at(name.from-1) == ';'
	// A program that writes db_password would not write its other names as otherName.
	isCamelCase := isLower(text[0]) && hasByte(text, isUpper)
	isInSameStyle := isCamelCase && (!strings.Contains(s.textOf(name), "_") || IsSecretName(text))
	isCompound := strings.Contains(text, "_") || isInSameStyle
	isCompound = isCompound && (isMostlyWords(text) || IsSecretName(text))
	const maxVariableLength = 7
	isLikelyVariable := isCompound || IsSecretName(text) || len(text) <= maxVariableLength
	isInList := isOneOf(s.at(v.next), ";)") || isLikelyVariable && (s.at(v.next) == ',' || s.startsWith(v.next, " }"))
	isSpaced := isBlank(s.at(name.to))
	return !isSetting && !isInConnectionString && (isInList || isCompound && (isSpaced || IsSecretName(text)))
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
			needed := d.atLeast(s.gradeInExpression(start, i, depth))
			if s.isKeyInBytes(start, v) {
				needed.least = mixed
			}
			found = s.mask(v, needed) || found
			i = v.next - 1
		}
		if depth < 0 {
			break
		}
	}
	return found
}

// isKeyInBytes reports whether an expression makes bytes of a string that is long enough for a cipher's key.
func (s *scanner) isKeyInBytes(start int, v value) bool {
	const minKeyLength = 16
	isEscaped := strings.Contains(s.text[v.from:v.to], `\`)
	return v.to-v.from >= minKeyLength && !isEscaped && strings.HasSuffix(s.lower[start:v.from], `.getbytes("`)
}

// gradeInExpression returns the grade that a string needs, by what stands before it in an expression.
func (s *scanner) gradeInExpression(start, quote, depth int) grade {
	const maxTypeWords = 3 // as in str | None
	before := strings.TrimRight(s.lower[start:quote], " ")
	isFallback := strings.HasSuffix(before, "||") || strings.HasSuffix(before, "??") || strings.HasSuffix(before, " or")
	isDefault := strings.Contains(before, "env") && strings.HasSuffix(before, ",")
	isItem := strings.HasPrefix(before, "[") && depth == 1
	switch {
	case depth == 0 && strings.HasSuffix(before, " =") && strings.Count(before, " ") <= maxTypeWords:
		// What came before was a type.
		return plain
	case before == "[]byte(":
		return plain
	case isFallback || isDefault || isItem:
		return mixed
	case depth == 1 && opensConversion(before):
		return mixed
	}
	return random
}

// isConversion holds for the name of a function that only wraps, encodes or hashes its argument.
var isConversion = wordSet("byte getbytes from some secretstr secret string str md5 sha1 sha2 sha256 crypt hash make " +
	"b64encode btoa")

// opensConversion reports whether some code in lower case ends as `[]byte(` and `Buffer.from(` do.
func opensConversion(code string) bool {
	name, isCall := strings.CutSuffix(code, "(")
	return isCall && isConversion(name[strings.LastIndexAny(name, " .:],(")+1:])
}

// isCode recognises a bare value that is an expression or a type: a call, an index, a field or a pointer.
func isCode(text string) bool {
	operand := strings.TrimLeft(text, "&*!(:[]{")
	nameEnd := runEnd(operand, 0, func(b byte) bool { return isIdentifierByte(b) || b == '.' })
	name, rest := operand[:nameEnd], operand[nameEnd:]
	isArrayType := text[0] == '[' && consistsOf(name, isDigit) && strings.HasPrefix(rest, "]")
	hasSeveralArguments := strings.HasPrefix(rest, "(") && strings.Count(rest, ",") > 1
	if isArrayType || hasSeveralArguments || rest == "()" {
		return true
	}
	if !isWordy(strings.TrimPrefix(name, ".")) {
		return name == "" && len(operand) < 2
	}
	hasDigits := hasByte(name, isDigit)
	isField := strings.Contains(name, ".") && !isDigit(name[len(name)-1]) && (!hasDigits || isLower(name[0]))
	switch {
	case rest == "":
		return isField || operand != text && (!hasDigits || gradeOf(name, false) == harmless)
	case hasPrefixIn(rest, ":: -> ?. !( !."):
		return !hasDigits
	case isOneOf(rest[0], "([<{"):
		return isArguments(rest) && (isField || len(name) > 2 || len(rest) <= len("[:-1]"))
	}
	return isField && !hasByte(rest, isDigit)
}

// isAssignment recognises the next name=value, which is no value of the name before it.
func isAssignment(text string) bool {
	name, rest, found := strings.Cut(text, "=")
	name = strings.TrimLeft(name[strings.LastIndexAny(name, "?&(")+1:], "-")
	isWord := name == "id" || isPronounceable(name) && !hasByte(name, isDigit) && !looksRandom(name)
	return found && !strings.HasPrefix(rest, "=") && isWord && consistsOf(name, isNameByte)
}

// isArguments reports whether the text from an opening bracket on could be code, and not the rest of a password.
func isArguments(text string) bool {
	isCodeByte := func(b byte) bool { return isNameByte(b) || isOneOf(b, `()[]<>{},:'"&*$=+/?!\`) }
	last := text[len(text)-1]
	isClosed := isOneOf(last, ")]>}([,?") || strings.Contains(text, ").") || strings.Contains(text, "].")
	return consistsOf(text, isCodeByte) && !looksRandom(text) && (isClosed || !hasByte(text, isDigit))
}
