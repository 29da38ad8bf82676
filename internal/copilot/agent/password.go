package agent

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"copsh/internal/copilot/agent/console"
)

// offerPassword performs the password action. It is for a program that reads a secret without turning off the echo,
// since the agent notices the others by itself. A shell or an interpreter is refused: it would run the password.
func (a *agent) offerPassword(s *step) error {
	kind, _ := a.console.ForegroundKind()
	if kind != console.Program || a.console.State() != console.WantsInput {
		a.reject(s, "not done", "No program is asking for a password.")
		return nil
	}
	if err := a.askPassword(); err != nil {
		return err
	}
	return a.waitForProgram()
}

// askPassword has the user answer the program. The value is masked from then on, in case it is printed back.
func (a *agent) askPassword() error {
	if !a.job.User.CanAsk() {
		return errors.New("a program asks for a password, and there is no terminal to type it on")
	}
	prompt := strings.TrimSpace(a.console.Prompt())
	stateBefore := a.console.State()

	resume := a.pauseScreen()
	defer resume()
	question := "The program asks " + strconv.Quote(prompt) + ". Type it; the model will not see it:"
	password, ok := a.job.User.ReadPassword(question)
	if !ok {
		return context.Canceled
	}
	a.job.Model.Hide(password)

	// The program may have timed out while the user was typing, and a shell would then read the password.
	stillAsks := a.console.State() == stateBefore || stateBefore == console.WantsPassword && a.console.HidesInput()
	if stillAsks {
		a.console.Type(password + "\r")
		a.addStep("the user typed a password")
	}
	return nil
}
