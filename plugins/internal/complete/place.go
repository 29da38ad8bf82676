package complete

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// Place is where in a command a word is being typed.
type Place struct {
	// Command has the arguments before that word, but for an option whose value it is.
	rule.Command
	// Words are the operands among those, and the -- that ends the options.
	Words []string
	// Typed is the word so far, without the --option= or the earlier items of a list before it.
	Typed string

	// option is the one whose value is being typed, or "".
	option string
}

// Word returns one of the Words, or "" if there are too few.
func (p Place) Word(i int) string { return rule.Command{Args: p.Words}.Arg(i) }

// locate reads a command whose last argument is being typed.
func (t Table) locate(c rule.Command) Place {
	last := len(c.Args) - 1
	p := Place{Command: c, Typed: c.Args[last]}
	p.Args = c.Args[:last:last]
	for i := 1; i < last; i++ {
		arg := c.Args[i]
		isToolchain := strings.HasPrefix(arg, "+") && len(p.Words) == 0
		switch {
		case arg == "--":
			p.Words = append(p.Words, p.Args[i:]...)
			return p
		case !strings.HasPrefix(arg, "-") && !isToolchain:
			p.Words = append(p.Words, arg)
		case !t.takesValue(p, arg):
		case i+1 == last:
			p.option = arg
			p.Args = c.Args[:i:i]
			return p
		default:
			i++
		}
	}
	option, value, isJoined := strings.Cut(p.Typed, "=")
	if isJoined && strings.HasPrefix(option, "-") {
		p.option = option
		p.Typed = value
	}
	return p
}

// takesValue reports whether the argument after an option is its value. The table has to name the options that follow
// a subcommand, since they differ from one to the next.
func (t Table) takesValue(p Place, option string) bool {
	if len(p.Words) == 0 && p.IsGlobalValueOption(option) {
		return true
	}
	return slices.ContainsFunc(t, func(row Row) bool { return row.takesValue(p, option) })
}
