package secret

import "strings"

// webhookPaths are the starts of the URLs whose remainder is a secret.
const webhookPaths = "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/ " +
	"discord.com/api/webhooks/ discordapp.com/api/webhooks/ hooks.zapier.com/hooks/catch/ outlook.office.com/webhook/"

// readURL reads the credentials in a URL, given a colon that may be the one after its scheme.
func (s *scanner) readURL(colon int) {
	if !s.startsWith(colon, "://") && !s.startsWith(colon, `:\/\/`) {
		return
	}
	start := s.skipAny(colon+1, `\/`)
	for path := range strings.FieldsSeq(webhookPaths) {
		if s.startsWith(start, path) {
			s.add(start+len(path), s.skip(start+len(path), func(b byte) bool { return isBase64(b) || b == '@' }))
		}
	}
	url := s.text[start:s.skip(start, func(b byte) bool { return !isSpace(b) && b != '"' })]
	url, _, _ = strings.Cut(url, "://")
	s.readKeyInPath(colon, start, url)
	at := userinfoEnd(url)
	if at < 0 {
		return
	}
	user, password, hasPassword := strings.Cut(url[:at], ":")
	isToken := len(user) >= 16 && gradeOf(user, false) == random || isUUID(user) && !hasPassword
	if isToken && (password == "" || strings.HasPrefix(password, "x-oauth")) {
		s.add(start, start+len(user))
	} else if password != "" && !isReference(password) && !isPlaceholder(password) {
		s.add(start+at-len(password), start+at)
	}
}

// readKeyInPath reads the last part of the URL of a live stream or of a hosted node, which is the key to it.
func (s *scanner) readKeyInPath(colon, start int, url string) {
	host, _, _ := strings.Cut(url, "/")
	isStream := s.startsWith(colon-len("rtmp"), "rtmp") || s.startsWith(colon-len("rtmps"), "rtmps")
	isNode := strings.HasSuffix(host, ".infura.io") || strings.HasSuffix(host, ".alchemy.com")
	if slash := strings.LastIndexByte(url, '/'); slash > 0 && (isStream || isNode) {
		s.mask(s.bareAt(start+slash+1), demand{least: random})
	}
}

// userinfoEnd returns the offset of the @ before the host in a URL without its scheme, or -1. People leave signs such
// as @ and / in a password unescaped.
func userinfoEnd(url string) int {
	authority, _, _ := strings.Cut(url, "/")
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		return at
	}
	_, afterColon, hasColon := strings.Cut(authority, ":")
	digits := runEnd(afterColon, 0, isDigit)
	isPort := digits > 0 && !isAlnum(byteAt(afterColon, digits)) || hasPrefixIn(afterColon, "$ { <")
	if !hasColon || isPort || strings.HasPrefix(authority, "[") {
		return -1
	}
	return strings.IndexByte(url, '@')
}

// readDataSource reads credentials that have no scheme before them, given their @: the user:password@tcp(host) of Go's
// MySQL driver, and the user/password@host of Oracle's.
func (s *scanner) readDataSource(at int) {
	const maxLength = 128
	before := s.lineBefore(at)
	before = before[max(len(before)-maxLength, 0):]
	word := before[strings.LastIndexAny(before, " \"'`")+1:]
	var password string
	switch {
	case s.startsWith(at, "@tcp(") || s.startsWith(at, "@unix("):
		_, password, _ = strings.Cut(word, ":")
	case strings.Contains(word, "oracle:") || isOracleClient(before):
		_, password, _ = strings.Cut(word, "/")
	}
	s.mask(value{from: at - len(password), to: at, isQuoted: true}, demand{least: plain, isPassword: true})
}

func isOracleClient(line string) bool {
	for word := range strings.FieldsSeq(line) {
		if isListed("sqlplus sqlldr expdp impdp rman", word[strings.LastIndexAny(word, `/"'(`)+1:]) {
			return true
		}
	}
	return false
}
