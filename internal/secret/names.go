package secret

import (
	"strings"
)

// This file decides from a name, such as STRIPE_KEY or client-key-data, what a value must look like to be its secret.

// demand is what a name asks of a value. The zero value is that of a name that says nothing of secrets.
type demand struct {
	// least is the lowest grade that is masked.
	least grade
	// isPassword is set if people choose the value, so that it may be a number, a word or several.
	isPassword bool
}

func (d demand) exists() bool { return d.least != harmless }

// atLeast returns the demand for a place where it is less sure that a value belongs to the name.
func (d demand) atLeast(least grade) demand {
	d.least = max(d.least, least)
	return d
}

// wordKind is how a word says secret.
type wordKind int

const (
	ordinaryWord wordKind = iota
	passwordWord          // always says so
	shortWord             // says password with another word before it, as in DB_PASS
	tokenWord             // says so unless the word before it says otherwise
	keyWord               // likewise, but alone it is mostly the key of a map
	likelyWord            // mostly says so
	possibleWord          // says so only of a value that looks random
)

func kindOfWord(word string) wordKind {
	switch word {
	case "password", "passwd", "passphrase", "passcode", "pword", "pswd", "secret", "psk", "requirepass", "masterauth",
		"mnemonic", "rocommunity", "rwcommunity", "passwort", "kennwort", "contrasena", "senha":
		return passwordWord
	case "pass", "pw", "pwd", "pin":
		return shortWord
	case "token":
		return tokenWord
	case "key", "keys":
		return keyWord
	case "salt", "pepper", "credential", "credentials", "creds", "cred", "passwords", "otp", "totp":
		return likelyWord
	case "secrets", "tokens", "auth", "authorization", "bearer", "cookie", "session", "sessionid", "sessid", "sid",
		"signature", "sig", "hmac", "jwt", "dsn", "pat", "sas", "license", "licence", "oauth", "iv", "seed",
		"login", "appid":
		return possibleWord
	}
	return ordinaryWord
}

// secretEndings may end a longer word, as in PGPASSWORD and apikey.
var secretEndings = []string{
	"password", "passwd", "passphrase", "secret", "token", "key", "keys", "pass", "pwd", "pw", "salt", "sessionid",
	"sessid", "credentials",
}

var (
	// isSecretQualifier holds for a word that leaves no doubt about the "key" or "token" after it.
	isSecretQualifier = wordSet("api access secret private priv account auth signing encryption decryption master " +
		"license licence app application shared preshared subscription admin hmac jwt aes crypto consumer refresh " +
		"bearer bot oauth security webhook unseal recovery wifi")
	// These three hold for a word after which "key", "token", or "pass" and "pin" have another meaning.
	isOtherKey = wordSet("public pub publishable host cache idempotency foreign sort partition unique composite " +
		"object row dict index lookup translation hot short shortcut press pressed gpg pgp registry reg max " +
		"min mon tur hoc don jockey whis")
	isOtherToken = wordSet("max min num total eos bos pad unk sep cls mask cancellation cancel continuation")
	isOtherPass  = wordSet("by com sur tres over under first second last single multi render compiler tests will " +
		"should must gpio led ask")
	// isWeakQualifier holds for a word after which a secret is possible, but is not the usual meaning.
	isWeakQualifier = wordSet("primary secondary next prev previous current peek unexpected expected unknown " +
		"illegal start end duplicate missing ssh tls ssl map group hash page routing")
	// isSwitchQualifier holds for a word that makes a switch of "password", as in --ask-password.
	isSwitchQualifier = wordSet("ask no prompt reset change show skip generate forgot has is use require base update " +
		"existing")
	// isOwner holds for a word that says whose password it is, as in rootpw and storepass.
	isOwner = wordSet("db pg sql mysql root bind user smtp mail ftp ssh proxy store key srcstore deststore my new old")
	// isDescriptor holds for the last word of a name that is about a secret, and does not hold it.
	isDescriptor = wordSet("file files filename path dir directory folder id ids name names type types kind length " +
		"len size bits count limit url uri endpoint host port server ref arn alias field column label prompt " +
		"placeholder hint message msg error err policy pattern regex format encoding algorithm alg method mode " +
		"provider manager helper store backend service command cmd header prefix suffix version ttl timeout expiry " +
		"expires expiration lifetime age at time date enabled required usage used fingerprint index class env var " +
		"variable sock socket user username email issuer audience scope test tests spec lock log txt json yaml yml " +
		"toml xml conf pem sh js ts py go rs rb java c h cpp php md html tsx jsx")
	// isNeutralSuffix holds for a word that changes nothing after a secret word, as in SECRET_KEY_BASE.
	isNeutralSuffix = wordSet("base data value val string str text plain plaintext raw b64 base64 hex bytes hash " +
		"digest old new confirm confirmation prod production staging dev live default phrase code material ident")
)

// maxNameWords is how many words at the end of a name are looked at.
const maxNameWords = 12

// splitName appends the words of a name, in lower case. They end at punctuation, at digits and where camelCase has a
// hump. lower is the name in lower case.
func splitName(words []string, name, lower string) []string {
	for i := 0; i < len(name); {
		if !isAlnum(name[i]) {
			i++
			continue
		}
		end := wordEnd(name, i)
		if len(words) == maxNameWords {
			words = append(words[:0], words[1:]...)
		}
		words = append(words, lower[i:end])
		i = end
	}
	return words
}

// wordEnd returns the end of the word or number that starts at from. In APIKey the first word is API.
func wordEnd(text string, from int) int {
	if isDigit(text[from]) {
		return runEnd(text, from, isDigit)
	}
	capitals := runEnd(text, from, isUpper)
	switch {
	case capitals-from <= 1:
		return runEnd(text, capitals, isLower)
	case isLower(byteAt(text, capitals)):
		return capitals - 1
	}
	return capitals
}

// demandOf returns what a name asks of its value. before is the word in front of it, as in "API key", or "".
func demandOf(name, lower, before string) demand {
	var buffer [maxNameWords]string
	words := splitName(buffer[:0], name, lower)
	for i := len(words) - 1; i >= 0; i-- {
		qualifier := before
		if i > 0 {
			qualifier = words[i-1]
		}
		d := demandOfWord(words[i], qualifier, i > 0)
		if d.exists() {
			return d.followedBy(words[i], words[i+1:])
		}
	}
	return demand{}
}

// demandOfWord returns the demand of one word. isJoined says that the qualifier is a part of the same name.
func demandOfWord(word, qualifier string, isJoined bool) demand {
	kind := kindOfWord(word)
	if word == "phrase" && isListed("seed recovery pass backup", qualifier) {
		kind = passwordWord
	}
	if word == "material" && qualifier == "key" {
		kind = passwordWord
	}
	if word == "content" && qualifier == "key" {
		kind = likelyWord
	}
	if word == "code" && isListed("recovery backup access auth authorization verification activation", qualifier) {
		kind = likelyWord
	}
	if kind == ordinaryWord {
		for _, ending := range secretEndings {
			if start, found := strings.CutSuffix(word, ending); found {
				return demandOfEnding(ending, start)
			}
		}
		return demand{}
	}
	switch {
	case kind == passwordWord && isJoined && isSwitchQualifier(qualifier):
		return demand{least: mixed}
	case kind == passwordWord:
		return demand{least: plain, isPassword: true}
	case kind == likelyWord:
		return demand{least: mixed}
	case word == "auth" && isJoined && isListed("basic npm redis proxy smtp http", qualifier):
		return demand{least: mixed}
	case kind == possibleWord:
		return demand{least: random}
	case kind == keyWord && isOtherKey(qualifier), kind == tokenWord && isOtherToken(qualifier),
		kind == shortWord && isJoined && isOtherPass(qualifier):
		return demand{}
	case kind != shortWord && isWeakQualifier(qualifier):
		return demand{least: random}
	case kind == shortWord && isJoined && word != "pin":
		return demand{least: plain, isPassword: true}
	case kind == shortWord:
		return demand{least: mixed, isPassword: true}
	case isSecretQualifier(qualifier) && isJoined && word != "keys":
		return demand{least: plain}
	case kind == tokenWord || isSecretQualifier(qualifier) || isJoined && word != "keys":
		return demand{least: mixed}
	}
	return demand{least: random}
}

// demandOfEnding returns the demand of a word that ends in a secret one. A short ending may be chance, as in CMPW.
func demandOfEnding(ending, start string) demand {
	d := demandOfWord(ending, start, true)
	const maxChanceLength = 4
	if !d.exists() || len(ending) > maxChanceLength || isSecretQualifier(start) || isOwner(start) {
		return d
	}
	if ending == "pw" {
		return demand{}
	}
	if d.isPassword && len(start) > maxChanceLength && isPronounceable(start) {
		return d
	}
	return demand{least: min(d.least+1, random)}
}

// followedBy returns the demand of a name in which some words come after the secret one.
func (d demand) followedBy(word string, rest []string) demand {
	if len(rest) > 0 && isDescriptor(rest[len(rest)-1]) {
		// Vault's secret_id and a session's id are secrets themselves.
		if len(rest) == 1 && rest[0] == "id" && word == "secret" {
			return demand{least: mixed}
		}
		if len(rest) == 1 && rest[0] == "id" && word == "session" {
			return d
		}
		// These may also say whose secret it is, as in STRIPE_KEY_TEST.
		if isListed("test user service server backend provider store", rest[len(rest)-1]) {
			return demand{least: random}
		}
		return demand{}
	}
	for _, next := range rest {
		if !isNeutralSuffix(next) && !isDigit(next[0]) && !isDigit(byteAt(rest[len(rest)-1], 0)) {
			return demand{least: min(d.least+1, random)}
		}
	}
	return d
}

// IsSecretName reports whether a variable's name says that it may hold a secret, as GITHUB_TOKEN and db_pass do.
func IsSecretName(name string) bool { return demandOfVariable(name).exists() }

func demandOfVariable(name string) demand {
	if name == "PWD" || name == "OLDPWD" {
		return demand{}
	}
	return demandOf(name, lowerASCII(name), "")
}
