package compilers

import (
	"regexp"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// diagnostic is an error or a warning of gcc or clang:
//
//	main.c:5:10: error: 'q' is a pointer; did you mean to use '->'?
//	    5 |         q.width = 1;
//	      |          ^
//	      |          ->
type diagnostic struct {
	file         string
	line, column int
	isError      bool
	// message has plain quotes, whatever the locale. notes are the messages of the notes that follow it.
	message, notes string
	// rows are the lines below the message, without their margin: the source, its marks, and any labels and hints.
	rows []string
}

func readDiagnostics(output string) []*diagnostic {
	heading := regexp.MustCompile(`^(\S.*?):(\d+):(\d+): (?:fatal )?(error|warning|note): (.+)`)
	margin := regexp.MustCompile(`^ +\d* \|(?: |$)`)
	plainQuotes := strings.NewReplacer("‘", "'", "’", "'")
	var all []*diagnostic
	last := &diagnostic{}
	isInNote := false
	for line := range strings.SplitSeq(output, "\n") {
		match := heading.FindStringSubmatch(line)
		switch {
		case match == nil && !isInNote:
			last.rows = append(last.rows, line[len(margin.FindString(line)):])
		case match == nil:
		case match[4] == "note":
			last.notes += plainQuotes.Replace(match[5]) + "\n"
			isInNote = true
		default:
			last = &diagnostic{
				file: match[1], line: rule.Number(match[2]), column: rule.Number(match[3]),
				isError: match[4] == "error", message: plainQuotes.Replace(match[5]),
			}
			all = append(all, last)
			isInNote = false
			// gcc shows no line for an error at the same place as the one before.
			if n := len(all); n > 1 && all[n-2].isAt(last) {
				last.rows = append(last.rows, all[n-2].rows...)
			}
		}
	}
	return all
}

func (d *diagnostic) isAt(other *diagnostic) bool {
	return d.file == other.file && d.line == other.line && d.column == other.column
}

// caret returns the index of the row that has the marks, or -1 if the source is not shown.
func (d *diagnostic) caret() int {
	for i := 1; i < len(d.rows); i++ {
		if strings.Contains(d.rows[i], "^") && strings.Trim(d.rows[i], " ~^") == "" {
			return i
		}
	}
	return -1
}

// locate returns the file and the offset that a diagnostic points at, or nil. It goes by the caret, since a column is
// in bytes for some compilers and in cells for others.
func (d *diagnostic) locate(sources *rule.Sources) (source *rule.Source, at int) {
	caret := d.caret()
	if caret < 0 {
		source = sources.Find(d.file, func(s *rule.Source) bool { return d.line <= s.LineCount() && d.line > 0 })
		if source == nil || plaintext.FirstMatch(`([^ -~])`, source.Line(d.line)) != "" {
			return nil, -1
		}
		return source, source.Offset(d.line, d.column, rule.Bytes)
	}
	shown := d.rows[caret-1]
	source = sources.Showing(d.file, d.line, shown)
	if source == nil {
		return nil, -1
	}
	return source, source.Under(d.line, shown, strings.Index(d.rows[caret], "^"))
}
