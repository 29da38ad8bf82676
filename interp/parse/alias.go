package parse

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxAliases and maxAliasText bound the aliases that one command line expands, and their text in all.
// Aliases that each name the next one twice would double both with every round.
const (
	maxAliases   = 10_000
	maxAliasText = 1 << 20
)

func (c *chunk) tooManyAliases() bool {
	return len(c.aliases) > maxAliases || c.aliasText > maxAliasText
}

// aliasSpan is the text that an alias put into the chunk. The alias does not expand again inside it.
type aliasSpan struct {
	name       string
	start, end int
}

// expansion returns the rewrite for the word at an offset, if that is an alias which may expand there.
func (c *chunk) expansion(at int, word string) (rewrite, bool) {
	name := Unmask(word)
	value, ok := c.opts.Aliases[name]
	if !ok || slices.ContainsFunc(c.aliases, func(a aliasSpan) bool { return a.name == name && a.start <= at && at < a.end }) {
		return rewrite{}, false
	}
	return rewrite{edit{at, len(word), encode(value)}, name}, true
}

// findAliases notes the first word of a command that is an alias: its name, or a word
// that follows an alias whose text ends in a blank.
func (c *chunk) findAliases(words []*syntax.Word, found *findings) {
	if len(c.opts.Aliases) == 0 {
		return
	}
	for i, w := range words {
		at := offset(w)
		if i > 0 && !c.followsBlankAlias(int(words[i-1].End().Offset()), at) {
			continue
		}
		if r, ok := c.expansion(at, w.Lit()); ok {
			r.old = int(w.End().Offset()) - at
			found.rewrites = append(found.rewrites, r)
			return
		}
	}
}

func (c *chunk) followsBlankAlias(previousEnd, at int) bool {
	return slices.ContainsFunc(c.aliases, func(a aliasSpan) bool { return previousEnd < a.end && a.end <= at })
}

// expandAliasBefore serves text that only parses once an alias is expanded, such as one for `{`.
// There is no tree to consult, so a command is taken to start after an operator or a keyword.
func (c *chunk) expandAliasBefore(limit int) bool {
	if len(c.opts.Aliases) == 0 || c.kind != Commands {
		return false
	}
	text := string(c.text)
	atCommand := true
	for i := 0; i >= 0 && i < len(text) && i <= limit; {
		if ch := text[i]; strings.IndexByte(" \t\n;&|()", ch) >= 0 {
			atCommand = atCommand || (ch != ' ' && ch != '\t')
			i++
			continue
		}
		start := i
		for i >= 0 && i < len(text) && strings.IndexByte(" \t\n;&|()", text[i]) < 0 {
			i = skip(text, i, 0)
		}
		if i < 0 || !atCommand {
			continue
		}
		if r, ok := c.expansion(start, text[start:i]); ok {
			return c.rewrite(&findings{rewrites: []rewrite{r}})
		}
		atCommand = syntax.IsKeyword(text[start:i])
	}
	return false
}
