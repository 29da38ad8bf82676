// Package secret hides credentials in text before it is stored or leaves the machine.
//
// Start with [Masker]. It is told the values of the user's secrets (secret.go), and finds them in any encoding
// (known.go). [Masker.Mask] replaces a secret with the name of its variable, such as $API_TOKEN, so that a model can
// still write a command that uses it. [Masker.Restore] makes such a command fit to run.
//
// Other secrets are found by the structure of the text, in one pass of the scanner in scan.go. A name says how sure it
// is that a secret follows (names.go), a value is graded by how much it looks like one (grade.go), and the way in which
// the two are joined (named.go, prose.go, blocks.go) decides which grade is enough. So any word is masked after
// DB_PASSWORD=, but only a random one after "key".
package secret

import (
	"net/url"
	"os"
	"path/filepath"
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
	// values and names are the sets of those in known.
	values, names map[string]bool
	// index is only built by Mask, so that learning a value is cheap.
	index *index
	// standIns are the names that have been put in the place of their values.
	standIns []string
	count    int // for TakeCount
}

// knownSecret is a value to hide. It is shown as $name, or as the Placeholder if the name is empty.
type knownSecret struct{ name, value string }

// add adds a value, unless it has no name and is known already.
func (m *Masker) add(name, value string) {
	if name == "" && m.values[value] {
		return
	}
	if m.values == nil {
		m.values = map[string]bool{}
		m.names = map[string]bool{}
	}
	m.known = append(m.known, knownSecret{name: name, value: value})
	m.values[value] = true
	if name != "" {
		m.names[name] = true
	}
}

// Hide adds values that are secret whatever they look like. One that is known already keeps its name.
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
	// Values are only ever appended, so these stay as they are without the lock.
	other.mu.Lock()
	inherited := other.known
	other.mu.Unlock()

	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range inherited {
		m.add("", s.value)
	}
}

// AddVariable adds the value of a shell variable if its name says that it is a secret. It is then shown as $NAME.
func (m *Masker) AddVariable(name, value string) {
	d := demandOfVariable(name)
	if !d.exists() || len(value) < minLength || isOrdinary(name, value) {
		return
	}
	// A name such as XDG_SESSION_DESKTOP only might be that of a secret. KEY alone is, in the environment.
	isDoubtful := d.least == random && !strings.Contains(strings.ToUpper(name), "KEY")
	if isDoubtful && gradeOf(value, false) < random {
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
	// An error may quote the password of a URL by itself.
	if address, err := url.Parse(value); err == nil && address.User != nil {
		if password, _ := address.User.Password(); gradeOfPart(password) >= mixed {
			m.add("", password)
		}
	}
}

// AddDotEnvReading adds what some program other than copsh makes of an entry of a .env file. It may be only a part of
// the value, so a mere word is left alone unless the name says secret.
func (m *Masker) AddDotEnvReading(name, value string) {
	if IsSecretName(name) || gradeOfPart(value) >= mixed {
		m.AddDotEnvEntry(name, value, false)
	}
}

func gradeOfPart(part string) grade {
	if len(part) < distinctiveLength {
		return harmless
	}
	return gradeOf(part, false)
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
