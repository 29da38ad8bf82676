// Package failures remembers failures with their fixes, and how things stood when a command last succeeded.
// Secrets are masked before anything is stored.
package failures

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/store"
)

// patience is short, since the user is waiting and little is lost.
const patience = 200 * time.Millisecond

// keptOutput is how many bytes of the end of an output are stored.
const keptOutput = 8000

// Memory is an open store.
type Memory struct{ *store.Store }

// Open opens the memory in a directory.
func Open(dir string) (*Memory, error) {
	s, err := store.Open(dir, patience)
	if err != nil {
		return nil, err
	}
	return &Memory{s}, nil
}

// Remedy is a fix as it is stored, with what it was found for.
type Remedy struct {
	Command     string   `json:"command"`
	Why         string   `json:"why"`
	Source      string   `json:"source"`
	Verified    bool     `json:"verified"`
	Dir         string   `json:"dir"`
	Particulars []string `json:"particulars"`
	Explanation string   `json:"explanation,omitempty"`
}

// RemedyOf returns that of a stored failure. Its Command is "" if there is none.
func RemedyOf(f store.Failure) (r Remedy) {
	_ = json.Unmarshal([]byte(f.Remedy), &r) // what cannot be read is no remedy
	return r
}

// Incident is a failure as the memory sees it.
type Incident struct {
	record store.Failure
	shape  shape
	mask   func(string) string
}

// Recognise prepares a failure for the memory.
func Recognise(f rule.Failure, mask func(string) string) *Incident {
	const considered = 64 << 10
	// The cut falls between lines, since half a secret would not be recognised.
	output := f.Output
	if len(output) > considered {
		_, output, _ = strings.Cut(output[len(output)-considered:], "\n")
	}
	line := mask(f.Line)
	output = mask(strings.TrimSpace(output))
	output = strings.ToValidUTF8(output[max(len(output)-keptOutput, 0):], "")
	i := &Incident{shape: shapeOf(line, output, f.Status), mask: mask}
	i.record = store.Failure{Signature: i.shape.signature, Line: line, Dir: string(f.Dir), Output: output, Status: f.Status}
	return i
}

func (i *Incident) remedy(f rule.Fix) string {
	r := Remedy{i.mask(f.Command), f.Why, f.Source, f.Verified, i.record.Dir, i.shape.particulars, i.mask(f.Explanation)}
	text, _ := json.Marshal(r) // text cannot fail
	return string(text)
}

// Recall returns a diagnosis with the saved fix for the same error, if there is one that still applies. It comes first,
// unless it is a model's that has yet to work.
func (m *Memory) Recall(i *Incident, d rule.Diagnosis) (rule.Diagnosis, error) {
	stored, err := m.Failures(i.record.Signature)
	if len(stored) == 0 {
		return d, err
	}
	i.record.Remedy = stored[0].Remedy
	r := RemedyOf(stored[0])
	line := i.shape.adapt(r.Command, r.Particulars)
	again := slices.ContainsFunc(d.Fixes, func(f rule.Fix) bool { return f.Command == line })
	// A rule looks at the project, and so knows better than a memory of another one, or of another day's process.
	if line == "" || r.Source == rule.FromRule && !again && (!r.Verified || r.Dir != i.record.Dir || plaintext.Mentions(line, "kill")) {
		return d, nil
	}
	recalled, at := rule.Fix{Command: line, Why: r.Why, Source: rule.FromMemory, Verified: r.Verified, Explanation: r.Explanation}, 0
	if d.Cause = cmp.Or(d.Cause, stored[0].Cause); recalled.IsUntried() && !again {
		at = len(d.Fixes)
	}
	if d.Fixes = slices.Insert(d.Fixes, at, recalled); r.Source == rule.FromModel {
		d.Cause = cmp.Or(d.Cause, r.Why)
	}
	return d, nil
}

// Note stores a diagnosis. A rule's fix replaces neither one that has worked nor a model's, which cost a request.
func (m *Memory) Note(i *Incident, d rule.Diagnosis) error {
	kept := RemedyOf(i.record).Verified || RemedyOf(i.record).Source == rule.FromModel
	if i.record.Cause = i.mask(d.Cause); len(d.Fixes) > 0 && d.Fixes[0].Source != rule.FromMemory && !kept {
		i.record.Remedy = i.remedy(d.Fixes[0])
	}
	return m.NoteFailure(i.record)
}

// Suggested stores a model's fix, so that the same error needs no other request. One that has worked is kept.
func (m *Memory) Suggested(i *Incident, f rule.Fix) error {
	if RemedyOf(i.record).Verified {
		return nil
	}
	i.record.Remedy = i.remedy(f)
	return m.SetRemedy(i.record.Signature, i.record.Remedy)
}

// Tried stores how a fix ended. One that failed is forgotten.
func (m *Memory) Tried(i *Incident, f rule.Fix, worked bool) error {
	saved, recalled := RemedyOf(i.record), f.Source == rule.FromMemory
	if recalled {
		f.Source = saved.Source
	}
	if f.Verified = worked; worked {
		return m.SetRemedy(i.record.Signature, i.remedy(f))
	}
	if recalled || i.shape.adapt(saved.Command, saved.Particulars) == i.mask(f.Command) {
		return m.SetRemedy(i.record.Signature, "")
	}
	return nil
}
