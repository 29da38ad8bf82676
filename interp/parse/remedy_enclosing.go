package parse

import (
	"slices"
	"strings"
)

// enclosingRemedies returns the remedies for a construct that starts at text[i] and contains the error, if any does.
// The caller tries each i, going backwards from the error.
func enclosingRemedies(text string, i, errorAt int) []remedy {
	rest := text[i:]
	switch {
	case strings.HasPrefix(rest, "$(("):
		return doubleParen(text, i, i+1, errorAt)
	case strings.HasPrefix(rest, "((") && !strings.HasSuffix(text[:i], "$"):
		return doubleParen(text, i, i, errorAt)
	case strings.HasPrefix(rest, "${!-") && errorAt <= i+len("${!-"):
		// The parser rejects ${!-word} but accepts ${!:-word}. They mean the same, since $! is never set and empty.
		return anchored(inserting(i+len("${!"), ":"), i)
	case isMatchOperator(text, i):
		return regularExpression(text, i+len("=~"), errorAt)
	case strings.HasPrefix(rest, "${"):
		return maskParameter(text, i, errorAt)
	case strings.HasPrefix(rest, "$["):
		return maskBrackets(text, i, i+1, errorAt)
	case rest[0] == '`':
		if end := skipElement(text, i, 0); end > errorAt {
			return anchored(masking(text, i+1, end-1), i)
		}
	case isOneOf(rest[0], groupOperators) && strings.HasPrefix(rest[1:], "()") && errorAt <= i+2:
		return unanchored(inserting(i+2, emptyWord))
	case isOneOf(rest[0], groupOperators) && strings.HasPrefix(rest[1:], "("):
		return quotedGroup(text, i, errorAt)
	case startsCondition(text, i):
		// A broken condition must stay an error, and not become a command named [[.
	case strings.HasSuffix(text[:i], "${"):
		// This is the name of a parameter, whose expansion comes next in the search.
	case rest[0] == '[' && i > 0 && isOneOf(text[i-1], "( \t\n"):
		return arrayElement(text, i, errorAt)
	case i == 0 || isOneOf(text[i-1], " \t\n;&|({`"):
		return subscriptOrKeyword(text, i, errorAt)
	}
	return nil
}

// isMatchOperator reports whether the =~ of a condition seems to stand at text[i].
func isMatchOperator(text string, i int) bool {
	isWholeWord := strings.HasPrefix(text[i:], "=~ ") && i > 0 && isBlank(text[i-1])
	return isWholeWord && strings.Contains(text[:i], "[[")
}

// startsCondition reports whether the keyword [[ stands at text[i]. After a redirection it would be a plain word.
func startsCondition(text string, i int) bool {
	after, found := strings.CutPrefix(text[i:], "[[")
	isWholeWord := found && (after == "" || isMeta(after[0]))
	return isWholeWord && !followsRedirection(lineBefore(text, i))
}

// lineBefore returns the part of its line that comes before an offset.
func lineBefore(text string, at int) string {
	return text[strings.LastIndexByte(text[:at], '\n')+1 : at]
}

// maskBrackets masks what stands between the bracket at text[open] and its partner.
func maskBrackets(text string, anchor, open, errorAt int) []remedy {
	end := Closing(text, open)
	if end < errorAt {
		return nil
	}
	return anchored(masking(text, open+1, end), anchor)
}

// quotedGroup masks the inside of an extended pattern in which a parenthesis may be quoted.
func quotedGroup(text string, start, errorAt int) []remedy {
	end := Closing(text, start+1)
	if end < 0 || !strings.ContainsAny(text[start:end], `\'"`) {
		return nil
	}
	return maskBrackets(text, start, start+1, min(errorAt, end))
}

// doubleParen masks arithmetic that the parser cannot read. If the parentheses do not close together, as in
// ((a) ), it puts a blank between them, since they are two subshells.
func doubleParen(text string, anchor, open, errorAt int) []remedy {
	end := Closing(text, open+1)
	switch {
	case end < 0 || end+1 < errorAt:
		return nil
	case !strings.HasPrefix(text[end:], "))"):
		return anchored(inserting(open+1, " "), anchor)
	}
	parts := []string{text[open+2 : end]}
	if strings.HasSuffix(strings.TrimRight(text[:open], " \t"), "for") {
		parts = Split(parts[0], ';')
	}
	for i := range parts {
		parts[i] = mask(parts[i])
	}
	return anchored(replacing(open+2, end, strings.Join(parts, ";")), anchor)
}

// maskParameter returns remedies for a ${...}. The first ones mask its subscript or its :offset:length. The last one
// masks all of it as a bad substitution, which fails when it runs.
func maskParameter(text string, start, errorAt int) []remedy {
	end := Closing(text, start+1)
	if end < errorAt {
		return nil
	}
	var found []remedy
	i := start + 2
	if (text[i] == '#' || text[i] == '!') && ParamLen(text[i+1:]) > 0 {
		i++
	}
	i += ParamLen(text[i:])
	if text[i] == '[' {
		if right := Closing(text[:end], i); right > i+1 {
			found = maskBrackets(text, start, i, errorAt)
			i = right + 1
		}
	}
	if text[i] == ':' && i+1 < end && !isOneOf(text[i+1], "-=+?") {
		found = append(found, remedy{edit: masking(text, i+1, end), anchor: start})
	}
	deferAll := replacing(start+2, end, badSubstitution+mask(text[start+2:end]))
	return append(found, remedy{edit: deferAll, anchor: start})
}

// arrayElement handles a word of an array list that starts with a bracket: a key, or else a pattern.
func arrayElement(text string, open, errorAt int) []remedy {
	end := Closing(text, open) + 1
	switch {
	case end > 0 && end+1 < errorAt:
		return nil
	case end > 0 && (strings.HasPrefix(text[end:], "=") || strings.HasPrefix(text[end:], "+=")):
		return anchored(masking(text, open, end), open)
	}
	return anchored(masking(text, open, open+1), open)
}

// subscriptOrKeyword handles name[subscript], and the builtins that the parser takes for keywords.
func subscriptOrKeyword(text string, start, errorAt int) []remedy {
	end := start + NameLen(text[start:])
	if end > start && strings.HasPrefix(text[end:], "[") {
		if found := maskBrackets(text, start, end, errorAt); found != nil {
			return found
		}
		if Closing(text, end)+1 >= errorAt || Closing(text, end) < 0 {
			return anchored(masking(text, end, end+1), start)
		}
	}
	isBuiltin := slices.Contains(parserKeywords, text[start:end]) &&
		!strings.Contains(joinLines(text[start:errorAt]), "\n")
	if isBuiltin || isReserved(text[start:]) && followsRedirection(lineBefore(text, start)) {
		return anchored(masking(text, start, start+1), start)
	}
	return nil
}

// regularExpression masks the blanks and operators in the groups of the word after =~.
// The parser forgets that it is in a group after a quotation or an expansion.
func regularExpression(text string, from, errorAt int) []remedy {
	start := len(text) - len(strings.TrimLeft(text[from:], " \t"))
	end := start
	continuesWord := func(b byte) bool { return !isMeta(b) || b == '(' || b == '|' }
	for end >= 0 && end < len(text) && continuesWord(text[end]) {
		if text[end] != '(' {
			end = skipElement(text, end, 0)
			continue
		}
		end = Closing(text, end) + 1
		if end == 0 {
			return nil
		}
	}
	if end < errorAt {
		return nil
	}
	return unanchored(replacing(start, end, maskTopLevel(text[start:end], " \t\n;&<>#")))
}
