package store

import (
	"hash/fnv"
	"strings"
)

// key is something that a line has, and that the index can look up. The index may find too many lines for a key, as
// when two hashes collide, but never too few.
//
// Stored segments depend on this file and on fold. After a change to either, a migration has to delete them.
type key uint32

// Most keys are trigrams: three bytes of the line, and then a bit that is set if only the folded line has them. These
// are the others. Each of the first five has a hash added to it.
const (
	prefixKeys key = (iota + 1) << 25 // the first 1, 2, 4, 8... bytes of the line
	dirKeys                           // its directory
	belowKeys                         // that directory, and each one above it
	repeatKeys                        // a byte that occurs more than three times in a row, as in 100000
	jointKeys                         // the bytes around a space
	mayFailKey                        // it has failed, or has not ended

	// These let a search pass over the many repeats of a line. Only the latest copy in a segment has the first key.
	// The second is for the latest with each directory and status.
	latestOfLineKey
	latestOfRunKey
)

// foldedBit marks a trigram that only the folded line has.
const foldedBit key = 1

// maxPrefixBytes is the longest start of a line that has a key.
const maxPrefixBytes = 64

func trigram(text string) key { return (key(text[0])<<16 | key(text[1])<<8 | key(text[2])) << 1 }

func hashed(kind key, text string) key {
	hash := fnv.New32a()
	hash.Write([]byte(text))
	sum := hash.Sum32()
	return kind | key(uint16(sum^sum>>16))
}

func belowKey(dir string) key { return hashed(belowKeys, strings.TrimSuffix(dir, "/")) }

// mayStillEnd reports whether an entry could get a status after it has been indexed.
func mayStillEnd(e Entry) bool { return !e.HasStatus && e.ID > 0 && e.Dir != "" }

// appendKeys appends the keys of an entry, some of them more than once.
func appendKeys(keys []key, e Entry) []key {
	keys = appendTextKeys(keys, e.Line)
	for n := 1; n < len(e.Line) && n <= maxPrefixBytes; n *= 2 {
		keys = append(keys, hashed(prefixKeys, e.Line[:n]))
	}
	if e.Status != 0 || mayStillEnd(e) {
		keys = append(keys, mayFailKey)
	}
	if e.Dir == "" {
		return keys
	}
	keys = append(keys, hashed(dirKeys, e.Dir), belowKey(e.Dir))
	for i := range len(e.Dir) {
		if e.Dir[i] == '/' {
			keys = append(keys, belowKey(e.Dir[:i+1]))
		}
	}
	return keys
}

func appendTextKeys(keys []key, line string) []key {
	// The padding gives each of the last two bytes a trigram that starts with it.
	line += "\x00\x00"
	for i := range len(line) - 2 {
		keys = append(keys, trigram(line[i:]))
	}
	folded := fold(line)
	for i := range len(folded) - 2 {
		if len(folded) != len(line) || folded[i:i+3] != line[i:i+3] {
			keys = append(keys, trigram(folded[i:])|foldedBit)
		}
	}
	return appendSpans(keys, folded)
}

// appendSpans appends the keys for two kinds of text that trigrams tell apart badly: 100000 has the same ones as 1000,
// and "git commit -m change" has all those of "git change". The text is folded.
func appendSpans(keys []key, text string) []key {
	const maxRepeat = 8
	repeat := 1
	for i := 1; i < len(text); i++ {
		repeat++
		if text[i] != text[i-1] {
			repeat = 1
		}
		if repeat > 3 && repeat <= maxRepeat {
			keys = append(keys, hashed(repeatKeys, text[i+1-repeat:i+1]))
		}
		// A joint has three bytes before the space, and one or two after it.
		if i >= 4 && text[i-1] == ' ' {
			keys = append(keys, hashed(jointKeys, text[i-4:i+1]))
		}
		if i >= 5 && text[i-2] == ' ' {
			keys = append(keys, hashed(jointKeys, text[i-5:i+1]))
		}
	}
	return keys
}
