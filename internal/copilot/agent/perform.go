package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"copsh/internal/copilot/agent/console"
)

// A program is reported as still running after firstReport. Each wait may then last twice as long while it is busy.
const (
	firstReport = 5 * time.Second
	longestWait = 2 * time.Minute
)

// perform carries an action out. What cannot be done is no error: the model is told why.
func (a *agent) perform(next action, s *step) error {
	// The program may have moved on while the model was thinking.
	if a.running && a.console.State() == console.WantsPassword {
		s.result = "not done, since the program asked for a password"
		return a.settle()
	}
	switch needsProgram := slices.Contains([]string{"type", "keys", "password"}, next.Action); {
	case needsProgram && !a.running:
		s.result, a.outcome = "not done", "No program is running, so nothing can be typed. Use run for a command."
	case next.Action == "run" && a.running:
		s.result, a.outcome = "not run", "A program is still running. Answer it, wait for it, or stop it with the key C-c first."
	case next.Action == "run":
		return a.run(next.Command, s)
	case next.Action == "password":
		return a.offerPassword(s)
	case needsProgram:
		return a.press(next, s)
	case next.Action == "wait":
		a.note("waiting")
		return a.settle()
	case next.Action == "output":
		a.lines = min(next.Lines, console.MostLines)
	case next.Action == "search":
		return a.search(next.Query, s)
	case next.Action == "ask":
		return a.ask(next.Message, s)
	}
	return nil
}

func (a *agent) run(command string, s *step) error {
	line, lent, ok := a.Model.Prepare(command)
	if !ok {
		s.result = "not run"
		a.outcome = "The command has " + a.Model.StandIn(command) + " as plain text, which only stands for a secret. It is never run."
		return nil
	}
	approved, err := a.approve(line)
	if err != nil || approved == "" {
		s.result = "skipped by the user"
		return err
	} else if approved != line {
		s.did = a.Model.Mask("run " + approved + " (as edited by the user)")
	}
	a.start(console.Order{Line: approved, Lent: lent}, s)
	return a.settle()
}

// start has the shell run a line.
func (a *agent) start(o console.Order, s *step) {
	a.activity = activity{step: s, running: true, started: time.Now(), patience: firstReport, output: a.output}
	a.ran++
	s.result, s.isCommand = "still running", true
	a.echo(o.Line)
	a.console.Run(o)
}

func (a *agent) press(next action, s *step) error {
	keys, _ := keystrokes(next.Keys) // it has been checked
	if next.Action == "type" {
		keys = strings.ReplaceAll(strings.TrimSuffix(*next.Text, "\n"), "\n", "\r") + "\r"
	}
	if standIn := a.Model.StandIn(a.typed + keys); standIn != "" {
		s.result, a.outcome = "not typed", standIn+" only stands for a secret, and is never typed. Use the password action."
		return nil
	}
	// A line that is typed ahead could be taken for a password.
	if strings.ContainsAny(keys, "\r\n") && a.state != console.WantsInput && a.console.WouldQueue() {
		s.result, a.outcome = "not typed", "The program is not reading. Wait until it asks for input."
		return nil
	}
	if allowed, err := a.judgeTyping(keys, s); err != nil || !allowed {
		return err
	}
	if next.Action == "keys" {
		a.note(next.String())
	}
	// For the same reason, each line waits until the program asks for it.
	for steps := len(a.steps); keys != ""; {
		end := cmp.Or(strings.IndexAny(keys, "\r\n")+1, len(keys))
		a.console.Type(keys[:end])
		keys, a.patience = keys[end:], firstReport
		if err := a.settle(); err != nil {
			return err
		}
		if keys != "" && (!a.running || a.state != console.WantsInput || len(a.steps) > steps) {
			keys, a.typed, s.result = "", "", "only typed in part, since the program moved on"
		}
	}
	return nil
}

func (a *agent) search(query string, s *step) error {
	if !a.Search.isSet() {
		s.result, a.outcome = "not done", "Web search is not set up."
		return nil
	}
	query = a.Model.Mask(query)
	if allowed, err := a.confirm("Search the web for " + strconv.Quote(query) + "?"); err != nil || !allowed {
		s.result = "skipped by the user"
		return err
	}
	a.note("searching for " + query)
	var found string
	err := a.during(func(ctx context.Context) (err error) {
		found, err = a.Search.find(ctx, query)
		return err
	})
	if errors.Is(err, context.Canceled) {
		return err
	} else if err != nil {
		found, s.result = "The search failed: "+err.Error(), "failed"
		a.note(found)
	}
	a.outcome = a.Model.Mask(found)
	return nil
}

// ask puts a question to the user. The answer is only ever text for the model.
func (a *agent) ask(question string, s *step) error {
	if !a.UI.CanAsk() {
		s.result, a.outcome = "no answer", "There is no user to ask. Decide for yourself, or end with error."
		return nil
	}
	return a.aside(func() error {
		a.UI.Note("The agent asks: " + question)
		answer, ok := a.UI.Line("Your answer:")
		if !ok {
			return context.Canceled
		}
		s.result = a.Model.Mask("the user answered " + answer)
		a.notes = append(a.notes, s.String())
		return nil
	})
}
