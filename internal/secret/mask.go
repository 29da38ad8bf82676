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

// Mask returns text with each secret replaced by its name or the Placeholder. Masking twice changes nothing more.
func (m *Masker) Mask(text string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	// The Placeholders of an earlier masking are skipped, since a secret could be a part of that word.
	pieces := strings.Split(text, Placeholder)
	for i, piece := range pieces {
		pieces[i] = m.maskPiece(piece)
	}
	return strings.Join(pieces, Placeholder)
}

// TakeCount returns how many secrets have been masked since it was last called.
func (m *Masker) TakeCount() int {
	count := m.count
	m.count = 0
	return count
}

func (m *Masker) maskPiece(text string) string {
	spans := append(m.findKnown(text), findShapes(text)...)
	var out strings.Builder
	copied := 0
	for _, s := range mergeOverlaps(spans, text) {
		out.WriteString(text[copied:s.from])
		out.WriteString(m.replacement(s.name, isWordByte(text, s.to)))
		copied = s.to
	}
	return out.String() + text[copied:]
}

// findKnown returns the places of the values that the masker has been told of.
func (m *Masker) findKnown(text string) []span {
	var found []span
	for _, known := range m.known {
		searched := 0
		for {
			i := strings.Index(text[searched:], known.value)
			if i < 0 {
				break
			}
			from := searched + i
			to := from + len(known.value)
			isWholeWord := !isWordByte(text, from-1) && !isWordByte(text, to)
			if isWholeWord || len(known.value) >= distinctiveLength {
				found = append(found, span{from: from, to: to, name: known.name, known: true})
			}
			searched = to
		}
	}
	return found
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

// isWordByte reports whether text[i] exists and could be part of a variable's name.
func isWordByte(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	b := text[i]
	isLetter := 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
	isDigit := '0' <= b && b <= '9'
	return isLetter || isDigit || b == '_'
}

func startsWithDelimiter(rest string) bool {
	return rest == "" || strings.IndexByte(",;&)]}<>|", rest[0]) >= 0
}
