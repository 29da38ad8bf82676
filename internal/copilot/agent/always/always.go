// Package always says what the answer "always" to a command of the agent covers.
//
// The rule is that a later line may do nothing that the user has not seen:
//
//   - It has no redirection to a file, no assignment and no definition (syntax.go).
//   - A program that does one kind of thing, as cat and mkdir do, may have any arguments (programs.go).
//   - A program such as sed or git, if it was allowed to read, may read anything (programs.go).
//   - Any other command has to be the same but for its paths, and get no input.
//
// Start at [Covers].
package always

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

// Permits returns what "always" for a line allows from then on, each in words for the user, and the programs that
// those are for. It returns none if the line may run a command that its text does not show.
func Permits(line string) (permits, programs []string) {
	for _, c := range read(line).calls {
		if c.name == "" {
			return nil, nil
		}
		if c.permit != "" && !slices.Contains(permits, c.permit) {
			permits = append(permits, c.permit)
		}
		if c.permit != "" && !slices.Contains(programs, c.name) {
			programs = append(programs, c.name)
		}
	}
	return permits, programs
}

// Covers reports whether some permits let a line run without a question.
func Covers(permits []string, line string) bool {
	r := read(line)
	lacksPermit := func(c call) bool { return c.permit == "" || !slices.Contains(permits, c.permit) }
	return len(r.calls) > 0 && !r.doesMore && !slices.ContainsFunc(r.calls, lacksPermit)
}

// Revokes reports whether a line that runs may change what a program's name means, and so ends the earlier permits.
func Revokes(line string) bool { return read(line).redefines }

// call is a simple command in a line.
type call struct {
	// name is "" if it is only known when the line runs, as in `$EDITOR file`.
	name string
	// permit is the one that covers the call. It is "" if none can.
	permit string
}

// reading is what a line does.
type reading struct {
	calls []call
	// doesMore is set if the line has an effect besides its calls, and redefines if later lines may feel that.
	doesMore, redefines bool
}

func read(line string) reading {
	file, hasGaps := parse.TreeWithGaps(line)
	if file == nil || hasGaps {
		return reading{doesMore: true, redefines: true}
	}
	var r reading
	r.walk(file, false)
	return r
}

// walk reads a part of a line. hasInput says that its commands may read from a pipe, a file or a here-document.
func (r *reading) walk(root syntax.Node, hasInput bool) {
	syntax.Walk(root, func(node syntax.Node) bool {
		r.doesMore = r.doesMore || !isHarmless(node)
		r.redefines = r.redefines || redefines(node)
		switch node := node.(type) {
		case *syntax.CallExpr:
			if len(node.Args) > 0 {
				r.calls = append(r.calls, readCall(node, hasInput))
			}
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
				r.walk(node.X, hasInput)
				r.walk(node.Y, true)
				return false
			}
		case *syntax.Stmt:
			if !hasInput && slices.ContainsFunc(node.Redirs, givesInput) {
				r.walk(node, true)
				return false
			}
		}
		return true
	})
}

func readCall(node *syntax.CallExpr, hasInput bool) call {
	c := call{name: node.Args[0].Lit()}
	if slices.Contains(strings.Fields(singlePurpose), c.name) {
		c.permit = c.name
		return c
	}
	if c.name == "printf" && len(node.Args) > 1 && onlyPrints(literalWords(node.Args[:2])) {
		c.permit = c.name
		return c
	}
	args := literalWords(node.Args)
	switch {
	case args == nil:
	case onlyReads(args):
		c.permit = c.name + " where it only reads"
	case !hasInput:
		c.permit = withAnyPaths(args)
	}
	return c
}
