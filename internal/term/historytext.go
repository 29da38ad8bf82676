package term

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// This file has the words in which the list of Ctrl-R and copsh history tell of a line.

// OneRow returns a text for one row of the screen. Unlike [plaintext.Safe] it drops nothing, so a command cannot hide a
// part of itself: a newline becomes ↵, and a control character a symbol such as ␛.
func OneRow(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return '↵'
		case r == '\t':
			return ' '
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return utf8.RuneError
		}
		return r
	}, text)
}

// Age says how long ago something was in its largest unit, as "3d ago" does.
func Age(age time.Duration) string {
	const day = 24 * time.Hour
	units := []struct {
		name   string
		length time.Duration
	}{{"y", 365 * day}, {"mo", 30 * day}, {"d", day}, {"h", time.Hour}, {"m", time.Minute}}
	for _, unit := range units {
		if age >= unit.length {
			return fmt.Sprintf("%d%s ago", age/unit.length, unit.name)
		}
	}
	return fmt.Sprintf("%ds ago", max(age, 0)/time.Second)
}

// ShortDuration says how long something took in a few characters: 12ms, 3.4s, 5m06s or 7h08m.
func ShortDuration(took time.Duration) string {
	switch {
	case took < time.Second:
		return fmt.Sprintf("%dms", took.Milliseconds())
	case took < time.Minute:
		return fmt.Sprintf("%.1fs", took.Truncate(time.Second/10).Seconds())
	case took < time.Hour:
		return fmt.Sprintf("%dm%02ds", took/time.Minute, took%time.Minute/time.Second)
	}
	return fmt.Sprintf("%dh%02dm", took/time.Hour, took%time.Hour/time.Minute)
}

// status returns an exit status as the prompt shows it, a tick for 0, or "" for nil.
func (p palette) status(status *int) string {
	switch {
	case status == nil:
		return ""
	case *status == 0:
		return p.green("✓")
	}
	return p.red("✗" + strconv.Itoa(*status))
}

func alignLeft(text string, width int) string {
	return text + strings.Repeat(" ", max(width-TextWidth(text), 0))
}

func alignRight(text string, width int) string {
	return strings.Repeat(" ", max(width-TextWidth(text), 0)) + text
}

// HistoryLine adds a line of the history, whole. The columns have fixed widths, since the later rows are not known yet.
func (r *Report) HistoryLine(row HistoryRow) {
	r.addHistory(row, historyColumns{when: len("2006-01-02 15:04"), status: 4, duration: 6, dir: usualDirWidth})
}

// History adds some lines of the history, whole. It leaves out the columns that none of them fills.
func (r *Report) History(rows []HistoryRow) {
	widest := r.ui.style.widestDetails(rows)
	widest.dir = min(widest.dir, usualDirWidth)
	for _, row := range rows {
		r.addHistory(row, widest)
	}
}

// usualDirWidth is the most room that a report keeps for directories. A longer one pushes its line aside.
const usualDirWidth = 20

func (r *Report) addHistory(row HistoryRow, columns historyColumns) {
	style := r.ui.style
	text := ""
	if columns.when > 0 {
		text += alignLeft(style.faint(row.When), columns.when) + gridGap
	}
	if columns.status > 0 {
		text += alignLeft(style.status(row.Status), columns.status) + gridGap
	}
	if columns.duration > 0 {
		text += alignRight(style.faint(row.Duration), columns.duration) + gridGap
	}
	if columns.dir > 0 {
		text += alignLeft(style.faint(OneRow(row.Dir)), columns.dir) + gridGap
	}
	r.ui.print(text, OneRow(row.Line), "\n")
}
