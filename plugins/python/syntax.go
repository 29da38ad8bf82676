package python

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// statement is a logical line. Its offsets leave out its indentation and any comment at its end.
type statement struct {
	line, from, to int
	// code has its strings and comments blanked.
	code, indentation string
}

func statements(source *rule.Source) []statement {
	code := source.Code(literals)
	var all []statement
	for start := 0; start < len(code); {
		end := endOfStatement(code, start)
		indentation := rule.Indentation(code[start:end])
		if text := strings.TrimSpace(code[start:end]); text != "" {
			from := start + strings.Index(code[start:end], text)
			all = append(all, statement{
				line: source.LineAt(start), from: from, to: from + len(text), code: text, indentation: indentation,
			})
		}
		start = end + 1
	}
	return all
}

// mendSyntax mends a fault of form. Python stops at the first, so the others of its kind in the file are mended too.
func (f fault) mendSyntax() []rule.Way {
	switch {
	case strings.Contains(f.message, "Missing parentheses in call to 'print'"):
		return []rule.Way{rule.NewWay("call print as a function", callPrint(f.source)...)}
	case f.message == "expected ':'":
		return []rule.Way{f.addColons()}
	case strings.HasPrefix(f.message, "invalid character"), strings.HasPrefix(f.message, "invalid non-printable"):
		return []rule.Way{rule.NewWay("use plain quotes and spaces", f.plainCharacters()...)}
	case strings.Contains(f.message, "Perhaps you forgot a comma"):
		return []rule.Way{f.addComma()}
	case strings.Contains(f.message, "Maybe you meant '=='"):
		return []rule.Way{f.compare()}
	case f.kind != "SyntaxError":
		return unifyIndentation(f.source)
	}
	return nil
}

// callPrint turns Python 2's print statements into calls.
func callPrint(source *rule.Source) []rule.Change {
	printing := regexp.MustCompile(`^(?:(?:if|elif|else|for|while)\b[^:]*: *)?print([ \t]*)([^\s(=.,;][^;]*)?$`)
	var changes []rule.Change
	for _, s := range statements(source) {
		match := printing.FindStringSubmatchIndex(s.code)
		if match == nil {
			continue
		}
		from, to := s.from+match[2], s.from+match[3]
		arguments := s.code[match[3]:]
		isLongerName := from == to && arguments != "" && arguments[0] != '"'
		if isLongerName || strings.HasPrefix(arguments, ">>") {
			continue
		}
		closing := ")"
		if strings.HasSuffix(arguments, ",") {
			closing = ` end=" ")`
		}
		changes = append(changes, source.Replace(from, to, "("), source.Insert(s.to, closing))
	}
	return changes
}

// addColons ends each heading that has an indented block below it. The error's own line has to be one of them.
func (f fault) addColons() rule.Way {
	headings := strings.Fields("if elif else for while def class try except finally with async match case")
	all := statements(f.source)
	var changes []rule.Change
	mendsError := false
	for i := 0; i+1 < len(all); i++ {
		s := all[i]
		opensBlock := len(all[i+1].indentation) > len(s.indentation)
		isHeading := slices.Contains(headings, rule.NameAt(s.code)) && !strings.HasPrefix(s.code, "else ")
		if opensBlock && isHeading && !strings.HasSuffix(s.code, ":") {
			from := s.from + len(strings.TrimSuffix(s.code, ";"))
			changes = append(changes, f.source.Replace(from, s.to, ":"))
			mendsError = mendsError || s.line <= f.line && f.line < all[i+1].line
		}
	}
	if !mendsError {
		return rule.Way{}
	}
	return rule.NewWay("add the colon", changes...)
}

// addComma ends a line of a list whose next item starts below it. Inside a line, an operator may as well be missing.
func (f fault) addComma() rule.Way {
	end := f.source.EndOfCode(literals, f.source.End(f.line))
	code := f.source.Code(literals)[:end]
	lastMarked := f.source.Under(f.line, f.shown, strings.LastIndexByte(f.marks, '^'))
	isAboveItem := rule.Indentation(f.source.Line(f.line)) == rule.Indentation(f.source.Line(f.line+1))
	startsItem := regexp.MustCompile(`^\s+["'\w{]`).MatchString(f.source.Line(f.line + 1))
	if lastMarked < end-1 || !isAboveItem || !startsItem || strings.HasSuffix(code, ",") {
		return rule.Way{}
	}
	return rule.NewWay("add the comma", f.source.Insert(end, ","))
}

// plainCharacters replaces the quotes and spaces of a word processor, outside strings and comments.
func (f fault) plainCharacters() []rule.Change {
	if !rule.HasAny(f.message, "U+201C", "U+201D", "U+2018", "U+2019", "U+00A0") {
		return nil
	}
	var changes []rule.Change
	typeset := regexp.MustCompile(`“[^“”"\n]*”|‘[^‘’'\n]*’|\x{a0}`)
	plain := strings.NewReplacer("“", `"`, "”", `"`)
	for _, span := range typeset.FindAllStringIndex(f.source.Code(literals), -1) {
		old := f.source.Text()[span[0]:span[1]]
		text := " "
		if strings.HasPrefix(old, "“") {
			text = plain.Replace(old)
		} else if strings.HasPrefix(old, "‘") {
			text = "'" + strings.Trim(old, "‘’") + "'"
		}
		changes = append(changes, f.source.Replace(span[0], span[1], text))
	}
	return changes
}

// compare follows "Maybe you meant '=='" in a condition that has one equals sign.
func (f fault) compare() rule.Way {
	start := f.source.Start(f.line)
	code := f.source.Code(literals)[start:f.source.End(f.line)]
	match := regexp.MustCompile(`^\s*(?:if|elif)\b[^=]*[^=!<>:](=)[^=]*:\s*$`).FindStringSubmatchIndex(code)
	if match == nil {
		return rule.Way{}
	}
	return f.source.Rename("=", "==", start+match[2])
}

// unifyIndentation mends a mixture of tabs and spaces. How wide a tab was in the author's editor decides what is in
// which block, so each width that makes sense of the file, and another sense than those before it, is a way.
func unifyIndentation(source *rule.Source) []rule.Way {
	all := statements(source)
	withTabs, withSpaces := 0, 0
	for _, s := range all {
		if strings.Contains(s.indentation, "\t") {
			withTabs++
		} else if s.indentation != "" {
			withSpaces++
		}
	}
	var ways []rule.Way
	var seen [][]int
	for _, tabStop := range []int{4, 8, 2} {
		depths := blockDepths(all, tabStop)
		isSeen := func(other []int) bool { return slices.Equal(other, depths) }
		if withTabs == 0 || depths == nil || slices.ContainsFunc(seen, isSeen) {
			continue
		}
		seen = append(seen, depths)
		way := rule.NewWay(fmt.Sprintf("indent in one way, taking a tab for %d spaces", tabStop))
		for i, s := range all {
			indentation := strings.Repeat(" ", rule.Width(s.indentation, tabStop))
			if withTabs > withSpaces {
				indentation = strings.Repeat("\t", depths[i])
			}
			if indentation != s.indentation {
				way.Changes = append(way.Changes, source.Reindent(s.line, indentation))
			}
		}
		ways = append(ways, way)
	}
	return ways
}

// blockDepths returns how many blocks each statement is in, or nil if Python would refuse the indentation.
func blockDepths(all []statement, tabStop int) []int {
	var depths []int
	open := []int{0}
	opensBlock := false
	for _, s := range all {
		width := rule.Width(s.indentation, tabStop)
		if isDeeper := width > open[len(open)-1]; isDeeper != opensBlock {
			return nil
		}
		if opensBlock {
			open = append(open, width)
		}
		depth := slices.Index(open, width)
		if depth < 0 {
			return nil
		}
		open = open[:depth+1]
		depths = append(depths, depth)
		opensBlock = strings.HasSuffix(s.code, ":")
	}
	return depths
}
