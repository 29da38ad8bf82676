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
	return h.editData(editor.Request{Shell: sh, Prompt: prompt, Earlier: earlier}, initial)
}

// editData reads a line of data, for a request that has only its shell and what is particular to the line.
func (h *Host) editData(request editor.Request, initial string) (string, error) {
	if !h.hasEditor {
		return "", errors.ErrUnsupported
	}
	ui := h.UI(request.Shell)
	if ui.Keys == nil || !ui.Keys.Redraws {
		return "", errors.ErrUnsupported
	}
	// Text that is waiting for the next prompt has to go on waiting.
	waiting := ui.Prefill
	defer func() { ui.Prefill = waiting }()
	ui.Prefill = initial

	request.UI = ui
	request.Language = dataLine{sh: request.Shell}
	line, err := editor.Read(request)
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

// EditForRead is EditLine for `read -e`. As in bash, Up goes through the shell's history.
func (h *Host) EditForRead(sh *interp.Shell, prompt, initial string, limits interp.LineLimits) (string, error) {
	request := editor.Request{Shell: sh, Prompt: prompt, Limits: limits}
	for _, entry := range sh.History.Entries {
		request.Earlier = append(request.Earlier, entry.Line)
	}
	line, err := h.editData(request, initial)
	if errors.Is(err, context.Canceled) {
		// The terminal was raw, so it has not sent the signal for Ctrl-C.
		return "", errors.Join(sh.Process().InterruptGroup(), syscall.EINTR)
	}
	return line, err
}
