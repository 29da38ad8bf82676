package copsh

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"copsh/internal/copilot/plugin"
	"copsh/internal/copilot/risk"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
	"copsh/interp"
)

// view is a shell as rules see it.
type view struct {
	*interp.Shell
	plugin.Set
}

func (v view) Commands(keep func(string) bool) []string {
	keywords := interp.Keywords()
	return v.Shell.Commands(func(name string) bool { return keep(name) && !slices.Contains(keywords, name) })
}

func (v view) WordCounts(after ...string) map[string]int {
	uses, prefix := map[string]int{}, strings.Join(append(slices.Clip(after), ""), " ")
	for _, e := range v.History.Entries {
		if rest, ok := strings.CutPrefix(e.Line, prefix); ok {
			word, _, _ := strings.Cut(rest, " ")
			uses[word]++
		}
	}
	return uses
}

// here returns a command as it would run in a shell.
func here(sh *interp.Shell, args ...string) cmdline.Command {
	env := sh.Environ()
	// The shell searches PATH whether or not that is exported.
	if (cmdline.Command{Env: env}).Getenv("PATH") == "" {
		env = append(env, "PATH="+sh.Get("PATH"))
	}
	return cmdline.Command{Args: slices.Clone(args), Dir: workdir.Dir(sh.Dir(false)), Env: env}
}

// Scene returns a shell as a rehearsal sees it.
func Scene(sh *interp.Shell) risk.Env {
	return risk.Env{Dir: sh.Dir(false), Env: expand.FuncEnviron(sh.Get), Define: func(name string) (alias, function string) {
		return sh.ParseOptions().Aliases[name], sh.FunctionSource(name)
	}}
}
