package printing

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/sys/cmdline"
	"copsh/interp/parse"
)

// unknown stands for the value of an expansion that only a run would give.
const unknown = "_"

// maxValues is how many of a variable's values are followed.
const maxValues = 32

// Line reports whether some shell source has a command that prints secrets. It goes by the text alone.
func Line(source string) bool { return judge{}.line(source) }

func (j judge) line(source string) bool {
	file := parseWithinLimit(source)
	if file == nil {
		return false
	}
	j.variables = map[string][]string{}
	return j.nodePrints(file)
}

func parseWithinLimit(source string) *syntax.File {
	if len(source) > cmdline.MaxLineBytes {
		return nil
	}
	file, _ := parse.TreeWithGaps(source)
	return file
}

// substitutionsPrint reports whether a substitution in the source of a command prints secrets.
func (j judge) substitutionsPrint(source string) bool {
	// Parsing is slow, and most substitutions name none of the programs.
	words := strings.FieldsFunc(source, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`$()|;&/", r) })
	isKnown := func(word string) bool { return knownPrograms()[word] }
	if !strings.Contains(source, "<") && !slices.ContainsFunc(words, isKnown) {
		return false
	}
	file := parseWithinLimit(source)
	j.variables = map[string][]string{}
	return file != nil && j.anySubstitutionPrints(file)
}

func (j judge) anySubstitutionPrints(root syntax.Node) (prints bool) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			prints = prints || j.anyPrints(node.Stmts)
		case *syntax.ProcSubst:
			prints = prints || j.anyPrints(node.Stmts)
		default:
			return !prints
		}
		return false
	})
	return prints
}

func (j judge) anyPrints(stmts []*syntax.Stmt) bool {
	return slices.ContainsFunc(stmts, func(stmt *syntax.Stmt) bool { return j.nodePrints(stmt) })
}

// nodePrints looks at each statement whose output is that of a node, and notes the variables on the way.
func (j judge) nodePrints(root syntax.Node) (prints bool) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Word:
			// What a substitution prints is shown only if its command passes it on.
			return false
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil {
				j.variables[node.Name.Value] = j.values(node.Value)
			}
		case *syntax.WordIter:
			j.variables[node.Name.Value] = j.values(node.Items...)
		case *syntax.Stmt:
			if slices.ContainsFunc(node.Redirs, divertsOutput) {
				return false
			}
			prints = prints || j.statementPrints(node)
		}
		return !prints
	})
	return prints
}

// divertsOutput reports whether a redirection sends the standard output to a file.
func divertsOutput(r *syntax.Redirect) bool {
	writes := slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll}, r.Op)
	if !writes || r.N != nil && r.N.Value != "1" {
		return false
	}
	target := r.Word.Lit()
	return target == "/dev/null" || !strings.HasPrefix(target, "/dev/")
}

func (j judge) statementPrints(stmt *syntax.Stmt) bool {
	readsCredentials := slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool {
		return r.Op == syntax.RdrIn && slices.ContainsFunc(j.values(r.Word), j.holdsCredentials)
	})
	switch command := stmt.Cmd.(type) {
	case nil:
		// This is $(<file).
		return readsCredentials
	case *syntax.CallExpr:
		c := cmdline.Command{Args: j.values(command.Args...)}
		return j.command(c) || printsInput(c) && (readsCredentials || j.anySubstitutionPrints(stmt))
	case *syntax.DeclClause:
		return printsVariables(j.declaration(command))
	default:
		return readsCredentials && j.hasPrinter(command)
	}
}

// declaration returns a command such as `export -p NAME`, without the values that it assigns.
func (j judge) declaration(clause *syntax.DeclClause) cmdline.Command {
	args := []string{clause.Variant.Value}
	for _, arg := range clause.Args {
		if arg.Name != nil {
			args = append(args, arg.Name.Value)
		} else {
			args = append(args, j.values(arg.Value)...)
		}
	}
	return cmdline.Command{Args: args}
}

// hasPrinter reports whether a compound command, such as a loop, has a command that prints what it is given.
func (j judge) hasPrinter(command syntax.Command) bool {
	for node := range syntax.Preorder(command) {
		if call, ok := node.(*syntax.CallExpr); ok && printsInput(cmdline.Command{Args: j.values(call.Args...)}) {
			return true
		}
	}
	return false
}

// values returns what some words may expand to. Globs are left as they are.
func (j judge) values(words ...*syntax.Word) (values []string) {
	for _, word := range words {
		values = append(values, j.partsValues(word.Parts)...)
	}
	return values
}

func (j judge) partsValues(parts []syntax.WordPart) []string {
	values := []string{""}
	for _, part := range parts {
		var longer []string
		for _, ending := range j.partValues(part) {
			for _, value := range values {
				if len(longer) < maxValues && len(value) <= cmdline.MaxLineBytes {
					longer = append(longer, value+ending)
				}
			}
		}
		values = longer
	}
	return values
}

func (j judge) partValues(part syntax.WordPart) []string {
	switch part := part.(type) {
	case *syntax.Lit:
		return []string{strings.ReplaceAll(part.Value, `\`, "")}
	case *syntax.SglQuoted:
		return []string{part.Value}
	case *syntax.DblQuoted:
		return j.partsValues(part.Parts)
	case *syntax.ParamExp:
		if part.Param == nil || !syntax.ValidName(part.Param.Value) {
			break
		}
		if values := j.variables[part.Param.Value]; len(values) > 0 {
			return values
		}
		if j.around != nil {
			return []string{j.around.Variable(part.Param.Value)}
		}
	}
	return []string{unknown}
}
