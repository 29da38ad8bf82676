// Package transcript remembers recent command lines together with what they printed. It is in memory only.
//
// Start at [Transcript], which holds an [Entry] for each line. While a line runs, its raw output is collected in a
// [Buffer], which keeps the start and the end of it and leaves out what full-screen programs draw.
package transcript

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"copsh/internal/secret"
)

// The limits on a transcript. The oldest entries are dropped to stay within both.
const (
	maxEntries    = 200
	maxTotalBytes = 32 << 20
)

// Kind says where a line came from.
type Kind int

// The kinds of line.
const (
	// Command is a line that the user typed, or chose from a menu.
	Command Kind = iota
	// Question is a line for the model. Its output is the answer.
	Question
	// ByAgent is a command that the agent ran in its own terminal.
	ByAgent
)

// Withheld takes the place of the output of a line that prints secrets.
const Withheld = "[the output is withheld, since this command prints secrets]"

// Entry is a command line that has finished.
type Entry struct {
	// Number counts the entries of a transcript from 1. It stays the same when older entries are dropped.
	Number int
	// Line is what was run, and Dir is the directory in which it started.
	Line, Dir      string
	Status         int
	Started, Ended time.Time
	Kind           Kind
	// PrintsSecrets is set if a command of the line is one that prints secrets, as env does.
	PrintsSecrets bool
	// HiddenStatus is that of a first command whose failure a pipeline has hidden, as in `make | tail`, or else 0.
	HiddenStatus int

	output ends
	// rewrite, if set, changes what SharedOutput returns.
	rewrite func(output string) string
}

// TellingStatus is the status that says whether the line did its work.
func (e Entry) TellingStatus() int { return cmp.Or(e.Status, e.HiddenStatus) }

// Output returns what the line printed, as [Buffer.Text] does. The output is converted at each call and not when
// the entry is added, since most of it is never asked for.
func (e Entry) Output() string { return e.output.text() }

// SharedOutput is Output for anyone but the user. The caller still has to mask it, with [Transcript.Secrets].
func (e Entry) SharedOutput() string {
	if e.PrintsSecrets {
		return Withheld
	}
	if e.rewrite != nil {
		return e.rewrite(e.Output())
	}
	return e.Output()
}

// WithSharedOutput returns an entry whose shared output first passes through a function.
func (e Entry) WithSharedOutput(rewrite func(output string) string) Entry {
	e.rewrite = rewrite
	return e
}

// size returns the bytes that count towards maxTotalBytes.
func (e Entry) size() int {
	return len(e.Line) + len(e.Dir) + len(e.output.head) + len(e.output.tail)
}

// Transcript holds the last 200 entries, within 32 MiB. The zero value is ready, and is safe for concurrent use.
type Transcript struct {
	mu         sync.Mutex
	entries    []Entry // oldest first
	totalBytes int
	lastNumber int
	secrets    secret.Masker
}

// LearnSecrets remembers the values that a masker knows. An old line may show a secret of another directory, or one
// whose variable has been unset since.
func (t *Transcript) LearnSecrets(masker *secret.Masker) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.secrets.Inherit(masker)
}

// Secrets returns a new masker that hides all that LearnSecrets has been told.
func (t *Transcript) Secrets() *secret.Masker {
	t.mu.Lock()
	defer t.mu.Unlock()
	masker := &secret.Masker{}
	masker.Inherit(&t.secrets)
	return masker
}

// Add numbers an entry, keeps it with a copy of its output, and returns it. The output is nil if none was captured.
// A line that is by itself too large for the transcript is not kept, and displaces nothing.
func (t *Transcript) Add(e Entry, output *Buffer) Entry {
	e.output = ends{}
	if output != nil {
		e.output = output.snapshot()
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	t.lastNumber++
	e.Number = t.lastNumber
	if e.size() > maxTotalBytes {
		return e
	}
	t.entries = append(t.entries, e)
	t.totalBytes += e.size()
	for len(t.entries) > maxEntries || t.totalBytes > maxTotalBytes {
		t.dropOldest()
	}
	return e
}

func (t *Transcript) dropOldest() {
	t.totalBytes -= t.entries[0].size()
	// The array behind the slice would otherwise keep the output from being freed.
	t.entries[0] = Entry{}
	t.entries = t.entries[1:]
}

// Entries returns a copy of the entries, oldest first.
func (t *Transcript) Entries() []Entry {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.entries)
}
