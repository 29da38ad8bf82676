package host

import (
	"sync"

	"copsh/internal/copilot"
	"copsh/internal/copilot/transcript"
	"copsh/interp"
	"copsh/shell/capture"
)

// recording is what one line prints on the terminal. The relay hands that over in pieces, and a new piece starts with
// each program of the line, so that a failure can be judged by its own output.
//
// It is also the line's [live.Progress], whose methods are called from other goroutines.
type recording struct {
	core *copilot.Copilot
	sh   *interp.Shell
	// marksBefore is the shell's count of commands that print secrets, as the line started.
	marksBefore int

	mu sync.Mutex
	// relay is nil unless the output that it holds is this line's.
	relay *capture.Client
	// whole is all of the output, and last is its latest piece.
	whole, last *transcript.Buffer
}

// record runs a line, and returns what it printed. One line may run inside another, as a fix does inside a question.
// Each then gets only its own output.
func (h *Host) record(sh *interp.Shell, line string, run func()) *recording {
	outer := h.recording
	outer.pause()
	h.discardOutput()

	own := &recording{
		core: h.core(sh), sh: sh, marksBefore: sh.Marks(),
		relay: h.capture, whole: &transcript.Buffer{}, last: &transcript.Buffer{},
	}
	h.recording = own
	lineEnded := h.postLine(sh, line, own)
	defer func() {
		own.pause()
		lineEnded()
		h.recording = outer
		outer.resume(h.capture)
	}()
	run()
	return own
}

// collectOutput ends the current piece of output, and adds it to the line that is running.
func (h *Host) collectOutput() {
	if r := h.recording; r != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.collect()
	}
}

// discardOutput forgets what has been printed since the last piece ended: the prompt, or copsh's own warnings.
func (h *Host) discardOutput() {
	if h.capture != nil {
		h.capture.Discard()
	}
}

// collect needs the lock.
func (r *recording) collect() {
	if r.relay != nil {
		r.last = r.relay.Take()
		r.whole.Append(r.last)
	}
}

// pause ends the current piece, and leaves what is printed after that to another line. r may be nil.
func (r *recording) pause() {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.collect()
	r.relay = nil
}

// resume undoes pause. r may be nil.
func (r *recording) resume(relay *capture.Client) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.relay = relay
}

func (r *recording) OutputSoFar() *transcript.Buffer {
	r.mu.Lock()
	defer r.mu.Unlock()
	soFar := &transcript.Buffer{}
	soFar.Append(r.whole)
	if r.relay != nil {
		soFar.Append(r.relay.Peek())
	}
	return soFar
}

func (r *recording) PrintsSecrets() bool { return r.sh.Marks() > r.marksBefore }

func (r *recording) MarkPrintsSecrets() { r.core.MarkPrintsSecrets() }
