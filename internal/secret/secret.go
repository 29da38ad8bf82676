// Package secret hides credentials in text before it leaves the machine.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Placeholder stands where a secret stood.
const Placeholder = "[masked-secret]"

// shortest is the length below which a known value is too likely to be an ordinary word or number.
const shortest = 6

const telling = `(?:passw(?:or)?d|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credentials?)`

// shapes each keep their first group, and hide the rest of the match.
var shapes = sync.OnceValue(func() (compiled []*regexp.Regexp) {
	for _, expr := range []string{
		`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\z)`,
		`()\b(?:AKIA|ASIA)[0-9A-Z]{16}\b`,
		`()\b(?:AIza|AQ\.|gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_live_|gsk_|xai-|xox[abprs]-|npm_|hf_|pypi-)[\w.-]{20,}`,
		`()\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+`,
		`(?i)(authorization:\s*(?:\w+ )?|bearer )[\w.~+/=-]{8,}`,
		`(://[^\s/:@]+:)[^\s/]+(@)`,
		`(?i)(` + telling + `["']?(?:=|: |":))(?:"[^"\n]+"|'[^'\n]+'|[^\s"']{4,})`,
		`(?i)(--` + telling + ` )[^\s-]\S*`,
	} {
		compiled = append(compiled, regexp.MustCompile(expr))
	}
	return compiled
})

// Masker hides the values that it is told of, and whatever has the shape of a credential.
type Masker struct{ values []string }

// Hide adds values to hide.
func (m *Masker) Hide(values ...string) {
	for _, value := range values {
		if len(value) >= shortest {
			m.values = append(m.values, value)
		}
	}
	slices.SortFunc(m.values, func(a, b string) int { return len(b) - len(a) })
}

// Names reports whether a variable's name says that it holds a secret.
func Names(name string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToUpper(name), "_"), func(word string) bool {
		return slices.ContainsFunc([]string{"KEY", "KEYS", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIALS"},
			func(ending string) bool { return strings.HasSuffix(word, ending) }) || word == "PASS" || word == "PIN"
	})
}

// Mask returns text with each secret replaced by the Placeholder.
func (m *Masker) Mask(text string) string {
	var pairs []string
	for _, value := range m.values {
		pairs = append(pairs, value, Placeholder)
	}
	text = strings.NewReplacer(pairs...).Replace(text)
	for _, shape := range shapes() {
		text = shape.ReplaceAllString(text, "${1}"+Placeholder+"${2}")
	}
	return text
}
