package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"copsh/internal/copilot/agent/console"
)

const (
	// tick is how often the programs and the keyboard are polled.
	tick = 15 * time.Millisecond
	// steadyTicks is for how many ticks in a row a program must be in a state before the agent believes it. Programs
	// pass through other states briefly, as when they set the terminal's modes before printing a prompt.
	steadyTicks = 3

	// The model is told that a program is still running after firstWaitTimeout. While the program stays busy each
	// wait is twice as long as the last, up to maxWaitTimeout, so that a long build does not use up the steps.
	firstWaitTimeout = 5 * time.Second
	maxWaitTimeout   = 2 * time.Minute

	// maxBacklogChunks bounds the output that is shown in one go, since a background job may never stop writing.
	maxBacklogChunks = 64
)

// errTakenOver means that the user has had the keyboard, so that any action the model was choosing is out of date.
var errTakenOver = errors.New("the user took over")

// pollConsole waits up to a tick for output and shows it, and then deals with any news from the agent's shell.
// It reports whether there was either.
func (a *agent) pollConsole() (active bool, err error) {
	active = a.showChunk(tick)
	select {
	case report := <-a.console.Reports:
		a.showBacklog()
		switch {
		case report.PrintsSecrets:
			a.withhold()
			report.Allow(true)
		case len(report.Risks) > 0:
			a.answerRiskReport(report)
		default:
			a.finish(report)
			return true, a.returnToSandbox()
		}
		return true, nil
	case <-a.console.Ended:
		return true, a.restartShell()
	default:
		return active, a.ctx.Err()
	}
}

// showBacklog shows the output that has already been written.
func (a *agent) showBacklog() {
	for range maxBacklogChunks {
		if !a.showChunk(0) {
			return
		}
	}
}

// showChunk shows and records one chunk of output, and reports false if none comes within a timeout.
func (a *agent) showChunk(timeout time.Duration) bool {
	output := a.console.Read(timeout)
	if len(output) == 0 {
		return false
	}
	a.show(output)
	if a.command.running {
		_, _ = a.command.output.Write(output)
	}
	a.hashOutput(output)
	return true
}

// hashOutput adds output to the sum by which a repeated step is recognised. Digits are ignored in the step that
// starts a command, since two runs differ in times and pids. In later steps they count: "41%" after "40%" is progress.
func (a *agent) hashOutput(output []byte) {
	ignoreDigits := len(a.steps) > 0 && a.steps[len(a.steps)-1] == a.command.step
	if ignoreDigits {
		output = slices.DeleteFunc(slices.Clone(output), func(b byte) bool { return '0' <= b && b <= '9' })
	}
	_, _ = a.effect.outputHash.Write(output)
}

// poll is pollConsole, and also obeys the user's Ctrl-C and Ctrl-T. Other keys are dropped.
func (a *agent) poll() (active bool, err error) {
	active, err = a.pollConsole()
	if err != nil {
		return active, err
	}
	return active, a.obeyKeys()
}

func (a *agent) obeyKeys() error {
	for a.job.User.CanAsk() {
		key, pressed, err := a.job.User.PendingKey()
		switch {
		case err != nil || key == ctrlC:
			return context.Canceled
		case !pressed:
			return nil
		case key == ctrlT:
			if err := a.giveKeyboardToUser(); err != nil {
				return err
			}
			return errTakenOver
		}
	}
	return nil
}

// whileWatching runs something slow on another goroutine, and meanwhile goes on showing output and obeying keys.
func (a *agent) whileWatching(slow func(context.Context) error) error {
	ctx, cancel := context.WithCancel(a.ctx)
	defer cancel()
	var result error // only to be read once done is closed
	done := make(chan struct{})
	go func() {
		defer close(done)
		result = slow(ctx)
	}()

	// A spinner would draw over a program's prompt or its screen.
	if a.console.Prompt() == "" && !a.console.IsFullScreen() {
		stop := a.job.User.ShowBusy()
		defer stop()
	}
	for {
		select {
		case <-done:
			return result
		default:
		}
		if _, err := a.poll(); err != nil {
			cancel()
			<-done
			return err
		}
	}
}

// waitForProgram returns when the model has something to decide: the command has ended, or wants input, or has run
// past its waitTimeout. A prompt for a password goes to the user instead, and the wait goes on.
func (a *agent) waitForProgram() error {
	c := &a.command
	since := time.Now()
	ticksInState := 0
	restartWait := func() {
		since = time.Now()
		ticksInState = 0
	}
	for c.running {
		active, err := a.poll()
		if errors.Is(err, errTakenOver) {
			restartWait()
		} else if err != nil {
			return err
		}
		state := a.observe(active)
		if state != c.state {
			c.state = state
			ticksInState = 0
		}
		ticksInState++

		isSteady := ticksInState >= steadyTicks
		switch {
		case isSteady && state == console.WantsPassword:
			if err := a.askPassword(); err != nil {
				return err
			}
			restartWait()
		case isSteady && state == console.WantsInput:
			return nil
		case time.Since(since) > c.waitTimeout && state != console.WantsPassword:
			c.state = console.Working
			if a.effect.wasBusy || active {
				c.waitTimeout = min(2*c.waitTimeout, maxWaitTimeout)
			}
			return nil
		}
	}
	return nil
}

// observe returns the state of the running program after a poll. One that has just printed is taken to be working.
func (a *agent) observe(active bool) console.State {
	if active {
		return console.Working
	}
	state := a.console.State()
	if state == console.Working {
		a.effect.wasBusy = true
	}
	return state
}
