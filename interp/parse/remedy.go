package parse

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// remediesByMessage returns the remedies for an error whose message or position shows its cause.
func remediesByMessage(text string, f *failure) []remedy {
	at := f.offset
	rest := text[at:]
	nameLen := NameLen(rest)
	switch {
	case f.says("negate a command multiple"):
		return doubleNegation(text, at)
	case f.says("arrays cannot be nested") && strings.HasPrefix(rest, "=("):
		return memberList(text, at+1)
	case f.says("cannot form a statement alone") && endsList(rest[1:]):
		return unanchored(replacing(at, at+1, "! :"))
	case f.says("can only be used in full statements"):
		return negatedTime(text, at)
	case f.says("invalid func name") && WordLen(rest) > 0:
		return unanchored(masking(text, at, at+WordLen(rest)))
	case rest[:nameLen] == "function":
		return functionHeader(text, at)
	case rest[:nameLen] == "for", rest[:nameLen] == "select":
		return loopHeader(text, at+nameLen)
	case f.says("redirects before compound"), f.says("close a test"):
		return keywordsAsNames(text, at)
	case f.says("array element values") && strings.HasPrefix(rest, "="):
		return unanchored(masking(text, at, at+1))
	case f.says("inline variables") && strings.HasPrefix(rest[nameLen:], "["):
		end := Closing(rest, nameLen) + 1
		return anchored(replacing(at, at+end, badAssignment+mask(rest[:end])), at)
	case f.says("inline variables"):
		return flattenList(text, at+strings.IndexByte(rest, '('))
	case strings.HasPrefix(rest, "(") && strings.HasSuffix(text[:at], "="):
		if acceptsListArgument(text[:at]) {
			return flattenList(text, at)
		}
	}
	return nil
}

// acceptsListArgument reports whether the last command of a text may have an argument like that of `eval a=(b c)`.
func acceptsListArgument(text string) bool {
	command := Unmask(text[strings.LastIndexAny(text, "\n;&|")+1:])
	accepts := func(word string) bool { return word == "eval" || word == "let" || word == "alias" }
	return slices.ContainsFunc(strings.Fields(command), accepts)
}

// endsList reports whether s starts with what may follow a ! that has no command.
func endsList(s string) bool {
	s = strings.TrimLeft(s, " \t")
	return s == "" || s[0] == '\n' || s[0] == '#' || s[0] == ';' && !strings.HasPrefix(s, ";;")
}

// doubleNegation removes `! !`, which cancels out. With no command after it, it becomes the command `:`.
func doubleNegation(text string, at int) []remedy {
	size := strings.IndexByte(text[at+1:], '!') + 2
	if endsList(text[at+size:]) {
		return unanchored(replacing(at, at+size, ":"))
	}
	return unanchored(replacing(at, at+size, ""))
}

// memberList masks the list in name[0]=(a b), which bash only rejects when it runs.
func memberList(text string, open int) []remedy {
	end := Closing(text, open) + 1
	start := strings.LastIndexByte(text[:open], '[')
	if end == 0 || start < 1 || !isNameByte(text[start-1]) {
		return nil
	}
	return unanchored(replacing(open, end, badMark+mask(text[open:end])))
}

// loopHeader handles a loop whose variable has an odd name, as in `for "x" in`, or is followed by a newline and {.
func loopHeader(text string, keywordEnd int) []remedy {
	name := strings.TrimLeft(text[keywordEnd:], " \t")
	after := name[NameLen(name):]
	if strings.HasPrefix(strings.TrimLeft(after, " \t"), "\n") && strings.HasPrefix(strings.TrimSpace(after), "{") {
		return unanchored(inserting(len(text)-len(after), ";"))
	}
	return maskWordAfter(text, keywordEnd)
}

// negatedTime turns `time ! command` into `! time command`, which does the same.
func negatedTime(text string, bang int) []remedy {
	before := strings.TrimRight(text[:bang], " \t")
	before = strings.TrimRight(strings.TrimSuffix(before, "-p"), " \t")
	start := len(before) - len("time")
	if !strings.HasSuffix(before, "time") {
		return nil
	}
	return unanchored(replacing(start, bang+1, "! "+text[start:bang]))
}

// maskWordAfter makes a plain word of a name with quotes or expansions, which bash only rejects when it is used.
func maskWordAfter(text string, keywordEnd int) []remedy {
	rest := strings.TrimLeft(text[keywordEnd:], " \t")
	size := WordLen(rest)
	if size <= 0 || !strings.ContainsAny(rest[:size], "$`'\"[") {
		return nil
	}
	start := len(text) - len(rest)
	return unanchored(masking(text, start, start+size))
}

// functionHeader handles `function name` with an odd name, or with a body that is not in braces.
func functionHeader(text string, start int) []remedy {
	if found := maskWordAfter(text, start+len("function")); found != nil {
		return found
	}
	name := strings.TrimLeft(text[start+len("function"):], " \t")
	size := WordLen(name)
	if size <= 0 {
		return nil
	}
	return anchored(inserting(len(text)-len(name)+size, "()"), start)
}

// keywordsAsNames handles a reserved word after a redirection, as in `>file if`, where it is an ordinary command name.
func keywordsAsNames(text string, errorAt int) (found []remedy) {
	start := strings.LastIndexByte(text[:errorAt], '\n') + 1
	line := firstLine(text[start:])
	for i := 1; i >= 0 && i < len(line); i = skipElement(line, i, 0) {
		if isBlank(line[i-1]) && isReserved(line[i:]) && followsRedirection(line[:i]) {
			at := start + i
			found = append(found, remedy{edit: masking(text, at, at+1), anchor: at})
		}
	}
	return found
}

// isReserved reports whether s starts with a word that the parser takes for a keyword.
func isReserved(s string) bool {
	word := s[:max(WordLen(s), 0)]
	return syntax.IsKeyword(word) || slices.Contains(parserKeywords, word)
}

// parserKeywords are the words that the parser treats as keywords and bash does not.
var parserKeywords = []string{"let", "declare", "typeset", "local", "export", "readonly", "nameref"}

// flattenList makes the (b c) of an assignment ordinary text where bash passes it on as a string, as in `a=(b c) cmd`.
func flattenList(text string, open int) []remedy {
	end := Closing(text, open) + 1
	if end == 0 {
		return nil
	}
	// An operator would end the command in the middle of the list.
	for _, operator := range []byte(";&|") {
		if len(Split(text[open+1:end-1], operator)) > 1 {
			return nil
		}
	}
	return unanchored(replacing(open, end, maskTopLevel(text[open:end], "() \t\n")))
}
