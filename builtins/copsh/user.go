package copsh

import (
	"context"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"

	"copsh/internal/copilot"
	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/rule"
	"copsh/internal/term"
	"copsh/interp"
)

// terminalUser is a [copilot.User] at a terminal.
type terminalUser struct {
	sh       *interp.Shell
	terminal *Terminal
}

// NewUser returns the person at a shell's terminal, as the core sees them.
func NewUser(sh *interp.Shell, terminal *Terminal) copilot.User {
	return terminalUser{sh: sh, terminal: terminal}
}

func (u terminalUser) ui() *term.UI { return u.terminal.UI(u.sh) }

func (u terminalUser) Presence() copilot.Presence {
	ui := u.ui()
	return copilot.Presence{
		HasTerminal: ui.Keys != nil,
		CanAsk:      ui.CanAsk(),
		SeesAnswers: ui.Keys != nil && stdoutIsTerminal(u.sh) && !u.sh.InProcessSubshell(),
	}
}

func (u terminalUser) Notify(notice copilot.Notice) {
	ui := u.ui()
	switch notice.Kind {
	case copilot.Note:
		ui.Note(notice.Text)
	case copilot.Warning:
		ui.Warn(notice.Text, notice.Detail)
	case copilot.Failure:
		ui.Fail(notice.Text, notice.Detail)
	case copilot.Success:
		ui.Done(notice.Text)
	case copilot.Running:
		ui.Echo(notice.Text)
	case copilot.Preview:
		report := term.NewReport(ui.Coloured(), ui.Keys.Width())
		report.Panel(notice.Detail, notice.Text)
		ui.Show(report)
	case copilot.Answer:
		printer := newAnswerPrinter(u.sh)
		printer.add(notice.Text)
		printer.end()
	case copilot.Error:
		printError(u.sh, notice.Text)
	case copilot.Instructions:
		u.sh.PrintStderr(notice.Text + "\n")
	case copilot.OutputEnded:
		ui.FreshLine()
	}
}

func (u terminalUser) Choose(fixes []rule.Fix, others ...string) int {
	var items []term.Item
	for _, fix := range fixes {
		items = append(items, menuItem(fix))
	}
	for _, text := range others {
		items = append(items, term.Item{Text: text})
	}
	return toChoice(u.ui().Choose(items))
}

func (u terminalUser) Offer(text string, actions []string) { u.ui().Offer(text, actions) }

func menuItem(fix rule.Fix) term.Item {
	item := term.Item{Text: fix.Command, Command: true, Risks: fix.Risks.Strings(), Verified: fix.Verified}
	if fix.Edit != nil {
		const contextLines = 1
		item.Text = fix.Title()
		item.Line = fix.Command
		item.Diff = fix.Edit.Diff(contextLines)
	}
	switch {
	case len(fix.FromDotEnv) > 0:
		names := strings.Join(slices.Sorted(maps.Keys(fix.FromDotEnv)), ", ")
		item.Remark = "with " + names + " from .env"
		item.IfEdited = "An edited line gets nothing from .env: set " + names + " first."
	case fix.IsUntried() && fix.Source == rule.FromMemory:
		item.Remark = "the model's, from last time"
	case fix.IsUsers:
		item.Remark = rule.Either(fix.IsLearnt(), "your own fix", "your rule")
	}
	if fix.Missing != "" {
		item.Remark = strings.TrimPrefix(item.Remark+"; "+fix.Missing, "; ")
	}
	return item
}

func toChoice(index int) int {
	if index == term.Dismissed {
		return copilot.Dismissed
	}
	return index
}

func (u terminalUser) Pick(title string, items []string, selected int) int {
	return toChoice(u.ui().Pick(title, items, selected))
}

func (u terminalUser) ReadLine(prompt string, hidden bool) (line string, ok bool) {
	if hidden {
		return u.ui().ReadPassword(prompt)
	}
	return u.ui().ReadLine(prompt)
}

func (u terminalUser) ConfirmRisks(risks risk.List) bool { return u.ui().ConfirmRisks(risks.Strings()) }

func (u terminalUser) ConfirmCorrection(name string, fix rule.Fix) copilot.CorrectionReply {
	// The letter in upper case is what Enter gives.
	letters := "Yne"
	if len(fix.Risks) > 0 {
		letters = "yNe"
	}
	ui := u.ui()
	ui.FreshLine()
	switch ui.AskOrGoOn("Run "+fix.Command+"?", letters, "! never for "+name) {
	case 'y':
		return copilot.RunCorrected
	case 'e':
		return copilot.EditCorrected
	case '!':
		return copilot.NeverCorrect
	case term.Cancelled:
		return copilot.CancelLine
	}
	return copilot.KeepTyped
}

func (u terminalUser) Wait(activity string, work func(context.Context, copilot.Progress) error) error {
	shown := progress{answer: newAnswerPrinter(u.sh)}
	if activity != "" && stdoutIsTerminal(u.sh) {
		shown.spinner = u.ui().Spin(activity)
	}
	defer shown.answer.end()
	defer shown.spinner.Stop()
	return Interruptible(u.sh, func(ctx context.Context) error { return work(ctx, shown) })
}

// progress is a spinner, which gives way to the answer when that starts.
type progress struct {
	spinner *term.Spinner // nil shows nothing
	answer  *answerPrinter
}

func (p progress) SetActivity(text string) { p.spinner.SetText(text) }

func (p progress) Print(piece string) {
	p.spinner.Stop()
	p.answer.add(piece)
}

// Interruptible does slow work that Ctrl-C ends with [context.Canceled].
func Interruptible(sh *interp.Shell, work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	err := work(ctx)
	if ctx.Err() != nil {
		// The shell has seen the signal too. The caller decides whether it ends the line.
		sh.ClearInterrupt()
		return context.Canceled
	}
	return err
}
