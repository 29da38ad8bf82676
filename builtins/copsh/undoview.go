package copsh

import (
	"fmt"
	"math"
	"strings"

	"copsh/internal/copilot/checkpoint"
	"copsh/internal/plaintext"
)

// onlyFiles is said even if nothing of the kind was seen: a push leaves no checkpoint of its own, and one inside a
// script is out of sight.
const onlyFiles = "Only files come back: copsh cannot undo a commit, a push, or a change to a database."

// maxUndoRows is how many files of one kind are shown on a terminal. A pipe gets them all.
const maxUndoRows = 20

// undoView writes the texts of copsh undo.
type undoView struct {
	showPath func(path string) string
	maxRows  int
}

func (env Env) undoView() undoView {
	view := undoView{showPath: env.Copilot.ShowPath, maxRows: math.MaxInt}
	if stdoutIsTerminal(env.Shell) {
		view.maxRows = maxUndoRows
	}
	return view
}

func checkpointTitle(c checkpoint.Checkpoint) string {
	label := plaintext.Safe(c.Label)
	switch {
	case c.Err != nil:
		label = "(damaged)"
	case c.IsUndo:
		label = "undo of: " + label
	}
	if c.IsUnfinished {
		label += " (interrupted)"
	}
	return c.Time.Format("Jan _2 15:04") + "  " + label
}

func (v undoView) list(list []checkpoint.Checkpoint) string {
	var text strings.Builder
	for i, c := range list {
		fmt.Fprintf(&text, "%3d  %s", i+1, checkpointTitle(c))
		if len(c.Changed) > 0 {
			text.WriteString("  · " + v.name(c.Changed[0]))
		}
		if len(c.Changed) > 1 {
			fmt.Fprintf(&text, " and %d more", len(c.Changed)-1)
		}
		text.WriteString("\n")
	}
	return text.String()
}

func (v undoView) name(change checkpoint.Change) string {
	if change.IsDir {
		return v.showPath(change.Path) + "/"
	}
	return v.showPath(change.Path)
}

// rows returns some rows that start with one word, or the first of them if there are too many.
func (v undoView) rows(word string, count int, row func(i int) string) string {
	var text strings.Builder
	for i := range min(count, v.maxRows) {
		fmt.Fprintf(&text, "  %-9s %s\n", word, row(i))
	}
	if count > v.maxRows {
		fmt.Fprintf(&text, "  %-9s %d more\n", word, count-v.maxRows)
	}
	return text.String()
}

// changes shows all that a checkpoint has.
func (v undoView) changes(c checkpoint.Checkpoint) string {
	v.maxRows = math.MaxInt
	var text strings.Builder
	for _, change := range c.Changed {
		fmt.Fprintf(&text, "  %-9s %s\n", change.Kind, v.name(change))
	}
	return checkpointTitle(c) + "\n" + text.String() + v.limits(c)
}

// plan shows what an undo is going to do.
func (v undoView) plan(plan *checkpoint.Plan) string {
	var restored, removed []checkpoint.Action
	for _, action := range plan.Actions() {
		if action.Kind == checkpoint.Created {
			removed = append(removed, action)
		} else {
			restored = append(restored, action)
		}
	}
	left := plan.Left()

	text := checkpointTitle(plan.Checkpoint) + "\n"
	text += v.rows("restore", len(restored), func(i int) string {
		if from := restored[i].MovedFrom; from != "" {
			return v.name(restored[i].Change) + " (by renaming " + v.showPath(from) + ")"
		}
		return v.name(restored[i].Change)
	})
	text += v.rows("remove", len(removed), func(i int) string { return v.name(removed[i].Change) })
	text += v.rows("leave", len(left), func(i int) string {
		return v.showPath(left[i].Path) + " (" + plaintext.Safe(left[i].Reason.Error()) + ")"
	})
	text += v.limits(plan.Checkpoint)
	switch {
	case plan.Checkpoint.IsUnfinished:
		text += "This carries on where that was interrupted.\n"
	case plan.Checkpoint.IsCutShort:
		text += "copsh did not see this line end, so later changes to these files may be included.\n"
	}
	if len(plan.Checkpoint.Irreversible) == 0 {
		text += onlyFiles + "\n"
	}
	return text
}

// limits says what a checkpoint cannot bring back.
func (v undoView) limits(c checkpoint.Checkpoint) string {
	text := v.rows("not saved", len(c.Unsaved), func(i int) string {
		return v.showPath(c.Unsaved[i].Path) + " (" + c.Unsaved[i].Reason.String() + ")"
	})
	if len(c.Irreversible) > 0 {
		text += "This cannot be undone: " + plaintext.Safe(strings.Join(c.Irreversible, ", ")) + "\n"
	}
	return text
}
