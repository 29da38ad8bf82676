package fix

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Join returns shell source that gives exactly these arguments.
func Join(args ...string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		// Only a NUL cannot be quoted, and no argument can hold one.
		words[i], _ = syntax.Quote(strings.ReplaceAll(arg, "\x00", ""), syntax.LangBash)
	}
	return strings.Join(words, " ")
}

// Parse parses a line, and returns nil if it is not valid.
func Parse(line string) *syntax.File {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	return file
}

// With returns the line with other arguments in the failed step, or "" if the step cannot be found in it.
// An argument that stays keeps its spelling, and a new one is quoted.
func (f Failure) With(args ...string) string {
	step := f.Line[f.Start:f.End]
	file := Parse(step)
	if file == nil || len(file.Stmts) != 1 {
		return ""
	}
	call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return ""
	}
	source := func(n syntax.Node) string { return step[n.Pos().Offset():n.End().Offset()] }
	var words []string
	for _, arg := range args {
		if i := slices.Index(f.Args, arg); i >= 0 && len(call.Args) == len(f.Args) {
			words = append(words, source(call.Args[i]))
		} else {
			words = append(words, Join(arg))
		}
	}
	for _, r := range file.Stmts[0].Redirs {
		if call.End().After(r.Pos()) {
			words = append(words, source(r))
		}
	}
	return f.Line[:f.Start] + strings.Join(words, " ") + f.Line[f.Start+int(call.End().Offset()):]
}

// Replacing is With for one argument that is changed.
func (f Failure) Replacing(old, arg string) string {
	i := slices.Index(f.Args, old)
	if i < 0 {
		return ""
	}
	return f.With(slices.Replace(slices.Clone(f.Args), i, i+1, arg)...)
}

// Inserting is With for arguments that are added at an index.
func (f Failure) Inserting(at int, args ...string) string {
	return f.With(slices.Insert(slices.Clone(f.Args), at, args...)...)
}

// After returns the line with a command that runs just before the failed step. If that step stands inside
// a pipeline or a compound command, the new command goes first in the line.
func (f Failure) After(args ...string) string {
	at := 0
	if f.standsAlone() {
		at = f.Start
	}
	return f.Line[:at] + Join(args...) + " && " + f.Line[at:]
}

// standsAlone reports whether all that precedes the failed step is complete commands.
func (f Failure) standsAlone() bool {
	before := strings.TrimRight(f.Line[:f.Start], " \t")
	for _, separator := range []string{"&&", ";", "\n"} {
		if earlier, ok := strings.CutSuffix(before, separator); ok {
			return Parse(earlier) != nil && Parse(f.Line[f.Start:]) != nil
		}
	}
	return false
}

// Resumed drops from the line the commands before the failed step, which a live shell has already run.
func (f Failure) Resumed() Failure {
	if f.standsAlone() {
		f.Line, f.Start, f.End = f.Line[f.Start:], 0, f.End-f.Start
	}
	return f
}
