package interp

import (
	"strconv"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/arith"
	"copsh/interp/parse"
)

// arithmetic is the source of an arithmetic expression: text with holes where its expansions go.
//
// bash expands the whole text and then parses it, so `x='1+2'; echo $(($x*3))` prints 7. As long as the holes give
// plain integers, which they nearly always do, that cannot change the parse, and a template that was compiled once
// is used instead.
type arithmetic struct {
	texts    [][]part           // what stands before, between and after the holes: literals and subscripts
	holes    []*word            // the expansions
	template arith.Expr[*Shell] // nil if the text only makes sense once it is filled in
	// escapes is set for a subscript inside an expression, where what the holes give may not act as syntax.
	escapes bool
}

// maxHoleLength is the length up to which a decimal number is sure to fit an int64.
const maxHoleLength = 18

// quoteRemover removes double quotes, which group nothing in arithmetic: $(("1 + 2" * 3)) is 7.
var quoteRemover = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer(`\"`, `"`, `"`, "") })

// compileArithmetic compiles the source of an expression. A syntax error is only reported when it is evaluated.
func compileArithmetic(source string, line int) *arithmetic {
	a := &arithmetic{texts: [][]part{nil}}
	var template strings.Builder
	for source != "" {
		before, subscript, after := cutSubscript(source)
		for _, p := range compileText(parse.Document, before, line, inQuotes|inDocument).parts {
			lit, isLiteral := p.(*literal)
			if !isLiteral {
				a.addHole(p)
				template.WriteString(arith.Hole)
				continue
			}
			text := lit.text
			if strings.Contains(text, `"`) {
				text = quoteRemover().Replace(text)
			}
			a.addText(&literal{text: text})
			template.WriteString(text)
		}
		if subscript != "" {
			// The template leaves a subscript to be expanded when its element is used.
			a.addText(newEscapedSubscript(subscript, line))
			template.WriteString(subscript)
		}
		source = after
	}
	a.template = compileTemplate(template.String())
	return a
}

func (a *arithmetic) addText(p part) {
	last := len(a.texts) - 1
	a.texts[last] = append(a.texts[last], p)
}

func (a *arithmetic) addHole(p part) {
	a.holes = append(a.holes, newWord([]part{p}))
	a.texts = append(a.texts, nil)
}

// compileTemplate compiles text with holes. It returns nil unless each hole is a whole operand, which it is not
// where it touches a name or a number, as in $((x$n)), or stands for an operator.
func compileTemplate(text string) arith.Expr[*Shell] {
	if holeInSubscript(text) {
		return nil
	}
	expr, err := arith.Compile(text, arithBinder{inSource: true})
	if err != nil {
		return nil
	}
	return expr
}

func holeInSubscript(text string) bool {
	for text != "" {
		var subscript string
		_, subscript, text = cutSubscript(text)
		if strings.Contains(subscript, arith.Hole) {
			return true
		}
	}
	return false
}

// evaluate returns the value of the expression. It panics with an *arith.Error if there is none.
//
// The values of the holes are pushed on a stack in the shell's scratch memory, where the template reads them.
func (a *arithmetic) evaluate(sh *Shell) int64 {
	if len(a.holes) == 0 && a.template != nil {
		return a.template(sh)
	}
	s := &sh.scratch
	start := len(s.holes)
	for i, hole := range a.holes {
		value := hole.text(sh)
		n, isNumber := arith.Decimal(value)
		if !isNumber || a.template == nil || len(value) > maxHoleLength {
			return sh.evaluateText(a.fill(sh, start, i, value))
		}
		s.holes = append(s.holes, n)
	}
	if a.template == nil {
		return sh.evaluateText(a.expanded(sh))
	}
	outerFrame := s.holeBase
	s.holeBase = start
	n := a.template(sh)
	s.holeBase = outerFrame
	s.holes = s.holes[:start]
	return n
}

// fill finishes expanding the text once evaluate has given up on the template, without expanding any hole twice.
// The holes before the index current gave the numbers that are on the stack from start, and that hole gave value.
func (a *arithmetic) fill(sh *Shell, start, current int, value string) string {
	b := sh.newBuilder(toText)
	for i, parts := range a.texts {
		for _, p := range parts {
			p.expand(b)
		}
		if i == len(a.holes) {
			break
		}
		var filling string
		switch {
		case i < current:
			filling = strconv.FormatInt(sh.scratch.holes[start+i], 10)
		case i == current:
			filling = value
		default:
			filling = a.holes[i].text(sh)
		}
		if a.escapes {
			filling = escapeSubscript(filling)
		}
		b.add(filling, false)
	}
	sh.scratch.holes = sh.scratch.holes[:start]
	b.release()
	return string(b.buf)
}

// expanded returns the text with every hole filled in.
func (a *arithmetic) expanded(sh *Shell) string {
	return a.fill(sh, len(sh.scratch.holes), -1, "")
}

// value evaluates an expression in a word, where an error aborts the command line.
func (a *arithmetic) value(sh *Shell) int64 {
	defer sh.abortOnArithmeticError("")
	return a.evaluate(sh)
}

// mustEvaluate evaluates text where the shell needs a number, as for an integer variable or an index.
// An error aborts the command line.
func (sh *Shell) mustEvaluate(text string) int64 {
	defer sh.abortOnArithmeticError(sh.builtinName)
	return sh.evaluateText(text)
}

// abortOnArithmeticError, when deferred, reports an arithmetic error and aborts the command line.
// The message starts with name, which is the builtin that needed the value, if any.
func (sh *Shell) abortOnArithmeticError(name string) {
	if r := recover(); r != nil {
		sh.reportArithmetic(name, r)
		sh.abort()
	}
}

// errReported is the arithmetic error for a failure whose message has already been printed.
var errReported = &arith.Error{}

// reportArithmetic prints the *arith.Error that recover returned. Any other value goes on as a panic.
func (sh *Shell) reportArithmetic(name string, recovered any) {
	err, ok := recovered.(*arith.Error)
	if !ok {
		panic(recovered)
	}
	if err == errReported {
		return
	}
	// The error of a template still has the holes, whose values are those of the current frame.
	filled := *err
	holesBeforeToken := strings.Count(err.Text, arith.Hole) - strings.Count(err.Token, arith.Hole)
	for i, n := range sh.scratch.holes[sh.scratch.holeBase:] {
		value := strconv.FormatInt(n, 10)
		filled.Text = strings.Replace(filled.Text, arith.Hole, value, 1)
		if i >= holesBeforeToken {
			filled.Token = strings.Replace(filled.Token, arith.Hole, value, 1)
		}
	}
	sh.commandErrorf(name, "%v", &filled)
}

// tryArithmetic evaluates an expression for a command such as (( )) or let. There an error only makes the command
// fail: `((1/0)); echo next` goes on to echo, and `echo $((1/0)); echo next` does not.
func (sh *Shell) tryArithmetic(command string, evaluate func(*Shell) int64) (n int64, ok bool) {
	depth := sh.depth
	holes := len(sh.scratch.holes)
	frame := sh.scratch.holeBase
	sh.builtinName = command
	defer func() {
		sh.builtinName = ""
		if ok {
			return
		}
		sh.reportArithmetic(command, recover())
		sh.depth = depth
		sh.scratch.holes = sh.scratch.holes[:holes]
		sh.scratch.holeBase = frame
	}()
	return evaluate(sh), true
}

// tryEvaluateText is tryArithmetic for text that is already expanded.
func (sh *Shell) tryEvaluateText(command, text string) (int64, bool) {
	if n, ok := arith.Decimal(text); ok {
		return n, true
	}
	return sh.tryArithmetic(command, func(sh *Shell) int64 { return sh.evaluateText(text) })
}

var expressionCache cache[string, arith.Expr[*Shell]]

// evaluateText evaluates text that is already expanded, where "" counts as 0. An error is a panic with an *arith.Error.
func (sh *Shell) evaluateText(text string) int64 {
	if n, ok := arith.Decimal(text); ok || text == "" {
		return n
	}
	expr := expressionCache.get(text, func() arith.Expr[*Shell] {
		// The expression itself reports a syntax error, when its evaluation gets that far.
		expr, _ := arith.Compile(text, arithBinder{})
		return expr
	})
	return expr(sh)
}

// arithmeticPart is $(( )), or its old form $[ ].
type arithmeticPart struct {
	expr   *arithmetic
	quoted bool
}

func (c compiler) arithmeticPart(p *syntax.ArithmExp, quoted bool) part {
	opening := "$(("
	if p.Bracket {
		opening = "$["
	}
	source := c.unit.Between(int(p.Left.Offset())+len(opening), int(p.Right.Offset()))
	return &arithmeticPart{expr: compileArithmetic(source, c.unit.LineOf(p.Left)), quoted: quoted}
}

func (p *arithmeticPart) value(sh *Shell) string { return strconv.FormatInt(p.expr.value(sh), 10) }

func (p *arithmeticPart) expand(b *wordBuilder) { b.addExpansion(p.value(b.sh), p.quoted) }

// arithmeticCommand is (( )), and each clause of for (( ; ; )).
type arithmeticCommand struct {
	location
	expr *arithmetic
}

func (a *arithmeticCommand) run(sh *Shell) {
	if sh.beginCommand(&a.location) {
		n, _ := a.evaluate(sh)
		sh.finishCommand(boolToStatus(n != 0))
	}
}

// evaluate traces and evaluates the expression. After an error it returns 0 and false.
func (a *arithmeticCommand) evaluate(sh *Shell) (int64, bool) {
	if !sh.opts[optXtrace] {
		return sh.tryArithmetic("((", a.expr.evaluate)
	}
	text := a.expr.expanded(sh)
	sh.trace("(( " + text + " ))")
	return sh.tryEvaluateText("((", text)
}

// let evaluates each of its arguments, and succeeds if the last is not 0.
func let(sh *Shell, args []string) int {
	args = dropDashes(args[1:])
	if len(args) == 0 {
		return sh.Errorf("let: expression expected")
	}
	var last int64
	for _, text := range args {
		n, ok := evaluateLetArgument(sh, text)
		if !ok {
			return 1
		}
		last = n
	}
	return boolToStatus(last != 0)
}

// evaluateLetArgument evaluates an argument of let. With assoc_expand_once, the keys in it are not expanded again.
func evaluateLetArgument(sh *Shell, text string) (int64, bool) {
	if !sh.opts[optAssocExpandOnce] {
		return sh.tryEvaluateText("let", text)
	}
	expr, _ := arith.Compile(text, arithBinder{literalKeys: sh})
	return sh.tryArithmetic("let", expr)
}
