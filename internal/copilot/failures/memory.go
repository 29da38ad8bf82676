// Package failures remembers failures with their fixes, and how things stood when a command last succeeded.
//
// Start at [Memory]. A failure becomes an [Incident], whose signature (shape.go) is the same each time that the error
// occurs, whatever its paths, times and pids. [Memory.Recall] then finds the fix that was saved for it.
// changes.go answers "what has changed since this worked?". lessons.go keeps the fixes that the user has found, with
// the conditions (conditions.go) under which to warn of their failures. Secrets are masked before anything is stored.
package failures

import (
	"cmp"
	"slices"
	"time"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/store"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// busyTimeout is how long to wait for another shell's write. It is short, since the user is waiting too and little is
// lost by giving up.
const busyTimeout = 200 * time.Millisecond

// Memory is what copsh remembers of failures, across shells.
type Memory struct {
	store *store.Store
}

// Open opens the memory in the store of a directory.
func Open(dir string) (*Memory, error) {
	s, err := store.Open(dir, busyTimeout)
	if err != nil {
		return nil, err
	}
	return &Memory{store: s}, nil
}

// Close closes the store.
func (m *Memory) Close() error { return m.store.Close() }

// Failures returns the stored failures that have a signature, or all for "", the latest first.
func (m *Memory) Failures(signature string) ([]store.Failure, error) {
	return m.store.Failures(signature)
}

// Forget removes all that is remembered. The history stays.
func (m *Memory) Forget() error { return m.store.Forget() }

// NeverCorrect records that the user never wants a command's name to be corrected.
func (m *Memory) NeverCorrect(word string) error { return m.store.NeverCorrect(word) }

// NeverCorrected returns the names that are never to be corrected, with spaces between them.
func (m *Memory) NeverCorrected() (string, error) { return m.store.NeverCorrected() }

// Recall adds the saved fix for the same error to a diagnosis, if there is one that still applies. One that has
// worked comes first. Any other keeps the place that a rule gives it, or else comes last.
//
// It also loads the saved fix into the incident, so call it before the methods that store something.
func (m *Memory) Recall(incident *Incident, d rule.Diagnosis) (rule.Diagnosis, error) {
	stored, err := m.store.Failures(incident.record.Signature)
	if len(stored) == 0 {
		return d, err
	}
	earlier := stored[0]
	incident.record.Remedy = earlier.Remedy
	saved := RemedyOf(earlier)
	line := incident.adapt(saved)
	if line == "" {
		return d, nil
	}
	ruleIndex := slices.IndexFunc(d.Fixes, func(fix rule.Fix) bool { return fix.Command == line })
	if ruleIndex < 0 && !isStillValid(saved, line, incident.record) {
		return d, nil
	}

	recalled := rule.Fix{
		Command: line, Why: saved.Why, Source: rule.FromMemory,
		Verified: saved.Verified, Explanation: saved.Explanation, IsUsers: saved.Source == rule.FromUser,
	}
	switch {
	case saved.Verified:
		d.Fixes = slices.Insert(d.Fixes, 0, recalled)
	case ruleIndex < 0:
		d.Fixes = append(d.Fixes, recalled)
	case !d.Fixes[ruleIndex].IsUsers:
		d.Fixes[ruleIndex] = recalled
	}
	d.Cause = cmp.Or(d.Cause, earlier.Cause)
	if saved.Source == rule.FromModel {
		d.Cause = cmp.Or(d.Cause, saved.Why)
	}
	return d, nil
}

// isStillValid reports whether a saved fix is good for a failure, where no rule offers it now.
func isStillValid(saved Remedy, line string, failure store.Failure) bool {
	isSameDir := saved.Dir == failure.Dir
	switch saved.Source {
	case rule.FromRule:
		// Rules look at the project as it is, so the fix must have worked in this very directory, and must not kill
		// a pid that is long out of date, or enter a directory that has gone.
		return saved.Verified && isSameDir && !plaintext.Mentions(line, "kill") && !entersOtherDir(line, failure.Line)
	case rule.FromUser:
		// Without any output, a failure somewhere else may well be another.
		return isSameDir || (failure.Output != "" && appliesIn(line, workdir.Dir(failure.Dir)))
	}
	return true
}

// entersOtherDir reports whether a fix gives another directory to the cd that a failed line starts with.
func entersOtherDir(fix, failed string) bool {
	fixCalls, failedCalls := cmdline.Calls(fix), cmdline.Calls(failed)
	if len(fixCalls) == 0 || len(failedCalls) == 0 {
		return false
	}
	cd := cmdline.Command{Args: failedCalls[0]}
	return cd.Is("cd", "pushd") && slices.Index(fixCalls[0], cd.Arg(0)) == 0 && !slices.Equal(fixCalls[0], cd.Args)
}

// RecordFailure stores a failure with its cause and its best fix. That fix does not replace one that has worked, nor a
// model's, which cost a request. An edit is never stored: it has a file's text in it, and fits only that one state.
func (m *Memory) RecordFailure(incident *Incident, d rule.Diagnosis) error {
	incident.record.Cause = incident.masker.Mask(d.Cause)
	saved := RemedyOf(incident.record)
	keepSaved := saved.Verified || saved.Source == rule.FromModel
	if !keepSaved && len(d.Fixes) > 0 && d.Fixes[0].Source != rule.FromMemory && d.Fixes[0].Edit == nil {
		incident.record.Remedy = incident.encodeRemedy(d.Fixes[0])
	}
	return m.store.RecordFailure(incident.record)
}

// SaveModelFix stores a model's fix, so that the same error needs no other request. It does not replace one that has
// worked.
func (m *Memory) SaveModelFix(incident *Incident, fix rule.Fix) error {
	if RemedyOf(incident.record).Verified {
		return nil
	}
	incident.record.Remedy = incident.encodeRemedy(fix)
	return m.store.SetRemedy(incident.record.Signature, incident.record.Remedy)
}

// RecordOutcome stores how a fix ended. One that worked is saved as verified. If it was the saved one that failed, that
// is forgotten.
func (m *Memory) RecordOutcome(incident *Incident, fix rule.Fix, worked bool) error {
	saved := RemedyOf(incident.record)
	wasRecalled := fix.Source == rule.FromMemory
	if worked {
		fix.Verified = true
		if wasRecalled {
			fix.Source = rule.Either(fix.IsUsers, rule.FromUser, saved.Source)
		}
		return m.store.SetRemedy(incident.record.Signature, incident.encodeRemedy(fix))
	}
	if wasRecalled || incident.adapt(saved) == incident.masker.Mask(fix.Command) {
		return m.store.SetRemedy(incident.record.Signature, "")
	}
	return nil
}
