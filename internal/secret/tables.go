package secret

import (
	"slices"
	"strings"
)

// readTable reads the columns below a line of headings, if a name is one of those.
func (s *scanner) readTable(name token) {
	if name.from < s.tableEnd || name.from-s.lineStart > reach {
		return
	}
	s.tableEnd = s.nextLine(name.to)
	heading := s.text[s.lineStart:s.lineEnd(s.lineStart)]
	isHeadingByte := func(b byte) bool { return isNameByte(b) || isOneOf(b, " \t|,;\"│") }
	if !consistsOf(heading, isHeadingByte) || strings.HasSuffix(heading, ",") || strings.HasSuffix(heading, ";") {
		return
	}
	delimiters := []string{"|", "│", "\t", ",", ";", "  "}
	i := slices.IndexFunc(delimiters, func(d string) bool { return strings.Contains(strings.TrimSpace(heading), d) })
	if i < 0 {
		return
	}
	var demands []demand
	for _, cell := range s.cells(s.lineStart, delimiters[i]) {
		title := s.text[cell.from:cell.to]
		const maxTitleWords = 4
		isData := gradeOf(title, false) >= mixed || isDigit(byteAt(title, 0))
		if isData || strings.Count(title, " ") >= maxTitleWords {
			return
		}
		demands = append(demands, demandOfVariable(title))
	}
	s.readRows(demands, delimiters[i])
}

func (s *scanner) readRows(demands []demand, delimiter string) {
	isRuled := false
	for line := s.tableEnd; line < len(s.text); line = s.nextLine(line) {
		row := s.text[line:s.lineEnd(line)]
		if strings.TrimSpace(row) != "" && !hasByte(row, isAlnum) {
			isRuled = true
			continue
		}
		cells := s.cells(line, delimiter)
		if len(cells) != len(demands) {
			return
		}
		s.tableEnd = s.nextLine(line)
		for column, d := range demands {
			// Without a rule below them, the headings may as well be a row of names, or code.
			if d.exists() && !isRuled {
				s.mask(cells[column], d.atLeast(mixed))
			} else if d.exists() {
				s.mask(cells[column], d)
			}
		}
	}
}

// cells splits a line, and trims each cell. Where blanks are the delimiter, there are no empty cells.
func (s *scanner) cells(lineStart int, delimiter string) (cells []value) {
	from := lineStart
	for cell := range strings.SplitSeq(s.text[lineStart:s.lineEnd(lineStart)], delimiter) {
		start := from + len(cell) - len(strings.TrimLeft(cell, ` "`))
		end := max(from+len(strings.TrimRight(cell, ` "`)), start)
		if start < end || delimiter != "  " {
			cells = append(cells, value{from: start, to: end})
		}
		from += len(cell) + len(delimiter)
	}
	return cells
}
