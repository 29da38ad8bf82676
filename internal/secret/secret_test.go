package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func newMasker() *Masker {
	m := &Masker{}
	m.Hide("plum-4471", "p@ss w0rd")
	for name, value := range map[string]string{
		"API_TOKEN": "plum-4471-otter", "SIM_PIN": "9902", "USE_KEY": "true", "EDITOR": "kiwi-editor",
		"SSH_KEY":    "/etc/ssh/host_key",
		"AWS_SECRET": "/k9Xw/2bq7Lm0Zr", "SOME_KEYS": "first-key-1,second-key-2",
	} {
		m.AddVariable(name, value)
	}
	m.AddDotEnvEntry("DATABASE", "heron.internal", true)
	m.AddDotEnvEntry("NODE_ENV", "production", true)
	m.AddDotEnvEntry("SHADOWED", "lynx-0042", false)
	return m
}

func TestMask(t *testing.T) {
	filler := strings.Repeat("x1", 12)
	for text, want := range map[string]string{
		"pin plum-4471-otter, plum-4471, true":                    "pin $API_TOKEN, #, true",
		"plum-4471-otters 9902 19902 lynx-0042":                   "${API_TOKEN}s $SIM_PIN 19902 #",
		"token=plum-4471-otter&page=2":                            "token=$API_TOKEN&page=2",
		"token=plum-4471-otter-and-more":                          "token=#",
		"postgres://app:plum-4471-otter@heron.internal":           "postgres://app:$API_TOKEN@$DATABASE",
		"/k9Xw/2bq7Lm0Zr second-key-2 p%40ss+w0rd":                "$AWS_SECRET # #",
		"key AIza" + filler + " or AQ." + filler + ".":            "key # or #.",
		"ghp_" + strings.Repeat("a", 36):                          "#",
		"Authorization: Bearer " + filler:                         "Authorization: Bearer #",
		"eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.c2ln":                  "#",
		"postgres://app:p@ss@db/app redis://:hunter2@db":          "postgres://app:#@db/app redis://:#@db",
		`DB_PASSWORD="two words" run --api-token ` + filler:       `DB_PASSWORD="#" run --api-token #`,
		`{"client_secret": "abc"} SECRET_KEY = 'd e' x_pass=1234`: `{"client_secret": "#"} SECRET_KEY = '#' x_pass=#`,
		"mysql -u root -phunter2 shop":                            "mysql -u root -p# shop",
		"mysql -pone; mysql -ptwo; docker login -u me -p three":   "mysql -p#; mysql -p#; docker login -u me -p #",
		"curl -u me:hunter2 'x.test/?key=" + filler + "&a=1'":     "curl -u me:# 'x.test/?key=#&a=1'",
		"a\n-----BEGIN RSA PRIVATE KEY-----\n" + filler:           "a\n#",
		"cut: \n" + filler + "\n-----END PRIVATE KEY-----\nb":     "cut: \n#\nb",
	} {
		m := newMasker()
		masked := m.Mask(text)
		harness.Equal(t, text, strings.ReplaceAll(masked, Placeholder, "#"), want)
		harness.Equal(t, "masking again", m.Mask(masked), masked)
	}
}

func TestAKnownValueIsMaskedInEachEncoding(t *testing.T) {
	const value = `a/b "c" <d>&e's$f`
	m := &Masker{}
	m.Hide(value)
	inJSON, _ := json.Marshal(value)
	for _, form := range []string{
		url.QueryEscape(value), url.PathEscape(value), string(inJSON), strconv.Quote(value),
		base64.StdEncoding.EncodeToString([]byte(value)), hex.EncodeToString([]byte(value)),
	} {
		harness.Equal(t, form, strings.Trim(m.Mask(form), `"`), Placeholder)
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		masked := m.Mask(base64.StdEncoding.EncodeToString([]byte(user + value + "!")))
		rest := strings.Replace(masked, Placeholder, "", 1)
		harness.Equal(t, masked, len(rest) <= len("dXNlcjo=IQ=="), true)
	}
}

func TestWhatIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"commit 3f2b1c9e-0000-4000-8000-00000000abcd 9fceb02d0ae598e95dc970b74767f19372d61af8",
		"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
		"tools/gen/make_thumbnails.py /etc/ssh/host_key",
		"unexpected token near line 3", "SyntaxError: Unexpected token: punc",
		"npm_config_update_notifier sk-learn-course-notes-final",
		"kiwi-editor in production", `password="$PW" token=${T} --token "$(cat f)"`,
		"secret: process.env.SECRET, token = next()",
		"PWD=/tmp/a private_key: /etc/ssl/a.pem", "ssh://git@example.com:22/a http://localhost:8000/@me",
	} {
		m := newMasker()
		harness.Equal(t, "the text", m.Mask(text), text)
		harness.Equal(t, "the count", m.TakeCount(), 0)
	}
}

func TestAURLKeepsItsHostWhateverTheUserIsCalled(t *testing.T) {
	for _, user := range []string{"bob", "oauth2", "x-access-token"} {
		masked := newMasker().Mask("https://" + user + ":dkgJ31z3h9nNFNcLT0Ff@git.example.com/api.git")
		harness.Equal(t, "the URL", masked, "https://"+user+":"+Placeholder+"@git.example.com/api.git")
	}
}

func TestRestore(t *testing.T) {
	m := newMasker()
	m.Mask("plum-4471-otter")
	for command, want := range map[string]string{
		`curl -H "X: $API_TOKEN" a`:          `curl -H "X: $API_TOKEN" a`,
		`curl -H 'X: $API_TOKEN' '$HOME' ''`: `curl -H 'X: '"$API_TOKEN" '$HOME' ''`,
		`echo '${API_TOKEN}s' '$API_TOKEN'`:  `echo "${API_TOKEN}"'s' "$API_TOKEN"`,
		`sh -c 'echo $DATABASE'`:             `sh -c 'echo $DATABASE'`,
		"cat >f <<E\n$API_TOKEN\nE":          "cat >f <<E\n$API_TOKEN\nE",
		"cat >f <<'E'\n$API_TOKEN\nE":        "",
		`echo \$API_TOKEN >f`:                "",
		`echo "\$API_TOKEN" >f`:              "",
		`echo $'$API_TOKEN' >f`:              "",
		`echo ` + Placeholder + ` >f`:        "",
	} {
		if got, ok := m.Restore(command); ok != (want != "") || ok && got != want {
			t.Errorf("%s: got %s and %v", command, got, ok)
		}
	}
}

func TestInFile(t *testing.T) {
	for path, want := range map[string]bool{
		".env": true, "api/.ENV.local": true, "certs/site.pem": true, ".ssh/config": true, "config/secrets.yml": true,
		".aws/credentials": true, "prod.env": true, "secrets/db": true, ".env.production.local": true,
		"internal/secret/mask.go": false, "app/secrets/views.py": false, "credentials.ts": false, ".env.example": false,
		"secretary.txt": false, "tokenizer.json": false,
		"src/main.go": false, "environment.py": false, "keyboard.go": false,
	} {
		harness.Equal(t, path, IsSecretFile(path), want)
	}
}

func FuzzMask(f *testing.F) {
	f.Add("token=", "&x")
	f.Add("-----BEGIN PRIVATE KEY-----", "'")
	f.Add("postgres://a:b", "@c "+Placeholder)
	f.Fuzz(func(t *testing.T, before, after string) {
		m := newMasker()
		masked := m.Mask(before + "plum-4471-otter" + after)
		harness.Lacks(t, masked, "plum-4471")
		if restored, ok := m.Restore(masked); ok {
			harness.Lacks(t, restored, Placeholder)
		}
	})
}
