package store

import (
	"hash/fnv"
	"math/bits"
	"slices"
	"strings"
)

// key is something that a line has, and that the index can look up. Below prefixKeys, it is three bytes of the folded
// line. The index may find too many lines for a key, as when two hashes collide, but never too few.
//
// Stored segments depend on this file and on fold. After a change to either, a migration has to delete them.
type key uint32

// The other kinds of key. Each of the first four has a hash added to it.
const (
	prefixKeys key = (iota + 1) << 24 // the first 1, 2, 4, 8... bytes of the line, in their own case
	dirKeys                           // its directory
	belowKeys                         // that directory, and each one above it
	repeatKeys                        // a byte that occurs more than three times in a row, as in 100000
	mayFailKey                        // it has failed, or has not ended

	// These let a search pass over the many repeats of a line. Only the latest copy in a segment has the first key.
	// The second is for the latest with each directory and status.
	latestOfLineKey
	latestOfRunKey
)

const maxPrefixBytes = 64

// keyRange is a condition of a search: the line has a key from low to high.
type keyRange struct{ low, high key }

func only(k key) keyRange { return keyRange{low: k, high: k} }

func hashed(kind key, text string) key {
	hash := fnv.New32a()
	hash.Write([]byte(text))
	sum := hash.Sum32()
	return kind | key(uint16(sum^sum>>16))
}

// mayStillEnd reports whether an entry could get a status after it has been indexed.
func mayStillEnd(e Entry) bool { return !e.HasStatus && e.ID > 0 && e.Dir != "" }

// appendKeys appends the keys of an entry, some of them more than once.
func appendKeys(keys []key, e Entry) []key {
	// The padding gives each of the last two bytes a key that starts with it.
	padded := fold(e.Line) + "\x00\x00"
	for i := range len(padded) - 2 {
		keys = append(keys, trigram(padded[i:]))
	}
	keys = appendRepeats(keys, padded)
	for n := 1; n < len(e.Line) && n <= maxPrefixBytes; n *= 2 {
		keys = append(keys, hashed(prefixKeys, e.Line[:n]))
	}
	if e.Status != 0 || mayStillEnd(e) {
		keys = append(keys, mayFailKey)
	}
	if e.Dir == "" {
		return keys
	}
	keys = append(keys, hashed(dirKeys, e.Dir), hashed(belowKeys, strings.TrimSuffix(e.Dir, "/")))
	for i := range len(e.Dir) {
		if e.Dir[i] == '/' {
			keys = append(keys, hashed(belowKeys, e.Dir[:i]))
		}
	}
	return keys
}

// appendRepeats appends a key for each length that a repeated byte reaches, which trigrams cannot tell apart.
func appendRepeats(keys []key, text string) []key {
	const maxLength = 8
	length := 1
	for i := 1; i < len(text); i++ {
		length++
		if text[i] != text[i-1] {
			length = 1
		}
		if length > 3 && length <= maxLength {
			keys = append(keys, hashed(repeatKeys, text[i+1-length:i+1]))
		}
	}
	return keys
}

func trigram(text string) key { return key(text[0])<<16 | key(text[1])<<8 | key(text[2]) }

// conditions returns what the index can check of a search. The quickest to check come first.
func (s search) conditions() (all []keyRange) {
	switch {
	case s.Dir != "" && s.Below:
		all = append(all, only(hashed(belowKeys, strings.TrimSuffix(s.Dir, "/"))))
	case s.Dir != "":
		all = append(all, only(hashed(dirKeys, s.Dir)))
	}
	if s.Failed {
		all = append(all, only(mayFailKey))
	}
	if s.prefix != "" {
		n := min(1<<(bits.Len(uint(len(s.prefix)))-1), maxPrefixBytes)
		all = append(all, only(hashed(prefixKeys, s.prefix[:n])))
		if folded := fold(s.prefix); n < len(s.prefix) && len(folded) >= 2 {
			all = appendTrigrams(all, folded, n-2)
			// Something has to follow, which rules out the many lines that are no more than the prefix.
			end := folded[len(folded)-2:]
			all = append(all, keyRange{low: trigram(end + "\x01"), high: trigram(end + "\xff")})
		}
	}
	var short []keyRange
	for _, word := range s.Words {
		word = fold(word)
		if len(word) == 1 || len(word) == 2 {
			short = append(short, keyRange{low: trigram(word + "\x00\x00"), high: trigram(word + "\xff\xff")})
		}
		all = appendTrigrams(all, word, 0)
	}
	if s.onlyWith != 0 {
		all = append(all, only(s.onlyWith))
	}
	return append(all, short...)
}

// appendTrigrams appends a condition for each three bytes of a text from an offset on. Of a long text it takes the end.
func appendTrigrams(all []keyRange, text string, offset int) []keyRange {
	const maxBytes = 64
	text = text[min(max(offset, len(text)-maxBytes, 0), len(text)):]
	for _, k := range slices.Backward(appendRepeats(nil, text)) {
		all = append(all, only(k))
	}
	for i := len(text) - 3; i >= 0; i-- {
		all = append(all, only(trigram(text[i:])))
	}
	return all
}
