package copilot

import "copsh/internal/copilot/edit"

// Apply makes the edit that the arguments of copsh --apply hold.
func (c *Copilot) Apply(args []string) error {
	change, err := edit.ProjectAt(c.Command()).FromArgs(args)
	if err != nil {
		return err
	}
	return change.Apply(c.umask())
}
