package editor

import (
	"fmt"
	"strconv"

	"copsh/internal/term"
	"copsh/interp"
)

// userHasSet reports whether a variable of readline has a value from inputrc or bind, which wins over copsh's own ways.
func (e *editor) userHasSet(name string) bool {
	_, isSet := e.Shell.Table(interp.EditorSettings)[name]
	return isSet
}

// numberSetting returns the value of a numeric variable of readline. As there, what is no number counts as 0.
func (e *editor) numberSetting(name string) int {
	number, _ := strconv.Atoi(e.keys.Setting(name))
	return number
}

// asksFirst reports whether the user wants to be asked before so many completions are shown. The menu takes only a few
// rows, so completion-query-items counts only if it has been set, or if all the rows would be printed.
func (e *editor) asksFirst(found completions) bool {
	limit := e.numberSetting("completion-query-items")
	applies := e.userHasSet("completion-query-items") || !e.keys.On("page-completions")
	return applies && limit > 0 && len(found.Candidates) >= limit
}

// confirmListing asks bash's question about a long list.
func (e *editor) confirmListing(count int) bool {
	query := &listingQuery{editor: e, count: count}
	e.runWidget(query)
	return query.agreed
}

// listingQuery is the widget that asks whether to show a long list. A key that is no answer declines, and then does
// what it always does.
type listingQuery struct {
	editor *editor
	count  int
	agreed bool
}

func (q *listingQuery) rows(width, _ int) []string {
	question := fmt.Sprintf("Display all %d possibilities? (y or n)", q.count)
	return []string{question[:min(len(question), max(width-1, 0))]}
}

func (q *listingQuery) press(key string) bool {
	switch key {
	case "y", "Y", " ":
		q.agreed = true
	case "n", "N", term.KeyBackspace:
		q.agreed = false
	case term.KeyTab:
		return true
	default:
		q.editor.unread(key)
	}
	return false
}
