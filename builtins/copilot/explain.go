package copilot

import (
	"fmt"
	"strings"

	"copsh/internal/fix"
	"copsh/internal/repair"
	"copsh/interp"
)

func (c *Copilot) explain(sh *interp.Shell, _ []string) int { return c.Explain(sh) }

// Explain has the model explain the last failure, and offers its commands.
func (c *Copilot) Explain(sh *interp.Shell) int {
	if c.last == nil {
		sh.Warn("copsh: nothing has failed in this shell; to ask something, type ?? and a question\n")
		return 1
	}
	fixes, status := c.explainFailure(sh, *c.last)
	return c.follow(sh, fixes, status)
}

func (c *Copilot) explainFailure(sh *interp.Shell, f fix.Failure) ([]fix.Fix, int) {
	client := c.Client(sh)
	if client == nil {
		return nil, 1
	}
	report := fmt.Sprintf("Command: %s\nExit status: %d\nAttached output:\n%s", client.Mask(f.Line), f.Status, ending(client, f.Output))
	if settings, _ := c.Settings(sh); settings.PreviewBeforeSend {
		u := c.UI(sh)
		u.Note(strings.TrimSpace(report))
		if u.Ask("Send this to "+client.Host()+"?", "Yn") != 'y' {
			return nil, 1
		}
	}
	fixes, status := c.consult(sh, client, "Explain why this failed, and give a line to run in its place.\n\n"+report)
	for i := range fixes {
		fixes[i].Command = repair.Verifying(f, fixes[i].Command)
	}
	return fixes, status
}
