package completion

import (
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/manpage"
)

// manualPosition is how far the words before an argument lead into a program's manual.
type manualPosition struct {
	// page is that of the last subcommand that has one, or else the program's.
	page        manpage.Page
	subcommands []string
	// hasOperand is set after a word that is no subcommand, or one that has no page. No subcommand follows then.
	hasOperand bool
	// isUndocumented is set after what is, or may be, a subcommand that has no page.
	isUndocumented bool
	// valueOf is the option that the argument is the value of, or nil.
	valueOf *manpage.Option
}

func findPosition(manual manpage.Manual, earlier []string) (at manualPosition) {
	at.page, _ = manual.Page()
	for _, word := range earlier {
		switch {
		case at.valueOf != nil:
			at.valueOf = nil
		case strings.HasPrefix(word, "-"):
			option, _ := at.page.Option(word)
			if option.Value != "" && !option.IsValueOptional {
				at.valueOf = &option
			}
		default:
			at.passWord(manual, word)
		}
	}
	return at
}

// passWord moves past a word that is a subcommand or an operand.
func (at *manualPosition) passWord(manual manpage.Manual, word string) {
	subcommand := ""
	if !at.hasOperand {
		subcommand = manual.Subcommand(at.subcommands, word)
	}
	if subcommand == "" {
		at.isUndocumented = at.isUndocumented || at.page.TakesCommand
		at.hasOperand = true
		return
	}
	at.subcommands = append(at.subcommands, subcommand)
	page, hasPage := manual.Page(at.subcommands...)
	if hasPage {
		at.page = page
	}
	at.hasOperand = !hasPage
	at.isUndocumented = !hasPage
}

// manualChoices returns the options, the values of an option, or the subcommands that the manual has for the argument.
func (a argument) manualChoices() cmdline.Choices {
	earlier := a.words[1 : len(a.words)-1]
	if !a.isInstalledProgram() || slices.Contains(earlier, "--") {
		return cmdline.Choices{}
	}
	manual := manpage.Of(a.command)
	at := findPosition(manual, earlier)
	name, _, hasValue := strings.Cut(a.typed(), "=")
	switch {
	case strings.HasPrefix(name, "-") && hasValue:
		option, _ := at.page.Option(name)
		return valueChoices(option)
	case strings.HasPrefix(name, "-"):
		return optionChoices(at.page, name)
	case at.valueOf != nil:
		return valueChoices(*at.valueOf)
	case at.hasOperand:
		return cmdline.Choices{}
	}
	choices := cmdline.Choices{OrFiles: at.page.TakesFiles}
	for _, command := range manual.Subcommands(at.subcommands...) {
		choices.List = append(choices.List, choiceOf(command))
	}
	return choices
}

// manualSection returns the section that comes before the name of a page, as in "man 3 printf", or "".
func (a argument) manualSection() string {
	previous := a.words[len(a.words)-2]
	if previous == "" || previous[0] < '1' || previous[0] > '9' {
		return ""
	}
	return previous
}

func choiceOf(entry manpage.Command) cmdline.Choice {
	return cmdline.Choice{Word: entry.Name, Description: manpage.Brief(entry.Description)}
}

// withManualsOptions adds the manual's options to those of an installed file. Many such files only know those that
// --help prints, which for curl is one in twenty.
func (a argument) withManualsOptions(result Result) Result {
	earlier := a.words[1 : len(a.words)-1]
	isOption := strings.HasPrefix(a.typed(), "--") && !strings.Contains(a.typed(), "=")
	if !isOption || result.Start != a.place.wordStart || findPosition(manpage.Of(a.command), earlier).isUndocumented {
		return result
	}
	more := matchChoices(a.Shell, a.place, result.Start, a.manualChoices().List)
	if more.closeness != byPrefix {
		return result
	}
	nameOf := func(c Candidate) string { return strings.TrimSuffix(c.Display, "=") }
	all := slices.Concat(result.Candidates, more.Candidates)
	slices.SortStableFunc(all, func(x, y Candidate) int { return strings.Compare(nameOf(x), nameOf(y)) })
	result.Candidates = slices.CompactFunc(all, func(x, y Candidate) bool { return nameOf(x) == nameOf(y) })
	return result
}

// optionChoices returns the options for a word that starts with a dash. A long one that needs a value ends in =.
func optionChoices(page manpage.Page, typed string) (choices cmdline.Choices) {
	// With one dash the word may be a group such as -la, which no looser match must replace.
	start := typed
	if strings.HasPrefix(typed, "--") {
		start = "--"
	}
	seen := map[string]bool{}
	for _, option := range page.Options {
		for _, name := range option.Names {
			if !strings.HasPrefix(name, start) || seen[name] {
				continue
			}
			seen[name] = true
			choice := cmdline.Choice{Word: name, Description: manpage.Brief(option.Description)}
			if option.NeedsEquals(name) {
				choice.Word += "="
			}
			choices.List = append(choices.List, choice)
		}
	}
	return choices
}

func valueChoices(option manpage.Option) (choices cmdline.Choices) {
	for _, value := range option.Keywords {
		choices.List = append(choices.List, choiceOf(value))
	}
	return choices
}
