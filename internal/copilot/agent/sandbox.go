package agent

import (
	"path/filepath"
	"strconv"
)

// sandboxState is what the agent keeps for a job that has a sandbox.
type sandboxState struct{}

// describeSandbox returns what the model is told of the sandbox, or "" if there is none. It is the same at each step.
func (a *agent) describeSandbox() string {
	if a.job.Sandbox == nil {
		return ""
	}
	return "Commands run in a sandbox."
}

// isHidden reports whether the sandbox keeps a file from the model.
func (a *agent) isHidden(path string) bool {
	if a.job.Sandbox == nil {
		return false
	}
	resolved, err := filepath.EvalSymlinks(path)
	return err != nil || a.job.Sandbox.Hides(resolved)
}

// runOutside performs a run action that asks for more than the sandbox gives.
func (a *agent) runOutside(_ string, s *step) error {
	a.reject(s, "not run", "Nothing can be run outside the sandbox.")
	return nil
}

// approveSearch decides whether the web may be searched. If not, the step's result says why.
func (a *agent) approveSearch(query string, s *step) (allowed bool, err error) {
	allowed, err = a.confirm("Search the web for " + strconv.Quote(query) + "?")
	if !allowed {
		s.result = skippedByUser
	}
	return allowed, err
}
