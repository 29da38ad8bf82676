package context

import (
	"fmt"
	"slices"
	"strings"

	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/rule"
	"copsh/internal/copilot/transcript"
)

// This file picks the failures that a briefing tells of, and describes them.

// pastFailure is a line of the transcript that has failed.
type pastFailure struct {
	entry transcript.Entry
	// details has both ends of the output.
	details rule.Failure
	// errorLines are from the part of a long output that lies between what is sent of its ends.
	errorLines string
	// isCurrent is set if the question may well be about it. Any other failure is told in brief, and with no source.
	isCurrent bool
}

// latestFailure returns the latest line that has failed, or nil if there is none or the same line has passed since.
func (r recentLines) latestFailure() *pastFailure {
	for i, entry := range slices.Backward(r.all) {
		if !r.hasFailed(entry) {
			continue
		}
		if r.hasPassedSince(i) {
			return nil
		}
		isAtHand := i == len(r.all)-1 || r.isFresh(entry) && entry.Dir == string(r.situation.Here.Dir)
		return r.describe(entry, isAtHand || isAboutFailure(r.situation.Topic))
	}
	return nil
}

// namedFailure returns an earlier failure that the topic has a word of, as "why do the tests fail" has of pytest. It
// returns nil if there is none, or if the topic names the latest failure too.
func (r recentLines) namedFailure() *pastFailure {
	if r.latest == nil || !isAboutFailure(r.situation.Topic) || namesLine(r.situation.Topic, r.latest.entry.Line) {
		return nil
	}
	for i := len(r.all) - 1; i >= max(len(r.all)-maxRecentLines, 0); i-- {
		entry := r.all[i]
		if namesLine(r.situation.Topic, entry.Line) && r.hasFailed(entry) && !r.hasPassedSince(i) {
			const isCurrent = true
			return r.describe(entry, isCurrent)
		}
	}
	return nil
}

// isAboutFailure reports whether a question has a word that is used of something that went wrong.
func isAboutFailure(topic string) bool {
	starts := strings.Fields("why fail err wrong broke break fix mend crash bug debug problem issue happen work pass")
	return slices.ContainsFunc(wordsOf(topic), func(word string) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(word, start) })
	})
}

// namesLine reports whether a telling word of a question is part of a command line.
func namesLine(topic, line string) bool {
	const minWordLength = 3
	untelling := strings.Fields("the that this why did does and not for with what how can now fix fail fails error")
	line = strings.ToLower(line)
	return slices.ContainsFunc(wordsOf(topic), func(word string) bool {
		// The word may be a plural.
		stem := strings.TrimSuffix(word, "s")
		return len(stem) >= minWordLength && !slices.Contains(untelling, word) && strings.Contains(line, stem)
	})
}

func (r recentLines) hasFailed(entry transcript.Entry) bool {
	return entry.TellingStatus() != 0 && repair.NeedsHelp(r.failureOf(entry))
}

// hasPassedSince reports whether the line at an index has later run again in the same directory, and has passed.
func (r recentLines) hasPassedSince(index int) bool {
	entry := r.all[index]
	return slices.ContainsFunc(r.all[index+1:], func(later transcript.Entry) bool {
		return later.TellingStatus() == 0 && later.Line == entry.Line && later.Dir == entry.Dir
	})
}

// failureOf describes a line as a failure, with only the very end of its output.
func (r recentLines) failureOf(entry transcript.Entry) rule.Failure {
	const enoughForLastLine = 200
	failure := rule.Failure{
		Command: r.situation.Here.In(entry.Dir),
		Shell:   r.situation.Shell,
		Line:    entry.Line,
		Status:  entry.TellingStatus(),
		Output:  entry.SharedEnds(enoughForLastLine),
	}
	failure.Args = strings.Fields(entry.Line)
	step := r.situation.LastFailure
	if step != nil && step.Status == entry.Status && strings.HasSuffix(entry.Line, step.Line) {
		failure.Command = step.Command
	}
	return failure
}

func (r recentLines) describe(entry transcript.Entry, isCurrent bool) *pastFailure {
	// searchedBytes is how much of each end of the output is searched for errors.
	const searchedBytes = 128 << 10
	f := &pastFailure{entry: entry, details: r.failureOf(entry), isCurrent: isCurrent}
	f.details.Output = entry.SharedEnds(outputWindow)
	if isCurrent && len(f.details.Output) > maxOutputBytes {
		f.errorLines = errorLinesIn(middleOf(entry.SharedEnds(searchedBytes), maxOutputBytes))
	}
	return f
}

// errorLinesIn returns the first few different lines of an output that look like errors. It takes only whole lines,
// since a secret that has been cut could not be masked.
func errorLinesIn(output string) string {
	const maxLines, maxLineBytes = 8, 300
	marks := []string{"error:", "Error:", "ERROR", "error[", "error TS", "fatal:", "FAIL", "panic", "Exception", "***"}
	var found []string
	for line := range strings.Lines(output) {
		hasMark := func(mark string) bool { return strings.Contains(line, mark) }
		if len(line) <= maxLineBytes && slices.ContainsFunc(marks, hasMark) && !slices.Contains(found, line) {
			found = append(found, line)
		}
		if len(found) == maxLines {
			break
		}
	}
	return strings.Join(found, "")
}

// failureParts describes a failure, which may be nil. The name is for the user, and the title for the model.
func (b Builder) failureParts(r recentLines, f *pastFailure, name, title string) []part {
	const briefBytes = 400
	if f == nil {
		return nil
	}
	if !r.isFresh(f.entry) {
		title += ", some commands ago"
	}
	heading := fmt.Sprintf("%s: `%s` [%s]. ", title, b.shortLine(f.entry.Line), b.ending(f.entry, r.situation))
	if strings.TrimSpace(f.details.Output) == "" {
		return []part{{name: name, heading: heading + "No output was captured."}}
	}
	output := outputPart(name, heading+"Its output:\n", f.details.Output)
	if !f.isCurrent {
		output.floor, output.ceiling = briefBytes, briefBytes
	}
	if f.errorLines == "" {
		return []part{output}
	}
	const errorsHeading = "Lines from the middle of that output that look like errors:\n"
	return []part{output, {name: name, heading: errorsHeading, text: f.errorLines, floor: 600, ceiling: 1500}}
}
