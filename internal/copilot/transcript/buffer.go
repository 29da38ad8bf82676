package transcript

import (
	"encoding/binary"
	"errors"
	"slices"
)

// maxEndBytes is how much a Buffer keeps of the start of an output, and again of its end.
const maxEndBytes = 512 << 10

// Buffer collects raw terminal output. It keeps the two ends, 1 MiB in all, and leaves out whatever is drawn on the
// alternate screen, where programs such as vim and less run.
//
// Every byte that reaches the terminal passes through Write, so that does little more than copy. The work of turning
// the output into plain text is left to [Buffer.Text].
//
// The zero value is ready. A Buffer is not safe for concurrent use.
type Buffer struct {
	head []byte
	// tail starts to fill when head is full. Once it is full too it is a ring, whose oldest byte is at tailStart.
	tail      []byte
	tailStart int

	omitted int64 // bytes that were dropped between head and tail
	written int64
	screen  screenTracker
	label   int // see [Buffer.SetLabel]
}

// Write adds output, which may be split into chunks anywhere. It never fails.
func (b *Buffer) Write(p []byte) (int, error) {
	b.written += int64(len(p))
	for rest := p; len(rest) > 0; {
		onMainScreen := !b.screen.alternate
		n := b.screen.scanToSwitch(rest)
		if onMainScreen {
			b.keep(rest[:n])
		}
		rest = rest[n:]
	}
	return len(p), nil
}

// keep stores bytes in the head, then in the tail, and then over the oldest bytes of the tail.
func (b *Buffer) keep(p []byte) {
	b.head, p = fill(b.head, p)
	b.tail, p = fill(b.tail, p)
	b.omitted += int64(len(p))
	for len(p) > 0 {
		n := copy(b.tail[b.tailStart:], p)
		b.tailStart = (b.tailStart + n) % maxEndBytes
		p = p[n:]
	}
}

// fill appends to one end as much of p as it has room for, and returns the rest of p.
func fill(end, p []byte) (filled, rest []byte) {
	n := min(maxEndBytes-len(end), len(p))
	return append(end, p[:n]...), p[n:]
}

// Append adds the output in another buffer, which came after the output in this one.
func (b *Buffer) Append(other *Buffer) {
	// If the other buffer has dropped its middle, both of its ends are full. Its head then fills ours and its tail
	// replaces ours, so there is still only one gap.
	b.keep(other.head)
	b.keep(other.tail[other.tailStart:])
	b.keep(other.tail[:other.tailStart])
	b.omitted += other.omitted
	b.written += other.written
}

// Take moves the output so far to a new buffer. This one still knows whether the alternate screen is on.
func (b *Buffer) Take() *Buffer {
	taken := *b
	*b = Buffer{screen: taken.screen}
	return &taken
}

// Len returns the number of bytes that were written, including those that are not kept.
func (b *Buffer) Len() int64 { return b.written }

// Text returns the output as the plain text that stayed on the terminal. If the middle was dropped, a line such as
// "[123456 bytes are left out]" stands in its place.
func (b *Buffer) Text() string { return b.snapshot().text() }

// snapshot returns a copy of what is kept, in order.
func (b *Buffer) snapshot() ends {
	older, newer := b.tail[b.tailStart:], b.tail[:b.tailStart]
	if b.omitted == 0 {
		return ends{head: slices.Concat(b.head, older, newer), label: b.label}
	}
	return ends{head: slices.Clone(b.head), tail: slices.Concat(older, newer), omitted: b.omitted, label: b.label}
}

// An encoded Buffer is its counts of written and omitted bytes, eight bytes each, followed by the head and the tail.
const (
	countSize  = 8
	headerSize = 2 * countSize

	// MaxEncodedSize is the most that [Buffer.Encode] returns.
	MaxEncodedSize = headerSize + 2*maxEndBytes
)

// Encode returns the buffer in the form that [Decode] reads, for sending to another process.
func (b *Buffer) Encode() []byte {
	header := binary.BigEndian.AppendUint64(nil, uint64(b.written))
	header = binary.BigEndian.AppendUint64(header, uint64(b.omitted))
	return slices.Concat(header, b.head, b.tail[b.tailStart:], b.tail[:b.tailStart])
}

// Decode returns the buffer that [Buffer.Encode] was called on.
func Decode(data []byte) (*Buffer, error) {
	if len(data) < headerSize {
		return nil, errors.New("the encoded output is too short")
	}
	b := &Buffer{
		written: int64(binary.BigEndian.Uint64(data)),
		omitted: int64(binary.BigEndian.Uint64(data[countSize:])),
	}
	b.keep(data[headerSize:])
	return b, nil
}
