package secret

import (
	"strings"
)

// grade is how much a value looks like a secret.
type grade int

const (
	harmless grade = iota // a path, a URL, a version, a reference to a variable, a placeholder
	plain                 // words, such as swordfish
	mixed                 // letters with digits or signs, such as hunter22
	random                // what a generator makes
)

// gradeOf grades a value. A number counts only as a password.
func gradeOf(value string, isPassword bool) grade {
	const minMixedLength = 5
	switch {
	case consistsOf(value, isDigit):
		return gradeOfNumber(value, isPassword)
	case !hasByte(value, isAlnum) || isReference(value) || isPlaceholder(value) || isTechnical(value):
		return harmless
	case isUUID(value):
		return mixed
	case looksRandom(value):
		return random
	case len(value) >= minMixedLength && hasByte(strings.TrimRight(value, "?!"), isDigitOrSign):
		return mixed
	}
	return plain
}

func gradeOfNumber(digits string, isPassword bool) grade {
	const maxCountLength = 20 // of a number of 64 bits
	switch {
	case len(digits) > maxCountLength:
		return random
	case isPassword && len(digits) >= minLength:
		return mixed
	}
	return harmless
}

func isDigitOrSign(b byte) bool { return isDigit(b) || isOneOf(b, "!#$%&*+=?@^~") }

func isUUID(value string) bool {
	const length = 36
	return len(value) == length && strings.Count(value, "-") == 4 && value[8] == '-' &&
		consistsOf(value, func(b byte) bool { return isHex(b) || b == '-' })
}

// isReference recognises a value that only says where the secret is: $TOKEN, $(cat f), {{ token }}, %s and their like.
func isReference(value string) bool {
	if hasPrefixIn(value, "${ $( {{ #{ <% %( %{ $env: process.env os.environ op:// arn: vault: ENC[ ENC( !vault !Ref") {
		return true
	}
	if rest, ok := strings.CutPrefix(value, "$"); ok {
		name := rest[:runEnd(rest, 0, isIdentifierByte)]
		isConstant := name != "" && !hasByte(name, isLower) && (len(name) == 1 || !isDigit(name[0]))
		return isConstant && !looksRandom(name) || isWordy(name) && !hasByte(rest, isDigit)
	}
	if hasPrefixIn(value, "{0} {0! {0:") {
		// It is a format with numbered fields.
		return true
	}
	if open := strings.IndexByte(value, '{'); open >= 0 && strings.HasSuffix(value, "}") {
		return !hasByte(value, isDigit) && !looksRandom(value)
	}
	if value[0] == '%' {
		return len(value) <= len(`%-8s\n`) || strings.HasSuffix(value, "%") && isWordy(strings.Trim(value, "%"))
	}
	// It is the name of a variable, such as OPENAI_API_KEY.
	return isConstantName(value) && IsSecretName(value)
}

// isWordy reports whether a text is an identifier, or several with dots between them, that is made of words.
func isWordy(text string) bool {
	isPart := func(b byte) bool { return isIdentifierByte(b) || b == '.' }
	return consistsOf(text, isPart) && !isDigit(text[0]) && !looksRandom(text)
}

// isPlaceholder recognises what stands in for a secret in a manual, or where another program has hidden one.
func isPlaceholder(value string) bool {
	lower := lowerASCII(value)
	isBracketed := isOneOf(value[0], "<[(") && isOneOf(value[len(value)-1], ">])") && !hasByte(value, isDigit)
	isBlankedOut := strings.Trim(lower, "x*.-_") == "" || strings.Contains(value, "****")
	return isBracketed && !looksRandom(value) || isBlankedOut || strings.HasPrefix(value, Placeholder) ||
		hasPrefixIn(lower, "your_ your- redacted") || strings.HasSuffix(value, "...") && !looksRandom(value)
}

var (
	// isConstantWord holds for the values that a setting has when it has none.
	isConstantWord = wordSet("true false none null nil undefined yes no on off required optional string include " +
		"omit same-origin bearer basic read write inherit")
	// isTechnicalStem holds for the names of algorithms and types, less their digits and hyphens.
	isTechnicalStem = wordSet("sha md base utf oauth ed x rsa aes aesgcm aescbc argon argonid pbkdf pkcs hs rs es ps " +
		"int uint float u i f tls tlsv ssh sshrsa sshed http ipv v scramsha hmacsha ecdsa p curve ks python latin " +
		"amd arm aarch cp")
	isFileExtension = wordSet(codeExtensions + " txt json yaml yml toml xml ini conf cfg env pem key crt pub p12 jks " +
		"gpg asc log sh sock db com org net io internal local")
)

// digestPrefixes start a digest that names its algorithm.
const digestPrefixes = "sha256: sha256- sha512- sha384- sha1: sha1- md5: h1:"

// isTechnical recognises the values that errors are made of: paths, files, URLs, digests, versions and times.
func isTechnical(value string) bool {
	lower := lowerASCII(value)
	if isConstantWord(lower) || hasPrefixIn(lower, `.* ./ ../ ~/ c:\ iso-8859-`) || hasPrefixIn(lower, digestPrefixes) {
		return true
	}
	if scheme, _, found := strings.Cut(lower, "://"); found && consistsOf(scheme, isSchemeByte) {
		return true
	}
	if isVersion(lower) || isPort(lower) {
		return true
	}
	isNumeric := func(b byte) bool { return isDigit(b) || isOneOf(b, ".:-+/,tzv^~%") }
	if consistsOf(lower, isNumeric) && strings.ContainsAny(lower, ".:-") && hasByte(lower, isDigit) {
		return true
	}
	amount := strings.Trim(lower, "()")
	unit := strings.TrimLeft(amount, "0123456789.")
	isAmount := unit != amount && isListed("s ms m h d kb mb b bit -bit px", unit)
	isConstant := strings.HasPrefix(lower, "0x") && consistsOf(lower[2:], isHex)
	isIssue := strings.HasPrefix(amount, "#") && consistsOf(amount[1:], isDigit)
	if (isAmount || isConstant || isIssue) && len(amount) <= len("0x12345678") {
		return true
	}
	dropDigits := func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' {
			return -1
		}
		return r
	}
	stem := strings.Map(dropDigits, lower)
	const maxDigits = 6
	isAlgorithm := stem != lower && len(lower)-len(stem) <= maxDigits && isTechnicalStem(stem)
	return isAlgorithm || isPathLike(value)
}

// isVersion recognises a value in lower case that starts like v1.2.3, or like Debian's 1:4.13.
func isVersion(value string) bool {
	value = strings.TrimPrefix(value, "v")
	minDots := 2
	if isDigit(byteAt(value, 0)) && byteAt(value, 1) == ':' {
		value = value[len("1:"):]
		minDots = 1
	}
	return strings.Count(value[:runEnd(value, 0, isVersionByte)], ".") >= minDots
}

// isPort recognises a port and its protocol, such as 5432/tcp.
func isPort(value string) bool {
	number, protocol, _ := strings.Cut(value, "/")
	return consistsOf(number, isDigit) && isListed("tcp udp", protocol)
}

func isVersionByte(b byte) bool { return isDigit(b) || b == '.' }

func isSchemeByte(b byte) bool { return isAlnum(b) || isOneOf(b, "+-.:") }

// isPathLike recognises a path, or the name of a file or a host. A line and a column may follow.
func isPathLike(value string) bool {
	name := strings.TrimRight(value, "0123456789:")
	if !strings.Contains(value[len(name):], ":") {
		name = value
	}
	if !consistsOf(name, func(b byte) bool { return isNameByte(b) || isOneOf(b, `/\@ `) }) {
		return false
	}
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 && isFileExtension(name[dot+1:]) {
		return true
	}
	if _, version, isLibrary := strings.Cut(name, ".so."); isLibrary && consistsOf(version, isVersionByte) {
		return true
	}
	// A key in base64 may have slashes too.
	first, _, isNested := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	if name[0] == '/' {
		const usualDirs = "tmp etc home root var usr run opt mnt srv dev app Users private"
		return isListed(usualDirs, first) || !looksRandom(name)
	}
	return isNested && !hasByte(name, isUpper) && isPronounceable(first) && !looksRandom(name)
}

// isCommonWord holds for the words of messages and of code that follow a name such as "password" without being one.
var isCommonWord = wordSet("a an the this that these it its is are was were be been has have had not no or and of " +
	"to in on at by for from with as if else then when which must should can cannot could may will would does did " +
	"do you your we our please too only also still now here there same such any all some one more than again " +
	"enter type use see set get try new old empty blank wrong bad weak short long valid invalid incorrect correct " +
	"unset unknown error fatal warning sorry failure failed success ok okay found mismatch match change reset " +
	"permission access authentication authorization command prompt hidden given known sent shown present absent " +
	"mandatory necessary secure insecure strong safe sensitive input field file login auth user username name " +
	"str bytes int bool boolean number text varchar char object dict list array map func function def lambda " +
	"await async yield return self value val data result other args arg options opts config param params item " +
	"line buf buffer raw entry context ctx token key pass passwd pwd hash policy manager store " +
	"support length help default files compat missing pending")

// isOrdinaryWord recognises a word that is far more likely a part of a sentence or a program than a password.
func isOrdinaryWord(word string) bool {
	word = lowerASCII(strings.Trim(word, ".,;:!?()"))
	if isCommonWord(word) {
		return true
	}
	const maxLength = 13
	for _, ending := range []string{"ed", "ing", "ly", "able", "tion", "n't", "'s"} {
		if strings.HasSuffix(word, ending) && len(word) <= maxLength && !hasByte(word, isDigitOrSign) {
			return true
		}
	}
	return false
}

// isUncommonWord recognises a word that is long enough for a password, and is not among the commonest.
func isUncommonWord(word string) bool {
	return len(word) >= minChosenLength && consistsOf(word, isLetter) && !isCommonWord(lowerASCII(word))
}

// isSentence reports whether more than a quarter of some words are ordinary ones.
func isSentence(text string) bool {
	words := strings.Fields(text)
	ordinary := 0
	for _, word := range words {
		if isOrdinaryWord(word) {
			ordinary++
		}
	}
	return ordinary*4 > len(words)
}
