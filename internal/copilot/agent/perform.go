package agent

import (
	"context"
	"errors"
	"slices"
	"strings"

	"copsh/internal/copilot/agent/console"
)

// inputActions are those that need a running program.
var inputActions = []string{actionType, actionKeys, actionPassword}

// perform carries out an action, and puts its result in a step. An action that cannot be carried out is not an error:
// the model is told why. An error ends the job.
func (a *agent) perform(next action, s *step) error {
	// The program may have moved on while the model was thinking.
	if a.command.running && a.console.State() == console.WantsPassword {
		s.result = "not done, since the program asked for a password"
		return a.waitForProgram()
	}
	if !a.command.running && slices.Contains(inputActions, next.Action) {
		a.reject(s, "not done", "No program is running, so nothing can be typed. Use run for a command.")
		return nil
	}
	switch next.Action {
	case actionRun:
		return a.runWithCheckpoint(next, s)
	case actionRead:
		return a.read(next, s)
	case actionEdit, actionWrite:
		return a.change(next, s)
	case actionType, actionKeys:
		return a.press(next, s)
	case actionPassword:
		return a.offerPassword(s)
	case actionWait:
		a.note("waiting")
		return a.waitForProgram()
	case actionOutput:
		a.effect.screenLines = min(next.Lines, console.MaxLines)
	case actionSearch:
		return a.search(next.Query, s)
	case actionAsk:
		return a.askUser(next.Message, s)
	}
	return nil
}

// reject records that an action was not carried out, with a short result and an explanation for the model.
func (a *agent) reject(s *step, result, explanation string) {
	s.result = result
	a.effect.outcome = explanation
}

// runWithCheckpoint performs the run action.
func (a *agent) runWithCheckpoint(next action, s *step) error {
	a.saveWorkTree()
	dir := a.dir
	calls := a.planCalls(dir, next.Command)
	var err error
	if next.Outside && a.job.Sandbox != nil && !a.command.running {
		err = a.runOutside(next.Command, s)
	} else {
		err = a.run(next.Command, s)
	}
	if a.command.step != s {
		return err
	}
	if a.command.line != next.Command {
		// The user has edited it.
		calls = a.planCalls(dir, a.command.line)
	}
	a.noteCalls(calls, a.command.refusal != "")
	return err
}

func (a *agent) run(command string, s *step) error {
	if a.command.running {
		a.reject(s, "not run", "A program is still running. Answer it, wait for it, or stop it with the key C-c first.")
		return nil
	}
	line, variables, ok := a.job.Model.Prepare(command)
	if !ok {
		a.reject(s, "not run", "The command has "+a.job.Model.FindStandIn(command)+
			" as plain text, which only stands for a secret. It is never run.")
		return nil
	}
	approved, err := a.approve(line)
	if err != nil || approved == "" {
		s.result = skippedByUser
		return err
	}
	if approved != line {
		s.action = a.job.Model.Mask("run " + approved + " (as edited by the user)")
	}
	a.start(console.RunRequest{Line: approved, ExtraEnv: variables}, s)
	return a.waitForProgram()
}

// press performs the type and keys actions.
func (a *agent) press(next action, s *step) error {
	keys, _ := keystrokes(next.Keys) // parseAction has checked them
	if next.Action == actionType {
		keys = strings.ReplaceAll(strings.TrimSuffix(*next.Text, "\n"), "\n", "\r") + "\r"
	}
	if standIn := a.job.Model.FindStandIn(a.command.typed + keys); standIn != "" {
		a.reject(s, "not typed", standIn+" only stands for a secret, and is never typed. Use the password action.")
		return nil
	}
	// A line that is typed ahead could be read by a later prompt for a password.
	if strings.ContainsAny(keys, "\r\n") && a.command.state != console.WantsInput && a.console.WouldQueue() {
		a.reject(s, "not typed", "The program is not reading. Wait until it asks for input.")
		return nil
	}
	allowed, err := a.approveKeys(keys, s)
	if !allowed {
		return err
	}
	if next.Action == actionKeys {
		a.note(next.String())
	} else if s.isCommand {
		// It is a line for a nested shell.
		a.noteCalls(a.planCalls(a.dir, *next.Text), false)
	}
	return a.typeByLine(keys, s)
}

// typeByLine types each line only once the program asks for it, so that none is typed ahead.
func (a *agent) typeByLine(keys string, s *step) error {
	stepsBefore := len(a.steps)
	for keys != "" {
		line := keys
		if end := strings.IndexAny(keys, "\r\n"); end >= 0 {
			line = keys[:end+1]
		}
		keys = keys[len(line):]
		a.console.Type(line)
		a.command.waitTimeout = firstWaitTimeout
		if err := a.waitForProgram(); err != nil {
			return err
		}
		// There is a new step if the user has typed a password or taken the keyboard.
		userIntervened := len(a.steps) > stepsBefore
		asksForMore := a.command.running && a.command.state == console.WantsInput
		if keys != "" && (userIntervened || !asksForMore) {
			a.command.typed = ""
			s.result = "only typed in part, since the program moved on"
			return nil
		}
	}
	return nil
}

func (a *agent) search(query string, s *step) error {
	if !a.job.Search.isConfigured() {
		a.reject(s, "not done", "Web search is not set up.")
		return nil
	}
	query = a.job.Model.Mask(query)
	allowed, err := a.approveSearch(query, s)
	if !allowed {
		return err
	}
	a.note("searching for " + query)
	var found string
	err = a.whileWatching(func(ctx context.Context) (err error) {
		found, err = a.job.Search.find(ctx, query)
		return err
	})
	if errors.Is(err, context.Canceled) {
		return err
	}
	if err != nil {
		s.result = "failed"
		found = "The search failed: " + err.Error()
		a.note(found)
	}
	a.effect.outcome = a.job.Model.Mask(found)
	return nil
}

// askUser puts the model's question to the user. The reply is only text for the model, and is never run or typed.
func (a *agent) askUser(question string, s *step) error {
	if !a.job.User.CanAsk() {
		a.reject(s, "no answer", "There is no user to ask. Decide for yourself, or end with error.")
		return nil
	}
	resume := a.pauseScreen()
	defer resume()
	a.job.User.Note("The agent asks: " + question)
	reply, ok := a.job.User.ReadLine("Your answer:")
	if !ok {
		return context.Canceled
	}
	s.result = a.job.Model.Mask("the user answered " + reply)
	// As a note, the reply is still shown when older steps are left out of a request.
	a.untold.notes = append(a.untold.notes, s.String())
	return nil
}
