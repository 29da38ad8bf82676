package agent

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestOnlyNewLinesOfTheScreenAreNews(t *testing.T) {
	const rows = 2
	for name, c := range map[string]struct{ before, now, news string }{
		"at first":          {"", "a b", "a b"},
		"unchanged":         {"a b c", "a b c", ""},
		"more":              {"a b c", "a b c a b", "a b"},
		"an answered line":  {"a b name?", "a b name?Ada hello", "name?Ada hello"},
		"scrolled":          {"a b c d e", "c d e f g", "f g"},
		"scrolled, redrawn": {"a b c d 40%", "b c d 90% done", "90% done"},
		"cleared":           {"a b c d e", "a x", "a x"},
	} {
		now := strings.Fields(c.now)
		old := countOldLines(strings.Fields(c.before), now, rows)
		harness.Equal(t, name, strings.Join(now[old:], " "), c.news)
	}
}

func TestAPrivateKeyIsKnownByItsContent(t *testing.T) {
	const body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7madeUpForTest"
	for text, want := range map[string]bool{
		"  -----BEGIN RSA PRIVATE KEY-----\r\nshort\r\n":                                true,
		`{"k": "-----BEGIN PRIVATE KEY-----\n` + body + `\n-----END PRIVATE KEY-----"}`: true,
		"PuTTY-User-Key-File-3: ssh-ed25519\n":                                          true,
		`if text.startswith("-----BEGIN PRIVATE KEY-----"):`:                            false,
		"-----BEGIN CERTIFICATE-----\n" + body:                                          false,
	} {
		harness.Equal(t, text, holdsPrivateKey(text), want)
	}
}
