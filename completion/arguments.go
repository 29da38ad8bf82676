package completion

// completeArgument completes an argument from what is known of its command. It reports false if nothing is, and the
// word is then completed as a file, or as the command that a wrapper such as sudo runs.
func (c Completer) completeArgument(p place) (Result, bool) {
	words := p.words()
	if result, ok := completeProgrammed(c.Shell, p, words[0]); ok {
		return result, true
	}
	if c.Known == nil {
		return Result{}, false
	}
	choices := c.Known(words)
	if len(choices.List) == 0 {
		return Result{}, false
	}
	return offer(c.Shell, p, choices), true
}
