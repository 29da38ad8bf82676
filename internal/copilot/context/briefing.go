package context

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/copilot/transcript"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
)

// MaxBriefing is how many bytes a briefing has at most, which is about 3,000 tokens.
const MaxBriefing = 12000

// Shell is what a briefing asks of the shell.
type Shell interface {
	rule.Shell
	// Definition returns the text of the alias and of the function that have a name, or "" for either.
	Definition(name string) (alias, function string)
}

// Situation is what the shell knows at the moment when a model is asked something.
type Situation struct {
	// Topic is the question or the task. It decides which tools and files are worth naming.
	Topic string
	Here  cmdline.Command
	Shell Shell
	// Lines are the entries of the transcript, oldest first.
	Lines []transcript.Entry
	// LastIsLeftOut is set if the last line is not among them, since it was private.
	LastIsLeftOut bool
	// LastFailure, if set, is the command that made one of the lines fail. It may have run in another directory
	// than the line started in.
	LastFailure *rule.Failure
	// Reported, if set, is a failure that the request describes by itself. The briefing then has no output.
	Reported *rule.Failure
	// OmitsDirectory is for a request that lists the directory by itself. The folders in it are still listed.
	OmitsDirectory bool
}

// Briefing tells a model what the user has been doing, and where. The zero value tells nothing.
type Briefing struct {
	// Text is masked.
	Text string
	// Contents name its parts for the user, such as "3 recent lines" and "git".
	Contents []string
}

// part is one subject of a briefing.
type part struct {
	name string // for Briefing.Contents
	// heading is sent whole, and text is cut to fit.
	heading, text string
	// floor is how many bytes of the text are sent before any later part gets room, and ceiling is the most.
	floor, ceiling int
	// shorten is keepFirstLines, unless it is set.
	shorten func(text string, bytes int) string
}

const (
	briefingStart = "What the shell knows now. Use what helps, and ignore the rest.\n"
	// minPartBytes is the room below which a part that has to be cut is not worth sending.
	minPartBytes = 80
)

// Brief describes a situation in at most some bytes, with the most useful first. It says nothing without
// IncludeProject.
func (b Builder) Brief(s Situation, bytes int) Briefing {
	if !b.IncludeProject {
		return Briefing{}
	}
	versions := b.startVersions(s.Here)
	recent := newRecentLines(s)
	parts := slices.Concat(b.recentParts(recent), []part{
		{name: "directory", text: b.directory(s), floor: 600, ceiling: 1600},
		{name: "project", text: b.project(s.Here), floor: 900, ceiling: 2400},
		{name: "git", text: b.gitState(s.Here), floor: 900, ceiling: 1600},
		{name: "environment", text: activeEnvironment(s), floor: 300, ceiling: 600},
		{name: "system", text: system(s, recent.texts()) + versions.collect(), floor: 700, ceiling: 1200},
		{name: "source lines", text: b.sources(recent.subject(), s), floor: 2500, ceiling: 6500},
	})
	parts = slices.DeleteFunc(parts, func(p part) bool { return p.heading+p.text == "" })
	for i, p := range parts {
		parts[i].text = strings.Trim(b.Masker.Mask(plaintext.Safe(p.text)), "\n")
	}
	return assemble(parts, bytes)
}

// assemble joins the parts that fit in some bytes.
func assemble(parts []part, bytes int) Briefing {
	var briefing Briefing
	for i, room := range shareOut(parts, bytes-len(briefingStart)) {
		p := parts[i]
		if room < 0 {
			continue
		}
		shorten := keepFirstLines
		if p.shorten != nil {
			shorten = p.shorten
		}
		briefing.Text += "\n" + strings.TrimRight(p.heading+shorten(p.text, room), "\n") + "\n"
		briefing.Contents = append(briefing.Contents, p.name)
	}
	briefing.Contents = slices.Compact(briefing.Contents)
	if briefing.Text != "" {
		briefing.Text = briefingStart + briefing.Text
	}
	return briefing
}

// shareOut returns the bytes that each part's text may have, or -1 for a part that is left out. Each part in turn gets
// its floor, and then each in turn gets what it wants of the rest.
func shareOut(parts []part, bytes int) []int {
	rooms := make([]int, len(parts))
	for i, p := range parts {
		overhead := len(p.heading) + len("\n\n")
		wanted := min(len(p.text), p.floor)
		room := min(wanted, bytes-overhead)
		if room < min(wanted, minPartBytes) {
			rooms[i] = -1
			continue
		}
		rooms[i] = room
		bytes -= room + overhead
	}
	for i, p := range parts {
		if rooms[i] >= 0 {
			extra := min(min(len(p.text), p.ceiling)-rooms[i], bytes)
			rooms[i] += extra
			bytes -= extra
		}
	}
	return rooms
}

// Briefed puts a briefing in front of what the user asks, since a small model pays most attention to the end.
func Briefed(briefing, text string) string {
	if briefing == "" {
		return text
	}
	return briefing + "\nThe user asks:\n" + text
}
