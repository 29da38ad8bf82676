package host

import (
	"context"
	"errors"
	"syscall"

	"copsh/completion"
	"copsh/interp"
	"copsh/shell/editor"
)

// InstallEditor lets `read -e` and the subcommands use the line editor.
func (h *Host) InstallEditor(sh *interp.Shell) {
	h.hasEditor = true
	sh.Editor = h
}

// EditLine reads a line that is data and no command, with the editor and completion of file names. It implements
// [copsh.LineEditor].
func (h *Host) EditLine(sh *interp.Shell, prompt, initial string, earlier []string) (string, error) {
	if !h.hasEditor {
		return "", errors.ErrUnsupported
	}
	ui := h.UI(sh)
	if ui.Keys == nil || !ui.Keys.Redraws {
		return "", errors.ErrUnsupported
	}
	// Text that is waiting for the next prompt has to go on waiting.
	waiting := ui.Prefill
	defer func() { ui.Prefill = waiting }()
	ui.Prefill = initial

	line, err := editor.Read(editor.Request{
		Shell:    sh,
		UI:       ui,
		Prompt:   prompt,
		Earlier:  earlier,
		Language: dataLine{sh: sh},
	})
	if errors.Is(err, editor.ErrInterrupted) {
		return line, context.Canceled
	}
	return line, err
}

// dataLine is the [editor.Language] of a line that is no command.
type dataLine struct{ sh *interp.Shell }

func (d dataLine) Complete(line string, cursor int) completion.Result {
	if mention, ok := completion.Mention(d.sh, line, cursor); ok && len(mention.Candidates) > 0 {
		return mention
	}
	return completion.Files(d.sh, line, cursor)
}

func (dataLine) IsUnfinished(string) bool { return false }

// EditForRead is EditLine for `read -e`.
func (h *Host) EditForRead(sh *interp.Shell, prompt, initial string) (string, error) {
	line, err := h.EditLine(sh, prompt, initial, nil)
	if errors.Is(err, context.Canceled) {
		// The terminal was raw, so it has not sent the signal for Ctrl-C.
		return "", errors.Join(sh.Process().InterruptGroup(), syscall.EINTR)
	}
	return line, err
}
