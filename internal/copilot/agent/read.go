package agent

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strconv"

	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/sys/workdir"
)

// defaultReadLines is how many lines a read action shows if it does not say.
const defaultReadLines = 400

// read performs the read action.
func (a *agent) read(next action, s *step) error {
	files := filesFrom(a.job, a.dir)
	name := files.expandHome(next.Path)
	lines, err := files.read(name)
	if err != nil {
		a.refuseFile(s, "not read", err, a.adviceOnReading(name, err))
		return nil
	}
	allowed, err := a.approveRead(next.Path)
	if !allowed {
		s.result = skippedByUser
		return err
	}

	from := max(next.From, 1)
	switch {
	case len(lines) == 0:
		s.result = "the file is empty"
	case from > len(lines):
		s.result = fmt.Sprintf("nothing, since the file ends at line %d", len(lines))
	default:
		text, to := modelcontext.Numbered(lines, from, cmp.Or(next.Lines, defaultReadLines), a.history.Room())
		s.result = fmt.Sprintf("lines %d to %d of %d", from, to, len(lines))
		a.effect.file = text
		if to < len(lines) {
			a.effect.outcome = fmt.Sprintf(`The file goes on. For more, read it with "from":%d.`, to+1)
		}
	}
	a.note("read " + next.Path + ", " + s.result)
	return nil
}

func (a *agent) adviceOnReading(name string, err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "Paths start from " + a.dir + "."
	}
	if workdir.Dir(a.dir).IsDir(name) {
		return "To list a directory, run ls."
	}
	return "read is only for the text files of the project, which is " + a.job.Project.Root + "."
}

// approveRead asks before a file goes to the model, unless something else covers that. With --yes or a sandbox the
// model could run cat unasked, and a preview shows the user the very text.
func (a *agent) approveRead(name string) (allowed bool, err error) {
	if a.job.SharesProject || a.alwaysReads || a.asksLittle() || a.job.Model.NeedsAgreement() {
		return true, nil
	}
	resume := a.pauseScreen()
	defer resume()
	question := "Send " + strconv.Quote(name) + " to the model, skip it, or always send files in this task?"
	consent, err := a.job.User.ApproveOrAlways(question)
	a.alwaysReads = consent == Always
	return consent != Skip, err
}

// asksLittle reports whether the user has chosen not to be asked about what is ordinary.
func (a *agent) asksLittle() bool { return a.job.Yes || a.job.Sandbox != nil }

// refuseFile tells the user and the model why a file was not read or changed. The advice is only for the model.
func (a *agent) refuseFile(s *step, verdict string, reason error, advice string) {
	a.reject(s, a.job.Model.Mask(verdict+": "+reason.Error()), a.job.Model.Mask(advice))
	a.note(s.result)
}
