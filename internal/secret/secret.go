// Package secret hides credentials in text before it is stored or leaves the machine.
package secret

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Placeholder stands where a secret stood that has no name.
const Placeholder = "[masked-secret]"

// A value shorter than distinctive is only hidden where it stands as a word. One shorter than shortest is too
// likely to be an ordinary word or number.
const (
	shortest    = 4
	distinctive = 6
)

// ordinary are the values of a .env that say nothing, and that errors are full of.
const ordinary = " true false none null production development staging testing localhost 127.0.0.1 0.0.0.0 warning verbose " +
	"enabled disabled default "

// Masker hides the values that it is told of, and whatever has the shape of a credential. The zero value knows none.
// Mask, Hide and Inherit may be called beside each other, as when an agent learns of a secret during a request.
type Masker struct {
	mu    sync.Mutex
	known []entry
	// standing are the names that stand for their values in what has been masked.
	standing []string
	count    int
}

type entry struct{ name, value string }

func (m *Masker) add(name, value string) {
	if m.known = append(m.known, entry{name, value}); url.QueryEscape(value) != value {
		m.known = append(m.known, entry{"", url.QueryEscape(value)})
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

// Inherit adds the values of another masker, without their names, which may no longer lead to them.
func (m *Masker) Inherit(other *Masker) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range other.known {
		if !slices.ContainsFunc(m.known, func(have entry) bool { return have.value == e.value }) {
			m.known = append(m.known, entry{"", e.value})
		}
	}
}

// Variable adds a variable's value if the name says that it is a secret. It is then shown as $NAME.
func (m *Masker) Variable(name, value string) {
	if Names(name) && len(value) >= shortest && !isOrdinary(name, value) {
		if m.add(name, value); strings.Contains(value, ",") && strings.Contains(name, "KEY") {
			m.Hide(slices.DeleteFunc(strings.Fields(strings.ReplaceAll(value, ",", " ")), func(key string) bool { return len(key) < distinctive })...)
		}
	}
}

// Setting adds an entry of a .env, where any name may hold a secret. If $NAME would give another value, or cannot
// be written, the entry is not named.
func (m *Masker) Setting(name, value string, named bool) {
	if (len(value) >= distinctive || len(value) >= shortest && Names(name)) && !isOrdinary(name, value) {
		if !named {
			name = ""
		}
		m.add(name, value)
	}
}

// isOrdinary recognises common words and paths. A key in base64 may start with a slash too.
func isOrdinary(name, value string) bool {
	if strings.Contains(ordinary, " "+strings.ToLower(value)+" ") || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/") {
		return true
	}
	if !filepath.IsAbs(value) {
		return false
	}
	top, _, nested := strings.Cut(value[1:], "/")
	_, err := os.Stat("/" + top)
	return err == nil && top != "" || nested && slices.Contains([]string{"FILE", "PATH", "DIR"}, name[strings.LastIndexByte(name, '_')+1:])
}

// Names reports whether a variable's name says that it holds a secret.
func Names(name string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToUpper(name), "_"), func(word string) bool {
		return slices.ContainsFunc([]string{"KEY", "KEYS", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIALS"},
			func(ending string) bool { return strings.HasSuffix(word, ending) }) || word == "PASS" || word == "PIN" || word == "PAT"
	})
}

// span is where a secret stands.
type span struct {
	from, to int
	name     string
	known    bool
}

func isWordByte(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	b := text[i] | 0x20
	return text[i] == '_' || '0' <= text[i] && text[i] <= '9' || 'a' <= b && b <= 'z'
}

func (m *Masker) spans(text string) (found []span) {
	for _, e := range m.known {
		for at := 0; ; {
			i := strings.Index(text[at:], e.value)
			if i < 0 {
				break
			}
			from := at + i
			at = from + len(e.value)
			if len(e.value) >= distinctive || !isWordByte(text, from-1) && !isWordByte(text, at) {
				found = append(found, span{from, at, e.name, true})
			}
		}
	}
	return found
}

// Mask returns text with each secret replaced by its name or the Placeholder. Masking twice changes nothing more.
func (m *Masker) Mask(text string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	// Parts that have been masked are passed over, since a secret could be a piece of the Placeholder.
	pieces := strings.Split(text, Placeholder)
	for i, piece := range pieces {
		pieces[i] = m.mask(piece)
	}
	return strings.Join(pieces, Placeholder)
}

func (m *Masker) mask(text string) string {
	spans := append(m.spans(text), shaped(text)...)
	slices.SortStableFunc(spans, func(a, b span) int {
		if a.from == b.from && a.known && b.known {
			return cmp.Or(b.to-a.to, len(b.name)-len(a.name))
		}
		return a.from - b.from
	})
	var out strings.Builder
	at := 0
	for len(spans) > 0 {
		s := spans[0]
		for spans = spans[1:]; len(spans) > 0 && spans[0].from < s.to; spans = spans[1:] {
			// A shape can only guess where a value ends.
			overshoots := s.known && !spans[0].known && spans[0].from == s.from && isDelimiter(text[s.to:])
			if spans[0].to > s.to && !overshoots {
				s = span{from: s.from, to: spans[0].to}
			}
		}
		out.WriteString(text[at:s.from])
		out.WriteString(m.standIn(s.name, isWordByte(text, s.to)))
		at = s.to
	}
	return out.String() + text[at:]
}

func isDelimiter(rest string) bool { return rest == "" || strings.IndexByte(",;&)]}<>|", rest[0]) >= 0 }

func (m *Masker) standIn(name string, braced bool) string {
	if m.count++; name == "" {
		return Placeholder
	}
	if !slices.Contains(m.standing, name) {
		m.standing = append(m.standing, name)
	}
	if braced {
		return "${" + name + "}"
	}
	return "$" + name
}

// TakeCount returns how many secrets have been masked since it was last called.
func (m *Masker) TakeCount() (count int) {
	count, m.count = m.count, 0
	return count
}
