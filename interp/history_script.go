package interp

import (
	"strings"

	"copsh/interp/history"
	"copsh/interp/parse"
)

// ExpandHistory replaces references to earlier lines, such as !! and !$, in a line. before holds the earlier lines of
// the same command. printOnly is set by the modifier :p, which asks for the result to be shown and not run.
func (sh *Shell) ExpandHistory(before, line string) (expanded string, printOnly bool, err error) {
	rules := history.Syntax{
		ExtGlob:      sh.opts[optExtglob],
		Posix:        sh.opts[optPosix],
		DollarQuotes: sh.opts[optHistory],
		Chars:        history.UsualChars,
	}
	if chars, set := sh.Lookup("histchars"); set {
		rules.Chars = chars
	}
	return sh.History.Expand(before, line, rules)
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

// addScriptCommandToHistory adds a command of a script to the history. Without cmdhist each of its lines is an entry.
// Otherwise it is one entry, which keeps its newlines under lithist and is else joined into one line.
func (sh *Shell) addScriptCommandToHistory(source string) {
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

// RunEdited prints and runs the commands that the user has edited with fc, and adds each to the history.
func (sh *Shell) RunEdited(commands string) int {
	sh.traceLevel++
	sh.readAndRun(parse.LinesOf(commands), 1, fromFc)
	sh.traceLevel--
	return sh.status
}

// startScriptHistory is called when a script runs `set -o history`. It sets the default sizes and reads $HISTFILE,
// unless the script has already recorded lines.
func (sh *Shell) startScriptHistory() {
	const defaultSize = "500"
	// An inherited $SHELLOPTS also turns the option on, before anything runs. bash then shortens the user's history
	// file, which is not copied here.
	startingUp := sh.depth == 0
	if sh.interactive || startingUp || sh.History.Unwritten > 0 {
		return
	}
	if !sh.isSet("HISTSIZE") {
		sh.Set("HISTSIZE", defaultSize)
	}
	if !sh.isSet("HISTFILESIZE") {
		sh.Set("HISTFILESIZE", sh.Get("HISTSIZE"))
	}
	if sh.SavesHistory() {
		// There need not be a file yet.
		_ = sh.LoadHistory(sh.Get("HISTFILE"), true)
	}
}
