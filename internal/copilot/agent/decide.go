package agent

import (
	"context"
	"errors"
	"fmt"

	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/llm"
)

// maxAttempts is how many malformed replies in a row end the job.
const maxAttempts = 3

// noReply stands in the history for a reply that the user has cut short by taking the keyboard.
const noReply = `{"action":"wait"}`

// decide tells the model what has happened, and has it choose the next action. A malformed reply is sent back with
// the reason.
func (a *agent) decide(stepsLeft int) (action, error) {
	a.tellNews(stepsLeft)
	if err := a.agreeToSend(); err != nil {
		return action{}, err
	}
	a.lastReply = noReply
	for attempt := 1; ; attempt++ {
		reply, err := a.askModel()
		if err != nil {
			return action{}, err
		}
		next, err := parseAction(reply)
		if err == nil {
			a.lastReply = next.source
			return next, nil
		}
		if attempt == maxAttempts {
			return action{}, fmt.Errorf("the model's reply was malformed %d times in a row: %w", attempt, err)
		}
		a.history.AddMalformed(reply, err)
	}
}

// tellNews adds the last reply and its result to the history, or starts the history.
func (a *agent) tellNews(stepsLeft int) {
	news := a.takeNews()
	news.StepsLeft = stepsLeft
	if a.history != nil {
		a.history.Add(a.lastReply, news)
		return
	}
	task := modelcontext.AgentTask{
		Text:      a.job.Task,
		Briefing:  a.job.Briefing,
		Sandbox:   a.describeSandbox(),
		CanSearch: a.job.Search.isConfigured(),
	}
	a.history = modelcontext.Builder{Masker: a.job.Model}.AgentHistory(task, news, a.job.Budget)
}

// agreeToSend shows the user what is new in the next request, if they have to agree to that.
func (a *agent) agreeToSend() error {
	if !a.job.Model.NeedsAgreement() {
		return nil
	}
	resume := a.pauseScreen()
	defer resume()
	return a.job.Model.ConfirmSend(a.history.Latest())
}

// askModel returns the model's reply. An empty one is not an error here, so that it is retried as a malformed one is.
// A request that is too long for the model is shortened and sent again.
func (a *agent) askModel() (string, error) {
	for {
		request := a.history.Request()
		request.Schema = schema(a.availableActions(), a.job.Sandbox != nil)
		var reply llm.Answer
		err := a.whileWatching(func(ctx context.Context) (err error) {
			reply, err = a.job.Model.Ask(ctx, request)
			return err
		})
		switch {
		case err == nil || errors.Is(err, llm.ErrEmpty):
			return reply.Text, nil
		case errors.Is(err, llm.ErrTooLong) && a.history.LowerBudget():
			a.note("the request was too long for the model, and is shortened")
		default:
			return "", err
		}
	}
}

// availableActions returns the actions that could do anything now.
func (a *agent) availableActions() []string {
	names := []string{actionOutput, actionAsk, actionError}
	if a.command.running {
		names = append(names, actionType, actionKeys, actionWait, actionPassword)
	} else {
		names = append(names, actionRun, actionRead, actionEdit, actionWrite, actionDone)
	}
	if a.job.Search.isConfigured() {
		names = append(names, actionSearch)
	}
	return names
}
