// Package secret hides credentials in text before it is stored or leaves the machine.
//
// Start with [Masker]. It is told the values of the user's secrets (secret.go), and also recognises credentials by
// their form (shapes.go). [Masker.Mask] replaces a secret with the name of its variable, such as $API_TOKEN, so that
// a model can still write a command that uses it. [Masker.Restore] makes such a command fit to run.
package secret

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const (
	// minLength is the length below which a value is too likely to be an ordinary word or number.
	minLength = 4
	// distinctiveLength is the length from which a value is masked even in the middle of a word.
	distinctiveLength = 6
)

// Masker hides the values that it is told of, and whatever has the shape of a credential. The zero value is ready
// to use. Mask, Hide and Inherit are safe for concurrent use, since an agent may learn of a secret during a request.
type Masker struct {
	mu    sync.Mutex
	known []knownSecret
	// standIns are the names that have been put in the place of their values.
	standIns []string
	count    int // for TakeCount
}

// knownSecret is a value to hide. It is shown as $name, or as the Placeholder if the name is empty.
type knownSecret struct{ name, value string }

// add adds a value, and the form that it has in a URL.
func (m *Masker) add(name, value string) {
	m.known = append(m.known, knownSecret{name: name, value: value})
	if escaped := url.QueryEscape(value); escaped != value {
		m.known = append(m.known, knownSecret{value: escaped})
	}
}

// Hide adds values that are secret whatever they look like.
func (m *Masker) Hide(values ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, value := range values {
		if value != "" {
			m.add("", value)
		}
	}
}

// Inherit adds the values that another masker knows. It leaves out their names, since those variables may have
// other values by now.
func (m *Masker) Inherit(other *Masker) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, inherited := range other.known {
		isKnown := slices.ContainsFunc(m.known, func(s knownSecret) bool { return s.value == inherited.value })
		if !isKnown {
			m.known = append(m.known, knownSecret{value: inherited.value})
		}
	}
}

// AddVariable adds the value of a shell variable if its name says that it is a secret. It is then shown as $NAME.
func (m *Masker) AddVariable(name, value string) {
	if !IsSecretName(name) || len(value) < minLength || isOrdinary(name, value) {
		return
	}
	m.add(name, value)
	// A variable may hold several API keys, of which an error message quotes one.
	if strings.Contains(name, "KEY") && strings.Contains(value, ",") {
		for key := range strings.FieldsSeq(strings.ReplaceAll(value, ",", " ")) {
			if len(key) >= distinctiveLength {
				m.Hide(key)
			}
		}
	}
}

// AddDotEnvEntry adds an entry of a .env file, in which any name may hold a secret. The value is shown as $NAME only if
// showName is set. It must not be if $NAME would give another value, or is no valid name.
func (m *Masker) AddDotEnvEntry(name, value string, showName bool) {
	longEnough := len(value) >= distinctiveLength || len(value) >= minLength && IsSecretName(name)
	if !longEnough || isOrdinary(name, value) {
		return
	}
	if !showName {
		name = ""
	}
	m.add(name, value)
}

// commonValues are values of a .env that give nothing away, and that error messages are full of.
// The blanks at both ends let a search match whole words.
const commonValues = " true false none null production development staging testing localhost 127.0.0.1 0.0.0.0 " +
	"warning verbose enabled disabled default "

// isOrdinary reports whether a variable's value is a common word or a path, and so no secret.
func isOrdinary(name, value string) bool {
	return strings.Contains(commonValues, " "+strings.ToLower(value)+" ") || isPath(name, value)
}

// isPath reports whether a variable's value is a path. A key in base64 may start with a slash too, so an absolute
// path has to start in a directory that exists, or belong to a name such as SSH_KEY_FILE.
func isPath(name, value string) bool {
	if strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/") {
		return true
	}
	if !filepath.IsAbs(value) {
		return false
	}
	top, _, nested := strings.Cut(value[1:], "/")
	if _, err := os.Stat("/" + top); err == nil && top != "" {
		return true
	}
	lastWord := name[strings.LastIndexByte(name, '_')+1:]
	return nested && (lastWord == "FILE" || lastWord == "PATH" || lastWord == "DIR")
}

var (
	// secretEndings may end a longer word, as in PGPASSWORD.
	secretEndings = []string{"KEY", "KEYS", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIALS"}
	// secretWords count only as whole words, or else BYPASS and COMPAT would.
	secretWords = []string{"PASS", "PIN", "PAT"}
)

// IsSecretName reports whether a variable's name says that it holds a secret, as GITHUB_TOKEN and db_pass do.
func IsSecretName(name string) bool {
	for word := range strings.SplitSeq(strings.ToUpper(name), "_") {
		if slices.Contains(secretWords, word) {
			return true
		}
		for _, ending := range secretEndings {
			if strings.HasSuffix(word, ending) {
				return true
			}
		}
	}
	return false
}
