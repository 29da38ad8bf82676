package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Check returns the syntax error that the shell would report for a text, or nil if it would read all of it, as
// `bash -n` does. The error is an [*Error]. No alias is expanded, and extended patterns such as @(a|b) are accepted.
func Check(source string) error {
	_, err := readUnits(source)
	return err
}

// Tree parses a text for code that inspects it and does not run it. It returns nil if [Check] returns an error.
//
// The tree has the form that mvdan's own tools expect. Its positions are offsets in the text as it was given, its
// words hold no masks, and its here-documents have their bodies. It also holds the commands in the parts that the
// shell only parses when it runs them, such as backquotes.
//
// Where mvdan's nodes cannot express what bash reads, the tree has something that acts alike: `! ! a` is `a`, a lone
// `!` is `! :`, and in `a[1]=2 b`, where bash assigns nothing, the assignment is to _.
func Tree(source string) *syntax.File {
	file, _ := TreeWithGaps(source)
	return file
}

// TreeWithGaps is [Tree] for a caller that must not overlook a command. It also reports whether some part of the
// text is in the tree only as a literal, although the shell may find more in it when it runs. An example is the
// process substitution in ${x:-<(command)}.
func TreeWithGaps(source string) (file *syntax.File, hasGaps bool) {
	units, err := readUnits(source)
	if err != nil {
		return nil, false
	}
	// Most lines need no rewrite and have nothing nested in them, so the parser's tree is already right.
	isPlain := !strings.ContainsAny(source, "`(") && !strings.Contains(source, "coproc")
	if isPlain && len(units) == 1 && units[0].Text == source {
		return &syntax.File{Stmts: units[0].Stmts}, false
	}
	builder := newTreeBuilder(source)
	stmts := builder.statements(units, wholeExcerpt(source))
	return &syntax.File{Stmts: stmts}, builder.hasGaps
}

// Unfinished parses a line that is still being typed, in order to colour it. The tree has the comments, and up to
// maxMissing closing quotes, brackets and keywords may be absent. The result is nil if the line cannot be read.
//
// This is mvdan's parser alone, which rejects a few lines that run. Use [Check] to learn whether a line is valid.
func Unfinished(line string, maxMissing int) *syntax.File {
	parser := syntax.NewParser(syntax.KeepComments(true), syntax.RecoverErrors(maxMissing))
	file, err := parser.Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	return file
}

// readUnits reads a text as the shell does, one command line at a time. With an error it returns the units before
// that, which the shell would have run.
func readUnits(source string) ([]*Unit, error) {
	var units []*Unit
	line := 1
	for source != "" {
		unit, err := readFirstUnit(source, line)
		if err != nil {
			return units, err
		}
		units = append(units, unit)
		line += strings.Count(unit.Source, "\n")
		source = source[len(unit.Source):]
	}
	return units, nil
}

// readFirstUnit reads the first command line of a text, without knowing whether extglob will be on when it runs.
// `!(command)` is a negated subshell if it is off and a pattern if it is on. The subshell is preferred, so that callers
// do not overlook the command.
func readFirstUnit(source string, line int) (*Unit, error) {
	unit, err := NewReader(LinesOf(source), line).Next(Options{ExtGlob: true})
	if err == nil && !strings.Contains(unit.Text, "!(") {
		return unit, nil
	}
	if strings.Contains(source, "!(") {
		plain, plainErr := NewReader(LinesOf(source), line).Next(Options{})
		if plainErr == nil {
			return plain, nil
		}
	}
	return unit, err
}
