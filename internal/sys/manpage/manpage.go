// Package manpage reads a program's options and subcommands from its manual page. It reads the page as a file, in the
// man or the mdoc macros, and never runs man.
//
// Start at [Of], which gives a program's [Manual], and [Manual.Page]. manual.go finds the file, roff.go splits it into
// paragraphs, text.go and mdoc.go turn their markup into text, and this file picks out the options and the commands.
// cache.go keeps what has been read until its file changes.
package manpage

import (
	"slices"
	"strings"
)

// Page is what a manual page says of a command.
type Page struct {
	Options []Option
	// Commands are all the entries that may be subcommands. [Manual.Subcommands] has those that surely are.
	Commands []Command
	// TakesCommand is set if the synopsis has a placeholder for a subcommand, and TakesFiles if it has only files.
	TakesCommand, TakesFiles bool

	subcommands []Command
}

// Option is an entry such as "-w, --width=COLS".
type Option struct {
	// Names are its spellings, with their dashes.
	Names []string
	// Value is what the page calls its value, or "" if it takes none.
	Value string
	// IsValueOptional is set for one such as --color[=WHEN], whose value has to be joined to it.
	IsValueOptional bool
	// Choices are the words that the page lists or highlights for its value. Not each of them need be one.
	Choices []string
	// Keywords are the values that it surely takes, as far as the page lists them.
	Keywords []Command
	// Description is the first sentence about it, in one line.
	Description string

	// hasEquals is set if the page writes its long form with an equals sign, as in --width=COLS.
	hasEquals bool
}

// NeedsEquals reports whether one of the option's names is written with an equals sign and a value after it.
func (o Option) NeedsEquals(name string) bool {
	isNegation := strings.HasPrefix(name, "--no-") && slices.Contains(o.Names, "--"+name[len("--no-"):])
	return o.hasEquals && !o.IsValueOptional && strings.HasPrefix(name, "--") && !isNegation
}

// Command is an entry for a subcommand, or for a keyword.
type Command struct {
	Name, Description string
}

// Option returns the first entry that has a name.
func (p Page) Option(name string) (option Option, found bool) {
	i := slices.IndexFunc(p.Options, func(o Option) bool { return slices.Contains(o.Names, name) })
	if i < 0 {
		return Option{}, false
	}
	return p.Options[i], true
}

// parse reads the source of the page for a command, such as "git", "stash".
func parse(source string, command []string) Page {
	var page Page
	var lists tagLists
	var usage synopsis
	paragraphs := splitParagraphs(source)
	optionEnd := 0 // the paragraphs before this one belong to an option
	for i, p := range paragraphs {
		tag := plain(p.tag)
		switch {
		case strings.HasPrefix(tag, "-"):
			body := paragraphs[i : i+entryLength(paragraphs[i:])]
			optionEnd = max(optionEnd, i+len(body))
			page.addOption(parseOption(tag, body))
		case p.section == "SYNOPSIS":
			usage.text += " " + plain(p.tag+" "+p.text)
			for _, name := range commandsInSynopsis(p, command) {
				usage.subcommands = append(usage.subcommands, name)
				page.Commands = withCommand(page.Commands, Command{Name: name})
			}
		case isSetting(paragraphs[i:]):
			page.addOption(parseSetting(paragraphs[i : i+entryLength(paragraphs[i:])]))
		case tag != "" && i >= optionEnd && mayListCommands(p.section):
			for _, name := range commandsInTag(tag, command) {
				entry := Command{Name: name, Description: describe(paragraphs[i:])}
				page.Commands = withCommand(page.Commands, entry)
				// A tag such as gitk(1) refers to another program.
				if !strings.HasPrefix(tag, name+"(") {
					lists.add(p, entry)
				}
			}
		}
	}
	for i, option := range page.Options {
		if option.Keywords == nil {
			page.Options[i].Keywords = keywordsExplainedApart(option.Value, paragraphs)
		}
	}
	page.subcommands = pickSubcommands(page, lists, usage, command[0])
	page.TakesCommand = usage.takesCommand()
	page.TakesFiles = usage.takesFiles() && !page.TakesCommand
	return page
}

// addOption adds an entry. If the page has had one with all its names, as in a summary, it only fills the gaps in that.
func (p *Page) addOption(option Option) {
	if option.Names == nil {
		return
	}
	i := slices.IndexFunc(p.Options, func(earlier Option) bool {
		isNew := func(name string) bool { return !slices.Contains(earlier.Names, name) }
		return !slices.ContainsFunc(option.Names, isNew)
	})
	switch {
	case i < 0:
		p.Options = append(p.Options, option)
	case p.Options[i].Description == "":
		option.Names = p.Options[i].Names
		p.Options[i] = option
	case p.Options[i].Choices == nil && p.Options[i].Keywords == nil && p.Options[i].Value != "":
		p.Options[i].Choices = option.Choices
		p.Options[i].Keywords = option.Keywords
	}
}

// entryLength returns how many paragraphs belong to the first, which has a tag. Several tags may share one text.
func entryLength(paragraphs []paragraph) int {
	first := paragraphs[0]
	hasText := first.text != ""
	for i := 1; i < len(paragraphs); i++ {
		p := paragraphs[i]
		startsEntry := p.tag != "" && p.depth <= first.depth && (hasText || i > maxSharedTags)
		if startsEntry || p.depth < first.depth || p.followsHeading {
			return i
		}
		hasText = hasText || p.text != ""
	}
	return len(paragraphs)
}

// maxSharedTags is how many tags in a row are taken to share the text after the last.
const maxSharedTags = 8

// maxDescription is the length of a description, in characters.
const maxDescription = 160

// describe returns the first sentence of an entry.
func describe(paragraphs []paragraph) string {
	for i, p := range paragraphs[:min(len(paragraphs), maxSharedTags+1)] {
		if i > 0 && p.followsHeading {
			break
		}
		if sentence := plain(firstSentence(p.text)); sentence != "" {
			return shorten(sentence)
		}
	}
	return ""
}

// shorten cuts a description to size. The result does not keep the page's source in memory.
func shorten(text string) string {
	characters := []rune(text)
	return string(characters[:min(len(characters), maxDescription)])
}

// firstSentence returns a text up to its first full stop, which is not that of "e.g." or "i.e.".
func firstSentence(text string) string {
	for end := 1; end < len(text); end++ {
		isStop := text[end] == '.' && (end+1 == len(text) || text[end+1] == ' ')
		isShortening := strings.HasSuffix(text[:end], "e.g") || strings.HasSuffix(text[:end], "i.e")
		if isStop && !isShortening && !strings.ContainsAny(text[end-1:end], " .") {
			return text[:end]
		}
	}
	return text
}

// mayListCommands reports whether the tags of a section may be subcommands.
func mayListCommands(section string) bool {
	others := []string{"ENVIRONMENT", "FILE", "EXIT", "EXAMPLE", "CONFIG", "VARIABLE", "FORMAT", "AUTHOR", "OUTPUT"}
	isAboutOthers := slices.ContainsFunc(others, func(word string) bool { return strings.Contains(section, word) })
	return strings.Contains(section, "COMMAND") || !isAboutOthers
}

// commandsInTag returns the names in a tag such as "list-units [PATTERN...]", "remove, rm" or "git-add(1)".
func commandsInTag(tag string, command []string) (names []string) {
	for _, separator := range []string{" ", "-", "_"} {
		tag = strings.TrimPrefix(tag, strings.Join(command, separator)+separator)
	}
	for word := range strings.FieldsSeq(strings.ReplaceAll(tag, "|", ", ")) {
		word, hasNext := strings.CutSuffix(word, ",")
		word, _, _ = strings.Cut(word, "(")
		if isName(word) {
			names = append(names, word)
		}
		if !hasNext {
			break
		}
	}
	return names
}

// commandsInSynopsis returns the subcommands in lines such as "git remote add <name>" and "tool {start|stop}".
func commandsInSynopsis(synopsis paragraph, command []string) (names []string) {
	if firstSentence(synopsis.text) != synopsis.text {
		// Some pages go on in prose.
		return nil
	}
	// What stands in italics is a placeholder, unless the command's own name does too.
	marked := synopsis.tag + " " + synopsis.text
	usages := strings.Split(" "+plain(marked), " "+strings.Join(command, " ")+" ")
	for _, usage := range usages[1:] {
		first, _, _ := strings.Cut(strings.ReplaceAll(usage, " | ", "|"), " ")
		for name := range strings.SplitSeq(strings.Trim(first, "{}()"), "|") {
			if isName(name) && !strings.Contains(marked, italic+name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// withCommand adds a subcommand to a list, or the description that an earlier mention of it lacked.
func withCommand(commands []Command, entry Command) []Command {
	i := slices.IndexFunc(commands, func(c Command) bool { return c.Name == entry.Name })
	if i < 0 {
		return append(commands, entry)
	}
	if commands[i].Description == "" {
		commands[i].Description = entry.Description
	}
	return commands
}

const (
	lowerCase      = "abcdefghijklmnopqrstuvwxyz"
	nameCharacters = lowerCase + "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
)

// isName reports whether a word may be a subcommand or an option's value.
func isName(word string) bool {
	return len(word) > 1 && strings.Contains(lowerCase, word[:1]) && strings.Trim(word, nameCharacters) == ""
}

// isLetter reports whether a word is a single letter, as the values of find's -type are.
func isLetter(word string) bool {
	return len(word) == 1 && strings.Contains(lowerCase, strings.ToLower(word))
}
