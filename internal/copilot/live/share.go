package live

import (
	"errors"
	"slices"
	"strings"
	"time"

	"copsh/internal/copilot/transcript"
)

// hiddenLine takes the place of a private or deleted line in the output of another.
const hiddenLine = "[private line]"

// Line is a line of a running shell for anyone but the user. Its text is masked. Its directory is not, since the
// caller needs that to find files, and has to pass it through [Shell.Mask] before showing it.
type Line struct {
	// Number counts the lines of the shell.
	Number    int
	Text, Dir string
	Started   time.Time
	// Running is set until it has a Status and has Ended.
	Running bool
	Status  int
	Ended   time.Time
	// StoreID is its row in the stored history, or 0.
	StoreID int64
	// Reprints is set if it has called copsh output.
	Reprints bool
}

// sharedLines returns the lines that may be served, the oldest first.
func (b *Board) sharedLines() []Line {
	masker := b.transcript.Secrets()
	var shared []Line
	for _, l := range b.servedLines() {
		entry, finished := b.transcript.Labelled(l.number)
		if !finished && l.Progress == nil {
			continue
		}
		shared = append(shared, Line{
			Number:   l.number,
			Text:     masker.Mask(l.Text),
			Dir:      l.Dir,
			Started:  l.started,
			Running:  !finished,
			Status:   entry.Status,
			Ended:    entry.Ended,
			StoreID:  l.StoreID,
			Reprints: l.reprints,
		})
	}
	return shared
}

// servedLines returns copies, so that the slow work on them keeps nobody waiting for the lock.
func (b *Board) servedLines() []line {
	b.mu.Lock()
	defer b.mu.Unlock()
	var served []line
	for _, l := range b.lines {
		if l.isServed() {
			served = append(served, *l)
		}
	}
	return served
}

func (b *Board) servedLine(number int) (line, bool) {
	served := b.servedLines()
	i := slices.IndexFunc(served, func(l line) bool { return l.number == number })
	if i < 0 {
		return line{}, false
	}
	return served[i], true
}

// sharedOutput returns all that a line has printed, masked, or a remark that says why that is withheld.
func (b *Board) sharedOutput(number int) (string, error) {
	if !b.captures {
		return "", errors.New("the shell that ran this line does not capture output")
	}
	output, found := b.unmaskedOutput(number)
	// A running line may have become unfit to serve just before it printed what has been read, so this comes second.
	l, isServed := b.servedLine(number)
	if !found || !isServed {
		return "", errors.New("the shell no longer holds this line")
	}
	return b.transcript.Secrets().Mask(b.shown(l, output)), nil
}

// shown returns what may be shown of a line's output, or a remark that says why that is withheld.
func (b *Board) shown(l line, output string) string {
	switch {
	case l.withheld != "":
		return "[the output is withheld, since " + string(l.withheld) + "]"
	case l.printsSecrets:
		return transcript.Withheld
	}
	return b.withoutHiddenLines(output)
}

func (b *Board) unmaskedOutput(number int) (output string, found bool) {
	// The line is looked up before its entry, since it gives up its Progress only once it has an entry.
	l, isServed := b.servedLine(number)
	if entry, finished := b.transcript.Labelled(number); finished {
		return entry.SharedOutput(), true
	}
	if !isServed || l.Progress == nil {
		return "", false
	}
	soFar := l.Progress.OutputSoFar()
	if l.Progress.PrintsSecrets() {
		return transcript.Withheld, true
	}
	// An unfinished row may end in half of a secret, which masking would not recognise.
	text := soFar.Text()
	return text[:strings.LastIndexByte(text, '\n')+1], true
}

func (b *Board) withoutHiddenLines(output string) string {
	b.mu.Lock()
	hidden := slices.Clone(b.hiddenTexts)
	b.mu.Unlock()
	// One line may be a part of another, so the longest goes first.
	slices.SortFunc(hidden, func(a, b string) int { return len(b) - len(a) })
	for _, text := range hidden {
		output = strings.ReplaceAll(output, text, hiddenLine)
	}
	return output
}

// mask hides the shell's secrets in texts that come from elsewhere.
func (b *Board) mask(texts []string) []string {
	masker := b.transcript.Secrets()
	masked := make([]string, len(texts))
	for i, text := range texts {
		masked[i] = masker.Mask(text)
	}
	return masked
}
