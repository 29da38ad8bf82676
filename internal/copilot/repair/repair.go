// Package repair decides whether a failure deserves help, and gathers the fixes for it.
//
// Start at [Diagnose], which asks the rules in the order of [RuleGroups]. [DiagnoseLine] first works out which command
// of a line failed.
//
// The package also holds the general rules, which serve any tool. There is a table of them in each of line.go (the line
// as a whole), command.go (a command that was not found), words.go (an argument that a program did not know), advice.go
// (what the output says to do) and system.go (what the machine refused). The rules for one tool are in its plugin.
// Whichever rule answers, slips.go mends the line's other typos in its fixes. [Foresee] mends a line before it runs.
package repair

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
	"copsh/interp/parse"
)

// maxFixes leaves the menu's last two digits for its other entries.
const maxFixes = 7

// Rules read only so many bytes of each end of an output. Compilers say what matters first, and most others last.
const (
	outputHead = 8 << 10
	outputTail = 16 << 10
)

func isTooLong(line string) bool {
	return len(line) > cmdline.MaxLineBytes || len(strings.Fields(line)) > rule.MaxLineWords
}

// dropMiddle cuts a long output down to its two ends.
func dropMiddle(output string) string {
	if len(output) <= outputHead+len("\n")+outputTail {
		return output
	}
	return output[:outputHead] + "\n" + output[len(output)-outputTail:]
}

// RuleGroups returns the rules in the order in which they are asked: those for the whole line, each plugin's, and then
// the other general ones. The first group that knows a failure answers. The rules of a plugin form one group and so
// pool their fixes, while each general rule is a group by itself.
func RuleGroups(plugins []rule.Plugin) [][]rule.Rule {
	var groups [][]rule.Rule
	for _, r := range lineRules() {
		groups = append(groups, []rule.Rule{r})
	}
	for _, plugin := range plugins {
		groups = append(groups, plugin.Rules)
	}
	for _, r := range slices.Concat(commandRules(), wordRules(), adviceRules(), systemRules()) {
		groups = append(groups, []rule.Rule{r})
	}
	return groups
}

// Diagnose returns the cause of a failure and its fixes, leaving out the lines that have been tried. The cause is ""
// if no rule knows the failure. The fixes are never nil.
func Diagnose(f rule.Failure, plugins []rule.Plugin, env risk.Env, tried ...string) rule.Diagnosis {
	f = inEnglish(f)
	f = f.WithOwnVariables().Unwrapped()
	found := rule.Diagnosis{Fixes: []rule.Fix{}}
	if isTooLong(f.Line) {
		found.Cause = "the line is too long to mend"
		return found
	}
	tried = append(slices.Clone(tried), f.Line)
	for _, group := range RuleGroups(plugins) {
		for _, r := range group {
			found = merge(found, apply(r, f, env), env, tried)
			// A rule's choices are all the ways out that there are.
			if found.HasChoices() {
				return found
			}
		}
		if found.Cause != "" {
			break
		}
	}
	return found
}

// merge adds one rule's answer to a diagnosis. The cause is that of the first rule to have a fix that can be offered.
// Until there is one, it is that of the first rule that only names a cause.
func merge(found, next rule.Diagnosis, env risk.Env, tried []string) rule.Diagnosis {
	hadFixes := len(found.Fixes) > 0
	if len(next.Fixes) > 0 {
		found.Fixes = Vet(append(found.Fixes, next.Fixes...), env, tried...)
	}
	givesFirstFix := !hadFixes && len(found.Fixes) > 0
	givesFirstCause := !hadFixes && len(next.Fixes) == 0 && found.Cause == ""
	if next.Cause != "" && (givesFirstFix || givesFirstCause) {
		found.Cause = next.Cause
	}
	return found
}

// isFor reports whether a rule is for a failure's program and subcommand.
func isFor(r rule.Rule, f rule.Failure) bool {
	if r.On != "" && !f.Is(strings.Fields(r.On)...) {
		return false
	}
	return r.Verbs == "" || f.HasVerb(strings.Fields(r.Verbs)...)
}

// wordMarker holds the place of $word in a cause until the fix is known. Left as it is, $word would be taken for a
// group of the rule's regular expression.
const wordMarker = "\x00"

// apply asks one rule. The cause is "" if the rule does not know the failure.
func apply(r rule.Rule, f rule.Failure, env risk.Env) rule.Diagnosis {
	if !isFor(r, f) {
		return rule.Diagnosis{}
	}
	cause := strings.ReplaceAll(r.Cause, "$word", wordMarker)
	if strings.Contains(cause, "$program") {
		// A dollar sign in the program's name would be taken for a group too.
		cause = strings.ReplaceAll(cause, "$program", strings.ReplaceAll(programFor(r, f), "$", ""))
	}
	if r.Says != "" {
		says := regexp.MustCompile(r.Says)
		indexes := says.FindStringSubmatchIndex(f.Output)
		if indexes == nil {
			return rule.Diagnosis{}
		}
		cause = string(says.ExpandString(nil, cause, f.Output, indexes))
		f.Match = says.FindStringSubmatch(f.Output)
	}
	switch {
	case r.Explain != nil:
		return rule.Diagnosis{Cause: r.Explain(f)}
	case r.Edits != nil:
		return applyEdits(r, f, cause)
	case r.Choices != nil:
		return applyChoices(r, f, cause)
	case r.Fix == nil:
		return rule.Diagnosis{Cause: cause}
	default:
		return applyFix(r, f, cause, env)
	}
}

// programFor returns the name of the program that a rule speaks of. For a rule that serves any, it is the tool behind
// a launcher, as eslint is in `npx eslint`.
func programFor(r rule.Rule, f rule.Failure) string {
	at := 0
	if r.On == "" {
		at = rule.ToolIndex(f.Args)
	}
	return filepath.Base(f.Arg(at))
}

// applyFix runs the Fix of a rule that matches. It drops the fixes that would show a secret, and the guesses that
// would destroy something.
func applyFix(r rule.Rule, f rule.Failure, cause string, env risk.Env) rule.Diagnosis {
	lines := slices.DeleteFunc(r.Fix(f), func(line string) bool { return line == f.Line || f.ShowsSecret(line) })
	if len(lines) == 0 {
		return rule.Diagnosis{}
	}
	if strings.Contains(cause, wordMarker) {
		cause = strings.ReplaceAll(cause, wordMarker, changedWord(f, lines[0]))
	}
	why := cmp.Or(r.Why, "the nearest that exists")
	var fixes []rule.Fix
	for _, line := range lines {
		destructive := r.Guess && risk.DestroysMore(f.Line, line, env)
		if destructive && fixes == nil {
			// If the likeliest guess is right, the others are wrong, so they are not offered either.
			return rule.Diagnosis{Cause: cause + "; " + risk.WhyNotOffered(f.Line, line, env)}
		}
		if !destructive {
			line = withOtherSlips(f, line, r.Guess, env)
			fix := rule.Fix{Command: line, Why: why, Source: rule.FromRule, IsUsers: r.IsUsers}
			if r.Guess && addsOverwriting(f.Line, line) {
				fix.Risks = risk.Of(line, env).Without(risk.OverwritesFile)
				fix.Risks = append(fix.Risks, risk.Risk{Kind: risk.OverwritesFile})
			}
			fixes = append(fixes, fix)
		}
	}
	if fixes == nil {
		return rule.Diagnosis{}
	}
	return rule.Diagnosis{Cause: cause, Fixes: fixes}
}

// changedWord returns the first typed argument that a fix has less often than the failed line. One with a tilde or a
// variable is given as it was typed. If the fix only adds to the line, it is the argument that the output blames.
func changedWord(f rule.Failure, fix string) string {
	_, words := f.Step()
	for i, word := range words {
		source := sourceOf(f, word)
		if i == 0 || countWord(fix, source) >= countWord(f.Line, source) {
			continue
		}
		if args := cmdline.Words(": " + source); len(args) == 2 {
			return args[1]
		}
		return source
	}
	if blamed := f.ArgsNamedWith(missingOrUnknown); len(blamed) > 0 {
		return blamed[len(blamed)-1]
	}
	return f.Arg(len(f.Args) - 1)
}

// countWord counts how often some source stands in a line between spaces or operators.
func countWord(line, source string) int {
	apart := strings.NewReplacer(" ", "  ", "\n", "  ", ";", "  ", "|", "  ", "&", "  ", ")", "  ")
	return strings.Count(" "+apart.Replace(line)+" ", " "+apart.Replace(source)+" ")
}

// Vet keeps the first few fixes that can be offered, once each, and marks their risks. It leaves out the lines that
// have been tried. The result is never nil.
func Vet(fixes []rule.Fix, env risk.Env, tried ...string) []rule.Fix {
	kept := []rule.Fix{}
	seen := slices.Clone(tried)
	for _, fix := range fixes {
		if len(kept) == maxFixes {
			break
		}
		line := fix.Line()
		isOnlyEdit := fix.Edit != nil && line == ""
		if slices.Contains(seen, fix.Command) || !isOnlyEdit && !canOffer(line) {
			continue
		}
		if fix.Risks == nil {
			fix.Risks = risk.Of(line, env)
		}
		kept = append(kept, fix)
		seen = append(seen, fix.Command)
	}
	return kept
}

// canOffer reports whether a line parses and can be shown exactly as it would run. One with a control character
// cannot, and one with a masked secret would run with the mask in its place.
func canOffer(line string) bool {
	if isTooLong(line) || plaintext.Safe(line) != line || strings.Contains(line, secret.Placeholder) {
		return false
	}
	file := parse.Tree(line)
	return file != nil && len(file.Stmts) > 0
}
