package repair

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"copsh/interp/parse"

	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/workdir"
)

// How many of a line's commands are weighed, and how many are then tried as the one that failed.
const (
	mostWeighed = 100
	mostSteps   = 4
)

// Suspects returns a failure for each command of a line that ran out of sight, the likeliest to have failed first.
// Nothing is run.
func Suspects(whole rule.Failure) []rule.Failure {
	file := parse.Tree(whole.Line)
	if file == nil || isTooLong(whole.Line) {
		return []rule.Failure{whole}
	}
	var steps []rule.Failure
	evidence := map[int]int{}
	f := whole
	f.Output = ends(f.Output)
	for n := range syntax.Preorder(file) {
		call, ok := n.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 || len(steps) == mostWeighed {
			continue
		}
		f.Args, f.Start = nil, int(call.Args[0].Pos().Offset())
		for _, word := range call.Args {
			f.Args = append(f.Args, f.Fields(word)...)
		}
		if f.Args == nil {
			continue
		}
		if !Deserves(f) && f.Output == "" {
			return nil
		}
		if Deserves(f) {
			steps, evidence[f.Start] = append(steps, f), against(f.Unwrapped())
		}
		if len(f.Args) == 2 && f.Is("cd", "pushd") && f.Dir.IsDir(f.Args[1]) {
			f.Dir = workdir.Dir(f.Dir.Path(f.Args[1]))
		}
	}
	if len(evidence) == 0 && Deserves(f) {
		return []rule.Failure{whole}
	}
	slices.SortStableFunc(steps, func(a, b rule.Failure) int { return cmp.Compare(evidence[b.Start], evidence[a.Start]) })
	// A step that the output names, and with it one of its arguments, leaves no doubt.
	const certain = 4
	if len(steps) > 0 && evidence[steps[0].Start] >= certain {
		steps = slices.DeleteFunc(steps, func(f rule.Failure) bool { return evidence[f.Start] < certain })
	}
	return steps[:min(len(steps), mostSteps)]
}

// against weighs how plainly the output points at a step.
func against(f rule.Failure) (weight int) {
	name := filepath.Base(f.Args[0])
	if f.Status == 127 && !f.Shell.IsCommandWord(f.Args[0]) {
		weight += 4
	}
	if strings.Contains(f.Output, name+": ") {
		weight += 2
	} else if plaintext.Mentions(f.Output, name) {
		weight++
	}
	if len(f.Blamed(rule.Missing+"|"+rule.Unknown)) > 0 {
		weight += 2
	}
	return weight
}

// setsTheScene reports whether an earlier command of a line has to run again before the step that failed, where
// the shell that it ran in is gone, or does no harm if it does.
func setsTheScene(source string) bool {
	file := parse.Tree(source)
	if file == nil || len(file.Stmts) != 1 || len(file.Stmts[0].Redirs) > 0 {
		return false
	}
	call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok {
		switch file.Stmts[0].Cmd.(type) {
		case *syntax.DeclClause, *syntax.FuncDecl, *syntax.TestClause:
			return true
		}
		return false
	}
	words := append(strings.Fields(source), "")
	return len(call.Args) == 0 || slices.Contains([]string{"cd", "pushd", "source", ".", "set", "unset", "umask", "alias", "shopt", "true", "echo", "test", "["}, words[0]) ||
		slices.Contains([]string{"git add", "mkdir -p", "nvm use", "conda activate"}, words[0]+" "+words[1])
}

// Investigate diagnoses a line whose failed step is not known, and returns that step too. It reports false if the
// failure deserves no help.
func Investigate(whole rule.Failure, plugins []rule.Plugin, scene risk.Env, tried ...string) (rule.Failure, rule.Diagnosis, bool) {
	suspects := Suspects(whole)
	best, diagnosis := whole, rule.Diagnosis{Fixes: []rule.Fix{}}
	for i, f := range suspects {
		f = f.Resumed(setsTheScene)
		d := Diagnose(f, plugins, scene, tried...)
		if i == 0 || len(d.Fixes) > 0 || diagnosis.Cause == "" && d.Cause != "" {
			best, diagnosis = f, d
		}
		if len(d.Fixes) > 0 {
			break
		}
	}
	return best, diagnosis, len(suspects) > 0
}
