package copsh

import (
	"context"
	"strings"

	"copsh/internal/copilot/agent"
	"copsh/internal/copilot/risk"
	"copsh/internal/term"
)

// agentView shows the agent's work on the user's terminal, and asks its questions there. See [agent.User] for what
// each method has to do.
type agentView struct {
	ui  *term.UI
	env Env

	mirror       term.Mirror
	spinner      *term.Spinner // nil if there has been none, which its methods allow
	restoreModes func()        // ends raw mode
}

// newAgentView returns the user of one job.
func newAgentView(env Env) agent.User {
	ui := env.ui()
	return &agentView{env: env, ui: ui, mirror: term.Mirror{UI: ui}}
}

func (v *agentView) Terminal() agent.Terminal {
	terminal := agent.Terminal{Coloured: v.ui.Coloured()}
	if keys := v.ui.Keys; keys != nil {
		terminal.Exists = true
		terminal.Columns = keys.Width()
		terminal.Rows = keys.Height()
	}
	return terminal
}

func (v *agentView) Begin(ctx context.Context) (end func()) {
	if v.ui.CanAsk() {
		v.ui.Note("Ctrl-T takes over the keyboard, and Ctrl-C stops the agent.")
	}
	v.Resume()

	keys := v.ui.Keys
	if keys == nil {
		return func() {}
	}
	return keys.Watch(untilCancelled{ctx: ctx})
}

// untilCancelled ends the wait for a key when the agent's job is cancelled.
type untilCancelled struct{ ctx context.Context }

func (u untilCancelled) KeepWaiting() bool { return u.ctx.Err() == nil }

func (v *agentView) Show(output []byte) {
	v.spinner.Stop()
	v.mirror.Write(output)
}

func (v *agentView) Pause() {
	v.spinner.Stop()
	v.restoreModes()
}

func (v *agentView) Resume() { v.restoreModes = v.ui.Raw() }

func (v *agentView) ShowBusy() (stop func()) {
	v.spinner = v.ui.Spin("thinking…")
	return v.spinner.Stop
}

func (v *agentView) PendingKey() (key string, pressed bool, err error) {
	if v.ui.Keys == nil || !v.ui.Keys.Pending() {
		return "", false, nil
	}
	key, err = v.ui.Keys.Key()
	return key, err == nil, err
}

func (v *agentView) CanAsk() bool { return v.ui.CanAsk() }

func (v *agentView) Note(text string) { v.ui.Note(text) }

func (v *agentView) Approve(line string, programs []string) (agent.Approval, error) {
	// Each letter answers the question, and Enter gives the capital one.
	question, letters := "Run it, edit it, or skip it?", "Res"
	if len(programs) > 0 {
		question = "Run it, edit it, skip it, or always run " + strings.Join(programs, " and ") + "?"
		letters = "Resa"
	}
	v.ui.Echo(line)
	choice := v.ui.Ask(question, letters)
	switch choice {
	case 'r':
		return agent.Approval{Line: line}, nil
	case 'a':
		return agent.Approval{Line: line, Always: true}, nil
	case 'e':
		edited, err := v.env.editLine("$ ", line, nil)
		return agent.Approval{Line: edited}, err
	case term.Cancelled:
		return agent.Approval{}, context.Canceled
	default:
		return agent.Approval{}, nil
	}
}

func (v *agentView) ShowChange(title, diff string) {
	v.ui.Echo(title)
	v.ui.ShowDiff(diff)
}

func (v *agentView) ApproveOrAlways(question string) (agent.Consent, error) {
	switch v.ui.Ask(question, "Ysa") {
	case 'y':
		return agent.Once, nil
	case 'a':
		return agent.Always, nil
	case term.Cancelled:
		return agent.Skip, context.Canceled
	default:
		return agent.Skip, nil
	}
}

func (v *agentView) Confirm(question string) (bool, error) {
	choice := v.ui.Ask(question, "Yn")
	if choice == term.Cancelled {
		return false, context.Canceled
	}
	return choice == 'y', nil
}

func (v *agentView) ConfirmRisks(command string, risks risk.List) bool {
	v.ui.Warn("about to run: "+command, "")
	return v.ui.ConfirmRisks(risks.Strings())
}

func (v *agentView) ReportRefusal(command, reason string) {
	v.ui.Warn("about to run: "+command, "")
	v.ui.Fail("refused: "+reason, "that needs a yes, typed on a terminal")
}

func (v *agentView) ReadLine(prompt string) (string, bool) { return v.ui.ReadLine(prompt) }

func (v *agentView) ReadPassword(prompt string) (string, bool) { return v.ui.ReadPassword(prompt) }
