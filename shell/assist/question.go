package assist

import (
	"strings"

	"copsh/internal/fix"
	"copsh/internal/ui"
	"copsh/interp/parse"
)

// Question is a line with ?? in it. Its text is literal: it is never parsed or expanded.
type Question struct {
	// Feeder is the commands before `| ??`, whose output is attached.
	Feeder, Text string
}

// Explicit recognises `?? text` and `commands | ?? text`.
func Explicit(line string) (q Question, ok bool) {
	if !strings.Contains(line, "??") {
		return q, false
	}
	offset := 0
	for _, piece := range parse.Words(line, "|") {
		text, marked := strings.CutPrefix(strings.TrimLeft(line[offset:], " \t"), "??")
		if marked && (text == "" || strings.IndexByte(" \t\n", text[0]) >= 0) {
			q = Question{line[:max(offset-1, 0)], strings.TrimSpace(text)}
			return q, offset == 0 || strings.TrimSpace(q.Feeder) != "" && fix.Parse(q.Feeder) != nil && !strings.Contains(q.Feeder, "\n")
		}
		offset += len(piece) + 1
	}
	return q, false
}

// Ask answers a question. Its status is that of the command that was chosen, or else of the asking.
func (a *Assistant) Ask(q Question) {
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
	_, explicit := Explicit(line)
	return explicit || a.kindOf(line) != command
}

func (a *Assistant) kindOf(line string) kind {
	k := classify(line, a.sh.Knows)
	if k == command {
		return k
	}
	if settings, _ := a.Settings(a.sh); !settings.Assist || a.UI(a.sh).Keys == nil {
		return command
	}
	return k
}

// Handle runs a typed line, or answers it.
func (a *Assistant) Handle(line string) {
	q, explicit := Explicit(line)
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
	case command:
		return 'r'
	case unsure:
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
