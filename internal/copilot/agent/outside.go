package agent

import (
	"strconv"

	"copsh/internal/copilot/agent/console"
	"copsh/internal/copilot/risk"
	"copsh/internal/sys/cmdline"
)

// This file has the steps that need more than the sandbox gives. Each is put to the user, even with --yes.

// runOutside performs a run action that asks for more than the sandbox gives. The command gets a shell of its own, so
// that no function, variable or job from the sandbox can change what it does.
func (a *agent) runOutside(command string, s *step) error {
	line, variables, ok := a.job.Model.Prepare(command)
	if !ok {
		return a.run(command, s) // which rejects it
	}
	if a.hasLeftProject() {
		a.reject(s, "not run", "Change to a directory of the project first.")
		return nil
	}
	s.action += " (outside the sandbox)"
	a.note("the agent asks to leave the sandbox, in " + cmdline.Quote(a.dir))
	s.result = a.confirmInFull(line, leavesSandbox("runs outside the sandbox"))
	if s.result != "" {
		// The summary has to show what was left undone.
		s.isCommand = true
		return nil
	}
	a.sandbox.isOutside = true
	if err := a.replaceShell(); err != nil {
		return err
	}
	a.start(console.RunRequest{Line: line, ExtraEnv: variables}, s)
	return a.waitForProgram()
}

func leavesSandbox(how string) risk.List { return risk.List{{Kind: risk.Unchecked, Detail: how}} }

// returnToSandbox is called when a command has ended. If that ran outside, it ends whatever is left of it.
func (a *agent) returnToSandbox() error {
	if !a.sandbox.isOutside {
		return nil
	}
	a.sandbox.isOutside = false
	a.effect.outcome += "\nThe next command runs in a new sandbox. " + whatIsLost
	return a.replaceShell()
}

// approveKeysOutside asks before any key but Ctrl-C is pressed in a program that runs outside the sandbox, since the
// user has agreed only to its command. If the answer is no, the step's result says so.
func (a *agent) approveKeysOutside(keys string, s *step) (allowed bool, err error) {
	if !a.sandbox.isOutside || keys == ctrlC {
		return true, nil
	}
	return a.confirmBeyondSandbox("type "+strconv.Quote(keys), "types into a program outside the sandbox", s)
}

// approveSearch decides whether the web may be searched. If not, the step's result says why.
func (a *agent) approveSearch(query string, s *step) (allowed bool, err error) {
	if a.job.Sandbox != nil {
		return a.confirmBeyondSandbox("search "+strconv.Quote(query), "sends text out of the sandbox", s)
	}
	allowed, err = a.confirm("Search the web for " + strconv.Quote(query) + "?")
	if !allowed {
		s.result = skippedByUser
	}
	return allowed, err
}

func (a *agent) confirmBeyondSandbox(action, how string, s *step) (allowed bool, err error) {
	s.result = a.confirmInFull(action, leavesSandbox(how))
	return s.result == "", a.ctx.Err()
}
