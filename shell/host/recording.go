package host

import "copsh/internal/copilot/transcript"

// recording is what one line prints on the terminal. The relay hands that over in pieces, and a new piece starts with
// each program of the line, so that a failure can be judged by its own output.
type recording struct {
	// whole is all of the output, and last is its latest piece.
	whole, last *transcript.Buffer
}

// record runs a line, and returns what it printed. One line may run inside another, as a fix does inside a question.
// Each then gets only its own output.
func (h *Host) record(run func()) *recording {
	outer := h.recording
	h.collectOutput()
	h.discardOutput()

	own := &recording{whole: &transcript.Buffer{}, last: &transcript.Buffer{}}
	h.recording = own
	defer func() { h.recording = outer }()
	run()
	h.collectOutput()
	return own
}

// collectOutput ends the current piece of output, and adds it to the line that is running.
func (h *Host) collectOutput() {
	if h.capture != nil && h.recording != nil {
		h.recording.last = h.capture.Take()
		h.recording.whole.Append(h.recording.last)
	}
}

// discardOutput forgets what has been printed since the last piece ended: the prompt, or copsh's own warnings.
func (h *Host) discardOutput() {
	if h.capture != nil {
		h.capture.Discard()
	}
}
