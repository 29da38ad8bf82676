package shell

import (
	"context"

	"copsh/completion"
	"copsh/internal/copilot"
	"copsh/internal/sys/cmdline"
)

// guess is the [editor.SuggestionSource] for a line that the history cannot continue.
func (s *session) guess(typed string) func(context.Context) string {
	if _, isQuestion := copilot.ParseQuestion(typed); isQuestion {
		return nil
	}
	prepareChoices := func(words []string) func() cmdline.Choices { return s.host.PrepareChoices(s.sh, words) }
	return completion.Guess(s.sh, typed, prepareChoices)
}
