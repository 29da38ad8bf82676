package transcript

// SharedEnds is [Entry.SharedOutput] for a reader who wants only the start and the end of a long output. It converts
// at most some bytes of each, so its cost does not grow with the output.
func (e Entry) SharedEnds(bytes int) string {
	e.output = e.output.shortened(bytes)
	return e.SharedOutput()
}

// shortened returns the output with at most some bytes at each end.
func (e ends) shortened(bytes int) ends {
	if e.omitted == 0 && len(e.head) <= 2*bytes {
		return e
	}
	total := int64(len(e.head)+len(e.tail)) + e.omitted
	tail := e.tail
	if e.omitted == 0 {
		tail = e.head
	}
	short := ends{head: e.head[:min(bytes, len(e.head))], tail: tail[max(len(tail)-bytes, 0):]}
	short.omitted = total - int64(len(short.head)+len(short.tail))
	return short
}

// LastNumber returns the number of the latest entry, or 0.
func (t *Transcript) LastNumber() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lastNumber
}
