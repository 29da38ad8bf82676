package agent

import (
	"errors"
	"io/fs"

	"copsh/internal/copilot/edit"
)

// diffContextLines is how many unchanged lines the user sees around each change.
const diffContextLines = 3

// change performs the edit and write actions.
func (a *agent) change(next action, s *step) error {
	change, err := filesFrom(a.job, a.dir).plan(next)
	if err != nil {
		a.refuseFile(s, "not changed", err, a.adviceOnChanging(next, err))
		return nil
	}
	allowed, err := a.approveChange(next, change)
	if !allowed {
		s.result = skippedByUser
		return err
	}

	a.saveBeforeChange(change.Paths())
	if err := change.Apply(a.job.Umask); err != nil {
		a.refuseFile(s, "not changed", err, "Read the file again before you change it.")
		return nil
	}
	s.result = "the file is saved"
	// A test that fails in the same way after each of several edits is work, and no loop.
	clear(a.repeats)
	return nil
}

// approveChange shows the diff, and asks unless the user has allowed all edits.
func (a *agent) approveChange(next action, change *edit.Edit) (allowed bool, err error) {
	resume := a.pauseScreen()
	defer resume()
	// The name has its links followed, so it is that of the file which really changes.
	a.job.User.ShowChange(next.Action+" "+change.Names()[0], change.Diff(diffContextLines))
	if a.alwaysEdits || a.asksLittle() {
		return true, nil
	}
	consent, err := a.job.User.ApproveOrAlways("Apply it, skip it, or always apply edits in this task?")
	a.alwaysEdits = consent == Always
	return consent != Skip, err
}

// adviceOnChanging tells the model what it can do about an edit that cannot be made, or returns "".
func (a *agent) adviceOnChanging(next action, err error) string {
	_, isMisfit := errors.AsType[misfitError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "Paths start from " + a.dir + ". Use write to make a file."
	case errors.Is(err, edit.ErrNoChange):
		return ""
	case a.job.Model.FindStandIn(next.Old+next.newText()) != "":
		return "A mask such as $NAME or [masked-secret] is not what the file has, and is never written to one. " +
			"Use edit, with old and new texts that leave out the masked part."
	case isMisfit:
		return "Copy old exactly from a fresh read, with its indentation and without the line numbers, " +
			"and with enough lines around it to be there only once."
	}
	return ""
}
