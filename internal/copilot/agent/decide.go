package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"copsh/internal/copilot/agent/console"
	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/llm"
	"copsh/internal/sys/workdir"
)

// maxAttempts is how many malformed replies in a row end the job.
const maxAttempts = 3

// decide has the model choose the next action. A malformed reply is sent back with the reason.
func (a *agent) decide() (action, error) {
	builder := modelcontext.Builder{Masker: a.job.Model}
	original := builder.AgentStep(a.state(), a.job.Budget)
	if err := a.agreeToSend(original); err != nil {
		return action{}, err
	}
	request := original
	for attempt := 1; ; attempt++ {
		reply, err := a.askModel(request)
		if err != nil {
			return action{}, err
		}
		next, err := parseAction(reply)
		if err == nil {
			return next, nil
		}
		if attempt == maxAttempts {
			return action{}, fmt.Errorf("the model's reply was malformed %d times in a row: %w", attempt, err)
		}
		request = builder.AgentRetry(original, reply, err)
	}
}

// agreeToSend shows the user the part of a request that describes their machine, if they have to agree to that.
func (a *agent) agreeToSend(request llm.Request) error {
	if !a.job.Model.NeedsAgreement() {
		return nil
	}
	resume := a.pauseScreen()
	defer resume()
	description := request.Messages[len(request.Messages)-1].Content
	return a.job.Model.ConfirmSend(strings.TrimPrefix(description, a.job.Briefing))
}

// askModel returns the model's reply. An empty one is not an error here, so that it is retried as a malformed one is.
func (a *agent) askModel(request llm.Request) (string, error) {
	var reply llm.Answer
	err := a.whileWatching(func(ctx context.Context) (err error) {
		reply, err = a.job.Model.Ask(ctx, request)
		return err
	})
	if err != nil && !errors.Is(err, llm.ErrEmpty) {
		return "", err
	}
	return reply.Text, nil
}

// state returns what the model is to be told.
func (a *agent) state() modelcontext.AgentState {
	state := modelcontext.AgentState{
		Task:         a.job.Task,
		Briefing:     a.job.Briefing,
		Dir:          workdir.Dir(a.dir),
		IsDirHidden:  a.isHidden(a.dir),
		CanSearch:    a.job.Search.isConfigured(),
		Schema:       schema(a.availableActions(), a.job.Sandbox != nil),
		Sandbox:      a.describeSandbox(),
		Notes:        a.notes,
		Outcome:      a.effect.outcome,
		Screen:       a.screenForModel(),
		ScreenLines:  max(a.effect.screenLines, a.console.Rows()),
		LastFinished: a.lastFinished,
	}
	for _, s := range a.steps {
		state.Steps = append(state.Steps, s.String())
	}
	if a.command.running {
		state.Running = &modelcontext.RunningCommand{
			Elapsed:    time.Since(a.command.started),
			WantsInput: a.command.state == console.WantsInput,
		}
	}
	return state
}

// availableActions returns the actions that could do anything now.
func (a *agent) availableActions() []string {
	names := []string{actionOutput, actionAsk, actionError}
	if a.command.running {
		names = append(names, actionType, actionKeys, actionWait, actionPassword)
	} else {
		names = append(names, actionRun, actionDone)
	}
	if a.job.Search.isConfigured() {
		names = append(names, actionSearch)
	}
	return names
}
