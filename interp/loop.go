package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// shouldLeaveLoop is called after each part of a loop, and uses up one level of a break or a continue.
func (sh *Shell) shouldLeaveLoop() bool {
	sh.poll()
	if sh.flow == flowOn || sh.flow == flowReturn {
		return sh.flow == flowReturn
	}
	sh.flowLevels--
	if sh.flowLevels > 0 {
		return true
	}
	leaves := sh.flow == flowBreak
	sh.flow = flowOn
	return leaves
}

type whileLoop struct {
	test, body node
	until      bool
}

func (l *whileLoop) run(sh *Shell) {
	sh.loops++
	for status := 0; ; status = sh.status {
		if goesOn := sh.runCondition(l.test) != l.until; sh.flow == flowOn && !goesOn {
			sh.status = status
			break
		}
		if sh.flow == flowOn {
			l.body.run(sh)
		}
		if sh.shouldLeaveLoop() {
			break
		}
	}
	sh.loops--
}

func (c compiler) forLoop(cmd *syntax.ForClause) node {
	body := c.list(cmd.Do)
	if loop, ok := cmd.Loop.(*syntax.CStyleLoop); ok {
		n := &cStyleLoop{body: body}
		header := c.unit.Between(int(loop.Lparen.Offset())+2, int(loop.Rparen.Offset()))
		for i, source := range parse.Split(header, ';') {
			source = strings.TrimLeft(source, " \t\n")
			if source == "" {
				source = "1"
			}
			n.clauses[min(i, 2)] = c.arithmeticCommand(loop.Pos(), loop.End(), source)
			n.clauses[min(i, 2)].text = "((" + source + "))"
		}
		return n
	}
	loop := cmd.Loop.(*syntax.WordIter)
	n := &wordLoop{site: c.site(cmd.Pos(), loop.End()), name: parse.Unmask(loop.Name.Value), body: body}
	n.menu, n.overParams = cmd.Select, !loop.InPos.IsValid()
	for _, w := range loop.Items {
		n.words = append(n.words, c.argument(w))
	}
	return n
}

// cStyleLoop is for (( ; ; )).
type cStyleLoop struct {
	clauses [3]*arithmeticCommand
	body    node
}

func (l *cStyleLoop) clause(sh *Shell, i int) (int64, bool) {
	sh.begin(&l.clauses[i].site)
	return l.clauses[i].evaluate(sh)
}

func (l *cStyleLoop) run(sh *Shell) {
	sh.loops++
	status := 0
	_, ok := l.clause(sh, 0)
	for ok {
		var n int64
		n, ok = l.clause(sh, 1)
		if n == 0 {
			break
		}
		l.body.run(sh)
		status = sh.status
		if sh.shouldLeaveLoop() {
			break
		}
		_, ok = l.clause(sh, 2)
	}
	sh.loops--
	sh.status = status
	if !ok {
		sh.status = 1
	}
}

// wordLoop is for and select.
type wordLoop struct {
	site
	name             string
	words            []*word
	overParams, menu bool
	body             node
}

func (l *wordLoop) run(sh *Shell) {
	sh.line = l.line
	if !IsName(l.name) {
		status := sh.Errorf("`%s': not a valid identifier", l.name)
		if sh.opts[optPosix] && !sh.Interactive() {
			sh.Exit(2)
		}
		sh.finish(status)
		return
	}
	passing := len(sh.passing)
	var values []string
	if l.overParams {
		values = slices.Clone(sh.params)
	}
	for _, w := range l.words {
		values = w.fields(sh, values)
	}
	sh.loops++
	switch {
	case len(values) == 0:
		sh.status = 0
	case l.menu:
		l.choose(sh, values)
	default:
		sym := vars.Intern(l.name)
		for _, value := range values {
			if l.announce(sh) && !l.iterate(sh, sym, value) || sh.flow != flowOn {
				break
			}
		}
	}
	sh.loops--
	sh.closePassed(passing)
}

// announce starts a round of for, or a select, and reports whether the DEBUG trap lets it run.
func (l *wordLoop) announce(sh *Shell) bool {
	if !sh.begin(&l.site) {
		return false
	}
	if sh.opts[optXtrace] && l.overParams {
		sh.trace(l.source() + ` in "$@"`)
	} else if sh.opts[optXtrace] {
		sh.trace(l.source())
	}
	return true
}

// iterate runs the body once, and reports whether the loop goes on.
func (l *wordLoop) iterate(sh *Shell, sym *vars.Symbol, value string) bool {
	sh.language.Builtin = ""
	assign := sh.store
	if !l.menu && sh.vars.Get(sym).Is(vars.Nameref) {
		assign = sh.retarget
	}
	if !assign(place{sym: sym}, value, false) {
		if sh.opts[optPosix] && !sh.Interactive() {
			sh.Exit(1)
		}
		sh.finish(1)
		return false
	}
	l.body.run(sh)
	return !sh.shouldLeaveLoop()
}
