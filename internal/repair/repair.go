// Package repair decides whether a failure deserves help, and gathers the fixes for it. Its own rules are those
// that serve any tool.
package repair

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"copsh/internal/fix"
	"copsh/internal/risk"
	"copsh/internal/secret"
	"copsh/internal/ui"
)

// maxFixes leaves the menu's last two digits for its other entries.
const maxFixes = 7

// Rules read so much of each end of an output. Compilers say what matters first, and most others last.
const (
	outputHead = 8 << 10
	outputTail = 16 << 10
)

func isTooLong(line string) bool {
	return len(line) > fix.LongestLine || len(strings.Fields(line)) > fix.MostWords
}

func ends(output string) string {
	if len(output) <= outputHead+outputTail+1 {
		return output
	}
	return output[:outputHead] + "\n" + output[len(output)-outputTail:]
}

// The statuses of a program that the user ended or stopped, or whose reader went away.
var deliberate = []int{
	128 + int(syscall.SIGINT), 128 + int(syscall.SIGPIPE), 128 + int(syscall.SIGTERM),
	128 + int(syscall.SIGSTOP), 128 + int(syscall.SIGTSTP), 128 + int(syscall.SIGTTIN), 128 + int(syscall.SIGTTOU),
}

// answering are the programs whose status 1 means "no".
const answering = "grep egrep fgrep zgrep rg ag ack diff colordiff cmp test [ [[ false which type command hash printenv " +
	"pgrep pidof pkill lsof expr let read shopt exit logout return"

// Deserves reports whether a nonzero status is an error, and not an answer or the user's own doing.
func Deserves(f fix.Failure) bool {
	answers := f.Is(answering) || f.Does("git", "grep check-ignore merge-base") || f.Does("git", "diff diff-index show-ref rev-parse") &&
		f.Has("--exit-code --quiet -q --no-index") || f.Does("npm pnpm yarn", "outdated") || f.Is("jq") && f.Has("-e")
	// What the shell itself could not do, such as a redirection, has status 1 too.
	answers = answers && !strings.HasSuffix(f.Output, ": No such file or directory\n")
	return f.Status != 0 && !slices.Contains(deliberate, f.Status) && (f.Status != 1 || !answers)
}

// Groups returns the rules in the order in which they are asked: slips in the whole line, each plugin's, and then
// the general ones. The first group that knows a failure answers.
func Groups(plugins []fix.Plugin) [][]fix.Rule {
	groups := slices.Collect(slices.Chunk(lineRules, 1))
	for _, p := range plugins {
		groups = append(groups, p.Rules)
	}
	return slices.AppendSeq(groups, slices.Chunk(slices.Concat(commandRules, wordRules, adviceRules, systemRules), 1))
}

// Diagnose returns the cause of a failure and its fixes, leaving out the lines that have been tried.
func Diagnose(f fix.Failure, plugins []fix.Plugin, scene risk.Scene, tried ...string) fix.Diagnosis {
	f.Output = ends(f.Output)
	f = f.Unwrapped()
	found := fix.Diagnosis{Fixes: []fix.Fix{}}
	if isTooLong(f.Line) {
		found.Cause = "the line is too long to mend"
		return found
	}
	for _, group := range Groups(plugins) {
		for _, rule := range group {
			cause, fixes := apply(rule, f, scene)
			before := len(found.Fixes)
			if len(fixes) > 0 {
				found.Fixes = Vet(append(found.Fixes, fixes...), scene, append(tried, f.Line)...)
			}
			if cause != "" && before == 0 && (len(found.Fixes) > 0 || fixes == nil && found.Cause == "") {
				found.Cause = cause
			}
		}
		if found.Cause != "" {
			break
		}
	}
	return found
}

// apply asks one rule. The cause is "" if it does not know the failure.
func apply(rule fix.Rule, f fix.Failure, scene risk.Scene) (cause string, fixes []fix.Fix) {
	if rule.On != "" && !f.Is(rule.On) || rule.Verbs != "" && !fix.Among(f.Verb(), rule.Verbs) {
		return "", nil
	}
	cause = strings.NewReplacer("$program", strings.ReplaceAll(filepath.Base(f.Arg(0)), "$", ""), "$word", "\x00").Replace(rule.Cause)
	if rule.Says != "" {
		says := regexp.MustCompile(rule.Says)
		at := says.FindStringSubmatchIndex(f.Output)
		if at == nil {
			return "", nil
		}
		cause, f.Match = string(says.ExpandString(nil, cause, f.Output, at)), says.FindStringSubmatch(f.Output)
	}
	if rule.Explain != nil {
		return rule.Explain(f), nil
	}
	if rule.Fix == nil {
		return cause, nil
	}
	lines := rule.Fix(f)
	if len(lines) > 0 {
		cause = strings.ReplaceAll(cause, "\x00", changedWord(f, lines[0]))
	}
	for _, line := range lines {
		switch worsens := rule.Guess && risk.Worsens(f.Line, line, scene); {
		case worsens && fixes == nil:
			// The second likeliest is not what was meant either.
			return cause + "; the likeliest fix is destructive, and is not offered", nil
		case !worsens && line != f.Line:
			fixes = append(fixes, fix.Fix{Command: line, Why: cmp.Or(rule.Why, "the nearest that exists"), Source: fix.FromRule})
		}
	}
	if fixes == nil {
		return "", nil
	}
	return cause, fixes
}

// changedWord returns the first argument that a fix no longer has.
func changedWord(f fix.Failure, line string) string {
	words := strings.Fields(line)
	for _, arg := range f.Args[min(1, len(f.Args)):] {
		if !slices.Contains(words, arg) && !strings.Contains(line, "'"+arg+"'") && !strings.Contains(line, `"`+arg+`"`) &&
			strings.Contains(f.Line, arg) {
			return arg
		}
	}
	return "such word"
}

// Vet keeps the fixes that parse and can be shown exactly as they would run, once each. It leaves out the lines
// that have been tried, and marks the risks.
func Vet(fixes []fix.Fix, scene risk.Scene, tried ...string) []fix.Fix {
	kept := []fix.Fix{}
	seen := slices.Clone(tried)
	for _, f := range fixes {
		file := fix.Parse(f.Command)
		whole := !isTooLong(f.Command) && file != nil && len(file.Stmts) > 0 && ui.Safe(f.Command) == f.Command && !strings.Contains(f.Command, secret.Placeholder)
		if whole && !slices.Contains(seen, f.Command) && len(kept) < maxFixes {
			if f.Risks == nil {
				f.Risks = risk.Of(f.Command, scene)
			}
			kept, seen = append(kept, f), append(seen, f.Command)
		}
	}
	return kept
}
