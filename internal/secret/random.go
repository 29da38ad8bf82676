package secret

import "strings"

// texture counts what tells a generated value from one that is made of words. A piece is a word or a number, as
// wordEnd finds them.
type texture struct {
	letters, digits int
	capitals        int
	inWords         int // the letters of the pieces that can be pronounced
	pieces          int
	// changes counts the pieces that touch the next. A change of case or to digits is a sign of chance, and
	// punctuation is not.
	changes int
}

func textureOf(value string) (t texture) {
	for i := 0; i < len(value); {
		if !isAlnum(value[i]) {
			i++
			continue
		}
		end := wordEnd(value, i)
		if isDigit(value[i]) {
			t.digits += end - i
		} else {
			t.letters += end - i
			t.capitals += runEnd(value[:end], i, isUpper) - i
			if isPronounceable(value[i:end]) {
				t.inWords += end - i
			}
		}
		t.pieces++
		if isAlnum(byteAt(value, end)) {
			t.changes++
		}
		i = end
	}
	return t
}

// looksRandom reports whether a value is long, and is not mostly made of words and numbers. Chance makes pieces of two
// or three characters, and spells a word with about a third of them.
func looksRandom(value string) bool {
	const short, medium, long = 12, 16, 20
	if len(value) < short {
		return false
	}
	t := textureOf(value)
	length := t.letters + t.digits
	hasShortPieces := length < 4*t.pieces && t.changes >= 3
	isUnbroken := length == len(value)
	hasOneCase := !hasByte(value, isUpper) || !hasByte(value, isLower)
	switch {
	case length < short || t.letters == 0 || namesAlgorithm(value):
		return false
	case length >= medium && t.changes*5 >= length*2:
		return true
	case length >= medium && isUnbroken && hasOneCase && t.changes >= 3:
		return true
	case length >= long && isUnbroken && t.changes*7 >= length*2 && t.inWords*5 < length*4:
		return true
	case length >= long && t.changes >= 5 && t.capitals*3 >= t.letters && !hasOneCase && length+2 >= len(value):
		return true
	case t.digits == 0:
		return length >= medium && t.inWords*2 < length && (t.pieces == 1 || hasShortPieces)
	case t.inWords == 0:
		return t.changes >= 3 || t.letters >= 10 || length >= 2*short
	}
	return hasShortPieces && t.inWords*3 < length*2 || t.changes >= 2 && t.inWords*3 < length
}

// namesAlgorithm recognises an identifier such as ECDSAWithP256AndSHA256, whose pieces are as short as by chance.
func namesAlgorithm(value string) bool {
	const maxLength = 31 // keys mostly have 32 characters or more
	const algorithms = "SHA1 SHA256 SHA384 SHA512 Sha256 Sha512 TLS1 25519 PKCS X509 Base64"
	if len(value) > maxLength || !consistsOf(value, isIdentifierByte) {
		return false
	}
	for algorithm := range strings.FieldsSeq(algorithms) {
		if strings.Contains(value, algorithm) {
			return true
		}
	}
	return false
}

// isMostlyWords reports whether an identifier is made of words, as a programmer's is.
func isMostlyWords(name string) bool {
	t := textureOf(name)
	return t.inWords*2 >= t.letters && t.changes*4 <= t.letters
}

// isPronounceable reports whether some letters could be a word: there are a few, with vowels spread among them.
func isPronounceable(word string) bool {
	const maxConsonants = 4
	vowels, consonants := 0, 0
	for i := range len(word) {
		consonants++
		if isOneOf(word[i], "aeiouyAEIOUY") {
			vowels++
			consonants = 0
		}
		isBareQ := isOneOf(word[i], "qQ") && i+1 < len(word) && !isOneOf(word[i+1], "uU")
		if consonants > maxConsonants || isBareQ {
			return false
		}
	}
	return len(word) >= 3 && vowels*6 >= len(word)
}
