package copilot

import (
	"errors"
	"fmt"

	"copsh/internal/config"
	"copsh/internal/copilot/edit"
	"copsh/internal/secret"
	"copsh/internal/sys/sandbox"
)

// openSandbox returns a sandbox for the project, or the reason why there can be none.
func (c *Copilot) openSandbox() (*sandbox.Sandbox, error) {
	here := c.Command()
	project := edit.ProjectAt(here).Root
	box, err := sandbox.New(sandbox.Config{
		Project:       project,
		Here:          here,
		Private:       []string{config.Dir(c.get), config.StateDir(c.get)},
		IsCredentials: secret.IsCredentialsFile,
		IsSecretName:  secret.IsSecretName,
		// The masker is not the model's, whose count and stand-ins are only for what is sent.
		Mask: c.secretsIn(string(here.Dir)).masker.Mask,
	})
	if err != nil {
		return nil, fmt.Errorf("no sandbox, so nothing is run: %w; %s", err, sandboxRemedy(err))
	}
	c.note("Sandbox: only " + c.abbreviate(project) + " can be written, and there is no network.")
	return box, nil
}

// checkSandbox finds out whether copsh agent --sandbox would work. To be without bubblewrap is no problem.
func (c *Copilot) checkSandbox() Finding {
	here := c.Command()
	project := edit.ProjectAt(here).Root
	if sandbox.CheckProject(here, project) != nil {
		project = ""
	}
	bwrap, err := sandbox.Find(here, project)
	finding := Finding{Part: "sandbox"}
	switch {
	case err == nil:
		finding.Message = "works, with bubblewrap at " + c.abbreviate(bwrap)
	case errors.Is(err, sandbox.ErrBroken):
		finding.Message = err.Error()
		finding.Remedy = sandboxRemedy(err)
	default:
		finding.Message = "none, so copsh agent --sandbox refuses: " + err.Error() + "; " + sandboxRemedy(err)
	}
	return finding
}

// sandboxRemedy says what to do about an error of [sandbox.New].
func sandboxRemedy(err error) string {
	switch {
	case errors.Is(err, sandbox.ErrNotInstalled):
		return "install the package bubblewrap"
	case errors.Is(err, sandbox.ErrBroken):
		return "use bubblewrap 0.5 or later, and have the system or the container allow it user namespaces"
	case errors.Is(err, sandbox.ErrUnsupported):
		return "without --sandbox the agent asks before each command"
	default:
		return "change to the folder of one project"
	}
}
