package interp

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"copsh/interp/parse"
)

// origin says where commands come from, which decides what an error in them ends and how it is reported.
type origin uint8

const (
	fromSource origin = iota // a sourced file or a hook
	fromEval
	fromFc // what fc has had the user edit
	fromBackquotes
	fromSignalTrap
	fromExitTrap
	fromErrTrap
	fromDebugTrap
	fromReturnTrap
	fromScript // a script file, the argument of -c, or stdin
	fromPrompt
)

// isNested reports whether the commands run inside another command, and are not the shell's main input.
func (from origin) isNested() bool { return from != fromScript && from != fromPrompt }

// originNames are what bash puts before the line number of a syntax error, as in "bash: eval: line 1: ...".
var originNames = [fromPrompt + 1]string{
	fromEval:       "eval",
	fromBackquotes: "command substitution",
	fromSignalTrap: "trap",
	fromExitTrap:   "exit trap",
	fromErrTrap:    "error trap",
	fromDebugTrap:  "debug trap",
	fromReturnTrap: "return trap",
}

func originOfTrap(n int) origin {
	switch n {
	case trapExit:
		return fromExitTrap
	case trapErr:
		return fromErrTrap
	case trapDebug:
		return fromDebugTrap
	case trapReturn:
		return fromReturnTrap
	}
	return fromSignalTrap
}

// ParseOptions returns the state that decides how the next command is read.
func (sh *Shell) ParseOptions() parse.Options {
	opts := parse.Options{ExtGlob: sh.opts[optExtglob], Posix: sh.opts[optPosix]}
	if sh.opts[optExpandAliases] {
		opts.Aliases = sh.Table(Aliases)
	}
	return opts
}

// lineSource gives the parser its lines, after history expansion and set -v have seen each.
type lineSource struct {
	sh      *Shell
	lines   parse.Lines
	from    origin
	number  int    // the number of the next line
	command []byte // the lines of the command so far, if it is to go to the history
	// historyWasOn is true as long as `set -o history` has been on ever since the first line.
	historyWasOn bool
}

// goesToHistory reports whether the next line is added to the history, given that `set -o history` is on.
// A line of a sourced file or of -c is only added if that text has turned the option on itself.
func (s *lineSource) goesToHistory() bool {
	switch {
	case s.from == fromFc:
		return true
	case s.from == fromScript && s.sh.inputFlag != "c":
		return true
	case s.from == fromScript || s.from == fromSource:
		return !s.historyWasOn && !s.sh.interactive
	}
	return false
}

// next returns the next line, or "" at the end of the input.
func (s *lineSource) next() string {
	line := s.lines()
	if !s.sh.opts[optHistory] {
		s.historyWasOn = false
	} else if s.goesToHistory() {
		line = s.expandHistory(line)
		s.command = append(s.command, line...)
	}
	if line != "" && (s.sh.opts[optVerbose] || s.from == fromFc) {
		s.sh.PrintStderr(strings.TrimSuffix(line, "\n") + "\n")
	}
	s.number++
	return line
}

// expandHistory expands !! and the like in a line. If the result is not to run, the next line takes its place and
// its number.
func (s *lineSource) expandHistory(line string) string {
	if s.from == fromFc {
		return line
	}
	for line != "" {
		s.sh.line = s.number
		expanded, runs := s.sh.expandScriptLine(string(s.command), line)
		if runs {
			return expanded
		}
		line = s.lines()
	}
	return ""
}

// endCommand adds the command that has been read to the history.
func (s *lineSource) endCommand() {
	if len(s.command) > 0 {
		s.sh.addScriptCommandToHistory(string(s.command))
		s.command = nil
	}
}

// readAndRun is the interpreter's main loop. It reads and runs one command line at a time, since each may change how
// the next is read, by defining an alias for example. It returns false if it has stopped at a syntax error.
func (sh *Shell) readAndRun(lines parse.Lines, firstLine int, from origin) (parsed bool) {
	sh.increaseDepth()
	input := &lineSource{sh: sh, lines: lines, from: from, number: firstLine, historyWasOn: sh.opts[optHistory]}
	reader := parse.NewReader(input.next, firstLine)
	offset := 0
	isEmpty := true
	parsed = true
	for parsed && sh.flow == flowNormal {
		unit, err := reader.Next(sh.ParseOptions())
		input.endCommand()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			isEmpty = false
			parsed = sh.handleSyntaxError(err, from)
			continue
		}
		if from == fromPrompt {
			sh.typedLine.offsets[unit] = offset
			offset += len(unit.Source)
		}
		if len(unit.Stmts) == 0 {
			continue
		}
		isEmpty = false
		sh.runUnit(unit, from)
		if from == fromScript && sh.opts[optOnecmd] {
			break
		}
	}
	sh.depth--
	// `eval ""` succeeds, but an empty line at the prompt leaves $? as it was.
	if isEmpty && from != fromPrompt {
		sh.status = 0
	}
	return parsed
}

// runUnit compiles and runs one command line.
func (sh *Shell) runUnit(unit *parse.Unit, from origin) {
	sh.printParseWarnings(unit.Warnings)
	sh.line = unit.Line
	if sh.opts[optNoexec] {
		return
	}
	n := compiler{unit: unit}.list(unit.Stmts)
	if from == fromScript && sh.atEndOfInput != nil && sh.atEndOfInput() {
		sh.finalCommand = lastCommand(n)
	}
	openSubstitutions := len(sh.procSubstFds)
	how := sh.catch(func() {
		n.run(sh)
		sh.pollSignals()
	})
	if how == unwindNone {
		return
	}
	if !sh.resumesAfter(how, from) {
		panic(how)
	}
	sh.closeProcSubsts(openSubstitutions)
	sh.pipeStatus = append(sh.pipeStatus[:0], sh.status)
}

// resumesAfter reports whether reading goes on with the next command line, after an error has unwound this one.
func (sh *Shell) resumesAfter(how unwind, from origin) bool {
	switch how {
	case unwindAbort:
		// In a subshell, such an error inside eval or source ends the whole subshell.
		return !from.isNested() || sh.subshellLevel == 0
	case unwindOverflow:
		return !from.isNested()
	default:
		return false
	}
}

func (sh *Shell) printParseWarnings(warnings []parse.Warning) {
	for _, w := range warnings {
		sh.line = w.Line
		sh.Errorf("warning: %s", w.Message)
	}
}

// handleSyntaxError reports an error of the parser and sets the status. It returns whether reading goes on.
func (sh *Shell) handleSyntaxError(err error, from origin) bool {
	var syntaxErr *parse.Error
	if !errors.As(err, &syntaxErr) {
		syntaxErr = &parse.Error{Line: sh.line, Message: err.Error()}
	}
	input := originNames[from]
	if from == fromScript && sh.inputFlag == "c" {
		input = "-c"
	}
	sh.reportSyntaxError(syntaxErr, input)

	if syntaxErr.InList {
		// An error in the list of an array, as in a=(x;y), costs a script only that command line.
		sh.status = 1
		return from != fromPrompt && !sh.opts[optPosix]
	}
	sh.status = 2
	if syntaxErr.InSubstitution && !sh.interactive {
		// Bash exits on an error inside $( ), even in eval, as it does on an unbound variable.
		if sh.inputFlag == "c" && sh.subshellLevel == 0 {
			sh.Exit(statusFatalInDashC)
		}
		if from.isNested() {
			sh.Exit(1)
		}
	}
	return false
}

// reportSyntaxError prints an error. input names what was being read, such as "eval", or is "" for the file itself.
func (sh *Shell) reportSyntaxError(err *parse.Error, input string) {
	sh.printParseWarnings(err.Warnings)
	sh.line = err.Line
	if sh.interactive {
		sh.Errorf("%s", err.Message)
		return
	}
	where := cmp.Or(sh.frames.currentFile(), sh.name)
	if input != "" {
		where += ": " + input
	}
	sh.PrintStderr(fmt.Sprintf("%s: line %d: %s\n", where, err.Line, err.Message))
	if err.Detail != "" {
		sh.PrintStderr(fmt.Sprintf("%s: line %d: %s\n", where, err.Line, err.Detail))
	}
}
