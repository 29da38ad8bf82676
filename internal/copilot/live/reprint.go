package live

import (
	"errors"
	"fmt"
	"slices"
)

// Reprint is the output of a line for the user, and so is not masked.
type Reprint struct {
	Text string
	// IsCut is set if the middle of the output was dropped.
	IsCut bool
	// PrintsSecrets is set if the line is one that prints secrets.
	PrintsSecrets bool
}

// Reprint returns what the nth last line printed. group is the caller's process group, or 0 inside the shell.
//
// The count starts before the caller's own line, which may be over if the caller is a background job. That line is
// never counted from then on, even if this call fails, so that the same n gives the same output next time.
func (b *Board) Reprint(n, group int) (Reprint, error) {
	source, err := b.chooseSource(n, group)
	if err != nil {
		return Reprint{}, err
	}
	entry, found := b.transcript.Labelled(source.number)
	if !found {
		return Reprint{}, errors.New("that line's output is no longer kept")
	}
	printsSecrets := entry.PrintsSecrets || source.printsSecrets
	if printsSecrets {
		b.changeRunning(func(l *line) { l.Progress.MarkPrintsSecrets() })
	}
	return Reprint{Text: entry.Output(), IsCut: entry.IsCut(), PrintsSecrets: printsSecrets}, nil
}

// chooseSource marks the caller's line, and returns a copy of the nth that counts before it.
func (b *Board) chooseSource(n, group int) (line, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.captures {
		return line{}, errors.New("this shell does not capture output; " +
			"that takes a terminal, and the settings capture and assist")
	}
	caller := b.running()
	if caller != nil {
		caller.withheld = showsOtherLine
	}
	if owner := b.jobOwners[group]; owner != nil {
		caller = owner
	}
	if caller != nil {
		caller.reprints = true
	}

	counted := 0
	for _, l := range slices.Backward(b.lines) {
		isLater := caller != nil && l.number > caller.number
		if isLater || !l.ended || l.reprints {
			continue
		}
		counted++
		if counted == n {
			return *l, l.whyNotKept()
		}
	}
	switch counted {
	case 0:
		return line{}, errors.New("no line has run in this shell yet")
	case 1:
		return line{}, fmt.Errorf("there is no line %d: only 1 is kept", n)
	}
	return line{}, fmt.Errorf("there is no line %d: only %d are kept", n, counted)
}

func (l *line) whyNotKept() error {
	switch {
	case l.Private:
		return errors.New("that line was private, so its output was not kept")
	case l.deleted:
		return errors.New("that line was deleted from the history, and its output with it")
	}
	return nil
}
