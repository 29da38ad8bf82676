package manpage

import (
	"slices"
	"strings"
)

// A page has many lists of words, such as the keys of less and the functions of awk. This file tells which of them
// list what may be typed after the program's name.

// tagList is the entries that stand at one depth in one section.
type tagList struct {
	section string
	depth   int
	entries []Command
	// withFlags are those that have a usage of their own, such as "attach [-dr]".
	withFlags []Command
}

// tagLists are those of a page, in their order.
type tagLists []*tagList

func (lists *tagLists) add(p paragraph, entry Command) {
	i := slices.IndexFunc(*lists, func(l *tagList) bool { return l.section == p.section && l.depth == p.depth })
	if i < 0 {
		i = len(*lists)
		*lists = append(*lists, &tagList{section: p.section, depth: p.depth})
	}
	list := (*lists)[i]
	list.entries = append(list.entries, entry)
	if strings.Contains(plain(p.tag), " [-") {
		list.withFlags = append(list.withFlags, entry)
	}
}

func (lists tagLists) isOutermost(list *tagList) bool {
	encloses := func(other *tagList) bool { return other.section == list.section && other.depth < list.depth }
	return !slices.ContainsFunc(lists, encloses)
}

// synopsis is what the section SYNOPSIS says.
type synopsis struct {
	text string
	// subcommands are the words that it shows right after the command.
	subcommands []string
}

// hasOperand reports whether it has one of some placeholders, other than as the value of an option.
func (s synopsis) hasOperand(placeholders ...string) bool {
	previous := ""
	for word := range strings.FieldsSeq(strings.ToLower(s.text)) {
		isValue := strings.HasPrefix(strings.TrimLeft(previous, "[{"), "-") && !strings.ContainsAny(previous, "]}=")
		if !isValue && slices.Contains(placeholders, strings.Trim(word, "[]{}<>.|")) {
			return true
		}
		previous = word
	}
	return false
}

func (s synopsis) takesCommand() bool {
	return s.hasOperand("command", "subcommand", "sub-command", "verb", "action", "operation", "object")
}

func (s synopsis) takesFiles() bool {
	return s.hasOperand("file", "files", "filename", "filenames", "path", "pathname", "directory", "device", "script")
}

// countAlternatives returns how many entries it names in a choice such as {update | upgrade}.
func (s synopsis) countAlternatives(entries []Command) (count int) {
	text := strings.NewReplacer(" | ", "|", "{ ", "{").Replace(s.text)
	var names []string
	for part := range strings.SplitSeq(text, "|") {
		words := namesIn(part)
		if len(words) > 0 && part != text {
			names = append(names, words[0], words[len(words)-1])
		}
	}
	for _, entry := range entries {
		if slices.Contains(names, entry.Name) {
			count++
		}
	}
	return count
}

// isOfSubcommands reports whether a list has the subcommands of a program.
func (lists tagLists) isOfSubcommands(list *tagList, s synopsis, program string) bool {
	titles := []string{"COMMANDS", "SUBCOMMANDS", "SUB-COMMANDS", "AVAILABLE COMMANDS", "AVAILABLE SUBCOMMANDS"}
	hasPlainTitle := slices.Contains(titles, strings.TrimPrefix(list.section, strings.ToUpper(program)+" "))
	hasLikelyTitle := strings.Contains(list.section, "COMMANDS") ||
		slices.Contains([]string{"COMMAND SUMMARY", "GROUPS", "OPERATIONS", "VERBS"}, list.section)
	isMost := func(count int) bool { return count > 1 && 2*count >= len(list.entries) }
	switch {
	case isMost(s.countAlternatives(list.entries)):
		return true
	case s.takesCommand():
		return hasLikelyTitle && lists.isOutermost(list) || isMost(len(list.withFlags))
	}
	// The commands of a program that opens a file are those that one types into it.
	return hasPlainTitle && lists.isOutermost(list) && !s.takesFiles()
}

// pickSubcommands returns those of a page's commands that are subcommands.
func pickSubcommands(page Page, lists tagLists, s synopsis, program string) (picked []Command) {
	var names []string
	for _, list := range lists {
		var entries []Command
		if lists.isOfSubcommands(list, s, program) {
			entries = list.entries
		} else if s.takesCommand() && len(list.withFlags) > 2 {
			entries = list.withFlags
		}
		for _, entry := range entries {
			picked = withCommand(picked, entry)
		}
	}
	// One word alone is more likely a placeholder that was not set in italics.
	if len(slices.Compact(slices.Clone(s.subcommands))) > 1 {
		names = s.subcommands
	}
	for _, entry := range page.Commands {
		if slices.Contains(names, entry.Name) {
			picked = withCommand(picked, entry)
		}
	}
	return picked
}

// Subcommands returns what may follow some subcommands, or the program itself: those that its page lists, and those
// with a page of their own. They are sorted by name.
func (m Manual) Subcommands(subcommands ...string) []Command {
	page, _ := m.Page(subcommands...)
	commands := slices.Clone(page.subcommands)
	for _, word := range m.Subpages(subcommands...) {
		isDescribed := func(c Command) bool { return c.Name == word && c.Description != "" }
		if slices.ContainsFunc(commands, isDescribed) {
			continue
		}
		longer := append(slices.Clone(subcommands), word)
		isListed := slices.ContainsFunc(commands, func(c Command) bool { return c.Name == word })
		// A page with no synopsis may be about a topic, as apt-secure is.
		h, _ := m.head(longer)
		if isListed || m.isSubpage(longer) && (h.synopsis != "" || page.TakesCommand) {
			commands = withCommand(commands, Command{Name: word, Description: m.Summary(longer...)})
		}
	}
	slices.SortFunc(commands, func(a, b Command) int { return strings.Compare(a.Name, b.Name) })
	return commands
}

// Subcommand returns the name of the subcommand that a word stands for after some others, or "" if it is none. The word
// may be an alias.
func (m Manual) Subcommand(earlier []string, word string) string {
	page, _ := m.Page(earlier...)
	isListed := slices.ContainsFunc(page.subcommands, func(c Command) bool { return c.Name == word })
	if isListed || m.isSubpage(append(slices.Clone(earlier), word)) {
		return word
	}
	for _, name := range m.Subpages(earlier...) {
		if h, _ := m.head(append(slices.Clone(earlier), name)); slices.Contains(h.aliases, word) {
			return name
		}
	}
	return ""
}

// isSubpage reports whether there is a page for some subcommands. That of ssh-add is not one for `ssh add`, since its
// synopsis does not show that.
func (m Manual) isSubpage(subcommands []string) bool {
	h, found := m.head(subcommands)
	usage := " " + strings.Join(m.words(subcommands), " ") + " "
	return found && (h.synopsis == "" || strings.Contains(" "+h.synopsis+" ", usage))
}
