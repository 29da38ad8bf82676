package history

import (
	"strconv"
	"strings"
)

// parseTimestamp reads a line such as #1700000000, which gives the time of the next entry.
func parseTimestamp(line string) (int64, bool) {
	digits, marked := strings.CutPrefix(line, "#")
	if !marked {
		return 0, false
	}
	seconds, err := strconv.ParseUint(digits, 10, 63)
	return int64(seconds), err == nil
}

// Parse reads a history file. If stamped is set and the file starts with a time, as one does that was written
// with $HISTTIMEFORMAT set, all the lines up to the next time are one entry.
func Parse(content string, stamped bool) (entries []Entry) {
	var lines []string
	var when int64
	flush := func() {
		if len(lines) > 0 {
			entries = append(entries, Entry{Line: strings.Join(lines, "\n"), Time: when})
			lines = lines[:0]
			when = 0
		}
	}
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		// A machine that went down can leave NULs in the file.
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\x00", "")
		if seconds, ok := parseTimestamp(line); ok {
			flush()
			when = seconds
			continue
		}
		if strings.TrimSpace(line) == "" {
			continue
		}
		lines = append(lines, line)
		if when == 0 {
			stamped = false
		}
		if !stamped {
			flush()
		}
	}
	flush()
	return entries
}

// Format returns entries as a history file holds them, with their times if stamped is set.
func Format(entries []Entry, stamped bool) []byte {
	var out []byte
	for _, e := range entries {
		if stamped && e.Time != 0 {
			out = append(out, '#')
			out = strconv.AppendInt(out, e.Time, 10)
			out = append(out, '\n')
		}
		out = append(out, e.Line...)
		out = append(out, '\n')
	}
	return out
}
