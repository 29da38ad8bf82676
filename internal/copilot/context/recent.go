package context

import (
	"fmt"
	"slices"
	"strings"

	"copsh/internal/copilot/transcript"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// The limits on what is told of the transcript.
const (
	maxRecentLines = 15
	maxAgentLines  = 8
	maxLineChars   = 300
	// freshLines is how many of the last lines count as what has just happened.
	freshLines = 3

	maxOutputBytes = 4000
	// outputWindow is how much of each end of an output is read. It is well above what is sent, so that a secret
	// which lies across the cut is masked whole.
	outputWindow = 12 << 10
)

// recentLines is what a briefing picks from the transcript.
type recentLines struct {
	situation Situation
	// all has no questions, since one that went to another model, or was never sent, is not for this one.
	all []transcript.Entry
	// latest is the latest line that failed, and named an earlier one that the topic names. Both may be nil.
	latest, named *pastFailure
}

func newRecentLines(s Situation) recentLines {
	isQuestion := func(e transcript.Entry) bool { return e.Kind == transcript.Question || talksToModel(e.Line) }
	r := recentLines{situation: s, all: slices.DeleteFunc(slices.Clone(s.Lines), isQuestion)}
	if s.Reported == nil {
		r.latest = r.latestFailure()
		r.named = r.namedFailure()
	}
	return r
}

// subject returns the failure that the request is most likely about, or nil.
func (r recentLines) subject() *pastFailure {
	switch {
	case r.situation.Reported != nil:
		return &pastFailure{details: *r.situation.Reported}
	case r.named != nil:
		return r.named
	case r.latest != nil && r.latest.isCurrent:
		return r.latest
	}
	return nil
}

// talksToModel reports whether a line is one such as `copsh ask why`, whose output is a model's words.
func talksToModel(line string) bool {
	command := cmdline.Command{Args: strings.Fields(line)}
	return command.Is("copsh") && slices.Contains([]string{"ask", "explain", "chat", "agent"}, command.Arg(1))
}

// isFresh reports whether a line is among the last few.
func (r recentLines) isFresh(entry transcript.Entry) bool {
	hasNumber := func(e transcript.Entry) bool { return e.Number == entry.Number }
	return slices.ContainsFunc(last(r.all, freshLines), hasNumber)
}

// texts returns the lines that a question most likely refers to.
func (r recentLines) texts() []string {
	var texts []string
	if failure := r.subject(); failure != nil {
		texts = append(texts, failure.details.Line)
	}
	if len(r.all) > 0 {
		texts = append(texts, r.all[len(r.all)-1].Line)
	}
	return texts
}

// recentParts describes the user's lines, the last output, the failures and the agent's commands.
func (b Builder) recentParts(r recentLines) []part {
	isByAgent := func(e transcript.Entry) bool { return e.Kind == transcript.ByAgent }
	isByUser := func(e transcript.Entry) bool { return !isByAgent(e) }
	byUser := last(slices.DeleteFunc(slices.Clone(r.all), isByAgent), maxRecentLines)
	byAgent := last(slices.DeleteFunc(slices.Clone(last(r.all, maxRecentLines)), isByUser), maxAgentLines)

	linesName := fmt.Sprintf("%d recent lines", len(byUser))
	if len(byUser) == 1 {
		linesName = "last line"
	}
	list := b.listPart(linesName, "The user's recent commands, oldest first:\n", byUser, r.situation)
	// Otherwise "why did that fail" would seem to be about an earlier line.
	if r.situation.LastIsLeftOut && list.text != "" {
		list.text += "(The last command is private, and is not shown.)\n"
	}
	return slices.Concat(
		[]part{list, b.lastOutputPart(r)},
		b.failureParts(r, r.latest, "latest failure", "The latest failure"),
		b.failureParts(r, r.named, "earlier failure", "An earlier failure"),
		[]part{b.listPart("agent's commands", "What the agent ran last, oldest first:\n", byAgent, r.situation)},
	)
}

func (b Builder) listPart(name, heading string, entries []transcript.Entry, s Situation) part {
	if len(entries) == 0 {
		return part{}
	}
	var text strings.Builder
	for _, entry := range entries {
		fmt.Fprintf(&text, "$ %s  [%s]\n", b.shortLine(entry.Line), b.ending(entry, s))
	}
	return part{name: name, heading: heading, text: text.String(), floor: 800, ceiling: 2000, shorten: keepLastLines}
}

// shortLine masks a command line, and then shortens it.
func (b Builder) shortLine(line string) string {
	return Clip(b.keepStart(strings.TrimSpace(line), maxCommandLine), maxLineChars)
}

// ending returns a text such as "exit 2", or "exit 0, in ~/api" for a line that started in another directory.
func (b Builder) ending(entry transcript.Entry, s Situation) string {
	ending := fmt.Sprintf("exit %d", entry.Status)
	if entry.TellingStatus() != entry.Status {
		ending += fmt.Sprintf(", but %d from the first command of the pipeline", entry.TellingStatus())
	}
	if entry.Dir == string(s.Here.Dir) {
		return ending
	}
	dir := workdir.AbbreviateHome(entry.Dir, s.Shell.Get("HOME"))
	return ending + ", in " + b.shortLine(dir)
}

// lastOutputPart has the output of the last line. It looks past a line or two that printed nothing, as cd does.
func (b Builder) lastOutputPart(r recentLines) part {
	if r.situation.Reported != nil {
		return part{}
	}
	fresh := last(r.all, freshLines)
	for i, entry := range slices.Backward(fresh) {
		// The output of a failure has its own part, for as long as it matters.
		isLatestFailure := r.latest != nil && entry.Number == r.latest.entry.Number
		isEarlierFailure := entry.TellingStatus() != 0 && i < len(fresh)-1
		if isLatestFailure || isEarlierFailure {
			break
		}
		output := entry.SharedEnds(outputWindow)
		if strings.TrimSpace(output) != "" {
			return outputPart("last output", "Output of `"+b.shortLine(entry.Line)+"`:\n", output)
		}
	}
	return part{}
}

func outputPart(name, heading, output string) part {
	return part{name: name, heading: heading, text: output, floor: 1500, ceiling: maxOutputBytes, shorten: keepBothEnds}
}
