package secret

import (
	"regexp"
	"strings"
	"sync"
)

const (
	telling = `(?:pass(?:w(?:or)?d|phrase)|[_.-]pass|[_.-]pwd|secret|token|(?:api|access|private|secret|account|auth|signing)[_-]?key|credentials?|_auth)`
	quoted  = `"([^"\n]+)"|'([^'\n]+)'`
)

// shape is a form that credentials have. Whichever of its groups has matched is the secret.
type shape struct {
	*regexp.Regexp
	// spares, if set, recognises a match that is none after all, from the text before it too.
	spares func(before, match, value string) bool
}

var shapes = sync.OnceValue(func() []shape {
	of := regexp.MustCompile
	return []shape{
		{of(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z ]*PRIVATE KEY(?: BLOCK)?-----|\z))`), nil},
		// What is kept of a long output may start inside a key.
		{of(`((?:[A-Za-z0-9+/=]+\r?\n)+-----END [A-Z ]*PRIVATE KEY(?: BLOCK)?-----)`), nil},
		{of(`\b((?:AKIA|ASIA)[0-9A-Z]{16})\b`), nil},
		{of(`\b((?:AIza|AQ\.|ya29\.|gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|whsec_|gsk_|xai-|xox[abeprs]-|xapp-|npm_|hf_|pypi-|` +
			`SG\.|dop_v1_|dckr_pat_|shp(?:at|ss)_|hvs\.|AGE-SECRET-KEY-)[\w.-]{19,}[\w-])`), isName},
		{of(`\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`), nil},
		{of(`(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]+)`), nil},
		{of(`(?i)(?:authorization["']?:\s*["']?(?:(?:basic|bearer|token|digest) )?|bearer )([\w.~+/=-]{8,})`), isProse},
		{of(`(?i)\b(?:set-)?cookie: *([^\n"']+=[^\n"']+)`), isReference},
		{of(`://[^\s/:@]*:([^\s/]+)@|https?://([\w-]{20,})@`), isReference},
		{of(`(?i)` + telling + `\\?["']?(?: *(?::=|=>|[=:]) *\\?(?:` + quoted + `)|(?:=|: +)([^\s"']{4,}))`), isReference},
		{of(`(?i)[?&](?:key|sig|signature|x-amz-signature)=([^\s&"']{8,})`), isReference},
		{of(`(?i)(?:--[\w-]*` + telling + `|\bsshpass -p|\blogin \S+\s+password) +(?:` + quoted + `|([^\s-]\S*))`), isReference},
		// These may read to the end of a line, and so stand alone: beside another, each of its matches would do so again.
		{of(`\bdocker login\b.*? -p +(?:` + quoted + `|(\S+))`), isReference},
		{of(`\b(?:mysql\w*|mariadb)\b.*? -p(?:` + quoted + `|(\S+))`), isReference},
		{of(`\bcurl\b.*? (?:-u|--user) *["']?[^\s:]+:([^\s"']+)`), isReference},
	}
})

func shaped(text string) (found []span) {
	for _, s := range shapes() {
		for _, at := range s.FindAllStringSubmatchIndex(text, -1) {
			group := 2
			for at[group] < 0 {
				group += 2
			}
			if s.spares == nil || !s.spares(text[:at[0]], text[at[0]:at[1]], text[at[group]:at[group+1]]) {
				found = append(found, span{from: at[group], to: at[group+1]})
			}
		}
	}
	return found
}

// isName recognises a few lower-case words, such as npm_config_update_notifier.
func isName(_, _, value string) bool {
	const longestWord = 14
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '_' || r == '-' || r == '.' }) {
		if len(word) > longestWord || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" || strings.ToLower(word) != word {
			return false
		}
	}
	return true
}

func isProse(_, match, value string) bool {
	return strings.HasPrefix(match, "bearer") && isName("", "", value) || strings.EqualFold(value, "authentication")
}

var reference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\$\{\w+\}|\$[A-Z_][A-Z0-9_]*\b|\$[a-z_]+$|\$\(|\$\{\{|process\.env\b|` +
		`os\.(?:environ|[gG]etenv)\b|[A-Za-z_.]+\(\)?[,;]?$|\*+$|(?:null|None|undefined|string|true|false)[,;]?$)`)
})

// isReference recognises a value that only says where the secret is, and a parser's talk of tokens.
func isReference(before, match, value string) bool {
	before = strings.ToLower(before[max(len(before)-len("expected "), 0):])
	return reference().MatchString(value) || isOrdinary("", value) || before == "expected " && strings.HasPrefix(strings.ToLower(match), "token")
}
