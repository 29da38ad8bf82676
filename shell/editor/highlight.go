package editor

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp"
	"copsh/interp/compspec"
	"copsh/interp/parse"
)

// style is one of the terminal's own colours, so that it suits the user's background.
type style uint8

const (
	plain style = iota
	comment
	unknown
	known
	quoted
	grammar
	variable
)

// styleCodes have no yellow, which cannot be read on a light background.
var styleCodes = [...]string{plain: "0", comment: "0;2", unknown: "0;31", known: "0;32", quoted: "0;36", grammar: "0;35", variable: "0;1"}

const (
	// maxHighlighted is the size of the longest text that is parsed at each key.
	maxHighlighted = 8 << 10
	// maxMissing is how many closing quotes and keywords an unfinished text may lack.
	maxMissing = 16
)

// painter holds the style of each byte of a text.
type painter struct {
	sh      *interp.Shell
	text    string
	styles  []style
	defined map[string]bool // the functions of the text itself
}

// highlight colours commands as they are typed. It expands and runs nothing.
func highlight(sh *interp.Shell, text string) string {
	if len(text) > maxHighlighted {
		return text
	}
	p := painter{sh, text, make([]style, len(text)), map[string]bool{}}
	if strings.HasPrefix(text, "??") {
		p.fill(0, len("??"), grammar)
	} else {
		p.parse()
	}
	var out strings.Builder
	last := plain
	for i, s := range append(p.styles, plain) {
		if s != last {
			out.WriteString("\x1b[" + styleCodes[s] + "m")
		}
		if last = s; i < len(text) {
			out.WriteByte(text[i])
		}
	}
	return out.String()
}

func (p painter) fill(from, to int, s style) {
	for i := from; i < min(to, len(p.text)); i++ {
		p.styles[i] = s
	}
}

func (p painter) parse() {
	file := parse.Unfinished(p.text, maxMissing)
	if file == nil {
		// The first word still says whether the line can start.
		if name := p.text[:strings.IndexAny(p.text+" ", " \t\n;|&<>()")]; !strings.Contains(name, "=") {
			p.fill(0, len(name), p.ofCommand(name))
		}
		return
	}
	// Whatever no word covers is a keyword or an operator.
	p.fill(0, len(p.text), grammar)
	var names []*syntax.Word
	for node := range syntax.Preorder(file) {
		switch n := node.(type) {
		case *syntax.Word, *syntax.Assign, *syntax.WordIter:
			p.cover(n, plain)
		case *syntax.Comment:
			p.cover(n, comment)
		case *syntax.SglQuoted, *syntax.DblQuoted:
			p.cover(n, quoted)
		case *syntax.ParamExp, *syntax.ArithmExp:
			p.cover(n, variable)
		case *syntax.CmdSubst, *syntax.ProcSubst:
			p.cover(n, grammar)
		case *syntax.FuncDecl:
			if n.Name != nil {
				p.defined[n.Name.Value] = true
			}
		case *syntax.CallExpr:
			names = append(names, n.Args[:min(len(n.Args), 1)]...)
		}
	}
	for _, name := range names {
		if name.Lit() != "" {
			p.cover(name, p.ofCommand(name.Lit()))
		}
	}
}

// cover paints a node. One whose end has not been typed yet reaches to the end of the text.
func (p painter) cover(n syntax.Node, s style) {
	if end := n.End(); n.Pos().IsValid() && end.IsValid() {
		p.fill(int(n.Pos().Offset()), int(end.Offset()), s)
	} else if n.Pos().IsValid() {
		p.fill(int(n.Pos().Offset()), len(p.text), s)
	}
}

func (p painter) ofCommand(word string) style {
	switch name := p.sh.ExpandTilde(compspec.Unquote(word)); {
	case strings.ContainsAny(word, "!^*?$`%#"):
		return plain
	case p.defined[name] || p.sh.IsCommandWord(name) || p.sh.Option("autocd") && p.sh.IsDir(name):
		return known
	}
	return unknown
}
