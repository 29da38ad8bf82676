package copilot

import (
	"errors"

	"copsh/internal/sys/sandbox"
)

// openSandbox returns a sandbox for the project, or the reason why there can be none.
func (c *Copilot) openSandbox() (*sandbox.Sandbox, error) {
	return nil, errors.New("--sandbox cannot confine commands on this system")
}
