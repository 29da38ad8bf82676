package tools

import (
	"time"
	"unicode/utf8"

	"copsh/internal/plaintext"
	"copsh/internal/store"
)

// maxCommandBytes is how much of a line's text is shown.
const maxCommandBytes = 2000

// record is a line as the tools show it.
type record struct {
	Line string `json:"line"`
	Dir  string `json:"dir,omitempty"`
	// Status is null if the line is running, or if it is not known how it ended.
	Status     *int      `json:"status"`
	Running    bool      `json:"running,omitempty"`
	Started    time.Time `json:"started,omitzero"`
	DurationMs *int64    `json:"duration_ms,omitempty"`
	// ID and Shell are set if a running shell holds the line's output.
	ID    string `json:"id,omitempty"`
	Shell int    `json:"shell_pid,omitempty"`
}

func heldRecord(h heldLine) record {
	r := record{
		Line: h.Text, Dir: h.Dir, Running: h.Running, Started: h.Started.Truncate(time.Millisecond),
		ID: h.id(), Shell: h.shell.PID,
	}
	if !h.Running {
		r.Status = new(h.Status)
		r.DurationMs = new(max(h.Ended.Sub(h.Started).Milliseconds(), 0))
	}
	return r
}

func storedRecord(run store.Entry) record {
	r := record{Line: run.Line, Dir: run.Dir}
	if run.StartedMs > 0 {
		r.Started = time.UnixMilli(run.StartedMs)
	}
	if run.HasStatus {
		r.Status = new(run.Status)
	}
	if run.HasDuration {
		r.DurationMs = new(run.DurationMs)
	}
	return r
}

func (r record) hasFailed() bool { return r.Status != nil && *r.Status != 0 }

// maskRecords masks the texts of some records, and removes any escape sequences from them.
func (v *view) maskRecords(records []record) error {
	var texts []unmasked
	for i := range records {
		r := &records[i]
		// An escape sequence inside a secret would hide that from masking, so those go first.
		r.Line = plaintext.Safe(r.Line)
		texts = append(texts, unmasked{text: &r.Line, dir: r.Dir}, unmasked{text: &r.Dir, dir: r.Dir})
	}
	return v.mask(texts)
}

// shorten cuts a text that has been masked down to some bytes, and marks the cut.
func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	for most > 0 && !utf8.RuneStart(text[most]) {
		most--
	}
	return text[:most] + " [cut]"
}
