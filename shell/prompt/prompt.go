// Package prompt expands an interactive shell's prompts, keeps the facts in the default one up to date, and tells the
// terminal where each command and its output start. Start at [Prompt]. facts.go has what the default prompt says,
// and repository.go finds the state of a git repository in the background.
package prompt

import (
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"copsh/internal/term"
	"copsh/interp"
	"copsh/shell/editor"
)

// factsVariable holds the part of the default prompt that changes: all between the directory and the $.
const factsVariable = "COPSH_PROMPT"

// The terminal's own colours, as SGR parameters.
const (
	boldBlue = "1;34"
	magenta  = "35"
	red      = "31"
	yellow   = "33"
	cyan     = "36"
	faint    = "2"
)

// The editor counts no width for what stands between these bytes. In $PS1 they are written \[ and \].
const (
	startInvisible = "\x01"
	endInvisible   = "\x02"
)

// Prompt is the prompt of one interactive shell.
type Prompt struct {
	sh *interp.Shell
	// CanEdit is set if the terminal is fit for the line editor.
	CanEdit bool
	// Keys is woken when there is news for the prompt, and tells the window's width. It may be nil.
	Keys *term.Keyboard

	// defaultPS1 is the prompt that is set where the environment has none.
	defaultPS1 string
	// shown is the prompt that the user is at. It is nil unless that has the facts in it.
	shown      *template
	repository repositoryReader

	// ran is set if a line has run since the last prompt, and took is how long the last one ran.
	ran  bool
	took time.Duration
	// IdleSince is when the shell last began to wait for the user. It is zero while a line runs.
	IdleSince time.Time
}

// New sets the default prompts where the environment has none. It has to come before the start-up files, which look
// at $PS1 to tell that they have a user.
func New(sh *interp.Shell) *Prompt {
	p := &Prompt{sh: sh}
	p.defaultPS1 = p.coloured(boldBlue, `\w`, `\[`, `\]`) + "${" + factsVariable + `-} \$ `
	if _, isSet := sh.Lookup("PS1"); !isSet {
		sh.Set("PS1", p.defaultPS1)
	}
	if _, isSet := sh.Lookup("PS2"); !isSet {
		sh.Set("PS2", "> ")
	}
	return p
}

// UsesEditor reports whether lines are read with the editor, and not left to the terminal.
func (p *Prompt) UsesEditor() bool { return p.CanEdit && p.sh.EditsLines() }

// Primary returns the expansion of $PS1. If that shows the facts, work on them may go on until [Prompt.Leave].
func (p *Prompt) Primary() string {
	ps1 := p.sh.Get("PS1")
	line := p.factsOfLine()
	p.ran = false
	p.took = 0
	if !strings.Contains(ps1, factsVariable) {
		return p.expand(ps1, "$ ")
	}
	p.repository.start(p.sh, p.Keys.Wake)
	p.repository.awaitBriefly(p.UsesEditor())
	return p.expandWithFacts(ps1, line)
}

// Leave stops the work on the facts, so that it does not compete with the line that has been read.
func (p *Prompt) Leave() {
	p.repository.stop()
	p.shown = nil
}

// Continuation returns the expansion of $PS2.
func (p *Prompt) Continuation() string { return p.expand(p.sh.Get("PS2"), "> ") }

// expand returns the fallback if Ctrl-C cuts the expansion short, so that a prompt which hangs can be changed.
func (p *Prompt) expand(source, fallback string) string {
	restoreStatus := p.sh.SaveStatus()
	defer restoreStatus()
	expanded := fallback
	p.sh.RunHookFunc(func() { expanded = p.sh.ExpandPrompt(source) })
	return expanded
}

// StartLine is called as each line is about to run, be it typed or a fix. It prints $PS0, and returns the function to
// call when the line has ended.
func (p *Prompt) StartLine() (ended func()) {
	p.sh.PrintStderr(editor.Printable(p.expand(p.sh.Get("PS0"), "")))
	if !p.ran {
		p.mark("C")
	}
	p.ran = true
	p.IdleSince = time.Time{}
	started := time.Now()
	return func() {
		p.took = time.Since(started)
		p.IdleSince = time.Now()
	}
}

// MarkEndOfOutput tells the terminal how the last line ended, if one has run.
func (p *Prompt) MarkEndOfOutput() {
	if p.ran {
		p.mark("D;" + strconv.Itoa(p.sh.Status()))
	}
}

// coloured returns a part of a prompt in a colour, unless no colours are wanted. open and shut go around each escape
// sequence, to mark it as invisible.
func (p *Prompt) coloured(colour, text, open, shut string) string {
	terminal := p.sh.Get("TERM")
	if p.sh.Get("NO_COLOR") != "" || terminal == "dumb" || terminal == "" {
		return text
	}
	return open + "\x1b[" + colour + "m" + shut + text + open + "\x1b[0m" + shut
}

// sendsMarks reports whether the terminal is sent OSC 7 and 133. The Linux console would print them, and a terminal's
// own shell integration has already put them in the prompt.
func (p *Prompt) sendsMarks() bool {
	ps1 := p.sh.Get("PS1")
	isIntegrated := strings.Contains(ps1, "]133;") || strings.Contains(ps1, "]633;")
	return p.UsesEditor() && p.sh.Get("TERM") != "linux" && !isIntegrated
}

// osc133 returns the sequence that marks the start of a prompt (A), its end (B), and the start (C) or the end (D) of
// a command's output.
func osc133(mark string) string { return "\x1b]133;" + mark + "\a" }

func (p *Prompt) mark(what string) {
	if p.sendsMarks() {
		_, _ = os.Stderr.WriteString(osc133(what)) // a terminal that has gone needs no marks
	}
}

// WithMarks returns a prompt that also tells the terminal the directory, and where the prompt starts and ends.
func (p *Prompt) WithMarks(prompt string) string {
	if !p.sendsMarks() {
		return prompt
	}
	host, _ := os.Hostname() // an empty one means this machine
	dir := url.URL{Scheme: "file", Host: host, Path: p.sh.Dir(false)}
	before := "\x1b]7;" + dir.String() + "\a" + osc133("A")
	return startInvisible + before + endInvisible + prompt + startInvisible + osc133("B") + endInvisible
}
