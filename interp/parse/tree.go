package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Check returns the syntax error that the shell would report for a text, or nil if the text would run.
func Check(source string) error {
	_, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	return err
}

// Tree parses a text for code that inspects it and does not run it. It returns nil if [Check] returns an error.
// The positions in the tree are offsets in the text as it was given.
func Tree(source string) *syntax.File {
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return nil
	}
	return file
}
