package agent

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"copsh/internal/copilot/agent/console"
)

// offerPassword serves a program that reads a secret and does not hide it. To a shell it would be a command.
func (a *agent) offerPassword(s *step) error {
	if kind, _ := a.console.Listener(); kind != console.Program || a.console.State() != console.WantsInput {
		s.result, a.outcome = "not done", "No program is asking for a password."
		return nil
	}
	if err := a.askPassword(); err != nil {
		return err
	}
	return a.settle()
}

// askPassword has the user answer the program. The value is masked from then on, in case it is printed back.
func (a *agent) askPassword() error {
	if !a.UI.CanAsk() {
		return errors.New("a program asks for a password, and there is no terminal to type it on")
	}
	prompt, before := strings.TrimSpace(a.console.Prompt()), a.console.State()
	return a.aside(func() error {
		password, ok := a.UI.Hidden("The program asks " + strconv.Quote(prompt) + ". Type it; the model will not see it:")
		if !ok {
			return context.Canceled
		}
		// One that has given up may have left a shell to read it.
		if a.Model.Hide(password); a.console.State() == before || before == console.WantsPassword && a.console.IsSilent() {
			a.console.Type(password + "\r")
			a.steps = append(a.steps, &step{did: "the user typed a password"})
		}
		return nil
	})
}
