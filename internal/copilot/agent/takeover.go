package agent

import (
	"strings"

	"copsh/internal/copilot/agent/console"
)

// yield gives the user the keyboard until it is handed back: the running program's, or a prompt if there is none.
func (a *agent) yield() error {
	a.note("You have the keyboard. Ctrl-T hands it back.")
	a.steps = append(a.steps, &step{did: "the user took the keyboard for a while"})
	defer a.note("The agent has the keyboard.")
	for silent := 0; ; {
		spoke, err := a.pump()
		if silent++; spoke || !a.running || a.console.State() != console.WantsPassword {
			silent = 0
		}
		switch {
		case err != nil:
			return err
		case !a.running:
			line := a.readLine()
			if line == "" {
				return nil
			}
			a.steps = append(a.steps, &step{did: a.Model.Mask("the user ran " + line)})
			a.start(console.Order{Line: line}, a.steps[len(a.steps)-1])
		case silent > 2:
			if err := a.askPassword(); err != nil {
				return err
			}
		}
		for a.running && a.UI.Keys.Pending() {
			key, gone := a.UI.Keys.Key()
			if gone != nil || key == keyTurn {
				return gone
			}
			a.console.Type(key)
		}
	}
}

func (a *agent) readLine() (line string) {
	_ = a.aside(func() error {
		line, _ = a.UI.Line("Your command, or Enter to hand back:")
		return nil
	})
	return strings.TrimSpace(line)
}
