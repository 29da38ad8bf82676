package secret

import (
	"regexp"
	"strings"
	"sync"
)

// Parts of the patterns below.
const (
	// secretName matches the end of a name that announces a secret, as in DB_PASSWORD, apiKey or client_secret.
	secretName = `(?:pass(?:w(?:or)?d|phrase)|[_.-]pass|[_.-]pwd|secret|token|` +
		`(?:api|access|private|secret|account|auth|signing)[_-]?key|credentials?|_auth)`
	// quotedValue matches "text" or 'text' on one line.
	quotedValue = `"([^"\n]+)"|'([^'\n]+)'`
	// vendorPrefix matches the start of the tokens of Google, GitHub, GitLab, OpenAI, Stripe, Slack and others.
	vendorPrefix = `(?:AIza|AQ\.|ya29\.|gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|whsec_|gsk_|xai-|` +
		`xox[abeprs]-|xapp-|npm_|hf_|pypi-|SG\.|dop_v1_|dckr_pat_|shp(?:at|ss)_|hvs\.|AGE-SECRET-KEY-)`
	privateKeyBegin = `-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----`
	privateKeyEnd   = `-----END [A-Z ]*PRIVATE KEY(?: BLOCK)?-----`
)

// shape is a form that credentials have. The first group of the pattern that takes part in a match is the secret.
type shape struct {
	pattern *regexp.Regexp
	// except, if set, recognises a match that holds no secret after all.
	except func(shapeMatch) bool
}

// shapeMatch is a place where a shape's pattern has matched.
type shapeMatch struct {
	before string // all of the text before it
	whole  string
	value  string // the part that would be masked
}

func newShape(pattern string, except func(shapeMatch) bool) shape {
	return shape{pattern: regexp.MustCompile(pattern), except: except}
}

// shapes are compiled when they are first needed, so that they cost nothing at start-up.
var shapes = sync.OnceValue(func() []shape {
	return []shape{
		// A private key in PEM format, up to its last line or the end of the text.
		newShape(`(?s)(`+privateKeyBegin+`.*?(?:`+privateKeyEnd+`|\z))`, nil),
		// The last lines of such a key. What is kept of a long output may start in the middle of one.
		newShape(`((?:[A-Za-z0-9+/=]+\r?\n)+`+privateKeyEnd+`)`, nil),
		// The ID of an AWS access key.
		newShape(`\b((?:AKIA|ASIA)[0-9A-Z]{16})\b`, nil),
		// A token such as ghp_ and twenty or more characters.
		newShape(`\b(`+vendorPrefix+`[\w.-]{19,}[\w-])`, isIdentifier),
		// A JSON Web Token: three parts with dots between them, of which the first starts with {" in base64.
		newShape(`\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`, nil),
		// The path of a webhook of Slack's or Discord's.
		newShape(`(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]+)`, nil),
		// Authorization: Basic SECRET, or just Bearer SECRET.
		newShape(`(?i)(?:authorization["']?:\s*["']?(?:(?:basic|bearer|token|digest) )?|bearer )([\w.~+/=-]{8,})`,
			isProse),
		// Cookie: name=value
		newShape(`(?i)\b(?:set-)?cookie: *([^\n"']+=[^\n"']+)`, isReference),
		// postgres://user:SECRET@host, or https://SECRET@host.
		newShape(`://[^\s/:@]*:([^\s/]+)@|https?://([\w-]{20,})@`, isReference),
		// password=SECRET, token: SECRET, or "api_key": "SECRET".
		newShape(`(?i)`+secretName+`\\?["']?(?: *(?::=|=>|[=:]) *\\?(?:`+quotedValue+`)|(?:=|: +)([^\s"']{4,}))`,
			isReference),
		// ?key=SECRET in a URL.
		newShape(`(?i)[?&](?:key|sig|signature|x-amz-signature)=([^\s&"']{8,})`, isReference),
		// --api-token SECRET, sshpass -p SECRET, or the `login me password SECRET` of a .netrc.
		newShape(`(?i)(?:--[\w-]*`+secretName+`|\bsshpass -p|\blogin \S+\s+password) +(?:`+quotedValue+`|([^\s-]\S*))`,
			isReference),

		// The next three may read to the end of a line before they fail. They are separate patterns, since as
		// alternatives of one they would do so again for each match of the others.

		// docker login -p SECRET
		newShape(`\bdocker login\b.*? -p +(?:`+quotedValue+`|(\S+))`, isReference),
		// mysql -pSECRET
		newShape(`\b(?:mysql\w*|mariadb)\b.*? -p(?:`+quotedValue+`|(\S+))`, isReference),
		// curl -u user:SECRET
		newShape(`\bcurl\b.*? (?:-u|--user) *["']?[^\s:]+:([^\s"']+)`, isReference),
	}
})

// findShapes returns the places in a text that look like credentials.
func findShapes(text string) []span {
	var found []span
	for _, s := range shapes() {
		for _, offsets := range s.pattern.FindAllStringSubmatchIndex(text, -1) {
			value := firstGroup(offsets)
			match := shapeMatch{
				before: text[:offsets[0]],
				whole:  text[offsets[0]:offsets[1]],
				value:  text[value.from:value.to],
			}
			if s.except == nil || !s.except(match) {
				found = append(found, value)
			}
		}
	}
	return found
}

// firstGroup returns the first group that took part in a match, given the pairs of offsets that regexp returns.
func firstGroup(offsets []int) span {
	i := 2
	for offsets[i] < 0 {
		i += 2
	}
	return span{from: offsets[i], to: offsets[i+1]}
}

// isIdentifier recognises a value that is a few words in lower case, such as npm_config_update_notifier.
func isIdentifier(m shapeMatch) bool {
	const maxWordLength = 14
	isSeparator := func(r rune) bool { return r == '_' || r == '-' || r == '.' }
	for word := range strings.FieldsFuncSeq(m.value, isSeparator) {
		if len(word) > maxWordLength || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" {
			return false
		}
	}
	return true
}

// isProse recognises the words of a sentence, such as "bearer credentials" or "Bearer authentication".
func isProse(m shapeMatch) bool {
	return strings.HasPrefix(m.whole, "bearer") && isIdentifier(m) || strings.EqualFold(m.value, "authentication")
}

// notASecret matches the start of a value that is code or a placeholder, such as $TOKEN or ****.
var notASecret = sync.OnceValue(func() *regexp.Regexp {
	alternatives := []string{
		`\$\{\w+\}`, `\$[A-Z_][A-Z0-9_]*\b`, `\$[a-z_]+$`, // ${token}, $TOKEN, $token
		`\$\(`, `\$\{\{`, // $(cat file), ${{ secrets.TOKEN }}
		`process\.env\b`, `os\.(?:environ|[gG]etenv)\b`,
		`[A-Za-z_.]+\(\)?[,;]?$`, // a call such as lexer.next();
		`\*+$`,                   // what another program has masked
		`(?:null|None|undefined|string|true|false)[,;]?$`,
	}
	return regexp.MustCompile(`^(?:` + strings.Join(alternatives, "|") + `)`)
})

// isReference recognises a value that only says where the secret is, and a parser's "unexpected token: x".
func isReference(m shapeMatch) bool {
	if notASecret().MatchString(m.value) || isOrdinary("", m.value) {
		return true
	}
	const expected = "expected "
	wordBefore := m.before[max(len(m.before)-len(expected), 0):]
	return strings.ToLower(wordBefore) == expected && strings.HasPrefix(strings.ToLower(m.whole), "token")
}
