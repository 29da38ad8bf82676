package parse

import (
	"bytes"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxAliases bounds how many aliases one command line expands, and maxAliasText their total size.
// Without them, a chain such as `alias a='b;b' b='c;c' ...` would grow exponentially.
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

// wordAt returns the text from an offset up to the next blank or operator.
func (c *chunk) wordAt(at int) []byte {
	end := at
	for end < len(c.text) && !isMeta(c.text[end]) {
		end++
	}
	return c.text[at:end]
}

// hasRedirection reports whether the operator of a redirection starts at an offset.
func (c *chunk) hasRedirection(at int) bool { return c.has(at, "<") || c.has(at, ">") }

// afterBlanks returns the first offset from at on that holds no blank and no continuation.
func (c *chunk) afterBlanks(at int) int {
	for at < len(c.text) {
		switch {
		case isBlank(c.text[at]):
			at++
		case c.has(at, "\\\n"):
			at += 2
		default:
			return at
		}
	}
	return at
}

// aliasAt returns the word at an offset if it names an alias that is not being expanded there, and otherwise "".
func (c *chunk) aliasAt(at int) string {
	word := c.wordAt(at)
	if bytes.Contains(word, []byte(maskPrefix)) {
		// The masks that encode makes may be part of an alias's name. Any other mask was put there by a rewrite,
		// to keep the word from being recognised.
		plain := Unmask(string(word))
		if encode(plain) != string(word) {
			return ""
		}
		word = []byte(plain)
	}
	if _, ok := c.opts.Aliases[string(word)]; !ok {
		return ""
	}
	name := string(word)
	if strings.Trim(name, "0123456789") == "" && c.hasRedirection(at+len(word)) {
		return "" // it is the number of a descriptor
	}
	expanding := func(a aliasSpan) bool { return a.name == name && a.start <= at && at < a.end }
	if slices.ContainsFunc(c.aliases, expanding) {
		return ""
	}
	return name
}

// expandAlias replaces the alias at an offset with its text.
func (c *chunk) expandAlias(at int) {
	name := c.aliasAt(at)
	end := at + len(c.wordAt(at))
	value := encode(c.opts.Aliases[name])
	// The text ends a word, so `alias e='echo 2'` does not make e>f a redirection of descriptor 2.
	separate := value != "" && !isMeta(value[len(value)-1]) && c.hasRedirection(end)
	if separate {
		c.apply(replacing(at, end, value+" "))
	} else {
		c.apply(replacing(at, end, value))
	}
	c.aliases = append(c.aliases, aliasSpan{name: name, start: at, end: at + len(value)})
	c.aliasText += len(value)
}

// resolveAlias expands the alias at a site if bash would, and reports whether it did.
func (c *chunk) resolveAlias(at int) bool {
	name := c.aliasAt(at)
	if !c.followsBlankAlias(at) && !c.isCommandPosition(at, name) {
		return false
	}
	c.expandAlias(at)
	c.scanned = at
	return true
}

// followsBlankAlias reports whether the word at an offset comes right after an alias whose text ends in a blank.
// Bash expands such a word too, which is why people write `alias sudo='sudo '`.
// If nested aliases end at the same offset, the outermost one decides. It is the earliest in c.aliases.
func (c *chunk) followsBlankAlias(at int) bool {
	var last *aliasSpan
	for i, a := range c.aliases {
		isBefore := a.end <= at && a.start < at
		if isBefore && (last == nil || a.end > last.end) {
			last = &c.aliases[i]
		}
	}
	if last == nil {
		return false
	}
	value := c.opts.Aliases[last.name]
	if value == "" || !isBlank(value[len(value)-1]) || c.afterQuotedWords(last.end, at) != at {
		return false
	}
	return !c.probe(at, "").says("closing quote")
}

// afterQuotedWords skips blanks and words that contain quotes, up to limit. After an alias that ends in a blank,
// bash skips those too when it looks for the next alias.
func (c *chunk) afterQuotedWords(from, limit int) int {
	for {
		from = c.afterBlanks(from)
		if from >= limit || !bytes.ContainsAny(c.wordAt(from), `'"\`) {
			return from
		}
		size := WordLen(string(c.text[from:min(limit, c.lineEnd(from))]))
		if size <= 0 {
			return from
		}
		from += size
	}
}

// isCommandPosition reports whether a command or a reserved word may start at an offset.
func (c *chunk) isCommandPosition(at int, name string) bool {
	// The parser treats nameref as a keyword, but only where a command starts. So it complains about nameref itself
	// exactly if this is such a place.
	fail := c.probe(at, "nameref (")
	// In POSIX mode, a reserved word wins over an alias of the same name.
	keywordWins := c.opts.Posix && syntax.IsKeyword(name)
	switch {
	case fail == nil:
		return false
	case fail.says("`nameref` must be followed"):
		if keywordWins && !c.followsPrefix(at) {
			return false
		}
	case keywordWins || !c.expectsReservedWord(at, fail):
		return false
	}
	return !c.inBackquotes(at)
}

// followsPrefix reports whether the command name at an offset comes after assignments or redirections, as in
// `x=1 if`. A reserved word is an ordinary name there.
func (c *chunk) followsPrefix(at int) bool {
	return !c.probe(at, "fi;;").says("`fi`") && c.probe(at, "") == nil
}

// expectsReservedWord reports whether a probe has failed because only a reserved word or an operator may come next.
func (c *chunk) expectsReservedWord(at int, fail *failure) bool {
	before := bytes.TrimRight(c.text[:at], " \t")
	afterSeparator := bytes.HasSuffix(before, []byte("\n")) || bytes.HasSuffix(before, []byte(";"))
	switch {
	case fail.says("statements must be separated"):
		// A compound command has ended. After a redirection of it, bash expands no alias.
		return fail.offset == at && !c.afterRedirection(at)
	case fail.says("foo(`"):
		return bytes.HasSuffix(before, []byte("("))
	case fail.says("must be followed by `do`"), fail.says("must be followed by `in`"):
		return afterSeparator || bytes.HasSuffix(before, []byte("))"))
	}
	return false
}

// canExpandLater reports whether the alias at an offset can be left alone until there is a tree, which saves a probe.
// That is so if it only replaces one simple command by another, like `alias ll='ls -l'`, and involves no other alias.
func (c *chunk) canExpandLater(at int) bool {
	name := c.aliasAt(at)
	value := c.opts.Aliases[name]
	words := strings.Fields(value)
	startsWithName := len(words) > 0 && !syntax.IsKeyword(words[0]) && !strings.Contains(words[0], "=")
	if !startsWithName || syntax.IsKeyword(name) {
		return false
	}
	isOnlyWords := !strings.ContainsAny(value, "\n;&|()<>#`\\") && isClosed(value)
	if !isOnlyWords || c.followsBlankAlias(at) {
		return false
	}
	for _, word := range words {
		if _, ok := c.opts.Aliases[word]; ok && word != name {
			return false
		}
	}
	next := c.afterBlanks(at + len(c.wordAt(at)))
	mayExpandNext := isBlank(value[len(value)-1]) && (next == len(c.text) || c.aliasAt(next) != "")
	return !mayExpandNext && !c.has(next, "(")
}

// findAlias asks for a command's name to be expanded if it is an alias that was left for later; see canExpandLater.
func (c *chunk) findAlias(name syntax.Node, found *findings) {
	at := offset(name)
	mayBePostponed := c.guessed && len(c.opts.Aliases) > 0 && at > probeReach
	if mayBePostponed && c.aliasAt(at) != "" && c.canExpandLater(at) {
		found.rewrites = append(found.rewrites, rewrite{edit: edit{at: at}, alias: true})
	}
}
