package assist

import (
	"copsh/builtins/copilot"
	"copsh/internal/english"
	"copsh/internal/ui"
)

// Ask answers a question. Its status is that of the command that was chosen, or else of the asking.
func (a *Assistant) Ask(q copilot.Question) {
	attached := ""
	if q.Feeder != "" {
		if a.Client(a.sh) == nil {
			a.sh.SetStatus(1)
			return
		}
		whole := false
		if a.sh.Aside(func() { attached, whole = ui.Plain([]byte(a.sh.Output(q.Feeder))), true }); !whole {
			return
		}
	}
	a.sh.Directly(func() {
		switch {
		case q.Text == "" && q.Feeder == "":
			a.sh.SetStatus(a.Explain(a.sh))
		case q.Text == "":
			a.sh.SetStatus(a.Answer(a.sh, "Explain this output.", attached))
		default:
			a.sh.SetStatus(a.Answer(a.sh, q.Text, attached))
		}
	})
}

// IsComplete reports whether a line is a question, which an open apostrophe does not continue.
func (a *Assistant) IsComplete(line string) bool {
	_, explicit := copilot.Explicit(line)
	return explicit || a.kindOf(line) != english.Command
}

func (a *Assistant) kindOf(line string) english.Kind {
	k := english.Classify(line, a.sh.Knows)
	if k == english.Command {
		return k
	}
	if settings, _ := a.Settings(a.sh); !settings.Assist || a.UI(a.sh).Keys == nil {
		return english.Command
	}
	return k
}

// Handle runs a typed line, or answers it.
func (a *Assistant) Handle(line string) {
	q, explicit := copilot.Explicit(line)
	if !explicit {
		switch q.Text = line; a.route(line) {
		case 'r':
			a.Run(a.sh, line)
			return
		case 'a':
		default:
			return
		}
	}
	if a.Remember != nil {
		defer func(finished func(int)) { finished(a.sh.Status()) }(a.Remember(line))
	}
	a.Ask(q)
}

// route returns 'r' to run a line, 'a' to ask the model, and anything else to do neither.
func (a *Assistant) route(line string) byte {
	switch a.kindOf(line) {
	case english.Command:
		return 'r'
	case english.Unsure:
		return a.UI(a.sh).Ask("This reads as English. Run it, ask the model, or neither?", "raN")
	}
	client := a.Client(a.sh)
	if client == nil {
		a.sh.SetStatus(127)
		return 'n'
	}
	// A guess is no agreement to send text off the machine, so the first one asks.
	if !client.Local() && !a.sendsGuesses {
		a.sendsGuesses = a.UI(a.sh).Ask("Send this, and later lines of plain English, to "+client.Host()+"?", "Yn") == 'y'
		if !a.sendsGuesses {
			return 'n'
		}
	}
	return 'a'
}
