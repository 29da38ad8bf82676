package editor

import (
	"strings"
	"unicode/utf8"

	"github.com/reeflective/readline"

	"copsh/completion"
)

// bindTab makes Tab act as in bash: it inserts what all candidates share, and else lists them.
// The library's own would take the first.
func (e *Editor) bindTab() {
	list := e.rl.Keymap.Commands()["possible-completions"]
	e.rl.Completer = e.menu
	e.rl.Keymap.Register(map[string]func(){"complete": func() {
		before := string((*e.rl.Line())[:e.rl.Cursor().Pos()])
		result := e.Complete(before, len(before))
		if len(result.Candidates) == 0 {
			return
		}
		shared := sharedText(result.Candidates)
		if len(shared) <= len(before)-result.Start && len(result.Candidates) > 1 {
			list()
			return
		}
		completed := []rune(before[:result.Start] + shared)
		e.rl.Line().Set(append(completed, (*e.rl.Line())[e.rl.Cursor().Pos():]...)...)
		e.rl.Cursor().Set(len(completed))
	}})
	e.bind("\t", "complete")
}

func sharedText(candidates []completion.Candidate) string {
	shared := candidates[0].Text
	if len(candidates) == 1 {
		return shared + candidates[0].Ending
	}
	for _, c := range candidates {
		for !strings.HasPrefix(c.Text, shared) {
			_, size := utf8.DecodeLastRuneInString(shared)
			shared = shared[:len(shared)-size]
		}
	}
	// Half of an escape is no use.
	if backslashes := len(shared) - len(strings.TrimRight(shared, `\`)); backslashes%2 == 1 {
		shared = shared[:len(shared)-1]
	}
	return shared
}

func (e *Editor) menu(line []rune, cursor int) readline.Completions {
	before := string(line[:cursor])
	result := e.Complete(before, len(before))
	var values []readline.Completion
	for _, c := range result.Candidates {
		values = append(values, readline.Completion{Value: c.Text + strings.TrimSuffix(c.Ending, " "), Display: c.Display})
	}
	menu := readline.CompleteRaw(values).NoSpace('/').PreserveEscapes()
	menu.PREFIX = before[result.Start:]
	return menu
}
