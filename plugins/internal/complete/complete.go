// Package complete lets a plugin write its completions as a table: after which subcommand or option comes which kind
// of name.
//
// Start at [Table]. place.go reads the words that have been typed, and sources.go has what the sources of names share.
package complete

import (
	"cmp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
)

// Table is a plugin's completions. The first row that fits the word being typed decides.
type Table []Row

// Row says what may be typed in one place of a command.
type Row struct {
	// On are the programs that it is for, separated by spaces. Empty means all of the plugin's.
	On string
	// After are the operands that have been typed, as in "stash pop|apply". A * stands for any one word, and ... for
	// any number of them. Only a -- matches the -- that ends the options. A comma separates alternatives.
	After string
	// Option, if set, makes the row one for the value of some options, which are separated by spaces. With no After it
	// applies anywhere. With no Offer it just keeps that value from being taken for an operand.
	Option string
	// With, if set, has options of which one must have been typed after the subcommand.
	With string
	// NamesOptions makes the row one for a word that starts with a dash. That is for a program with no manual page.
	NamesOptions bool

	Offer Source
	// IsList is set if the word is a list with commas between its items.
	IsList bool
}

// List is the names that may be typed, with their descriptions.
type List = []cmdline.Choice

// Source finds one kind of name. It only reads files.
type Source func(p Place) List

// Complete returns the choices for a command's last argument. It is for the field of that name in a [rule.Plugin].
func (t Table) Complete(c rule.Command) cmdline.Choices {
	p := t.locate(c)
	if p.option == "" && strings.HasPrefix(p.Typed, "-") {
		return t.optionNames(p)
	}
	at := slices.IndexFunc(t, func(row Row) bool { return row.fits(p) })
	if at < 0 || t[at].Offer == nil {
		return cmdline.Choices{}
	}
	row := t[at]
	if row.IsList {
		p.Typed = p.Typed[strings.LastIndexByte(p.Typed, ',')+1:]
	}
	choices := Choices(row.Offer(p))
	start := strings.TrimSuffix(c.Arg(len(c.Args)-1), p.Typed)
	// A value is shown without its --option=, as long as it is plain where the value starts.
	if !strings.ContainsAny(p.Typed, "=:@") {
		start = strings.TrimPrefix(start, p.option+"=")
	}
	choices.List = Prefixed(start, choices.List)
	return choices
}

// optionNames returns the options that fit a place. Most tables leave those to the manual pages, and have none.
func (t Table) optionNames(p Place) cmdline.Choices {
	for _, row := range t {
		if row.NamesOptions && row.isFor(p) && matchesAny(row.After, p.Words) {
			return cmdline.Choices{List: withoutRepeats(row.Offer(p))}
		}
	}
	return cmdline.Choices{}
}

// Choices turns what a source has found into a plugin's answer.
func Choices(list List) cmdline.Choices {
	orFiles := slices.Contains(list, anyFile())
	return cmdline.Choices{List: usable(list), OrFiles: orFiles}
}

// usable leaves out the repeats of a name, and any name that its program would take for an option.
func usable(list List) List {
	return slices.DeleteFunc(withoutRepeats(list), func(choice cmdline.Choice) bool {
		return choice.Word == "" || strings.HasPrefix(choice.Word, "-")
	})
}

func withoutRepeats(list List) List {
	seen := make(map[string]bool, len(list))
	return slices.DeleteFunc(list, func(choice cmdline.Choice) bool {
		isRepeat := seen[choice.Word]
		seen[choice.Word] = true
		return isRepeat
	})
}

func (row Row) fits(p Place) bool {
	fromVerb := rule.Command{Args: p.Args[max(p.VerbIndex(), 0):]}
	if row.With != "" && !fromVerb.Has(strings.Fields(row.With)...) {
		return false
	}
	if p.option != "" {
		return row.takesValue(p, p.option)
	}
	return row.Option == "" && !row.NamesOptions && row.isFor(p) && matchesAny(row.After, p.Words)
}

func (row Row) isFor(p Place) bool { return row.On == "" || p.Is(strings.Fields(row.On)...) }

// takesValue reports whether the row is about the value of an option that follows the words of a place.
func (row Row) takesValue(p Place, option string) bool {
	return cmdline.IsAmong(row.Option, option) && row.isFor(p) && matchesAny(cmp.Or(row.After, "..."), p.Words)
}

// matchesAny reports whether some words match one of the alternatives of an After.
func matchesAny(after string, words []string) bool {
	for pattern := range strings.SplitSeq(after, ",") {
		if matches(strings.Fields(pattern), words) {
			return true
		}
	}
	return false
}

func matches(pattern, words []string) bool {
	if len(pattern) == 0 {
		return len(words) == 0
	}
	startsWithOperand := len(words) > 0 && words[0] != "--"
	switch pattern[0] {
	case "...":
		return matches(pattern[1:], words) || startsWithOperand && matches(pattern, words[1:])
	case "*":
		return startsWithOperand && matches(pattern[1:], words[1:])
	}
	isListed := len(words) > 0 && slices.Contains(strings.Split(pattern[0], "|"), words[0])
	return isListed && matches(pattern[1:], words[1:])
}
