package transcript

import "slices"

// SetLabel gives an output a number other than 0, by which [Transcript.Labelled] finds the entry that it ends up in.
func (b *Buffer) SetLabel(label int) { b.label = label }

// Label returns the label of an entry's output, or 0.
func (e Entry) Label() int { return e.output.label }

// Labelled returns the entry whose output has a label.
func (t *Transcript) Labelled(label int) (entry Entry, found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range slices.Backward(t.entries) {
		if e.output.label == label {
			return e, true
		}
	}
	return Entry{}, false
}

// Forget drops every entry of a line.
func (t *Transcript) Forget(line string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.entries = slices.DeleteFunc(t.entries, func(e Entry) bool { return e.Line == line })
	t.totalBytes = 0
	for _, e := range t.entries {
		t.totalBytes += e.size()
	}
}

// IsCut reports whether the middle of the output was dropped.
func (e Entry) IsCut() bool { return e.output.omitted > 0 }
