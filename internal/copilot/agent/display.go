package agent

import (
	"slices"
	"strings"

	"copsh/internal/copilot/agent/console"
	"copsh/internal/plaintext"
	"copsh/internal/term"
)

// display is the user's terminal, which mirrors the agent's, with copsh's own words between.
type display struct {
	mirror  term.Mirror
	spinner *term.Spinner
	cook    func() // gives the terminal its usual modes back
	midLine bool
}

const (
	enterFullScreen = "\x1b[?1049h"
	leaveFullScreen = "\x1b[?1049l"
	// plainState undoes a program's colours, its hidden cursor, its character set and its scrolling region.
	plainState = "\x1b[m\x1b[?25h\x1b[?7h\x1b(B\x1b7\x1b[r\x1b8"
)

func (a *agent) newConsole() (*console.Console, error) {
	const narrowest, lowest = 20, 5
	columns, rows := 120, 40
	if keys := a.UI.Keys; keys != nil {
		columns, rows = max(keys.Width(), narrowest), max(keys.Height(), lowest)
	}
	if !a.Here.Dir.IsDir(a.dir) {
		a.dir = string(a.Here.Dir)
	}
	return console.Start(a.dir, append(slices.Clip(a.Here.Env), "PWD="+a.dir), columns, rows)
}

func (a *agent) open() (err error) {
	if a.console, err = a.newConsole(); err != nil {
		return err
	}
	if a.UI.CanAsk() {
		a.UI.Note("Ctrl-T takes over the keyboard, and Ctrl-C stops the agent.")
	}
	a.display = display{mirror: term.Mirror{UI: a.UI}, cook: a.UI.Raw()}
	return nil
}

func (a *agent) close() {
	defer a.console.Close()
	if a.leaveScreen(); a.running {
		a.step.result = "stopped"
	}
}

func (a *agent) show(output []byte) {
	a.display.spinner.Stop()
	a.display.mirror.Write(output)
	a.display.midLine = a.console.Prompt() != ""
}

// echo shows a line on both terminals, as if it had been typed at a prompt.
func (a *agent) echo(line string) {
	text := plainState + "\x1b[1m$ " + strings.ReplaceAll(plaintext.Safe(line), "\n", "\r\n") + "\x1b[m\r\n"
	if !a.UI.Coloured() {
		text = strings.Replace(text, "\x1b[1m", "", 1)
	}
	if a.console.IsFullScreen() {
		text = leaveFullScreen + text
	} else if a.console.Prompt() != "" {
		a.console.Draw([]byte("\r\n"))
	}
	if a.display.midLine {
		a.display.mirror.Write([]byte("\r\n"))
	}
	a.console.Draw([]byte(text))
	a.show([]byte(text))
}

// leaveScreen readies the user's terminal for copsh's own words.
func (a *agent) leaveScreen() {
	d := &a.display
	if d.spinner.Stop(); a.console.IsFullScreen() {
		d.mirror.Write([]byte(leaveFullScreen))
	} else if d.midLine {
		d.mirror.Write([]byte("\r\n"))
	}
	d.mirror.Write([]byte(plainState))
	d.midLine = false
	d.cook()
}

// aside talks to the user, and then puts back what the running program was showing.
func (a *agent) aside(f func() error) error {
	a.leaveScreen()
	defer func() {
		if a.display.cook = a.UI.Raw(); a.console.IsFullScreen() && a.UI.Keys != nil {
			a.show([]byte(enterFullScreen + a.console.Picture()))
		} else if a.running {
			a.show([]byte(a.console.Prompt()))
		}
	}()
	return f()
}

func (a *agent) note(text string) {
	_ = a.aside(func() error {
		a.UI.Note("· " + text)
		return nil
	})
}
