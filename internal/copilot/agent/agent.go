// Package agent carries out a task in a terminal of its own, one action of a model at a time, while the user watches.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"strings"
	"time"

	"copsh/internal/copilot/agent/console"
	"copsh/internal/copilot/risk"
	"copsh/internal/llm"
	"copsh/internal/sys/cmdline"
	"copsh/internal/term"
)

// Model is the agent's way to a model, and to the secrets that are kept from it.
type Model interface {
	Ask(ctx context.Context, r llm.Request, progress llm.Progress) (llm.Answer, error)
	// Agree returns nil if the user lets a text be sent. NeedsAgreement says whether it would ask.
	Agree(text string) error
	NeedsAgreement() bool
	Mask(text string) string
	Hide(values ...string)
	// Learn hides the secrets of the .env in a directory, and those among some variables.
	Learn(dir string, variables map[string]string)
	// StandIn returns what stands for a secret in a text, or "".
	StandIn(text string) string
	// Prepare makes a command that was written from masked text fit to run, with the variables that it needs.
	Prepare(command string) (line string, lent map[string]string, ok bool)
}

// Job is a task, and the terms on which it is to be done.
type Job struct {
	Task string
	// Yes lets ordinary commands run unasked.
	Yes           bool
	Steps, Budget int
	Here          cmdline.Command
	Model         Model
	Search        Search
	UI            *term.UI
	// Edit lets the user change a line.
	Edit func(prompt, line string) (string, error)
}

// Summary is what came of a job.
type Summary struct {
	// Message is the model's last word.
	Message string
	// Commands are those that were run, each with how it ended.
	Commands []string
}

// ErrGaveUp is the model's own verdict that the task cannot be done.
var ErrGaveUp = errors.New("the task could not be done")

// The limits on a model that goes wrong.
const (
	mostRetries = 2
	mostRepeats = 5
)

// step is an action and what became of it.
type step struct {
	did, result string
	isCommand   bool
}

func (s step) String() string {
	if s.result == "" {
		return s.did
	}
	return s.did + " → " + s.result
}

type agent struct {
	Job
	ctx     context.Context
	console *console.Console
	display display

	steps   []*step
	notes   []string
	outcome string // what the model is told of its last action, beyond the screen
	lines   int    // how many of the screen it has asked for
	repeats map[string]int
	always  []string // the programs that need no more approval

	dir    string
	ran    int
	status int
	activity
}

// activity is what is known of the latest line.
type activity struct {
	step     *step
	running  bool
	state    console.State
	started  time.Time
	patience time.Duration
	allowed  risk.List // the risks that the user has accepted
	refusal  string
	typed    string // into the program, since the last Enter

	// Since the last action:
	output maphash.Hash
	worked bool
}

// Run does a job. The error is nil only if the model says that it is done, and [context.Canceled] if the user stops it.
func Run(ctx context.Context, job Job) (s Summary, err error) {
	a := &agent{Job: job, ctx: ctx, dir: string(job.Here.Dir), repeats: map[string]int{}}
	if err := a.open(); err != nil {
		return s, err
	}
	if keys := job.UI.Keys; keys != nil {
		// A signal ends a question too.
		idle := keys.Idle
		keys.Idle = func() bool { return ctx.Err() == nil && (idle == nil || idle()) }
		defer func() { keys.Idle = idle }()
	}
	defer func() {
		a.close()
		for _, step := range a.steps {
			if step.isCommand {
				s.Commands = append(s.Commands, strings.TrimPrefix(step.String(), "run "))
			}
		}
	}()
	for range job.Steps {
		next, err := a.decide()
		if next.Note != "" {
			a.notes = append(a.notes, a.Model.Mask(next.Note))
		}
		switch {
		case errors.Is(err, errOvertaken):
		case err != nil:
			return s, err
		case next.Action == "done":
			return Summary{Message: next.Message}, nil
		case next.Action == "error":
			return Summary{Message: next.Message}, ErrGaveUp
		default:
			if err := a.take(next); err != nil {
				return s, err
			}
		}
	}
	return s, fmt.Errorf("the limit of %d steps is reached; max_agent_steps raises it", job.Steps)
}

// decide has the model choose the next action. A malformed reply is sent back with the reason.
func (a *agent) decide() (action, error) {
	r := a.request()
	if a.Model.NeedsAgreement() {
		if err := a.aside(func() error { return a.Model.Agree(r.Messages[len(example)].Content) }); err != nil {
			return action{}, err
		}
	}
	for retries := 0; ; retries++ {
		var answer llm.Answer
		err := a.during(func(ctx context.Context) (err error) {
			answer, err = a.Model.Ask(ctx, r, llm.Progress{})
			return err
		})
		if err != nil && !errors.Is(err, llm.ErrEmpty) {
			return action{}, err
		}
		next, err := parseAction(answer.Text)
		if err == nil {
			return next, nil
		} else if retries == mostRetries {
			return action{}, fmt.Errorf("the model's reply was malformed %d times in a row: %w", retries+1, err)
		}
		const shown = 400
		r.Messages = append(r.Messages[:len(example)+1], llm.Message{Role: llm.Assistant, Content: clip(a.Model.Mask(cmp.Or(answer.Text, "(nothing)")), shown)},
			llm.Message{Role: llm.User, Content: "That reply cannot be used: " + err.Error() + ". Reply with one JSON object, as described."})
	}
}

// take takes an action, and stops a model that takes the same one to no effect again and again.
func (a *agent) take(next action) error {
	s := &step{did: a.Model.Mask(next.String())}
	a.steps, a.outcome, a.lines, a.worked = append(a.steps, s), "", 0, false
	a.output.Reset()
	if err := a.perform(next, s); err != nil {
		return err
	}
	// A program that is silent but busy is getting somewhere.
	if next.Action == "wait" && a.worked {
		return nil
	}
	key := fmt.Sprint(s.did, s.result, a.outcome, a.dir, a.running, a.output.Sum64())
	if a.repeats[key]++; a.repeats[key] == mostRepeats {
		return fmt.Errorf("stopped, since the model repeated %q with the same result %d times", clip(s.did, 80), mostRepeats)
	} else if a.repeats[key] > 1 {
		a.outcome += fmt.Sprintf("\nYou have now repeated this action %d times with the same result. Do something else, or end with "+
			"done or error. At %d times you are stopped.", a.repeats[key], mostRepeats)
	}
	return nil
}
