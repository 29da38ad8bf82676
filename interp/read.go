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
	nested origin = iota // a sourced file or a hook
	evaluated
	edited // what fc has had the user edit
	backquoted
	inSignalTrap
	inExitTrap
	inErrorTrap
	inDebugTrap
	inReturnTrap
	script
	typed
)

func (from origin) isNested() bool { return from < script }

// originNames are what bash puts before the line number of a syntax error.
var originNames = [typed + 1]string{
	evaluated: "eval", backquoted: "command substitution", inSignalTrap: "trap", inExitTrap: "exit trap",
	inErrorTrap: "error trap", inDebugTrap: "debug trap", inReturnTrap: "return trap",
}

func originOfTrap(n int) origin {
	switch n {
	case trapExit:
		return inExitTrap
	case trapErr:
		return inErrorTrap
	case trapDebug:
		return inDebugTrap
	case trapReturn:
		return inReturnTrap
	}
	return inSignalTrap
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
	number  int    // of the next line
	command []byte // the lines of the command so far, if it is for the history
	// historyWasOn is set while the option has been on ever since the first line.
	historyWasOn bool
}

// forHistory reports whether the next line goes to the history. That of a sourced file only does if the file itself
// has turned the option on.
func (s *lineSource) forHistory() bool {
	if !s.sh.opts[optHistory] {
		s.historyWasOn = false
		return false
	}
	if s.from == edited || s.from == script && s.sh.source != "c" {
		return true
	}
	return (s.from == script || s.from == nested) && !s.historyWasOn && !s.sh.interactive
}

func (s *lineSource) next() string {
	line := s.lines()
	if s.forHistory() {
		line = s.expanded(line)
		s.command = append(s.command, line...)
	}
	if line != "" && (s.sh.opts[optVerbose] || s.from == edited) {
		s.sh.PrintStderr(strings.TrimSuffix(line, "\n") + "\n")
	}
	s.number++
	return line
}

// expanded applies history expansion to a line. If it is then not to run, the next takes its place and its number.
func (s *lineSource) expanded(line string) string {
	for ; line != "" && s.from != edited; line = s.lines() {
		s.sh.line = s.number
		if expanded, runs := s.sh.expandScriptLine(string(s.command), line); runs {
			return expanded
		}
	}
	return line
}

// endCommand adds the command that has been read to the history.
func (s *lineSource) endCommand() {
	if len(s.command) > 0 {
		s.sh.rememberScriptCommand(string(s.command))
		s.command = nil
	}
}

// readAndRun reads and runs one command line at a time, since each may change how the next is read.
// It reports false if a syntax error has ended that.
func (sh *Shell) readAndRun(lines parse.Lines, first int, from origin) (parsed bool) {
	sh.descend()
	source := &lineSource{sh: sh, lines: lines, from: from, number: first, historyWasOn: sh.opts[optHistory]}
	reader := parse.NewReader(source.next, first)
	offset, ran := 0, from == typed
	parsed = true
	for parsed && sh.flow == flowOn {
		unit, err := reader.Next(sh.ParseOptions())
		source.endCommand()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			ran, parsed = true, sh.syntaxError(err, from)
			continue
		}
		if from == typed {
			sh.typed.offsets[unit] = offset
			offset += len(unit.Source)
		}
		if len(unit.Stmts) == 0 {
			continue
		}
		ran = true
		sh.runUnit(unit, from)
		if from == script && sh.opts[optOnecmd] {
			break
		}
	}
	sh.depth--
	if !ran {
		sh.status = 0
	}
	return parsed
}

func (sh *Shell) runUnit(unit *parse.Unit, from origin) {
	sh.warnOfSource(unit.Warnings)
	sh.line = unit.Line
	if sh.opts[optNoexec] {
		return
	}
	n := compiler{unit}.list(unit.Stmts)
	if from == script && sh.atEnd != nil && sh.atEnd() {
		sh.tail = lastCommand(n)
	}
	passing := len(sh.passing)
	how := sh.catch(func() {
		n.run(sh)
		sh.poll()
	})
	switch {
	case how == 0:
	case how == abandoned && (!from.isNested() || sh.level == 0), how == overflowed && !from.isNested():
		sh.closePassed(passing)
		sh.pipeStatus = append(sh.pipeStatus[:0], sh.status)
	default:
		panic(how)
	}
}

func (sh *Shell) warnOfSource(warnings []parse.Warning) {
	for _, w := range warnings {
		sh.line = w.Line
		sh.Errorf("warning: %s", w.Message)
	}
}

// syntaxError reports an error of the parser and sets the status. It returns whether reading goes on.
func (sh *Shell) syntaxError(err error, from origin) bool {
	syntaxErr := &parse.Error{Line: sh.line, Message: err.Error()}
	errors.As(err, &syntaxErr)
	if from == script && sh.source == "c" {
		sh.reportSyntaxError(syntaxErr, "-c")
	} else {
		sh.reportSyntaxError(syntaxErr, originNames[from])
	}
	sh.status = 2
	switch {
	case syntaxErr.InList:
		sh.status = 1
		return from != typed && !sh.opts[optPosix]
	case !syntaxErr.InSubstitution || sh.interactive:
	case sh.source == "c" && sh.level == 0:
		// Bash gives up on an error inside $( ), even in eval, as it does on an unbound variable.
		sh.Exit(127)
	case from.isNested():
		sh.Exit(1)
	}
	return false
}

// reportSyntaxError prints an error. input names what was being read, if that was not the file.
func (sh *Shell) reportSyntaxError(err *parse.Error, input string) {
	sh.warnOfSource(err.Warnings)
	sh.line = err.Line
	if sh.interactive {
		sh.Errorf("%s", err.Message)
		return
	}
	where := cmp.Or(sh.currentFile(), sh.name)
	if input != "" {
		where += ": " + input
	}
	sh.PrintStderr(fmt.Sprintf("%s: line %d: %s\n", where, err.Line, err.Message))
	if err.Detail != "" {
		sh.PrintStderr(fmt.Sprintf("%s: line %d: %s\n", where, err.Line, err.Detail))
	}
}
