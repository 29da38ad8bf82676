package interp

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/vars"
)

// assignment is name=value in any of its forms, such as name+=value, name[i]=value or name=(list).
type assignment struct {
	varRef
	appending bool
	value     *word         // nil if there is a list
	list      *arrayLiteral // nil if there is a value
	// invalid is the name[i] of an assignment that precedes a command, as in `a[0]=1 ls`, which bash rejects.
	invalid string
}

func (c compiler) assignment(a *syntax.Assign) *assignment {
	compiled := &assignment{varRef: varRef{sym: vars.Intern(a.Name.Value)}, appending: a.Append}
	if a.Index != nil {
		source, _ := c.unit.Subscript(a.Index)
		compiled.index = newSubscript(source, c.unit.LineOf(a.Pos()))
	}
	if a.Value != nil && isDeferred(a.Value) {
		compiled.invalid, _, _ = strings.Cut(c.unit.SourceOf(a), "=")
	}
	if a.Array != nil {
		compiled.list = c.arrayLiteral(a.Array)
	} else {
		compiled.value = c.assignedValue(a.Value)
	}
	return compiled
}

// assignedValue compiles what follows the = of an assignment. A tilde after a second = is not expanded, so x=a=~
// keeps its tilde.
func (c compiler) assignedValue(w *syntax.Word) *word {
	compiled := c.word(w, inAssignment)
	if len(compiled.parts) < 2 {
		return compiled
	}
	before, isLiteral := compiled.parts[0].(*literal)
	name, isTilde := compiled.parts[1].(tilde)
	if isLiteral && isTilde && strings.HasSuffix(before.text, "=") {
		compiled.parts[1] = &literal{text: "~" + string(name)}
	}
	return compiled
}

// prefix returns the assignment up to its value, such as "a[1]+=".
func (a *assignment) prefix() string { return a.String() + assignOperator(a.appending) }

// run makes the assignment, and reports whether it could.
func (a *assignment) run(sh *Shell) bool {
	if a.list != nil {
		if sh.opts[optXtrace] {
			sh.trace(a.prefix() + a.list.source)
		}
		elements := a.list.expand(sh, sh.isAssoc(a.varRef))
		return sh.storeList(a.varRef, elements, a.appending)
	}
	// i=$((i + 1)) is common in loops, so its result is stored without being formatted.
	if p, ok := a.value.scalar.(*arithmeticPart); ok && !a.appending && !sh.opts[optXtrace] {
		return sh.storeNumber(a.varRef, p.expr.value(sh))
	}
	return sh.store(a.varRef, a.expand(sh), a.appending)
}

// expand returns the value to assign, and traces the assignment for set -x.
func (a *assignment) expand(sh *Shell) string {
	value := a.value.text(sh)
	if sh.opts[optXtrace] {
		line := a.prefix()
		if value != "" {
			line += sh.locale.QuoteForTrace(value)
		}
		sh.trace(line)
	}
	return value
}

// assignmentArgument is an argument of declare, local or the like that is written as an assignment. It is not split or
// globbed: `local x=$y` is one word, whatever y holds.
type assignmentArgument struct{ *assignment }

// fields appends the argument as one field. A list is assigned here and now, and the builtin gets only the name.
func (d assignmentArgument) fields(sh *Shell, fields []string) []string {
	if d.list != nil {
		commandSoFar := fields[len(sh.scratch.args):]
		sh.declareList(d.assignment, commandSoFar)
		return append(fields, d.sym.Name)
	}
	name := d.sym.Name
	if d.index != nil {
		name += d.expandSubscript(sh)
	}
	return append(fields, name+assignOperator(d.appending)+d.value.text(sh))
}

// expandSubscript returns the subscript with its brackets, for the builtin, which expands it a second time.
// In bash that would run a command substitution that came out of a variable. Here such a key is escaped.
func (d assignmentArgument) expandSubscript(sh *Shell) string {
	key := d.index.word().text(sh)
	expandOnce := sh.opts[optAssocExpandOnce] && sh.isAssoc(d.varRef) && !strings.Contains(key, "]")
	mayRunCommand := strings.ContainsAny(key, "$`") || strings.Contains(key, "<(") || strings.Contains(key, ">(")
	if expandOnce || mayRunCommand {
		key = escapeSubscript(key)
	}
	return "[" + key + "]"
}

// unsplitArgument is like assignmentArgument, for an argument that the parser took for an ordinary word, as in
// `alias ll=$command`.
type unsplitArgument struct{ *word }

func (u unsplitArgument) fields(sh *Shell, fields []string) []string {
	return append(fields, u.text(sh))
}
