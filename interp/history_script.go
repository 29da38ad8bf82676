package interp

import (
	"strings"

	"copsh/interp/history"
	"copsh/interp/parse"
)

// ExpandHistory replaces the references to earlier lines in a line. before is the start of the same command.
func (sh *Shell) ExpandHistory(before, line string) (expanded string, printOnly bool, err error) {
	syntax := history.Syntax{
		ExtGlob: sh.opts[optExtglob], Posix: sh.opts[optPosix], DollarQuotes: sh.opts[optHistory],
		Chars: history.UsualChars,
	}
	if chars, set := sh.Lookup("histchars"); set {
		syntax.Chars = chars
	}
	return sh.History.Expand(before, line, syntax)
}

// expandScriptLine applies set -H to a line of a script, and reports whether the result is to run.
func (sh *Shell) expandScriptLine(before, line string) (expanded string, runs bool) {
	sh.History.Running = false
	if !sh.Option("histexpand") {
		return line, true
	}
	line = strings.TrimSuffix(line, "\n")
	expanded, printOnly, err := sh.ExpandHistory(before, line)
	if err != nil {
		sh.Errorf("%v", err)
		return "", false
	}
	if printOnly || expanded != line {
		sh.PrintStderr(expanded + "\n")
	}
	if printOnly {
		sh.AddHistory(expanded)
	}
	return expanded + "\n", !printOnly
}

// rememberScriptCommand adds the lines of a command to the history, as the options cmdhist and lithist say.
func (sh *Shell) rememberScriptCommand(source string) {
	switch {
	case !sh.Option("cmdhist"):
		for line := range strings.Lines(source) {
			sh.RecordHistoryLine(strings.TrimSuffix(line, "\n"))
		}
	case sh.Option("lithist"):
		sh.RecordHistoryLine(strings.TrimSuffix(source, "\n"))
	default:
		sh.RecordHistoryLine(parse.OneLine(source))
	}
}

// RunEdited shows and runs the commands that fc has had edited, and adds each to the history.
func (sh *Shell) RunEdited(commands string) int {
	sh.evals++
	sh.readAndRun(parse.LinesOf(commands), 1, edited)
	sh.evals--
	return sh.status
}

// startScriptHistory is called as a script turns the history on. The first time, it reads $HISTFILE.
func (sh *Shell) startScriptHistory() {
	const usualSize = "500"
	// An inherited $SHELLOPTS also turns the option on, before anything runs. Bash then shortens the user's file.
	if sh.interactive || sh.depth == 0 || sh.History.Unwritten > 0 {
		return
	}
	if !sh.isSet("HISTSIZE") {
		sh.Set("HISTSIZE", usualSize)
	}
	if !sh.isSet("HISTFILESIZE") {
		sh.Set("HISTFILESIZE", sh.Get("HISTSIZE"))
	}
	if sh.SavesHistory() {
		// There need not be a file yet.
		_ = sh.LoadHistory(sh.Get("HISTFILE"), true)
	}
}
