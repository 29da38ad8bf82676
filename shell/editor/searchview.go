package editor

import (
	"strings"
	"time"

	"copsh/internal/store"
	"copsh/internal/term"
)

// maxSearchRows keeps the list from pushing the output above it out of sight.
const maxSearchRows = 10

// prompt returns what stands before the line during a search, in bash's words.
func (s *search) prompt() string {
	label := "i-search"
	if s.direction == backward {
		label = "reverse-" + label
	}
	if s.failed && len(s.unsearched) == 0 {
		label = "failed " + label
	}
	return "(" + label + ")`" + term.OneRow(s.text) + "': "
}

// rows returns the matches around the selected one, and below them a row that names the keys.
func (s *search) rows(width, height int) []string {
	size := max(min(maxSearchRows, height-1), 1)
	s.firstRow = max(min(s.firstRow, s.selected), s.selected-size+1, 0)
	entries := s.matches.entries
	entries = entries[s.firstRow:min(s.firstRow+size, len(entries))]

	page := term.HistoryPage{Selected: s.selected - s.firstRow, Words: strings.Fields(s.text), Hints: s.hints()}
	for _, entry := range entries {
		page.Rows = append(page.Rows, s.row(entry))
	}
	rows := s.editor.UI.RenderHistory(page, width)
	return rows[:min(len(rows), height)]
}

func (s *search) row(entry store.Entry) term.HistoryRow {
	row := term.HistoryRow{Line: entry.Line, Dir: s.editor.Shell.AbbreviateHome(entry.Dir)}
	if entry.StartedMs > 0 {
		row.When = term.Age(time.Since(time.UnixMilli(entry.StartedMs)))
	}
	if entry.HasStatus {
		row.Status = new(entry.Status)
	}
	if entry.HasDuration {
		row.Duration = term.ShortDuration(time.Duration(entry.DurationMs) * time.Millisecond)
	}
	return row
}

// hints says what the list has, and names its keys. The most useful come first, since a narrow window drops the last.
func (s *search) hints() []string {
	if s.notice != "" {
		return []string{term.OneRow(s.notice)}
	}
	if s.isSlow && s.wait.interrupts != nil {
		return []string{"searching…", "Ctrl-C cancels"}
	}
	place, next := "", "this directory"
	if s.scope.isProject {
		place, next = "in this project", "everywhere"
	} else if s.scope.dir != "" {
		place, next = "in this directory", "this project"
	}
	if s.isSlow {
		place = strings.TrimSpace("searching… " + place)
	} else if len(s.matches.entries) == 0 && len(s.unsearched) == 0 {
		place = strings.TrimSpace("no match " + place)
	}
	hints := []string{"Ctrl-T " + next, "Shift-Del delete", "Tab edit", "Enter run", "↑↓ select"}
	if place != "" {
		hints = append([]string{place}, hints...)
	}
	return hints
}
