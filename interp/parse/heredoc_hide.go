package parse

import (
	"fmt"
	"strings"
)

// mayStartHeredoc reports whether << or <<- stands at an offset, and is not part of <<<.
func (c *chunk) mayStartHeredoc(at int) bool {
	isOperator := c.has(at, "<<") && !c.has(at, "<<<") && !c.has(at, "<<\\\n")
	endsHereString := at > 0 && c.text[at-1] == '<' && (at == 1 || c.text[at-2] != '\\')
	return isOperator && !endsHereString && c.mayHoldCommands(at)
}

// resolveHeredoc hides the here-document at a site if the parser takes its << for a redirection.
func (c *chunk) resolveHeredoc(at int) bool {
	fail := c.probe(at+len("<<"), ";")
	if !fail.says("`<<` must be followed by a word") || fail.offset != at || c.inBackquotes(at) {
		return false
	}
	return c.hideHeredoc(at)
}

// looksLikeShift reports whether << is more likely a shift than a here-document, as in the `1 << n` of a quoted awk
// program: a blank follows it, and then a number or a name that does not start with a capital.
func (c *chunk) looksLikeShift(at int) bool {
	word := c.wordAt(c.afterBlanks(at + len("<<")))
	return c.has(at, "<< ") && len(word) > 0 && isNameByte(word[0]) && (word[0] < 'A' || word[0] > 'Z')
}

// guessHeredoc takes << for an operator unless its own line shows that it is in quotes, arithmetic or a comment.
func (c *chunk) guessHeredoc(at int) {
	line := string(c.text[c.lineStart(at):c.lineEnd(at)])
	column := at - c.lineStart(at)
	if strings.Count(line[:column], "((") > strings.Count(line[:column], "))") {
		return
	}
	for i := 0; i < column; {
		next := skipElement(line, i, 0)
		// In a quotation that goes on in the next line, << can only be an operator after a $(.
		inOpenQuotes := next < 0 && line[i] != '$' && !strings.Contains(line[i:column], "$(")
		if next > column || inOpenQuotes || startsComment(line, i) {
			return
		}
		i = max(next, i+1)
	}
	hidden := c.hideHeredoc(at)
	if hidden {
		c.anchors = append(c.anchors, anchor{at: at})
	}
}

// hideHeredoc hides the here-document whose operator is at an offset. It reports false if no word follows that.
func (c *chunk) hideHeredoc(at int) bool {
	start := at + len("<<")
	if c.has(start, "-") {
		start++
	}
	start = c.afterBlanks(start)
	for start == len(c.text) && c.has(start-2, "\\\n") {
		gotLine := c.readLine()
		if !gotLine {
			break
		}
		start = c.afterBlanks(start)
	}
	for c.aliasAt(start) != "" && c.followsBlankAlias(start) && !c.tooManyAliases() {
		c.expandAlias(start)
		start = c.afterBlanks(start)
	}
	end := c.wordEnd(start)
	if end <= start || c.text[start] == '#' {
		return false
	}
	source := joinLines(string(c.text[at:end]))
	tag := string(rune(firstTag + c.heredocs%tagCount))
	c.heredocs++
	hidden := "<" + tag + mask(source[1:])
	c.apply(replacing(at, end, hidden))
	c.hideBody(newHeredoc(source), tag, at, c.bodyStart(at+len(hidden)))
	return true
}

// wordEnd returns the offset after the word that starts at an offset, or -1 if the input ends in it.
func (c *chunk) wordEnd(start int) int {
	for {
		rest := string(c.text[start:])
		end := WordLen(rest)
		continues := end == len(rest) && strings.HasSuffix(rest, "\\\n")
		if end >= 0 && !continues {
			return start + end
		}
		gotLine := c.readLineIfAllowed()
		if !gotLine {
			return -1
		}
	}
}

// bodyStart returns where the next body starts: after the first newline from an offset on that is not in a word,
// and after the bodies that are there already.
func (c *chunk) bodyStart(from int) int {
	// After a ), an unmatched quote may close a quotation that opened before the operator, as in "$(cat <<EOF)".
	sawCloseParen := false
	rest := string(c.text[from:c.lineEnd(from)])
	for i := 0; i < len(rest); {
		if rest[i] == '\n' || startsComment(rest, i) && i > 0 {
			return c.afterBodies(c.lineEnd(from + i))
		}
		sawCloseParen = sawCloseParen || rest[i] == ')'
		next := skipElement(rest, i, 0)
		switch {
		case next >= 0 && (next < len(rest) || !strings.HasSuffix(rest, "\\\n")):
			i = next
		case next < 0 && sawCloseParen:
			i++
		default:
			// A quotation or a continuation goes on in the next line.
			lineStart := from + len(rest)
			if lineStart == len(c.text) {
				gotLine := c.readLineIfAllowed()
				if !gotLine {
					return len(c.text)
				}
			}
			rest = string(c.text[from:c.lineEnd(lineStart)])
		}
	}
	return len(c.text)
}

// afterBodies returns the offset after the hidden lines that start at an offset.
func (c *chunk) afterBodies(at int) int {
	for c.has(at, bodyPrefix) {
		at = c.lineEnd(at)
	}
	return at
}

// hideBody turns each line from start on into a comment, up to and including the line of the delimiter.
// operator is the offset of the <<.
func (c *chunk) hideBody(h Heredoc, tag string, operator, start int) {
	var hidden strings.Builder
	end := start
	found := false
	for !found {
		lines, joined := c.bodyLine(&h, end)
		if lines == "" {
			c.warnUnended(&h, start)
			break
		}
		line := strings.TrimSuffix(joined, "\n")
		found = line == h.Delimiter || h.withoutTabs(line) == h.Delimiter
		// In a substitution, bash also ends the body at a line that starts with the delimiter and has a parenthesis.
		rest, starts := strings.CutPrefix(h.withoutTabs(lines), h.Delimiter)
		if !found && starts && strings.Contains(rest, ")") && c.inSubstitution(operator) {
			c.warnUnended(&h, start)
			lines = strings.TrimSuffix(lines, rest)
			c.apply(inserting(end+len(lines), "\n"))
			lines += "\n"
			found = true
		}
		prefix := "#" + tag
		if found {
			prefix += endMark
		}
		for line := range strings.Lines(lines) {
			hidden.WriteString(prefix)
			hidden.WriteString(line)
		}
		end += len(lines)
	}
	if end > start {
		c.apply(replacing(start, end, hidden.String()))
	}
}

// bodyLine returns the logical line of a body that starts at an offset, both as it is written and with its
// continuations removed. It returns "" at the end of the input.
func (c *chunk) bodyLine(h *Heredoc, start int) (lines, joined string) {
	end := start
	for {
		if end == len(c.text) {
			gotLine := c.readLine()
			if !gotLine {
				break
			}
		}
		line := string(c.text[end:c.lineEnd(end)])
		if !h.continues(line) && end == start {
			return line, line
		}
		end += len(line)
		if !h.continues(line) {
			break
		}
	}
	lines = string(c.text[start:end])
	return lines, strings.ReplaceAll(lines, "\\\n", "")
}

func (c *chunk) warnUnended(h *Heredoc, start int) {
	const format = "here-document at line %d delimited by end-of-file (wanted `%s')"
	message := fmt.Sprintf(format, c.lineAt(start-1), Unmask(h.Delimiter))
	c.warnings = append(c.warnings, Warning{Line: c.lastLine(), Message: message})
}
