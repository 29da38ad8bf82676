package agent

import (
	"strings"

	"copsh/internal/copilot/agent/console"
	"copsh/internal/secret/printing"
)

// giveKeyboardToUser lets the user work in the agent's terminal after Ctrl-T, and returns when they hand it back.
// Their keys go to the running program. While there is none, they are asked for a command to run.
func (a *agent) giveKeyboardToUser() error {
	a.note("You have the keyboard. Ctrl-T hands it back.")
	a.addStep("the user took the keyboard for a while")
	defer a.note("The agent has the keyboard.")

	passwordTicks := 0 // for how many ticks in a row the program has wanted a password
	for {
		active, err := a.pollConsole()
		if err != nil {
			return err
		}
		if !active && a.command.running && a.console.State() == console.WantsPassword {
			passwordTicks++
		} else {
			passwordTicks = 0
		}

		if !a.command.running {
			line := a.readUsersCommand()
			if line == "" {
				return nil
			}
			if err := a.renewStaleSandbox(); err != nil {
				return err
			}
			s := a.addStep(a.job.Model.Mask("the user ran " + line))
			a.saveWorkTree()
			a.start(console.RunRequest{Line: line}, s)
		} else if passwordTicks >= steadyTicks {
			// A password is not simply forwarded, because the agent has to know it in order to mask it.
			if err := a.askPassword(); err != nil {
				return err
			}
		}

		handedBack, err := a.forwardKeys()
		if handedBack || err != nil {
			return err
		}
	}
}

// forwardKeys passes the keys that the user has pressed to the running program, up to a Ctrl-T.
func (a *agent) forwardKeys() (handedBack bool, err error) {
	for a.command.running {
		key, pressed, err := a.job.User.PendingKey()
		if err != nil || !pressed {
			return false, err
		}
		if key == ctrlT {
			return true, nil
		}
		a.watchUsersKey(key)
		a.console.Type(key)
	}
	return false, nil
}

// watchUsersKey withholds the output if a key enters a command that prints secrets, as it may in a nested shell. The
// command is taken from the screen, where it stands after a prompt of any form.
func (a *agent) watchUsersKey(key string) {
	if key != "\r" && key != "\n" {
		return
	}
	if kind, _ := a.console.ForegroundKind(); kind == console.Program {
		return
	}
	a.showBacklog()
	screen := a.console.Text()
	words := strings.Fields(screen[strings.LastIndexByte(screen, '\n')+1:])
	const maxPromptWords = 16
	for start := range min(len(words), maxPromptWords) {
		if printing.Line(strings.Join(words[start:], " ")) {
			a.withhold()
			return
		}
	}
}

func (a *agent) readUsersCommand() string {
	resume := a.pauseScreen()
	defer resume()
	line, _ := a.job.User.ReadLine("Your command, or Enter to hand back:")
	return strings.TrimSpace(line)
}
