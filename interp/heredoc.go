package interp

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

// heredoc compiles the body of a here-document. Nothing in it is expanded if its delimiter is quoted.
func (c compiler) heredoc(r *syntax.Redirect, quoted bool) *word {
	body := c.unit.Heredoc(r).Body
	if quoted {
		return newWord([]part{&literal{text: body, quoted: true}})
	}
	line := c.unit.LineOf(r.OpPos)
	plain := compileText(parse.Document, body, line, inQuotes|inDocument)
	// Aliases only act inside $( ), and POSIX mode changes what a single quote means inside ${ }.
	if !strings.Contains(body, "$(") && !strings.Contains(body, "'") {
		return plain
	}
	return newWord([]part{&heredoc{source: body, line: line, plain: plain}})
}

// heredoc is the body of a here-document whose meaning may depend on aliases or POSIX mode. bash parses a body each
// time that it is used, so what counts is the aliases and the mode at that time.
type heredoc struct {
	source string
	line   int
	plain  *word // the body compiled with no aliases and outside POSIX mode
}

func (d *heredoc) expand(b *wordBuilder) {
	opts := b.sh.ParseOptions()
	if len(opts.Aliases) == 0 && !opts.Posix {
		d.plain.expand(b)
		return
	}
	unit, err := parse.DocumentWith(d.source, d.line, opts)
	if err != nil {
		partForSyntaxError(d.source, err).expand(b)
		return
	}
	compiler{unit: unit}.word(unit.Word, inQuotes|inDocument).expand(b)
}
