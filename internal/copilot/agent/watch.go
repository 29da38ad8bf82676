package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"copsh/internal/copilot/agent/console"
)

// The user's keys.
const (
	keyStop = "\x03"
	keyTurn = "\x14" // Ctrl-T takes the keyboard, and hands it back
)

// tick is how often the programs and the keyboard are looked at.
const tick = 15 * time.Millisecond

// backlog is how many chunks of output are shown before a report. A job in the background may never stop writing.
const backlog = 64

// errOvertaken means that the user has had the keyboard, so that whatever was being thought of is out of date.
var errOvertaken = errors.New("the user took over")

// pump shows what comes within a tick, and deals with what the shell says. It reports whether there was output.
func (a *agent) pump() (spoke bool, err error) {
	spoke = a.drain(tick, 1)
	select {
	case r := <-a.console.Reports:
		if a.drain(0, backlog); len(r.Risks) > 0 {
			a.judge(r)
		} else {
			a.finish(r)
		}
		return true, nil
	case <-a.console.Ended:
		return true, a.restart()
	default:
		return spoke, a.ctx.Err()
	}
}

// drain shows some chunks of output, of which the first may take a while.
func (a *agent) drain(within time.Duration, chunks int) (spoke bool) {
	for ; chunks > 0; chunks, within = chunks-1, 0 {
		output := a.console.Read(within)
		if len(output) == 0 {
			break
		}
		a.show(output)
		spoke = true
		// Two runs of a command differ in times and pids, and are the same for all that. A count that grows is progress.
		fresh := slices.Contains(last(a.steps, 1), a.step)
		for _, b := range output {
			if b < '0' || b > '9' || !fresh {
				_ = a.output.WriteByte(b)
			}
		}
	}
	return spoke
}

func (a *agent) finish(r console.Report) {
	a.running, a.status, a.dir = false, r.Status, r.Dir
	a.step.result = cmp.Or(a.refusal, fmt.Sprintf("exit status %d", r.Status))
	a.Model.Learn(r.Dir, r.Secrets)
}

// restart replaces a shell that has ended, as after exit.
func (a *agent) restart() error {
	a.drain(0, backlog)
	status, screen := a.console.Status(), a.console.Text()
	if !a.running || status < 0 {
		return errors.New("the agent's shell was killed")
	}
	a.finish(console.Report{Status: status, Dir: a.dir})
	fresh, err := a.newConsole()
	if err != nil {
		return err
	}
	a.console.Close()
	a.console, a.outcome = fresh, "That ended the shell, with its jobs and variables. A new one has been started."
	fresh.Draw([]byte(strings.ReplaceAll(screen+"\n", "\n", "\r\n")))
	return nil
}

// attend is pump, and heeds the user's keys.
func (a *agent) attend() (spoke bool, err error) {
	spoke, err = a.pump()
	for err == nil && a.UI.CanAsk() && a.UI.Keys.Pending() {
		switch key, gone := a.UI.Keys.Key(); {
		case gone != nil || key == keyStop:
			err = context.Canceled
		case key == keyTurn:
			err = cmp.Or(a.yield(), errOvertaken)
		}
	}
	return spoke, err
}

// during does something slow, while the terminal goes on.
func (a *agent) during(f func(context.Context) error) error {
	ctx, cancel := context.WithCancel(a.ctx)
	defer cancel()
	var result error
	done := make(chan struct{})
	go func() {
		defer close(done)
		result = f(ctx)
	}()
	if a.console.Prompt() == "" && !a.console.IsFullScreen() {
		a.display.spinner = a.UI.Spin("thinking…")
		defer a.display.spinner.Stop()
	}
	for {
		select {
		case <-done:
			return result
		default:
		}
		if _, err := a.attend(); err != nil {
			cancel()
			<-done
			return err
		}
	}
}

// settle returns once the program has ended, wants input from the model, or has run for long enough to be reported.
// A state counts when it has been seen at a few ticks in a row with no output, since a program passes through others.
func (a *agent) settle() error {
	const steady = 3
	for since, seen := time.Now(), 0; a.running; {
		spoke, err := a.attend()
		if errors.Is(err, errOvertaken) {
			since, seen = time.Now(), 0
		} else if err != nil {
			return err
		}
		state := console.Working
		if !spoke {
			state = a.console.State()
			a.worked = a.worked || state == console.Working
		}
		if seen++; state != a.state {
			a.state, seen = state, 1
		}
		switch {
		case seen >= steady && state == console.WantsPassword:
			if err := a.askPassword(); err != nil {
				return err
			}
			since, seen = time.Now(), 0
		case seen >= steady && state == console.WantsInput:
			return nil
		case time.Since(since) > a.patience && state != console.WantsPassword:
			if a.state = console.Working; a.worked || spoke {
				a.patience = min(2*a.patience, longestWait)
			}
			return nil
		}
	}
	return nil
}
