package always

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// isHarmless reports whether a piece of syntax does nothing but join commands and make their arguments. Whatever is not
// listed here may write, or assign, or run a text: arithmetic alone can do the last two.
func isHarmless(node syntax.Node) bool {
	switch node := node.(type) {
	case nil, *syntax.File, *syntax.Stmt, *syntax.Comment, *syntax.CallExpr, *syntax.BinaryCmd, *syntax.Subshell,
		*syntax.Block, *syntax.IfClause, *syntax.WhileClause, *syntax.ForClause, *syntax.TimeClause,
		*syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted, *syntax.CmdSubst:
		return true
	case *syntax.ProcSubst:
		return node.Op == syntax.CmdIn
	case *syntax.WordIter:
		return isScratchName(node.Name.Value)
	case *syntax.ParamExp:
		return node.Index == nil && node.Slice == nil && !node.Excl && !mayAssignOrRun(node.Exp)
	case *syntax.Redirect:
		return isHarmlessRedirect(node)
	default:
		return false
	}
}

// mayAssignOrRun is true of ${x:=value} and ${x@P}.
func mayAssignOrRun(exp *syntax.Expansion) bool {
	return exp != nil &&
		(exp.Op == syntax.AssignUnset || exp.Op == syntax.AssignUnsetOrNull || exp.Op == syntax.OtherParamOps)
}

// isScratchName reports whether a variable is one that no program takes its settings from, going by its name.
func isScratchName(name string) bool {
	return name == strings.ToLower(name) && !strings.HasPrefix(name, "npm_") && !strings.HasSuffix(name, "_proxy")
}

func isHarmlessRedirect(r *syntax.Redirect) bool {
	// {name}>file sets a variable.
	if r.N != nil && strings.HasPrefix(r.N.Value, "{") {
		return false
	}
	target := literalWords([]*syntax.Word{r.Word})
	switch {
	case r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc || r.Op == syntax.WordHdoc:
		return true
	case len(target) != 1:
		return false
	case r.Op == syntax.DplIn || r.Op == syntax.DplOut:
		// A higher descriptor may have been opened on a file.
		return slices.Contains([]string{"1", "2", "-"}, target[0])
	case r.Op == syntax.RdrIn:
		// To read /dev/tcp/HOST/PORT is to make a connection.
		return target[0] == "/dev/null" || !strings.HasPrefix(target[0], "/dev/")
	default:
		return target[0] == "/dev/null"
	}
}

func givesInput(r *syntax.Redirect) bool {
	return strings.HasPrefix(r.Op.String(), "<") && r.Word.Lit() != "/dev/null"
}

// redefines reports whether a piece of syntax may change what later lines run, or where their output goes.
func redefines(node syntax.Node) bool {
	isSetting := func(assign *syntax.Assign) bool { return !isScratchName(assign.Name.Value) }
	switch node := node.(type) {
	case *syntax.FuncDecl, *syntax.DeclClause:
		return true
	case *syntax.CallExpr:
		if len(node.Args) == 0 {
			return slices.ContainsFunc(node.Assigns, isSetting)
		}
		return slices.Contains([]string{"alias", "source", ".", "eval", "hash", "enable", "exec"}, node.Args[0].Lit())
	default:
		return false
	}
}

// literalWords returns the arguments that some words give, or nil if those depend on a variable, a command or the
// names of files.
func literalWords(words []*syntax.Word) []string {
	for _, word := range words {
		unquoted := ""
		for _, part := range word.Parts {
			if lit, isUnquoted := part.(*syntax.Lit); isUnquoted {
				unquoted += lit.Value
			} else if !isQuotedText(part) {
				return nil
			}
		}
		if pattern.HasMeta(unquoted, 0) || strings.HasPrefix(unquoted, "~") {
			return nil
		}
	}
	args, _ := expand.Fields(&expand.Config{}, words...) // too many braces give none
	if len(args) == 0 {
		return nil
	}
	return args
}

func isQuotedText(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.SglQuoted:
		return !part.Dollar
	case *syntax.DblQuoted:
		return !slices.ContainsFunc(part.Parts, func(inner syntax.WordPart) bool {
			_, isText := inner.(*syntax.Lit)
			return !isText
		})
	default:
		return false
	}
}
