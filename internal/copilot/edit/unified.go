package edit

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// This file reads a unified diff as models write them: the counts in a hunk's header are ignored, the header may have
// no numbers or be missing, and an unchanged line may have lost its leading space.

// noFile is a diff's name for the old side of a new file, and for the new side of a deleted one.
const noFile = "/dev/null"

// fileDiff is the part of a diff that is about one file. Its names are "" if the diff has no header.
type fileDiff struct {
	from, to string
	hunks    []*hunk
}

// hunk is a run of lines that belong together.
type hunk struct {
	// claimedLine is where its header says that it starts, or 0.
	claimedLine int
	lines       []diffLine
}

// The kinds of line in a hunk.
const (
	kept    = ' '
	removed = '-'
	added   = '+'
)

type diffLine struct {
	kind byte
	text string // without its line end
	// lacksNewline is set if the diff says that the file ends here with no line end.
	lacksNewline bool
	// standIn is what the text has in the place of a secret, if anything.
	standIn string
}

var hunkHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^@@(?: *-(\d+))?`) })

// gitHeaders start the lines that git prints before a file's names.
var gitHeaders = [...]string{"diff --git ", "diff -", "index ", "new file mode ", "deleted file mode "}

// parseDiff returns the files of a diff, without the hunks that change nothing.
func parseDiff(diff string) []*fileDiff {
	lines := strings.Split(strings.ReplaceAll(diff, "\r\n", "\n"), "\n")
	file := &fileDiff{}
	files := []*fileDiff{file}
	var open *hunk // nil between a file's header and its first line
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		switch {
		case startsFile(lines[i:]):
			file = &fileDiff{from: nameIn(line), to: nameIn(lines[i+1])}
			files = append(files, file)
			open = nil
			i++
		case isGitHeader(lines[i:]):
		case strings.HasPrefix(line, "@@"):
			claimed, _ := strconv.Atoi(hunkHeader().FindStringSubmatch(line)[1])
			open = &hunk{claimedLine: claimed}
			file.hunks = append(file.hunks, open)
		case line == "...":
			// Some unchanged lines are left out.
			open = nil
		case open == nil:
			open = &hunk{}
			file.hunks = append(file.hunks, open)
			open.addLine(line)
		default:
			open.addLine(line)
		}
	}
	return withChanges(files)
}

func startsFile(lines []string) bool {
	return len(lines) > 1 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ")
}

// isGitHeader reports whether the first of some lines is one of those that lead up to a file's names.
func isGitHeader(lines []string) bool {
	const mostHeaders = 4
	for i, line := range lines[:min(len(lines), mostHeaders+1)] {
		if i > 0 && startsFile(lines[i:]) {
			return true
		}
		isHeader := false
		for _, start := range gitHeaders {
			isHeader = isHeader || strings.HasPrefix(line, start)
		}
		if !isHeader {
			return false
		}
	}
	return false
}

// nameIn returns the name in a line such as "--- a/main.go", without any date after it or git's quotes around it.
func nameIn(header string) string {
	name, _, _ := strings.Cut(header[len("--- "):], "\t")
	name = strings.TrimSpace(name)
	if unquoted, err := strconv.Unquote(name); err == nil {
		return unquoted
	}
	return name
}

func (h *hunk) addLine(line string) {
	switch {
	case strings.HasPrefix(line, `\ `) && len(h.lines) > 0:
		h.lines[len(h.lines)-1].lacksNewline = true
	case line != "" && (line[0] == kept || line[0] == removed || line[0] == added):
		h.lines = append(h.lines, diffLine{kind: line[0], text: line[1:]})
	default:
		h.lines = append(h.lines, diffLine{kind: kept, text: line})
	}
}

// withChanges drops the empty lines around each hunk, which may only be spacing, and then what changes nothing.
func withChanges(files []*fileDiff) []*fileDiff {
	var changed []*fileDiff
	for _, file := range files {
		var hunks []*hunk
		for _, h := range file.hunks {
			h.trim()
			if h.hasChange() {
				hunks = append(hunks, h)
			}
		}
		file.hunks = hunks
		if len(hunks) > 0 {
			changed = append(changed, file)
		}
	}
	return changed
}

func (h *hunk) trim() {
	blank := diffLine{kind: kept}
	for len(h.lines) > 0 && h.lines[len(h.lines)-1] == blank {
		h.lines = h.lines[:len(h.lines)-1]
	}
	for len(h.lines) > 0 && h.lines[0] == blank {
		h.lines = h.lines[1:]
		h.claimedLine++
	}
}

func (h *hunk) hasChange() bool {
	for _, line := range h.lines {
		if line.kind != kept {
			return true
		}
	}
	return false
}

var elidingComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*(?:\.\.\.|…) \(?(?:the )?(?:rest|existing|remaining|unchanged|same as)\b`)
})

// elision returns an added line such as "# ... rest unchanged ...", with which a model leaves out real ones, or "".
func (h *hunk) elision() string {
	for _, line := range h.lines {
		if line.kind == added && elidingComment().MatchString(line.text) {
			return strings.TrimSpace(line.text)
		}
	}
	return ""
}

// without returns one side of a hunk: the old one without the added lines, or the new one without the removed.
func (h *hunk) without(kind byte) []diffLine {
	var side []diffLine
	for _, line := range h.lines {
		if line.kind != kind {
			side = append(side, line)
		}
	}
	return side
}
