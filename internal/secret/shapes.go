package secret

import (
	"encoding/base64"
	"strings"
	"sync"
)

// This file finds the secrets that are known by their own form, with no name beside them.

// vendorPrefixes start the tokens of Google, GitHub, GitLab, OpenAI, Stripe, Slack and others.
const vendorPrefixes = "AIza AQ. ya29. GOCSPX- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- glcbt- " +
	"GR1348941 sk- sk_ sk. rk_live_ rk_test_ whsec_ gsk_ xai- pplx- r8_ nvapi- csk- tvly- fw_ pcsk_ lsv2_ " +
	"xoxa- xoxb- xoxc- xoxd- xoxe- xoxe. xoxp- xoxr- xoxs- xapp- npm_ hf_ pypi- rubygems_ oy2 cio SG. xkeysib- " +
	"key- re_ dop_v1_ doo_v1_ dor_v1_ dckr_pat_ dckr_oat_ shpat_ shpss_ shpca_ shppa_ hvs. hvb. hvr. " +
	"AGE-SECRET-KEY- sq0atp- sq0csp- EAAA EAAC lin_api_ lin_oauth_ ntn_ secret_ figd_ PMAK- dapi dp.st. dp.pt. " +
	"dp.ct. dp.sa. glsa_ glc_ sntrys_ sntryu_ NRAK- NRII- ATATT ATBB ATCTT pul- tskey- pscale_pw_ pscale_tkn_ sbp_ " +
	"sb_secret_ nfp_ fo1_ fm2_ rnd_ HRKU- ops_ sl. phx_ AKCp cmVmdGtu bkua_ CCIPAT_ sqp_ squ_ sqa_ pat-na1- " +
	"pat-eu1- LTAI AVNS_ npg_ napi_ vcp_ waka_ ABSK"

var vendorsByInitial = sync.OnceValue(func() *[256][]string {
	var table [256][]string
	for prefix := range strings.FieldsSeq(vendorPrefixes) {
		table[prefix[0]] = append(table[prefix[0]], prefix)
	}
	return &table
})

// readVendorToken reads a token that starts as a vendor's tokens do, or has the form of one.
func (s *scanner) readVendorToken(t token) bool {
	const minTokenLength = 16
	if t.to-t.from < minTokenLength {
		return false
	}
	// A diff's minus or a sentence's full stop may touch it.
	t.from = runEnd(s.text[:t.to], t.from, func(b byte) bool { return b == '-' })
	text := strings.TrimRight(s.textOf(t), ".")
	end := t.from + len(text)
	switch {
	case isAccessKeyID(text) || isJWT(text) || isBotToken(text) || isPostgresHash(text):
	case hasVendorPrefix(text):
		if padded := s.skip(end, isBase64); s.at(padded-1) == '=' {
			end = padded
		}
	case strings.HasPrefix(text, "AA") && len(text) >= 34 && s.at(t.from-1) == ':' && isDigit(s.at(t.from-2)):
		// It is the second half of the token of a Telegram bot.
	case len(text) >= 30 && s.startsWith(t.from-2, "q~"):
		// It is a client secret of Microsoft Entra's, which has Q~ after its first four characters.
		t.from = max(t.from-len("abc8Q~"), 0)
		end = s.skip(end, func(b byte) bool { return isNameByte(b) || b == '~' })
	case isEncodedPrivateKey(text):
		end = runEnd(s.text, t.from, isBase64)
	default:
		return false
	}
	s.add(t.from, end)
	return true
}

func hasVendorPrefix(text string) bool {
	const minRest = 12
	for _, prefix := range vendorsByInitial()[byteAt(text, 0)] {
		rest, found := strings.CutPrefix(text, prefix)
		if !found || len(rest) < minRest || consistsOf(text, isHex) {
			continue
		}
		// A prefix that ordinary names have too needs more proof.
		if isListed("key- re_ secret_ cio oy2 dapi sl. sk. fw_ ops_ rnd_ napi_", prefix) {
			return len(rest) >= 2*minRest && !hasByte(rest, func(b byte) bool { return b == '.' }) && looksRandom(rest)
		}
		return looksRandom(rest) || len(rest) >= 19 && !isIdentifier(rest)
	}
	return false
}

// isIdentifier recognises a few words in one case, such as config_update_notifier.
func isIdentifier(text string) bool {
	const maxWordLength = 14
	isSeparator := func(r rune) bool { return r == '_' || r == '-' || r == '.' }
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		if len(word) > maxWordLength {
			return false
		}
	}
	return true
}

// isAccessKeyID recognises the ID of an AWS access key.
func isAccessKeyID(text string) bool {
	const length = 20
	return len(text) == length && hasPrefixIn(text, "AKIA ASIA") && consistsOf(text, isAlnum) && !hasByte(text, isLower)
}

// isPostgresHash recognises the hash that PostgreSQL accepts in place of a password: md5 and 32 hex digits.
func isPostgresHash(text string) bool {
	const length = 32
	digest, found := strings.CutPrefix(text, "md5")
	return found && len(digest) == length && consistsOf(digest, isHex)
}

// isJWT recognises a JSON Web Token: parts with dots between them, of which the first starts with {" in base64.
func isJWT(text string) bool { return strings.HasPrefix(text, "eyJ") && strings.Contains(text, ".") }

// isBotToken recognises the three parts of a token of Discord's or of HCP Terraform's.
func isBotToken(text string) bool {
	first, rest, _ := strings.Cut(text, ".")
	middle, last, _ := strings.Cut(rest, ".")
	isDiscord := len(first) >= 24 && isOneOf(first[0], "MNO") && len(middle) == 6
	return (isDiscord || middle == "atlasv1") && len(last) >= 27 && looksRandom(last)
}

// isEncodedPrivateKey recognises a key in PEM format that has been put in base64 once more.
func isEncodedPrivateKey(text string) bool {
	const headerLength = 48
	if !strings.HasPrefix(text, "LS0tLS1CRUdJTi") {
		return false
	}
	header, _ := base64.StdEncoding.DecodeString(text[:min(len(text), headerLength)]) // a part will do
	return strings.Contains(string(header), "PRIVATE")
}

// readPasswordHash reads a hash as /etc/shadow and .htpasswd have it. A weak password can be worked out from that.
func (s *scanner) readPasswordHash(i int) {
	const schemes = "$1$ $2a$ $2b$ $2y$ $5$ $6$ $7$ $y$ $apr1$ $argon2 $scrypt$ $pbkdf2 {SHA} {SSHA} {MD5} {CRYPT}"
	const minHashLength = 20
	if !isAlnum(s.at(i+1)) || !hasPrefixIn(s.ahead(i), schemes) {
		return
	}
	end := s.skip(i, func(b byte) bool { return isBase64(b) || isOneOf(b, "$.,{}") })
	if end-i >= minHashLength && looksRandom(s.text[i:end]) {
		s.add(i, end)
	}
}
