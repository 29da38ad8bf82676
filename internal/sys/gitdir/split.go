package gitdir

import (
	"math/bits"
	"slices"
	"strings"
)

// joinSplitIndex applies a split index to the shared one. Two bitmaps say which shared entries are deleted, and which
// are replaced by the first of its own. The rest of its own are new.
func joinSplitIndex(shared, own entries, bitmaps *cursor) entries {
	deleted := readBitmap(bitmaps, len(shared))
	replaced := readBitmap(bitmaps, len(shared))
	var joined entries
	for i, entry := range shared {
		if replaced[i] && len(own) > 0 {
			entry.data, entry.flags = own[0].data, own[0].flags
			own = own[1:]
		}
		if !deleted[i] {
			joined = append(joined, entry)
		}
	}
	joined = append(joined, own...)
	slices.SortStableFunc(joined, func(a, b indexEntry) int { return strings.Compare(a.path, b.path) })
	return joined
}

// readBitmap reads an EWAH bitmap of some bits. It is words of 64 bits, in groups. The first word of a group has a
// bit, how many words are filled with that bit, and how many literal words follow.
func readBitmap(c *cursor, size int) []bool {
	c.take(4) // the number of bits
	words := cursor{rest: c.take(8 * c.number(4))}
	c.take(4) // where the last group starts
	nextWord := func() uint64 { return uint64(words.number(4))<<32 | uint64(words.number(4)) }
	isSet := make([]bool, size)
	for at := 0; words.rest != "" && at < size; {
		head := nextWord()
		for end := at + 64*int(uint32(head>>1)); at < min(end, size); at++ {
			isSet[at] = head&1 != 0
		}
		for literals := head >> 33; literals > 0 && words.rest != ""; literals-- {
			for word := nextWord(); word != 0; word &= word - 1 {
				if bit := at + bits.TrailingZeros64(word); bit < size {
					isSet[bit] = true
				}
			}
			at += 64
		}
	}
	return isSet
}
