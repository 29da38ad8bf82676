package host

import "copsh/internal/copilot/transcript"

// recording is what one line prints on the terminal. The relay hands that over in pieces, and a new piece starts with
// each program of the line, so that a failure can be judged by its own output.
type recording struct {
	whole, last *transcript.Buffer
}

// record runs a line, and returns what it printed. One line may run inside another, as a fix does inside a question.
// Each then gets only its own output.
func (h *Host) record(run func()) *recording {
	outer := h.recording
	h.cutOutput()
	h.dropOutput()

	own := &recording{whole: &transcript.Buffer{}, last: &transcript.Buffer{}}
	h.recording = own
	defer func() { h.recording = outer }()
	run()
	h.cutOutput()
	return own
}

// cutOutput ends the current piece of output, and adds it to the line that is running.
func (h *Host) cutOutput() {
	if h.capture != nil && h.recording != nil {
		h.recording.last = h.capture.Take()
		h.recording.whole.Append(h.recording.last)
	}
}

// dropOutput forgets what has been printed since the last cut: the prompt, or copsh's own warnings.
func (h *Host) dropOutput() {
	if h.capture != nil {
		h.capture.Discard()
	}
}
