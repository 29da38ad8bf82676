package term

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSpacingRows is how much is shown of a diff that changes only white space, as one of line ends does.
const maxSpacingRows = 10

// ShowDiff prints a unified diff in colour.
func (u *UI) ShowDiff(diff string) {
	for _, row := range u.style.diffRows(diff) {
		u.print(row, "\n")
	}
}

// diffRows returns a row for each line of a unified diff, with the headers shortened to places such as "main.go:12".
// A character that cannot be seen is written as an escape, since the user has to know all that would be written.
func (p palette) diffRows(diff string) []string {
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	onlySpacing := changesOnlySpacing(lines)
	var rows []string
	file := ""
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		switch {
		case isFileHeader(lines[i:]):
			file = visible(strings.TrimPrefix(lines[i+1], "+++ b/"), false)
			if line == "--- /dev/null" {
				rows = append(rows, p.cyan(file+" (new)"))
				file = ""
			}
			i++
		case strings.HasPrefix(line, "@@ -") && file != "":
			rows = append(rows, p.cyan(file+":"+strconv.Itoa(firstChangedLine(lines[i:]))))
		case strings.HasPrefix(line, "-"):
			rows = append(rows, p.red(visible(line, onlySpacing)))
		case strings.HasPrefix(line, "+"):
			rows = append(rows, p.green(visible(line, onlySpacing)))
		case !strings.HasPrefix(line, "@@"):
			rows = append(rows, p.faint(visible(line, onlySpacing)))
		}
	}
	if onlySpacing && len(rows) > maxSpacingRows+1 {
		rest := fmt.Sprintf("… and %d more lines, which differ only in white space", len(rows)-maxSpacingRows)
		rows = append(rows[:maxSpacingRows], p.faint(rest))
	}
	return rows
}

// firstChangedLine returns the number of the first line that a hunk changes. The hunk starts as in "@@ -12,3 +12,4 @@".
func firstChangedLine(hunk []string) int {
	start, _, _ := strings.Cut(strings.Fields(hunk[0])[1], ",")
	number, _ := strconv.Atoi(strings.TrimPrefix(start, "-"))
	for _, line := range hunk[1:] {
		if !strings.HasPrefix(line, " ") {
			break
		}
		number++
	}
	return max(number, 1)
}

// isFileHeader reports whether some lines start with a file's two names. A removed "-- a" and an added "++ b" look the
// same, but no hunk or file follows them directly.
func isFileHeader(lines []string) bool {
	if len(lines) < 2 || !strings.HasPrefix(lines[0], "--- ") || !strings.HasPrefix(lines[1], "+++ b/") {
		return false
	}
	return lines[0] == "--- /dev/null" || len(lines) > 2 && strings.HasPrefix(lines[2], "@@ -")
}

// changesOnlySpacing reports whether the removed and the added lines of a diff are the same, one for one, apart from
// the white space at their ends.
func changesOnlySpacing(lines []string) bool {
	var removed, added strings.Builder
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		switch {
		case isFileHeader(lines[i:]):
			i++
		case strings.HasPrefix(line, "-"):
			removed.WriteString(strings.Trim(line[1:], " \t\r\ufeff") + "\n")
		case strings.HasPrefix(line, "+"):
			added.WriteString(strings.Trim(line[1:], " \t\r\ufeff") + "\n")
		default:
			// A line that moves past an unchanged one is a real change.
			removed.WriteString(line + "\n")
			added.WriteString(line + "\n")
		}
	}
	return removed.String() == added.String()
}

// visible returns a line with an escape for each character that cannot be printed. Tabs and a final carriage return
// are only marked if that is asked for.
func visible(line string, marksSpacing bool) string {
	tab := "→   "
	if !marksSpacing {
		tab = "    "
		line = strings.TrimSuffix(line, "\r")
	}
	var shown strings.Builder
	for line != "" {
		r, size := utf8.DecodeRuneInString(line)
		character := line[:size]
		line = line[size:]
		switch {
		case r == '\t':
			shown.WriteString(tab)
		case unicode.IsPrint(r) && utf8.ValidString(character):
			shown.WriteString(character)
		default:
			shown.WriteString(strings.Trim(strconv.Quote(character), `"`))
		}
	}
	return shown.String()
}
