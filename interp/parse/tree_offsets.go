package parse

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// excerpt is text that derives from the text given to [Tree], and knows where each of its bytes comes from.
type excerpt struct {
	text string
	// origins has an offset for each byte of text, and one more for the place after the last.
	origins []int
}

func wholeExcerpt(source string) excerpt {
	origins := make([]int, len(source)+1)
	for i := range origins {
		origins[i] = i
	}
	return excerpt{text: source, origins: origins}
}

func (e excerpt) slice(from, to int) excerpt {
	return excerpt{text: e.text[from:to], origins: e.origins[from : to+1]}
}

// start returns the origin of the first byte.
func (e excerpt) start() int { return e.origins[0] }

// end returns the offset after the origin of the last byte.
func (e excerpt) end() int {
	if e.text == "" {
		return e.start()
	}
	last := len(e.text) - 1
	// A byte that was inserted takes up no room, and has the same origin as the place after it.
	return min(e.origins[last]+1, e.origins[last+1])
}

// reducedTo returns the excerpt for a text that was made from this one by leaving out bytes, such as the backslashes
// in backquotes or the tabs of a here-document. Extra bytes at its end count as inserted.
func (e excerpt) reducedTo(text string) excerpt {
	origins := make([]int, 0, len(text)+1)
	at := 0
	for i := range len(text) {
		for at < len(e.text) && e.text[at] != text[i] {
			at++
		}
		origins = append(origins, e.origins[at])
		if at < len(e.text) {
			at++
		}
	}
	return excerpt{text: text, origins: append(origins, e.origins[at])}
}

// offsetMap leads from the offsets in a unit's Text back to the text given to [Tree], in two steps. The first takes
// out the masks. The second undoes the few edits that do more than mask, such as the joining of two lines.
type offsetMap struct {
	unmasked excerpt // the unit's Text without its masks
	offsets  []int   // for each offset in the unit's Text, the one in unmasked
}

// newOffsetMap returns the map for a unit that was parsed from source. It reports false in the rare case that
// rewrites have piled up so that they cannot be traced, as when text of several lines is masked twice.
func newOffsetMap(unit *Unit, source excerpt) (offsetMap, bool) {
	text := Unmask(unit.Text)
	offsets := unmaskedOffsets(unit.Text)
	origins, ok := replayEdits(unit, source)
	if !ok || len(origins) != len(text)+1 || offsets[len(unit.Text)] != len(text) {
		return offsetMap{}, false
	}
	return offsetMap{unmasked: excerpt{text: text, origins: origins}, offsets: offsets}, true
}

// replayEdits makes a unit's edits again, to learn the origin of each byte of its unmasked text.
// It reports false if that fails.
func replayEdits(unit *Unit, source excerpt) (origins []int, ok bool) {
	origins = slices.Clone(source.origins)
	text := []byte(encode(source.text))
	for _, e := range unit.edits {
		end := e.at + e.oldLen
		if end > len(text) {
			return nil, false
		}
		// Include the character before the edit, since it decides whether a continuation is part of maskedNewline.
		before := string(text[max(e.at-utf8.UTFMax, 0):e.at])
		old := Unmask(before + string(text[e.at:end]))
		replacement := Unmask(before + e.text)
		if old != replacement {
			shared := len(Unmask(before))
			from := len(Unmask(string(text[:e.at])))
			to := from + len(old) - shared
			size := len(replacement) - shared
			fits := from <= to && to < len(origins) && size >= 0
			// All inserted bytes get the same origin. That is too rough for masked text, which may hold commands.
			if !fits || strings.Contains(e.text, maskPrefix) {
				return nil, false
			}
			origins = slices.Replace(origins, from, to, slices.Repeat([]int{origins[from]}, size)...)
		}
		text = slices.Replace(text, e.at, end, []byte(e.text)...)
	}
	return origins, string(text) == unit.Text
}

// origin maps an offset in the unit's Text to one in the text that was given to Tree.
func (m offsetMap) origin(offset int) int { return m.between(offset, offset).start() }

// between returns what stands between two offsets of the unit's Text.
func (m offsetMap) between(from, to int) excerpt {
	to = min(to, len(m.offsets)-1)
	from = min(from, to)
	return m.unmasked.slice(m.offsets[from], m.offsets[to])
}

// unmaskedOffsets returns, for each offset in a text and for its end, the offset in what [Unmask] makes of it.
func unmaskedOffsets(text string) []int {
	offsets := make([]int, 0, len(text)+1)
	unmasked := 0
	for text != "" {
		piece := firstMaskOrByte(text)
		for range len(piece) {
			offsets = append(offsets, unmasked)
		}
		unmasked += len(Unmask(piece))
		text = text[len(piece):]
	}
	return append(offsets, unmasked)
}

// firstMaskOrByte returns the shortest start of a text that can be unmasked by itself.
func firstMaskOrByte(text string) string {
	for _, mark := range []string{badSubstitution, badAssignment, maskedNewline} {
		if strings.HasPrefix(text, mark) {
			return mark
		}
	}
	if strings.HasPrefix(text, bodyPrefix) {
		return text[:len("#")+tagSize]
	}
	if strings.HasPrefix(text, maskPrefix) {
		return text[:utf8.UTFMax]
	}
	return text[:1]
}
