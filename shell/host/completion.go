package host

import (
	"copsh/completion"
	"copsh/internal/sys/cmdline"
	"copsh/interp"
)

// KnownChoices returns the function through which a [completion.Completer] asks the plugins.
func (h *Host) KnownChoices(sh *interp.Shell) func(words []string) cmdline.Choices {
	return h.core(sh).Complete
}

// PrepareChoices is [copilot.Copilot.PrepareChoices] for a shell.
func (h *Host) PrepareChoices(sh *interp.Shell, words []string) func() cmdline.Choices {
	return h.core(sh).PrepareChoices(words)
}

func (s shell) Completion(program string) string { return completion.Source(s.sh, program) }
