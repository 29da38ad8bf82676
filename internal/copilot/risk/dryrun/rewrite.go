package dryrun

import "mvdan.cc/sh/v3/syntax"

// removeConcurrency rewrites what the Runner would run on another goroutine, where neither the limits nor a panic
// could be caught:
//
//	a &         becomes  a
//	coproc a    becomes  (a)
//	a | b       becomes  (b) <<<"$(a)"
//	b <(a)      becomes  b "$(a)"
func removeConcurrency(file *syntax.File) {
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Stmt:
			makeSequential(node)
		case *syntax.Word:
			for i, part := range node.Parts {
				if process, ok := part.(*syntax.ProcSubst); ok {
					node.Parts[i] = quotedSubstitution(process.Stmts...)
				}
			}
		}
	}
}

func makeSequential(stmt *syntax.Stmt) {
	stmt.Background = false
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CoprocClause:
		stmt.Cmd = &syntax.Subshell{Stmts: []*syntax.Stmt{cmd.Stmt}}
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			input := &syntax.Word{Parts: []syntax.WordPart{quotedSubstitution(cmd.X)}}
			stmt.Cmd = &syntax.Subshell{Stmts: []*syntax.Stmt{cmd.Y}}
			stmt.Redirs = append(stmt.Redirs, &syntax.Redirect{Op: syntax.WordHdoc, Word: input})
		}
	}
}

// quotedSubstitution returns "$(stmts)".
func quotedSubstitution(stmts ...*syntax.Stmt) syntax.WordPart {
	return &syntax.DblQuoted{Parts: []syntax.WordPart{&syntax.CmdSubst{Stmts: stmts}}}
}
