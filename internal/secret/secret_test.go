package secret

import (
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	var m Masker
	m.Hide("plum-4471", "plum-4471-otter", "true")
	filler := strings.Repeat("x1", 12)
	for text, want := range map[string]string{
		"pin plum-4471-otter, true":                      "pin #, true",
		"key AIza" + filler + " or AQ." + filler:         "key # or #",
		"Authorization: Bearer " + filler:                "Authorization: Bearer #",
		"postgres://app:p@ss@db/app":                     "postgres://app:#@db/app",
		`DB_PASSWORD="two words" run --token ` + filler:  "DB_PASSWORD=# run --token #",
		"-----BEGIN RSA PRIVATE KEY-----\n" + filler:     "#",
		"commit 3f2b1c9e-0000-4000-8000-00000000abcd ok": "commit 3f2b1c9e-0000-4000-8000-00000000abcd ok",
		"unexpected token near line 3":                   "unexpected token near line 3",
	} {
		if got := strings.ReplaceAll(m.Mask(text), Placeholder, "#"); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
