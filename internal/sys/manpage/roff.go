package manpage

import (
	"slices"
	"strings"
)

// paragraph is a part of a page. Its tag and its text still have the marks of their fonts.
type paragraph struct {
	// tag is the line that hangs before the text, as an option does before its description, or "".
	tag, text string
	// section is the heading above it, in capitals.
	section        string
	followsHeading bool
	// depth is how far it is indented.
	depth int
}

// splitter gathers the paragraphs of a page, line by line.
type splitter struct {
	done    []paragraph
	current paragraph
	lines   []string
	depth   int
	// awaitsTag is set after .TP, whose tag is the next line. continuesTag is set between mdoc's Xo and Xc.
	awaitsTag, continuesTag bool
	// mayHaveSecondTag is set after a break that follows an option, where DocBook puts its other spelling.
	mayHaveSecondTag bool
	// skipsTo is the request that ends a definition or a comment, or "".
	skipsTo string
	// keepsLines is set between .nf and .fi, where lines are printed as they stand.
	keepsLines bool
	// name is what mdoc's .Nm stands for.
	name string
}

func splitParagraphs(source string) []paragraph {
	var s splitter
	// A backslash at the end of a line joins it to the next.
	source = strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\\\n", "")
	for line := range strings.SplitSeq(source, "\n") {
		switch {
		case s.skipsTo != "":
			if strings.HasPrefix(line, s.skipsTo) {
				s.skipsTo = ""
			}
		case line == "":
			s.breakUnlessEmpty()
		case line[0] == '.' || line[0] == '\'':
			name, rest, _ := strings.Cut(strings.TrimLeft(line[1:], " \t"), " ")
			s.request(name, rest)
		case s.keepsLines:
			s.addKeptLine(unescape(line))
		default:
			s.addText(unescape(line))
		}
	}
	s.startParagraph()
	return s.done
}

// request handles a line that starts with a dot.
func (s *splitter) request(name, rest string) {
	switch name {
	case "de", "de1", "ig", "am":
		s.skipsTo = ".."
	case "SH", "Sh":
		s.startSection(strings.ToUpper(plain(joinArguments(rest))))
	case "SS", "Ss":
		s.startSection(s.current.section)
		s.current.tag = joinArguments(rest)
		// A heading is an entry only if it is written as one would type it.
		if tag := plain(s.current.tag); !strings.HasPrefix(tag, "-") && !isName(tag) {
			s.current.tag = ""
		}
	case "TP", "TQ", "HP":
		s.startParagraph()
		s.awaitsTag = true
	case "IP":
		s.startParagraph()
		if args := splitArguments(rest); len(args) > 0 && !isBullet(plain(unescape(args[0]))) {
			s.current.tag = unescape(args[0])
		}
	case "It":
		s.startParagraph()
		s.current.tag = mdocText(splitArguments(rest), s.name)
		s.continuesTag = strings.Contains(rest, "Xo")
	case "br":
		s.mayHaveSecondTag = s.lines == nil && strings.HasPrefix(plain(s.current.tag), "-")
	case "nf", "fi":
		s.keepsLines = name == "nf"
	case "Xc":
		s.continuesTag = false
	case "PP", "LP", "P", "Pp", "sp", "Sp":
		s.breakUnlessEmpty()
	case "RS", "Bl":
		s.indent(name == "RS")
	case "RE", "El":
		s.startParagraph()
		s.depth = max(s.depth-1, 0)
		s.current.depth = s.depth
	default:
		s.addMacroText(name, rest)
	}
}

// isBullet reports whether the tag of a paragraph only marks it as an item of a list.
func isBullet(tag string) bool { return len(tag) < 2 && !isLetter(tag) || tag == "o" }

// addMacroText adds what a macro prints, if it is one that prints its arguments.
func (s *splitter) addMacroText(name, rest string) {
	switch name {
	case "B", "SB", "SY":
		s.addText(bold + joinArguments(rest))
	case "Nd":
		s.addText("- " + joinArguments(rest))
	case "I":
		s.addText(italic + joinArguments(rest))
	case "BR", "BI", "IR", "IB", "RB", "RI":
		s.addText(alternateFonts(name, splitArguments(rest)))
	default:
		if name == "Nm" && s.name == "" {
			s.name = strings.TrimSpace(rest)
		}
		if isMdocMacro(name) {
			s.addProse(mdocText(append([]string{name}, splitArguments(rest)...), s.name))
		}
	}
}

// addProse adds a text that starts no entry, even if it starts with an option. In mdoc only .It does.
func (s *splitter) addProse(text string) {
	if s.awaitsTag || s.continuesTag {
		s.addText(text)
	} else {
		s.lines = append(s.lines, text)
	}
}

// addKeptLine adds a line of a table or an example. One such as "-v, --verbose   say more" is an entry of its own.
func (s *splitter) addKeptLine(line string) {
	tag, text, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(line, "\t", "  ")), "  ")
	text = strings.TrimSpace(text)
	isRow := startsWithOption(tag) && strings.Contains(text, " ") && isName(strings.ToLower(strings.Fields(text)[0]))
	if !isRow || s.awaitsTag || s.current.section == "SYNOPSIS" || strings.Contains(s.current.section, "EXAMPLE") {
		s.addText(line)
		return
	}
	s.startParagraph()
	s.current.tag = tag
	s.lines = []string{text}
	s.startParagraph()
}

func (s *splitter) addText(text string) {
	isFirst := s.current.tag == "" && s.lines == nil
	label, labelled, hasLabel := strings.Cut(text, ": ")
	switch {
	case strings.TrimSpace(text) == "":
	case s.awaitsTag || s.continuesTag:
		s.current.tag += " " + text
		// \c at its end leaves a line open.
		s.awaitsTag = strings.HasSuffix(text, joiner)
	case s.mayHaveSecondTag && s.lines == nil && startsWithOption(text):
		s.current.tag += ", " + text
	case isFirst && hasLabel && !s.keepsLines && isOnlyOptions(label):
		// npm's pages list some options as "-D, --save-dev: Package will appear in your devDependencies."
		s.current.tag = label
		s.lines = []string{labelled}
	case isFirst && startsWithOption(text):
		// Pages that are made from Markdown have an option as the first line of a plain paragraph.
		s.current.tag = text
	default:
		s.lines = append(s.lines, text)
	}
}

// isOnlyOptions reports whether each word of a text starts with a dash.
func isOnlyOptions(text string) bool {
	words := strings.Fields(plain(text))
	isOther := func(word string) bool { return !strings.HasPrefix(word, "-") }
	return len(words) > 0 && !slices.ContainsFunc(words, isOther)
}

// startsWithOption reports whether a line is an option's tag, and not a sentence that starts with an option.
func startsWithOption(line string) bool {
	if !strings.HasPrefix(strings.TrimLeft(line, bold+italic), "-") {
		return false
	}
	plainWords := 0
	for word := range strings.FieldsSeq(line) {
		if isName(word) {
			plainWords++
		}
	}
	const mostInATag = 2
	return plainWords <= mostInATag
}

// indent starts an indented block. In pages made from DocBook, one line before such a block is its tag.
func (s *splitter) indent(mayFollowTag bool) {
	if mayFollowTag && s.current.tag == "" && len(s.lines) == 1 && !strings.HasSuffix(s.lines[0], ":") {
		s.current.tag = s.lines[0]
		s.lines = nil
	}
	s.startParagraph()
	s.depth++
	s.current.depth = s.depth
}

func (s *splitter) startSection(section string) {
	s.depth = 0
	s.startParagraph()
	s.current.section = section
	s.current.followsHeading = true
}

func (s *splitter) breakUnlessEmpty() {
	if !s.awaitsTag {
		s.startParagraph()
	}
}

// startParagraph ends the current paragraph. One that is still empty is used again.
func (s *splitter) startParagraph() {
	if s.current.tag != "" || s.lines != nil {
		s.current.text = strings.Join(s.lines, " ")
		s.done = append(s.done, s.current)
		s.current = paragraph{section: s.current.section}
	}
	s.current.depth = s.depth
	s.lines = nil
	s.awaitsTag = false
	s.continuesTag = false
	s.mayHaveSecondTag = false
}

// splitArguments splits the arguments of a macro at spaces, apart from those in quotes or after a backslash.
func splitArguments(line string) (args []string) {
	for {
		line = strings.TrimLeft(line, " \t")
		if line == "" || strings.HasPrefix(line, `\"`) {
			return args
		}
		ending := " "
		if line[0] == '"' {
			ending = `"`
			line = line[1:]
		}
		end := 0
		for end < len(line) && line[end] != ending[0] {
			if line[end] == '\\' {
				end++
			}
			end++
		}
		end = min(end, len(line))
		args = append(args, line[:end])
		line = strings.TrimPrefix(line[end:], ending)
	}
}

func joinArguments(line string) string {
	return unescape(strings.Join(splitArguments(line), " "))
}

// alternateFonts returns the text of a macro such as .BR, which sets its arguments in two fonts by turns.
func alternateFonts(fonts string, args []string) string {
	var text strings.Builder
	for i, arg := range args {
		text.WriteString(fontMark(fonts[i%2:][:1]) + unescape(arg))
	}
	return text.String()
}
