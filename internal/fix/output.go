package fix

import "regexp"

// Says returns the groups of the first match of a regular expression in the output, or nil.
// It is compiled here, after a failure, so that rules add nothing to the shell's start.
func (f Failure) Says(expr string) []string {
	return regexp.MustCompile(expr).FindStringSubmatch(f.Output)
}
