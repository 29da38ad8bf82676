package editor

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp"
	"copsh/interp/compspec"
	"copsh/interp/parse"
)

// style is how a part of the line is highlighted.
type style uint8

const (
	plain style = iota
	comment
	unknownCommand
	knownCommand
	quoted
	grammar // keywords and operators
	variable
)

// styleEscapes use the terminal's own colours, so that they suit the user's background. There is no yellow, which
// cannot be read on a light one.
var styleEscapes = [...]string{
	plain:          "",
	comment:        "\x1b[2m",  // faint
	unknownCommand: "\x1b[31m", // red
	knownCommand:   "\x1b[32m", // green
	quoted:         "\x1b[36m", // cyan
	grammar:        "\x1b[35m", // magenta
	variable:       "\x1b[1m",  // bold
}

// maxMissing is how many closing quotes and keywords an unfinished text may lack.
const maxMissing = 16

// painter holds the style of each byte of a text.
type painter struct {
	sh      *interp.Shell
	text    string
	styles  []style
	defined map[string]bool // the functions that the text itself defines
}

// highlight returns the style of each rune of a command that is being typed. It expands and runs nothing.
func highlight(sh *interp.Shell, line []rune) []style {
	text := strings.Map(displayRune, string(line))
	p := painter{sh: sh, text: text, styles: make([]style, len(text)), defined: map[string]bool{}}
	if strings.HasPrefix(text, "??") {
		p.fill(0, len("??"), grammar) // the rest is a question for the model, and not shell syntax
	} else {
		p.paintCommands()
	}
	styles := make([]style, 0, len(line))
	for offset := range text {
		styles = append(styles, p.styles[offset])
	}
	return styles
}

func (p painter) fill(from, to int, s style) {
	for i := from; i < min(to, len(p.text)); i++ {
		p.styles[i] = s
	}
}

// paintFirstWord is for a text that does not parse. Its first word can still show whether the command exists.
func (p painter) paintFirstWord() {
	word := p.text
	if end := strings.IndexAny(word, " \t\n;|&<>()"); end >= 0 {
		word = word[:end]
	}
	if !strings.Contains(word, "=") {
		p.fill(0, len(word), p.commandStyle(word))
	}
}

// paintCommands paints each node of the syntax tree over the one that contains it.
func (p painter) paintCommands() {
	file := parse.Unfinished(p.text, maxMissing)
	if file == nil {
		p.paintFirstWord()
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
			if len(n.Args) > 0 {
				names = append(names, n.Args[0])
			}
		}
	}
	// The names of commands come last, when all the functions of the text are known.
	for _, name := range names {
		if name.Lit() != "" {
			p.cover(name, p.commandStyle(name.Lit()))
		}
	}
}

// cover paints a node. One whose end has not been typed yet reaches to the end of the text.
func (p painter) cover(n syntax.Node, s style) {
	if !n.Pos().IsValid() {
		return
	}
	end := len(p.text)
	if n.End().IsValid() {
		end = int(n.End().Offset())
	}
	p.fill(int(n.Pos().Offset()), end, s)
}

// commandStyle says whether a word names something that can be run. A word whose meaning depends on an expansion,
// such as !! or ./*.sh, stays plain.
func (p painter) commandStyle(word string) style {
	if strings.ContainsAny(word, "!^*?$`%#") {
		return plain
	}
	name := p.sh.ExpandTilde(compspec.Unquote(word))
	if p.defined[name] || p.sh.IsCommandWord(name) {
		return knownCommand
	}
	if p.sh.Option("autocd") && p.sh.IsDir(name) {
		return knownCommand
	}
	return unknownCommand
}
