package repair

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/fix"
)

// Reconstruct makes a Failure of a line that ran elsewhere. The step is the last command that the output
// names, or else the last of all. Words are expanded with env, and nothing is run.
func Reconstruct(line, dir, output string, status int, env func(string) string) fix.Failure {
	f := fix.Failure{Command: fix.Command{Dir: dir}, Line: line, Status: status, Output: output}
	file := fix.Parse(line)
	if file == nil {
		return f
	}
	named := false
	for n := range syntax.Preorder(file) {
		call, ok := n.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			continue
		}
		args, err := expand.Fields(&expand.Config{Env: expand.FuncEnviron(env)}, call.Args...)
		if err != nil || len(args) == 0 {
			continue
		}
		if mentioned := strings.Contains(output, filepath.Base(args[0])); mentioned || !named {
			f.Command, named = fix.Command{Args: args, Dir: dir}, mentioned
			f.Start, f.End = int(call.Args[0].Pos().Offset()), int(call.End().Offset())
		}
		if len(args) == 2 && args[0] == "cd" {
			dir = fix.Command{Dir: dir}.Path(args[1])
		}
	}
	return f
}
