package host

import (
	"copsh/builtins/copsh"
	"copsh/internal/copilot/classify"
)

// Ask answers a question. Its status is that of the command that was chosen, or else of the asking.
func (a *Assistant) Ask(q copsh.Question) {
	a.sh.RunTopLevel(func() { a.sh.SetStatus(a.Copilot.Ask(a.sh, q)) })
}

// IsComplete reports whether a line is a question, which an open apostrophe does not continue.
func (a *Assistant) IsComplete(line string) bool {
	_, explicit := copsh.Explicit(line)
	return explicit || a.kindOf(line) != classify.Command
}

func (a *Assistant) kindOf(line string) classify.Kind {
	k := classify.Classify(line, a.sh.IsCommandWord)
	if k == classify.Command {
		return k
	}
	if settings, _ := a.Settings(a.sh); !settings.Assist || a.UI(a.sh).Keys == nil {
		return classify.Command
	}
	return k
}

// Handle runs a typed line, or answers it.
func (a *Assistant) Handle(line string) {
	q, explicit := copsh.Explicit(line)
	if !explicit {
		choice := byte('r')
		switch q.Text = line; a.kindOf(line) {
		case classify.Question:
			choice, q.Guessed = 'a', true
		case classify.Unsure:
			choice = a.UI(a.sh).Ask("This reads as English. Run it, ask the model, or neither?", "raN")
		}
		if choice == 'r' {
			a.Run(a.sh, line)
		}
		if choice != 'a' {
			return
		}
	}
	if a.Remember != nil {
		defer func(finished func(int)) { finished(a.sh.Status()) }(a.Remember(line))
	}
	a.Ask(q)
}
