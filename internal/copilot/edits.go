package copilot

import (
	"strings"

	"copsh/internal/copilot/edit"
	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/rule"
)

// Apply makes the edit that the arguments of copsh --apply hold.
func (c *Copilot) Apply(args []string) error {
	change, err := edit.ProjectAt(c.Command()).FromArgs(args)
	if err != nil {
		return err
	}
	saved := c.beginCheckpoint("edit " + strings.Join(change.Names(), ", "))
	defer saved.end()
	return c.applyEdit(change, saved)
}

// applyEdit saves the files of an edit, and then writes them.
func (c *Copilot) applyEdit(change *edit.Edit, saved *openCheckpoint) error {
	saved.saveFiles(change.Paths()...)
	return change.Apply(c.umask())
}

// runFix carries out a fix or a model's command that the user has agreed to: its edit, if it has one, and then its
// line. One checkpoint covers both. If no line runs, the result has only a status.
func (c *Copilot) runFix(fix rule.Fix) (result LineResult, ranLine bool) {
	saved := c.beginCheckpoint(fix.Title())
	defer saved.end()
	line := fix.Line()
	if line != "" {
		saved.saveWorkTree()
	}
	if project := edit.ProjectAt(c.Command()); repair.RewritesFiles(line) && !project.IsLoose() {
		saved.saveFolder(project.Root)
	}

	if fix.Edit != nil {
		if err := c.applyEdit(fix.Edit, saved); err != nil {
			c.user.Notify(Notice{Kind: Failure, Text: "nothing was edited", Detail: err.Error()})
			return LineResult{Outcome: Outcome{Status: 1}}, false
		}
		c.noteEdited(fix.Edit)
	}
	if line == "" {
		return LineResult{}, false
	}
	c.user.Notify(Notice{Kind: Running, Text: strings.TrimLeft(line, " ")})
	return c.run(RunRequest{Line: line, Variables: fix.FromDotEnv}), true
}

func (c *Copilot) noteEdited(change *edit.Edit) {
	text := "Edited " + strings.Join(change.Names(), ", ")
	if c.Settings().Undo {
		text += " · copsh undo takes it back"
	}
	c.note(text)
}
