package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Placeholder replaces a secret that has no name.
const Placeholder = "[masked-secret]"

// span is the place of a secret in a text.
type span struct {
	from, to int
	name     string // of the variable that holds it, or ""
	known    bool   // it was found by its value, and not by its shape
}

// maxPasses bounds how often a text is masked over. What one pass leaves seldom gives a second anything to do.
const maxPasses = 6

// Mask returns text with each secret replaced by its name or the Placeholder. Masking twice changes nothing more.
func (m *Masker) Mask(text string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	for range maxPasses {
		masked := m.maskOnce(text)
		if masked == text {
			break
		}
		text = masked
	}
	return text
}

// TakeCount returns how many secrets have been masked since it was last called.
func (m *Masker) TakeCount() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	count := m.count
	m.count = 0
	return count
}

func (m *Masker) maskOnce(text string) string {
	spans := mergeOverlaps(append(m.findKnown(text), findShapes(text)...), text)
	var out strings.Builder
	copied := 0
	for _, s := range withoutStandIns(spans, m.findStandIns(text)) {
		out.WriteString(text[copied:s.from])
		out.WriteString(m.replacement(s.name, isIdentifierByte(byteAt(text, s.to))))
		copied = s.to
	}
	return out.String() + text[copied:]
}

// findKnown returns the places of the values that the masker has been told of.
func (m *Masker) findKnown(text string) []span {
	if len(m.known) == 0 {
		return nil
	}
	if m.index == nil {
		m.index = &index{byStart: map[string][]knownSecret{}}
	}
	m.index.update(m.known)
	return m.index.find(text)
}

// findStandIns returns the places of what an earlier masking has put in a text, in order.
func (m *Masker) findStandIns(text string) (found []span) {
	for i := 0; i < len(text); i++ {
		if text[i] == '[' && strings.HasPrefix(text[i:], Placeholder) {
			found = append(found, span{from: i, to: i + len(Placeholder)})
		}
		if text[i] != '$' {
			continue
		}
		braces := 0
		if byteAt(text, i+1) == '{' {
			braces = 1
		}
		end := runEnd(text, i+1+braces, isIdentifierByte)
		if m.names[text[i+1+braces:end]] {
			found = append(found, span{from: i, to: min(end+braces, len(text))})
		}
	}
	return found
}

// withoutStandIns drops the spans that lie inside a stand-in, since a secret could be a part of that word. One that
// only overlaps a stand-in grows to take it in.
func withoutStandIns(spans, standIns []span) (kept []span) {
	for _, s := range spans {
		for len(standIns) > 0 && standIns[0].to <= s.from {
			standIns = standIns[1:]
		}
		if len(standIns) > 0 && standIns[0].from <= s.from && s.to <= standIns[0].to {
			continue
		}
		for _, standIn := range standIns {
			if standIn.from >= s.to {
				break
			}
			if standIn.from < s.from || standIn.to > s.to {
				s = span{from: min(s.from, standIn.from), to: max(s.to, standIn.to)}
			}
		}
		if n := len(kept); n > 0 && s.from < kept[n-1].to {
			kept[n-1] = span{from: kept[n-1].from, to: max(s.to, kept[n-1].to)}
		} else {
			kept = append(kept, s)
		}
	}
	return kept
}

// mergeOverlaps sorts the spans of a text, and joins those that overlap. A span that has grown loses its name.
func mergeOverlaps(spans []span, text string) []span {
	// Of known values that start together, the longest comes first, and of equal ones that with a name.
	slices.SortStableFunc(spans, func(a, b span) int {
		if a.from == b.from && a.known && b.known {
			return cmp.Or(b.to-a.to, len(b.name)-len(a.name))
		}
		return a.from - b.from
	})
	var merged []span
	for _, next := range spans {
		if len(merged) == 0 || next.from >= merged[len(merged)-1].to {
			merged = append(merged, next)
			continue
		}
		last := &merged[len(merged)-1]
		// A shape can only guess where a value ends. In token=VALUE&page=2 it takes in the page too.
		sameSecret := last.known && !next.known && next.from == last.from
		overshoots := sameSecret && startsWithDelimiter(text[last.to:])
		if next.to > last.to && !overshoots {
			*last = span{from: last.from, to: next.to}
		}
	}
	return merged
}

// replacement returns what is shown for a secret, and records that. Before a letter or a digit a name needs braces.
func (m *Masker) replacement(name string, needsBraces bool) string {
	m.count++
	if name == "" {
		return Placeholder
	}
	if !slices.Contains(m.standIns, name) {
		m.standIns = append(m.standIns, name)
	}
	if needsBraces {
		return "${" + name + "}"
	}
	return "$" + name
}

func startsWithDelimiter(rest string) bool {
	return rest == "" || strings.IndexByte(",;&)]}<>|", rest[0]) >= 0
}
