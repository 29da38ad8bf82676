package checkpoint

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
)

// Journals and records are made of frames: the length of the payload and its checksum in four bytes each, and then the
// payload. That is a series of numbers and texts. A text may hold any bytes, as a file's name may.
const frameHeaderBytes = 8

// maxItemEstimate limits the room that is set aside for each item of a list.
const maxItemEstimate = 256

// A coder either writes the values that it is shown or reads into them, so one list of fields serves both ways.
type coder struct {
	data    []byte
	reading bool
	failed  bool
}

// encodeFrame returns a frame with the values that fields shows to a coder.
func encodeFrame(fields func(*coder)) []byte {
	c := &coder{data: make([]byte, frameHeaderBytes)}
	fields(c)
	payload := c.data[frameHeaderBytes:]
	binary.BigEndian.PutUint32(c.data, uint32(len(payload)))
	binary.BigEndian.PutUint32(c.data[4:], crc32.ChecksumIEEE(payload))
	return c.data
}

// decodeFrame reads the frame at the start of some data, and returns its length. That is 0 if it is cut off or damaged.
func decodeFrame(data []byte, fields func(*coder)) int {
	if len(data) < frameHeaderBytes {
		return 0
	}
	end := frameHeaderBytes + int(binary.BigEndian.Uint32(data))
	if end > len(data) || crc32.ChecksumIEEE(data[frameHeaderBytes:end]) != binary.BigEndian.Uint32(data[4:]) {
		return 0
	}
	c := &coder{data: data[frameHeaderBytes:end], reading: true}
	fields(c)
	if c.failed {
		return 0
	}
	return end
}

func codeNumber[N ~int | ~int64](c *coder, n *N) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*n))
		return
	}
	value, length := binary.Varint(c.data)
	c.failed = c.failed || length <= 0
	c.data = c.data[max(length, 0):]
	*n = N(value)
}

// codeLength is codeNumber for the length of something that follows.
func codeLength(c *coder, length int) int {
	codeNumber(c, &length)
	if c.reading && (length < 0 || length > len(c.data)) {
		c.failed = true
		return 0
	}
	return length
}

func codeText(c *coder, text *string) {
	length := codeLength(c, len(*text))
	if !c.reading {
		c.data = append(c.data, *text...)
		return
	}
	*text = string(c.data[:length])
	c.data = c.data[length:]
}

// codeFlags stores some flags in one number.
func codeFlags(c *coder, flags ...*bool) {
	bits := 0
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	codeNumber(c, &bits)
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
}

func codeList[T any](c *coder, list *[]T, codeItem func(*coder, *T)) {
	length := codeLength(c, len(*list))
	if c.reading {
		*list = make([]T, length)
	}
	for i := range *list {
		start := len(c.data)
		codeItem(c, &(*list)[i])
		// The other items are likely to be as long, and growing step by step would copy megabytes.
		if i == 1 && !c.reading {
			c.data = slices.Grow(c.data, 2*length*min(len(c.data)-start, maxItemEstimate))
		}
	}
}

func codeFile(c *coder, f *file) {
	for _, n := range [...]*int64{&f.mode, &f.Size, &f.Modified, &f.Changed, &f.user, &f.group, &f.device, &f.inode} {
		codeNumber(c, n)
	}
	codeText(c, &f.link)
	codeText(c, &f.hash)
}

func codeUnsaved(c *coder, u *Unsaved) {
	codeText(c, &u.Path)
	codeNumber(c, &u.Reason)
}
