package manpage

import "strings"

// headBytes is how much of a page is read for its summary. The macros that pod2man defines first take about 4 KiB.
const headBytes = 8 << 10

// Summary returns the line that says what the program, or one of its subcommands, is for: "list directory contents"
// for ls. It is "" if there is no page. Only the start of the page is read.
func (m Manual) Summary(subcommands ...string) string {
	path := m.find(subcommands)
	if path == "" {
		return ""
	}
	return summaries.get(path, "", func() (summary, file string) {
		source, file := readPage(path, headBytes)
		return summaryIn(source), file
	})
}

// summaryIn returns what follows the dash in a page's first section, which is NAME in whatever language.
func summaryIn(source string) string {
	var text strings.Builder
	section := ""
	for _, p := range splitParagraphs(source) {
		if section != "" && p.section != section {
			break
		}
		section = p.section
		if section != "" {
			text.WriteString(" " + p.tag + " " + p.text)
		}
	}
	line := plain(text.String())
	for _, dash := range []string{" - ", " — ", " -- ", " – "} {
		if _, summary, found := strings.Cut(line, dash); found {
			return shorten(firstSentence(summary))
		}
	}
	return ""
}
