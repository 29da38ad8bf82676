package store

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"math/bits"
	"slices"
)

// A posting is the set of a segment's rows that have one key. It is stored as the steps from each row to the next, each
// a varint, or as a bitmap if that is no longer. Postings are packed into pages in the order of their keys, each after
// the step from the key before and its own length. A page is stored under its segment and its last key.

const bitmapBytes = fullSegment / 8

// pageBytes leaves room for two pages in one of SQLite's.
const pageBytes = 2000

var errBadPage = errors.New("the index of the history is corrupt")

// rowSet has a bit for each row of a segment.
type rowSet [fullSegment / 64]uint64

// addPosting adds the rows of a stored posting.
func (s *rowSet) addPosting(data []byte) error {
	if len(data) == bitmapBytes {
		for i := range s {
			s[i] |= binary.LittleEndian.Uint64(data[i*8:])
		}
		return nil
	}
	for rows := uint64(0); len(data) > 0; {
		step, size := binary.Uvarint(data)
		rows += step
		if size <= 0 || rows-1 >= fullSegment {
			return errBadPage
		}
		s[(rows-1)/64] |= 1 << ((rows - 1) % 64)
		data = data[size:]
	}
	return nil
}

// intersect keeps the rows that another set has too, and returns how many those are.
func (s *rowSet) intersect(other *rowSet) (count int) {
	for i := range s {
		s[i] &= other[i]
		count += bits.OnesCount64(s[i])
	}
	return count
}

// rows yields the rows in order.
func (s *rowSet) rows(yield func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(i*64 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// posting is one that is being built.
type posting struct {
	rows  int // the last row that was added, plus one
	steps []byte
}

// postingsBuilder collects the postings of a segment. Rows have to be added in order.
type postingsBuilder struct{ byKey map[key]*posting }

func (b *postingsBuilder) add(row int, keys []key) {
	if b.byKey == nil {
		b.byKey = map[key]*posting{}
	}
	for _, k := range keys {
		p := b.byKey[k]
		if p == nil {
			p = &posting{}
			b.byKey[k] = p
		}
		if p.rows <= row {
			p.steps = binary.AppendUvarint(p.steps, uint64(row+1-p.rows))
			p.rows = row + 1
		}
	}
}

// encoded returns a posting as it is stored.
func (p *posting) encoded() []byte {
	if len(p.steps) < bitmapBytes {
		return p.steps
	}
	bitmap := make([]byte, bitmapBytes)
	row := -1
	for steps := p.steps; len(steps) > 0; {
		step, size := binary.Uvarint(steps)
		row += int(step)
		bitmap[row/8] |= 1 << (row % 8)
		steps = steps[size:]
	}
	return bitmap
}

type page struct {
	lastKey key
	data    []byte
}

func (b *postingsBuilder) pages() (pages []page) {
	for _, k := range slices.Sorted(maps.Keys(b.byKey)) {
		encoded := b.byKey[k].encoded()
		if len(pages) == 0 || len(pages[len(pages)-1].data)+len(encoded) > pageBytes {
			pages = append(pages, page{})
		}
		p := &pages[len(pages)-1]
		p.data = binary.AppendUvarint(p.data, uint64(k-p.lastKey))
		p.data = binary.AppendUvarint(p.data, uint64(len(encoded)))
		p.data = append(p.data, encoded...)
		p.lastKey = k
	}
	return pages
}

func (s segment) pageID(lastKey key) int64 { return s.number<<32 | int64(lastKey) }

// selectPages is the statement that rowsWith takes.
const selectPages = "SELECT page FROM postings WHERE id >= ? AND id <= ? ORDER BY id"

// rowsWith adds to a set the rows of a segment that have a key in a range.
func (s segment) rowsWith(pages *sql.Stmt, keys keyRange, set *rowSet) error {
	rows, err := pages.Query(s.pageID(keys.low), s.pageID(math.MaxUint32))
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var data sql.RawBytes
		if err := rows.Scan(&data); err != nil {
			return err
		}
		isLast, err := set.addFromPage(data, keys)
		if isLast || err != nil {
			return err
		}
	}
	return rows.Err()
}

// addFromPage adds the postings of a page whose keys lie in a range, and reports whether the range ends in that page.
func (s *rowSet) addFromPage(data []byte, keys keyRange) (isLast bool, err error) {
	for k := key(0); len(data) > 0; {
		step, stepSize := binary.Uvarint(data)
		length, lengthSize := binary.Uvarint(data[max(stepSize, 0):])
		if stepSize <= 0 || lengthSize <= 0 || length > uint64(len(data)-stepSize-lengthSize) {
			return false, errBadPage
		}
		data = data[stepSize+lengthSize:]
		k += key(step)
		if keys.low <= k && k <= keys.high {
			err = s.addPosting(data[:length])
		}
		if k >= keys.high || err != nil {
			return true, err
		}
		data = data[length:]
	}
	return false, nil
}
