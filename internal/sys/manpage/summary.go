package manpage

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// headBytes is how much of a page is read for its head. The macros that pod2man defines first take about 4 KiB.
const headBytes = 8 << 10

// head is what a page says first.
type head struct {
	summary string
	// synopsis is only the start of that section.
	synopsis string
	// aliases are other names of a subcommand, which npm's pages list as "aliases: add, i".
	aliases []string
}

// Summary returns the line that says what the program, or one of its subcommands, is for: "list directory contents"
// for ls. It is "" if there is no page. Only the start of the page is read.
func (m Manual) Summary(subcommands ...string) string {
	h, _ := m.head(subcommands)
	return h.summary
}

func (m Manual) head(subcommands []string) (h head, found bool) {
	path := m.find(subcommands)
	if path == "" {
		return head{}, false
	}
	h = heads.get(path, "", func() (head, string) {
		source, file := readPage(path, headBytes)
		return parseHead(source), file
	})
	return h, true
}

// parseHead reads a page's first two parts, which are NAME and SYNOPSIS in whatever language.
func parseHead(source string) (h head) {
	var name, usage string
	headings := 0
	for _, p := range splitParagraphs(source) {
		if p.followsHeading {
			headings++
		}
		if label, names, _ := strings.Cut(p.text, ": "); label == "alias" || label == "aliases" {
			h.aliases = namesIn(shorten(plain(names)))
		}
		switch {
		case headings == 1:
			name += " " + p.tag + " " + p.text
		case headings == 2 && slices.Contains([]string{"SYNOPSIS", "USAGE", "NAME"}, p.section):
			usage += " " + p.tag + " " + p.text
		}
	}
	h.synopsis = shorten(plain(usage))
	for _, dash := range []string{" - ", " — ", " -- ", " – "} {
		if _, summary, found := strings.Cut(plain(name), dash); found {
			h.summary = shorten(firstSentence(summary))
			break
		}
	}
	return h
}

// briefLength is how many characters [Brief] leaves at most.
const briefLength = 100

// Brief returns a description in the form for a list: without an empty opening, and if it is long without its asides.
func Brief(description string) string {
	for _, opening := range []string{"This option ", "This flag ", "This switch ", "This command "} {
		rest, found := strings.CutPrefix(description, opening)
		if found && isName(strings.Fields(rest + " .")[0]) {
			description = strings.ToUpper(rest[:1]) + rest[1:]
		}
	}
	isLong := func() bool { return utf8.RuneCountInString(description) > briefLength }
	if isLong() {
		description = withoutAsides(description)
	}
	if isLong() {
		description, _, _ = strings.Cut(description, "; ")
	}
	if isLong() {
		start := string([]rune(description)[:briefLength-1])
		lastWord := max(strings.LastIndexByte(start, ' '), 0)
		description = strings.TrimRight(start[:lastWord], ",:") + "…"
	}
	return strings.TrimRight(description, ":,;")
}
