package parse

import (
	"iter"
	"slices"
	"strings"
)

// maxReach is how far before an error the construct that caused it is looked for.
const maxReach = 4096

// maxWasted bounds the bytes that are read again for remedies that do not help. Past it the error stands.
const maxWasted = 1 << 23

// waste counts one more reading of the text, and reports whether that is still allowed.
func (c *chunk) waste() bool {
	c.wasted += len(c.text)
	return c.wasted <= maxWasted
}

// remedy is a way to get the parser past an error. The text is not parsed, so a remedy may mistake what it
// sees. It therefore names the offset at which a construct must start in the final tree, or -1.
type remedy struct {
	edit
	anchor int
}

// repair rewrites text that bash reads and the parser does not, and reports whether it could.
func (c *chunk) repair(f *failure) bool {
	f.offset = min(f.offset, len(c.text))
	if strings.HasPrefix(f.message, "nesting is deeper") {
		return false
	}
	if strings.Contains(f.message, "heredoc words") {
		return c.maskDelimiter(f.offset)
	}
	for r := range c.remedies(f) {
		old := string(c.text[r.at : r.at+r.old])
		if old == r.text {
			continue
		}
		c.text = slices.Replace(c.text, r.at, r.at+r.old, []byte(r.text)...)
		_, next := c.parse()
		c.text = slices.Replace(c.text, r.at, r.at+len(r.text), []byte(old)...)
		if next != nil && next.message == f.message && undo([]edit{r.edit}, next.offset) == f.offset {
			if !c.waste() {
				return false
			}
			continue
		}
		// A construct that is now masked as a whole no longer shows the ones inside it.
		c.anchors = slices.DeleteFunc(c.anchors, func(a int) bool { return r.at <= a && a < r.at+r.old })
		c.apply(r.edit)
		if r.anchor >= 0 {
			c.anchors = append(c.anchors, r.anchor)
		}
		return true
	}
	return false
}

// remedies yields what might cure an error, from the innermost construct outwards.
func (c *chunk) remedies(f *failure) iter.Seq[remedy] {
	return func(yield func(remedy) bool) {
		text := string(c.text)
		found := byMessage(text, f)
		for i := min(f.offset, len(text)-1); ; i-- {
			for _, r := range found {
				if !yield(r) {
					return
				}
			}
			if i < max(f.offset-maxReach, 0) {
				return
			}
			// Whether (( starts arithmetic only shows where it closes, which may be on a later line.
			for strings.HasPrefix(text[i:], "((") && Closing(text, i+1) < 0 && c.waste() && c.pull() {
				text = string(c.text)
			}
			found = enclosing(text, i, f.offset)
		}
	}
}

// byMessage returns the remedies for errors that name their own cause.
func byMessage(text string, f *failure) []remedy {
	at := f.offset
	rest := text[at:]
	name := NameLen(rest)
	switch {
	case strings.Contains(f.message, "negate a command multiple"):
		return []remedy{{edit{at, strings.IndexByte(rest[1:], '!') + 2, ""}, -1}}
	case strings.Contains(f.message, "cannot form a statement alone"):
		return []remedy{{edit{at, 1, "! :"}, -1}}
	case strings.Contains(f.message, "invalid func name") && strings.Index(rest, "()") > 0:
		name, _, _ := strings.Cut(rest, "()")
		return []remedy{{edit{at, len(name), mask(strings.TrimRight(name, " \t"))}, -1}}
	case strings.Contains(f.message, "array element values") && strings.HasPrefix(rest, "="):
		return []remedy{{edit{at, 1, mask("=")}, -1}}
	case strings.Contains(f.message, "inline variables") && strings.HasPrefix(rest[name:], "["):
		end := Closing(rest, name) + 1
		return []remedy{{edit{at, end, badAssignment + mask(rest[:end])}, at}}
	case strings.Contains(f.message, "inline variables"):
		return flattenList(text, at+strings.IndexByte(rest, '('))
	case strings.HasPrefix(rest, "(") && strings.HasSuffix(text[:at], "="):
		command := Unmask(text[strings.LastIndexAny(text[:at], "\n;&|")+1 : at])
		if slices.ContainsFunc(strings.Fields(command), func(w string) bool { return w == "eval" || w == "let" || w == "alias" }) {
			return flattenList(text, at)
		}
	}
	return nil
}

// flattenList makes the (a b) of an assignment ordinary text, where bash passes it on as a string.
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
	return []remedy{{edit{open, end - open, maskTopLevel(text[open:end], "() \t\n")}, -1}}
}

// enclosing returns the remedies for a construct that starts at text[i] and holds the error.
func enclosing(text string, i, errorAt int) []remedy {
	rest := text[i:]
	switch {
	case strings.HasPrefix(rest, "$(("):
		return doubleParen(text, i, i+1, errorAt)
	case strings.HasPrefix(rest, "((") && !strings.HasSuffix(text[:i], "$"):
		return doubleParen(text, i, i, errorAt)
	case strings.HasPrefix(rest, "${"):
		return parameter(text, i, errorAt)
	case strings.HasPrefix(rest, "$["):
		return inside(text, i, i+1, errorAt)
	case rest[0] == '`':
		if end := skip(text, i, 0); end > errorAt {
			return []remedy{{edit{i + 1, end - i - 2, mask(text[i+1 : end-1])}, i}}
		}
	case strings.IndexByte("?*+@!", rest[0]) >= 0 && strings.HasPrefix(rest[1:], "()") && errorAt <= i+2:
		return []remedy{{edit{i + 2, 0, filler}, -1}}
	case strings.HasPrefix(rest, "[[") && strings.IndexAny(rest[2:min(len(rest), 3)]+" ", " \t\n;&|()<>") == 0:
		// A broken condition must stay an error, and not become a command named [[.
	case strings.HasSuffix(text[:i], "${"):
	case rest[0] == '[' && i > 0 && strings.IndexByte("( \t\n", text[i-1]) >= 0:
		return element(text, i, errorAt)
	case i == 0 || strings.IndexByte(" \t\n;&|({`", text[i-1]) >= 0:
		return named(text, i, errorAt)
	}
	return nil
}

// inside masks what stands between the bracket at text[open] and its partner.
func inside(text string, anchor, open, errorAt int) []remedy {
	end := Closing(text, open)
	if end < errorAt {
		return nil
	}
	return []remedy{{edit{open + 1, end - open - 1, mask(text[open+1 : end])}, anchor}}
}

func doubleParen(text string, anchor, open, errorAt int) []remedy {
	end := Closing(text, open+1)
	switch {
	case end < 0 || end+1 < errorAt:
		return nil
	case !strings.HasPrefix(text[end:], "))"):
		return []remedy{{edit{open + 1, 0, " "}, anchor}}
	}
	parts := []string{text[open+2 : end]}
	if strings.HasSuffix(strings.TrimRight(text[:open], " \t"), "for") {
		parts = Split(parts[0], ';')
	}
	for i := range parts {
		parts[i] = mask(parts[i])
	}
	return []remedy{{edit{open + 2, end - open - 2, strings.Join(parts, ";")}, anchor}}
}

// parameter masks the subscript or the slice of a ${...}, and failing that defers all of it.
func parameter(text string, start, errorAt int) []remedy {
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
			found = inside(text, start, i, errorAt)
			i = right + 1
		}
	}
	if text[i] == ':' && i+1 < end && strings.IndexByte("-=+?", text[i+1]) < 0 {
		found = append(found, remedy{edit{i + 1, end - i - 1, mask(text[i+1 : end])}, start})
	}
	return append(found, remedy{edit{start + 2, end - start - 2, badSubstitution + mask(text[start+2:end])}, start})
}

// element serves a word of an array list that starts with a bracket: a key, or else a pattern.
func element(text string, open, errorAt int) []remedy {
	end := Closing(text, open) + 1
	switch {
	case end > 0 && end+1 < errorAt:
		return nil
	case end > 0 && (strings.HasPrefix(text[end:], "=") || strings.HasPrefix(text[end:], "+=")):
		return []remedy{{edit{open, end - open, mask(text[open:end])}, open}}
	}
	return []remedy{{edit{open, 1, mask("[")}, open}}
}

// named serves name[subscript], and the builtins that the parser takes for keywords.
func named(text string, start, errorAt int) []remedy {
	end := start + NameLen(text[start:])
	if end > start && strings.HasPrefix(text[end:], "[") {
		if found := inside(text, start, end, errorAt); found != nil {
			return found
		}
		if Closing(text, end)+1 >= errorAt || Closing(text, end) < 0 {
			return []remedy{{edit{end, 1, mask("[")}, start}}
		}
	}
	switch text[start:end] {
	case "let", "declare", "typeset", "local", "export", "readonly", "nameref":
		if !strings.Contains(strings.ReplaceAll(text[start:errorAt], "\\\n", ""), "\n") {
			return []remedy{{edit{start, 1, mask(text[start : start+1])}, start}}
		}
	}
	return nil
}

// maskDelimiter serves `cat <<$END`, where the delimiter is plain text to bash.
func (c *chunk) maskDelimiter(errorAt int) bool {
	text := string(c.text)
	start := strings.LastIndex(text[:errorAt], "<<") + 2
	start += len(text[start:]) - len(strings.TrimLeft(text[start:], "- \t"))
	end := start
	for end >= 0 && end < len(text) && strings.IndexByte(" \t\n;&|<>)", text[end]) < 0 {
		end = skip(text, end, 0)
	}
	if end <= errorAt {
		return false
	}
	c.hdocStops = append(c.hdocStops, strings.NewReplacer(`"`, "", "'", "").Replace(text[start:end]))
	var rest strings.Builder
	for line := range strings.Lines(text[end:]) {
		rest.WriteString(c.maskStop(line))
	}
	c.apply(edit{end, len(text) - end, rest.String()})
	c.apply(edit{start, end - start, maskExpansions(text[start:end])})
	return true
}

// maskStop masks a line that ends a here-document whose delimiter was masked.
func (c *chunk) maskStop(line string) string {
	if len(c.hdocStops) > 0 && slices.Contains(c.hdocStops, strings.Trim(line, "\t\n")) {
		return maskExpansions(line)
	}
	return line
}

func maskExpansions(s string) string {
	return strings.NewReplacer("$", mask("$"), "`", mask("`"), "(", mask("("), ")", mask(")")).Replace(s)
}
