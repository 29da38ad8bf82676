package python

import (
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// frame is a place in a traceback, with the source that is shown for it and the marks below that, if any.
type frame struct {
	file         string
	line         int
	shown, marks string
}

// exception is the last line of a traceback, with its frames from the outermost on.
type exception struct {
	kind, message string
	frames        []frame
}

// readExceptions reads the tracebacks in an output, in Python's own form and in pytest's long and short ones. It leaves
// out an exception that was being handled when the next one came.
func readExceptions(output string) []exception {
	var (
		opening = regexp.MustCompile(`^(?:E | +\|)? +File "(.+)", line (\d+)|^(\S+\.py):(\d+): in `)
		raised  = regexp.MustCompile(`^(?:E +| +\| )?(\w+Error): (.+)`)
		// pytest's long form marks the line with >, and names its place after the exception.
		closing = regexp.MustCompile(`^(\S+\.py):(\d+): (\w*)$`)
	)
	lines := append(strings.Split(output, "\n"), "", "")
	var all []exception
	var frames []frame
	var marked frame
	for i, line := range lines[:len(lines)-2] {
		if match := opening.FindStringSubmatch(line); match != nil {
			frames = append(frames, newFrame(lines[i+1], lines[i+2]))
			frames[len(frames)-1].file = match[1] + match[3]
			frames[len(frames)-1].line = rule.Number(match[2] + match[4])
		} else if match := raised.FindStringSubmatch(line); match != nil {
			all = append(all, exception{kind: match[1], message: match[2], frames: frames})
			frames = nil
		} else if match := closing.FindStringSubmatch(line); match != nil {
			marked.file = match[1]
			marked.line = rule.Number(match[2])
			if last := len(all) - 1; last >= 0 && all[last].kind == match[3] && !all[last].isSyntax() {
				all[last].frames = append(all[last].frames, marked)
			}
		} else if strings.HasPrefix(line, "> ") {
			marked = newFrame(line, lines[i+1])
		} else if strings.HasPrefix(line, "During handling of the above exception") && len(all) > 0 {
			all = all[:len(all)-1]
		}
	}
	return all
}

// newFrame takes the two lines that may be a frame's source and its marks.
func newFrame(shown, marks string) frame {
	marks = withoutMargin(marks)
	if strings.Trim(marks, " ~^") != "" {
		marks = ""
	}
	return frame{shown: withoutMargin(shown), marks: marks}
}

// withoutMargin blanks the mark that pytest, or a group of exceptions, puts before a line.
func withoutMargin(line string) string {
	if strings.HasPrefix(line, "E ") || strings.HasPrefix(line, "> ") {
		return " " + line[1:]
	}
	if strings.HasPrefix(strings.TrimLeft(line, " "), "|     ") {
		return strings.Replace(line, "|", " ", 1)
	}
	return line
}

func (e exception) isSyntax() bool {
	return slices.Contains([]string{"SyntaxError", "IndentationError", "TabError"}, e.kind)
}

// fault is an exception at its place in one of the project's files.
type fault struct {
	exception
	frame
	source  *rule.Source
	sources *rule.Sources
}

// locate finds the innermost frame that is in the project. It reports false if there is none, or if the file has
// changed there. An unknown name or bad syntax in a library is no fault of its caller's.
func (e exception) locate(sources *rule.Sources) (fault, bool) {
	for _, fr := range slices.Backward(e.frames) {
		if source := sources.Showing(fr.file, fr.line, fr.shown); source != nil {
			return fault{exception: e, frame: fr, source: source, sources: sources}, true
		}
		if e.kind == "NameError" || e.isSyntax() || sources.Find(fr.file, rule.AnySource) != nil {
			break
		}
	}
	return fault{}, false
}

// offsetOf returns where a word of the error stands: under the marks, or else once on the line.
func (f fault) offsetOf(word string) int {
	from := f.source.Under(f.line, f.shown, strings.IndexByte(f.marks, '^'))
	to := f.source.Under(f.line, f.shown, strings.LastIndexByte(f.marks, '^')+1)
	// The marks of a missing attribute cover its object too, so the last is the one.
	if offsets := f.source.Words(word, from, to); from >= 0 && len(offsets) > 0 {
		return offsets[len(offsets)-1]
	}
	return f.source.WordOn(f.line, word, literals)
}
