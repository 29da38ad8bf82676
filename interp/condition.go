package interp

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/match"
	"copsh/interp/vars"
)

// testClause is [[ ]].
type testClause struct {
	location
	test condition
}

// condition gives the status of a part of [[ ]]: 0 for true, 1 for false, 2 for an error.
type condition func(sh *Shell) int

func (t *testClause) run(sh *Shell) {
	if !sh.beginCommand(&t.location) {
		return
	}
	openSubstitutions := len(sh.procSubstFds)
	status := t.test(sh)
	sh.closeProcSubsts(openSubstitutions)
	sh.finishCommand(status)
}

// testExpr compiles a part of [[ ]]. negated says that a ! precedes it. That only changes what set -x prints: the
// caller inverts the result.
func (c compiler) testExpr(x syntax.TestExpr, negated bool) condition {
	switch x := x.(type) {
	case *syntax.ParenTest:
		return c.testExpr(x.X, false)
	case *syntax.BinaryTest:
		return c.binaryTest(x, negated)
	case *syntax.UnaryTest:
		if x.Op != syntax.TsNot {
			return c.unaryTest(x.Op.String(), x.X, negated)
		}
		inner := c.testExpr(x.X, !negated)
		return func(sh *Shell) int { return boolToStatus(inner(sh) != 0) }
	}
	// A word by itself is true if it is not empty.
	return c.unaryTest("-n", x, negated)
}

// subscriptedTestWord compiles an operand that is read as an element or as arithmetic once it is expanded.
// In [[ -v m[$key] ]] the value of key is escaped, so that it is not expanded a second time.
func (c compiler) subscriptedTestWord(x syntax.TestExpr) *word {
	if !strings.Contains(c.unit.SourceOf(x), "[") {
		return c.testWord(x)
	}
	return escapingSubscripts(c.testWord(x))
}

// testWord compiles an operand, which has to be a word.
func (c compiler) testWord(x syntax.TestExpr) *word {
	if w, ok := x.(*syntax.Word); ok {
		return c.word(w, 0)
	}
	return newWord([]part{badPart(c.unit.SourceOf(x) + ": syntax error in conditional expression")})
}

func (c compiler) unaryTest(op string, x syntax.TestExpr, negated bool) condition {
	if op == "-v" {
		operand := c.subscriptedTestWord(x)
		return func(sh *Shell) int {
			s := operand.text(sh)
			sh.traceTest(negated, op, s)
			return boolToStatus(sh.testVarIsSet(s, false))
		}
	}
	operand := c.testWord(x)
	return func(sh *Shell) int {
		s := operand.text(sh)
		sh.traceTest(negated, op, s)
		return boolToStatus(sh.UnaryTest(op[1], s))
	}
}

func (c compiler) binaryTest(x *syntax.BinaryTest, negated bool) condition {
	op := x.Op.String()
	switch op {
	case "&&":
		return andTest(c.testExpr(x.X, false), c.testExpr(x.Y, false))
	case "||":
		return orTest(c.testExpr(x.X, false), c.testExpr(x.Y, false))
	case "=", "==", "!=":
		return patternTest(op, c.testWord(x.X), newPattern(c.testWord(x.Y)), negated)
	case "=~":
		return regexpTest(c.testWord(x.X), c.testWord(x.Y), negated)
	case "-eq", "-ne", "-lt", "-le", "-gt", "-ge":
		return comparisonTest(op, c.subscriptedTestWord(x.X), c.subscriptedTestWord(x.Y), negated)
	}
	return comparisonTest(op, c.testWord(x.X), c.testWord(x.Y), negated)
}

func andTest(left, right condition) condition {
	return func(sh *Shell) int {
		if status := left(sh); status != 0 {
			return status
		}
		return right(sh)
	}
}

func orTest(left, right condition) condition {
	return func(sh *Shell) int {
		if left(sh) == 0 {
			return 0
		}
		return right(sh)
	}
}

// comparisonTest compares two strings, files or numbers. Unlike the test builtin, [[ ]] evaluates the operands of -eq
// and the like as arithmetic, so [[ 1+1 -eq 2 ]] is true.
func comparisonTest(op string, left, right *word, negated bool) condition {
	return func(sh *Shell) int {
		a := left.text(sh)
		b := right.text(sh)
		sh.traceTest(negated, a, op, b)
		switch op {
		case "<":
			return boolToStatus(sh.locale.Compare(a, b) < 0)
		case ">":
			return boolToStatus(sh.locale.Compare(a, b) > 0)
		case "-nt", "-ot", "-ef":
			return boolToStatus(sh.CompareFiles(op, a, b))
		}
		m, ok := sh.tryEvaluateText("[[", a)
		if !ok {
			return 1
		}
		n, ok := sh.tryEvaluateText("[[", b)
		if !ok {
			return 1
		}
		return boolToStatus(CompareNumbers(op, m, n))
	}
}

// patternTest is == and !=, where patterns such as @(a|b) work even without extglob.
func patternTest(op string, subject *word, p *pattern, negated bool) condition {
	wantMatch := op != "!="
	return func(sh *Shell) int {
		s := subject.text(sh)
		flags := sh.matchFlags(sh.opts[optNocasematch]) | match.Extended
		if !sh.opts[optXtrace] {
			return boolToStatus(p.get(sh, flags).Match(s) == wantMatch)
		}
		source := p.word.render(sh, toPattern)
		sh.traceTest(negated, s, op, source)
		return boolToStatus(compilePattern(source, flags).Match(s) == wantMatch)
	}
}

// regexpTest is =~. What is quoted on its right matches literally, except at the compatibility level of bash 3.1.
func regexpTest(subject, expression *word, negated bool) condition {
	return func(sh *Shell) int {
		s := subject.text(sh)
		mode := toRegexp
		if sh.compatAtMost(31) {
			mode = toText
		}
		source := expression.render(sh, mode)
		sh.traceTest(negated, s, "=~", source)
		return matchRegexp(sh, s, source)
	}
}

// regexpCache holds nil for an expression that does not compile.
var regexpCache cache[patternKey, *regexp.Regexp]

// matchRegexp returns the status of [[ s =~ source ]], and leaves the groups in the global array BASH_REMATCH.
func matchRegexp(sh *Shell, s, source string) int {
	flags := sh.matchFlags(sh.opts[optNocasematch])
	re := regexpCache.get(patternKey{source: source, flags: flags}, func() *regexp.Regexp {
		re, _ := match.Regexp(source, flags)
		return re
	})
	if re == nil {
		// bash fails silently on a bad expression. One like (a)\1 is only bad here, so that is explained.
		const backReference = `\\[1-9]`
		if found, _ := regexp.MatchString(backReference, source); found {
			sh.Errorf("[[: %s: back-references are not supported", source)
		}
		return 2
	}
	groups := re.FindStringSubmatch(s)
	matched := vars.List(groups)
	rematch := sh.vars.BindIn(symRematch, 0)
	rematch.Attr = vars.Indexed
	rematch.CopyValue(&matched)
	return boolToStatus(groups != nil)
}
