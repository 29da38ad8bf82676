package context

import (
	"fmt"
	"slices"
	"strings"

	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/rule"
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
	// failed is the latest line that failed, and failure describes it. Both may be nil.
	failed  *transcript.Entry
	failure *rule.Failure
}

func newRecentLines(s Situation) recentLines {
	isQuestion := func(e transcript.Entry) bool { return e.Kind == transcript.Question || talksToModel(e.Line) }
	r := recentLines{situation: s, all: slices.DeleteFunc(slices.Clone(s.Lines), isQuestion), failure: s.Reported}
	if s.Reported == nil {
		r.failed, r.failure = r.latestFailure()
	}
	return r
}

// talksToModel reports whether a line is one such as `copsh ask why`, whose output is a model's words.
func talksToModel(line string) bool {
	command := cmdline.Command{Args: strings.Fields(line)}
	return command.Is("copsh") && slices.Contains([]string{"ask", "explain", "chat", "agent"}, command.Arg(1))
}

// latestFailure returns the latest line that has failed, unless the same line has passed since.
func (r recentLines) latestFailure() (*transcript.Entry, *rule.Failure) {
	for i, entry := range slices.Backward(r.all) {
		if entry.Status == 0 {
			continue
		}
		failure := r.failureOf(entry)
		if !repair.NeedsHelp(failure) {
			continue
		}
		hasPassed := func(later transcript.Entry) bool {
			return later.Status == 0 && later.Line == entry.Line && later.Dir == entry.Dir
		}
		if slices.ContainsFunc(r.all[i+1:], hasPassed) {
			return nil, nil
		}
		failure.Output = entry.SharedEnds(outputWindow)
		return &entry, &failure
	}
	return nil, nil
}

// failureOf describes a line as a failure, with only the very end of its output.
func (r recentLines) failureOf(entry transcript.Entry) rule.Failure {
	const enoughForLastLine = 200
	failure := rule.Failure{
		Command: r.situation.Here.In(entry.Dir),
		Shell:   r.situation.Shell,
		Line:    entry.Line,
		Status:  entry.Status,
		Output:  entry.SharedEnds(enoughForLastLine),
	}
	failure.Args = strings.Fields(entry.Line)
	step := r.situation.LastFailure
	if step != nil && step.Status == entry.Status && strings.HasSuffix(entry.Line, step.Line) {
		failure.Command = step.Command
	}
	return failure
}

// isFresh reports whether a line is among the last few.
func (r recentLines) isFresh(entry *transcript.Entry) bool {
	hasNumber := func(e transcript.Entry) bool { return e.Number == entry.Number }
	return slices.ContainsFunc(last(r.all, freshLines), hasNumber)
}

// texts returns the lines that a question most likely refers to.
func (r recentLines) texts() []string {
	var texts []string
	if r.failure != nil {
		texts = append(texts, r.failure.Line)
	}
	if len(r.all) > 0 {
		texts = append(texts, r.all[len(r.all)-1].Line)
	}
	return texts
}

// recentParts describes the user's lines, the last output, the latest failure and the agent's commands.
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
	return []part{
		list,
		b.lastOutputPart(r),
		b.failurePart(r),
		b.listPart("agent's commands", "What the agent ran last, oldest first:\n", byAgent, r.situation),
	}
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
		isLatestFailure := r.failed != nil && entry.Number == r.failed.Number
		isEarlierFailure := entry.Status != 0 && i < len(fresh)-1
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

func (b Builder) failurePart(r recentLines) part {
	if r.failed == nil {
		return part{}
	}
	title := "The latest failure"
	if !r.isFresh(r.failed) {
		title += ", some commands ago"
	}
	heading := fmt.Sprintf("%s: `%s` [%s]. ", title, b.shortLine(r.failed.Line), b.ending(*r.failed, r.situation))
	if strings.TrimSpace(r.failure.Output) == "" {
		return part{name: "latest failure", heading: heading + "No output was captured."}
	}
	p := outputPart("latest failure", heading+"Its output:\n", r.failure.Output)
	if !r.isFresh(r.failed) {
		p.ceiling = p.floor
	}
	return p
}

func outputPart(name, heading, output string) part {
	return part{name: name, heading: heading, text: output, floor: 1500, ceiling: maxOutputBytes, shorten: keepBothEnds}
}
