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

	"copsh/interp/parse"

	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
)

// maxFixes leaves the menu's last two digits for its other entries.
const maxFixes = 7

// Rules read so much of each end of an output. Compilers say what matters first, and most others last.
const (
	outputHead = 8 << 10
	outputTail = 16 << 10
)

func isTooLong(line string) bool {
	return len(line) > cmdline.MaxLineBytes || len(strings.Fields(line)) > rule.MaxLineWords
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
func Deserves(f rule.Failure) bool {
	answers := f.Is(strings.Fields(answering)...) || f.Is("git") && f.HasVerb("grep", "check-ignore", "merge-base") || f.Is("git") && f.HasVerb("diff", "diff-index", "show-ref", "rev-parse") &&
		f.Has("--exit-code", "--quiet", "-q", "--no-index") || f.Is("npm", "pnpm", "yarn") && f.HasVerb("outdated") || f.Is("jq") && f.Has("-e")
	// What the shell itself could not do, such as a redirection, has status 1 too.
	answers = answers && !strings.HasSuffix(f.Output, ": No such file or directory\n")
	return f.Status != 0 && !slices.Contains(deliberate, f.Status) && (f.Status != 1 || !answers)
}

// Groups returns the rules in the order in which they are asked: slips in the whole line, each plugin's, and then
// the general ones. The first group that knows a failure answers.
func Groups(plugins []rule.Plugin) [][]rule.Rule {
	groups := slices.Collect(slices.Chunk(lineRules, 1))
	for _, p := range plugins {
		groups = append(groups, p.Rules)
	}
	return slices.AppendSeq(groups, slices.Chunk(slices.Concat(commandRules, wordRules, adviceRules, systemRules), 1))
}

// Diagnose returns the cause of a failure and its fixes, leaving out the lines that have been tried.
func Diagnose(f rule.Failure, plugins []rule.Plugin, scene risk.Env, tried ...string) rule.Diagnosis {
	f.Output = ends(f.Output)
	f = f.Unwrapped()
	found := rule.Diagnosis{Fixes: []rule.Fix{}}
	if isTooLong(f.Line) {
		found.Cause = "the line is too long to mend"
		return found
	}
	for _, group := range Groups(plugins) {
		for _, r := range group {
			cause, fixes := apply(r, f, scene)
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
func apply(r rule.Rule, f rule.Failure, scene risk.Env) (cause string, fixes []rule.Fix) {
	if r.On != "" && !f.Is(strings.Fields(r.On)...) || r.Verbs != "" && !slices.Contains(strings.Fields(r.Verbs), f.Verb()) {
		return "", nil
	}
	cause = strings.NewReplacer("$program", strings.ReplaceAll(filepath.Base(f.Arg(0)), "$", ""), "$word", "\x00").Replace(r.Cause)
	if r.Says != "" {
		says := regexp.MustCompile(r.Says)
		at := says.FindStringSubmatchIndex(f.Output)
		if at == nil {
			return "", nil
		}
		cause, f.Match = string(says.ExpandString(nil, cause, f.Output, at)), says.FindStringSubmatch(f.Output)
	}
	if r.Explain != nil {
		return r.Explain(f), nil
	}
	if r.Fix == nil {
		return cause, nil
	}
	lines := r.Fix(f)
	if len(lines) > 0 {
		cause = strings.ReplaceAll(cause, "\x00", changedWord(f, lines[0]))
	}
	for _, line := range lines {
		switch worsens := r.Guess && risk.Worsens(f.Line, line, scene); {
		case worsens && fixes == nil:
			// The second likeliest is not what was meant either.
			return cause + "; the likeliest fix is destructive, and is not offered", nil
		case !worsens && line != f.Line:
			fixes = append(fixes, rule.Fix{Command: line, Why: cmp.Or(r.Why, "the nearest that exists"), Source: rule.FromRule})
		}
	}
	if fixes == nil {
		return "", nil
	}
	return cause, fixes
}

// changedWord returns the first argument that a fix no longer has.
func changedWord(f rule.Failure, line string) string {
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
func Vet(fixes []rule.Fix, scene risk.Env, tried ...string) []rule.Fix {
	kept := []rule.Fix{}
	seen := slices.Clone(tried)
	for _, f := range fixes {
		file := parse.Tree(f.Command)
		whole := !isTooLong(f.Command) && file != nil && len(file.Stmts) > 0 && plaintext.Safe(f.Command) == f.Command && !strings.Contains(f.Command, secret.Placeholder)
		if whole && !slices.Contains(seen, f.Command) && len(kept) < maxFixes {
			if f.Risks == nil {
				f.Risks = risk.Of(f.Command, scene)
			}
			kept, seen = append(kept, f), append(seen, f.Command)
		}
	}
	return kept
}
