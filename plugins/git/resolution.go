package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/gitdir"
)

// stoppedByConflicts matches what git says when it meets conflicts, and when it refuses a command because of them.
const stoppedByConflicts = `(?m)^CONFLICT |[Uu]nmerged (?:files|paths)|is unmerged|needs merge|unresolved conflict|` +
	`resolve your current index|must edit all merge conflicts|not concluded your|cannot switch branch while|` +
	`already a rebase-\w+ directory|already in progress|rebase-apply still exists|Cannot rebase\.|` +
	`partial commit during a|cannot amend|in the middle of a merge|with conflicts\.$`

// maxOpened is how many files are given to the editor at once.
const maxOpened = 20

// resolutionRules offer to open the conflicted files, to go on and to abort. The order depends on the files.
func resolutionRules() []rule.Rule {
	return []rule.Rule{
		{
			Name: "conflict markers", On: "git", Says: stoppedByConflicts,
			Cause: "there are conflicts to resolve", Choices: waysPastMarkers,
		},
		{
			Name: "conflict without markers", On: "git", Says: stoppedByConflicts,
			Cause:   "there are conflicts that markers cannot show, as in a deleted or a binary file",
			Choices: waysPastUnmarked,
		},
		{
			Name: "conflicts resolved", On: "git", Says: stoppedByConflicts,
			Cause: "no conflict markers are left", Choices: waysOnceResolved,
		},
		{
			Name: "other changes beside the conflicts", On: "git", Verbs: "rebase",
			Says:    `must edit all merge conflicts`,
			Cause:   "files that had no conflict have changes, which have to be added or put aside",
			Choices: waysPastOtherChanges,
		},
		{
			Name: "patch does not apply", On: "git", Verbs: "am", Says: `(?m)^Patch failed at `,
			Cause: "the patch has to be applied by hand", Choices: waysPastPatch,
		},
	}
}

func stopOf(f rule.Failure) gitdir.Stop { return repository(f.Command).Stop(f.Command) }

func waysPastMarkers(f rule.Failure) []rule.Choice {
	r := resolutionOf(f)
	if len(r.Marked) == 0 {
		return nil
	}
	choices := []rule.Choice{r.open(r.Undecided())}
	const why = "go on, once they are resolved"
	switch {
	case r.Operation != "" && r.IsUnmerged && !f.Has("--continue"):
		// Git itself refuses this until the files have been added.
		choices = append(choices, rule.Choice{Line: r.git(r.Operation, "--continue"), Why: why})
	case len(r.Undecided()) == len(r.Marked):
		hasNoMarkers := "! " + r.gitOn(r.Paths(), "grep", "-nE", "^[<=>]{7}", "--")
		choices = append(choices, rule.Choice{Line: hasNoMarkers + " && " + r.addAndContinue(r.Paths()), Why: why})
	}
	return append(choices, r.abort())
}

func waysPastUnmarked(f rule.Failure) []rule.Choice {
	r := resolutionOf(f)
	if len(r.Marked) > 0 || len(r.Undecided()) == 0 {
		return nil
	}
	choices := []rule.Choice{
		r.open(r.OneSided),
		{Line: r.addAndContinue(r.Paths()), Why: "keep the files as they are now, and go on"},
	}
	if len(r.OneSided) > 0 {
		line := joinSteps(r.gitOn(r.OneSided, "rm"), r.addAndContinue(slices.Concat(r.Unmarked, r.Edited)))
		choices = append(choices, rule.Choice{Line: line, Why: "delete what one side has deleted, and go on"})
	}
	return append(choices, r.abort())
}

func waysOnceResolved(f rule.Failure) []rule.Choice {
	r := resolutionOf(f)
	if len(r.Undecided()) > 0 || len(r.Edited) == 0 {
		return nil
	}
	goOn := r.addAndContinue(r.Edited)
	choices := []rule.Choice{{Line: goOn, Why: "go on"}}
	// A pop that meets conflicts keeps its stash.
	if f.Verb() == "stash" && objectAt(f, 0) == "pop" && f.Prints("stash entry is kept") {
		drop := r.git(append([]string{"stash", "drop"}, f.Objects()[1:]...)...)
		choices = append(choices, rule.Choice{Line: joinSteps(goOn, drop), Why: "go on, and drop the stash"})
	}
	return append(choices, r.open(r.Edited), r.abort())
}

func waysPastOtherChanges(f rule.Failure) []rule.Choice {
	r := resolutionOf(f)
	if r.Operation != "rebase" || !r.HadConflicts || len(r.Paths()) > 0 {
		return nil
	}
	pick := joinSteps(r.git("add", "--patch"), r.git("rebase", "--continue"))
	return []rule.Choice{
		{Line: r.git("diff"), Why: "see those changes", AsksAgain: true},
		{Line: pick, Why: "say which of them belong in this commit, and go on"},
		r.abort(),
	}
}

// waysPastPatch is for a git am without --3way, which leaves the files as they were.
func waysPastPatch(f rule.Failure) []rule.Choice {
	r := resolutionOf(f)
	if r.Operation != "am" || len(r.Paths()) > 0 {
		return nil
	}
	choices := []rule.Choice{{Line: r.git("am", "--show-current-patch=diff"), Why: "see the patch", AsksAgain: true}}
	failed := slices.Compact(plaintext.AllMatches(`(?m)^error: patch failed: (.+):\d+$`, f.Output))
	if len(failed) > 0 {
		choices = append(choices, r.open(failed))
	}
	// Git refuses to go on if nothing has changed.
	return append(choices, rule.Choice{Line: r.addAndContinue(failed), Why: "go on, once it is applied"}, r.abort())
}

// resolution writes the lines that deal with conflicts. None has the rest of the failed line in it: after
// `git pull && make deploy`, to abort or to close the editor must not deploy.
type resolution struct {
	gitdir.Stop
	failure rule.Failure
	// isElsewhere says that the failed step ran in another directory than the shell's, as after a cd in a subshell.
	isElsewhere bool
}

func resolutionOf(f rule.Failure) resolution {
	steps, _ := os.Stat(string(f.Dir))
	shells, _ := os.Stat(f.Shell.Get("PWD"))
	// SameFile reports false if either is missing.
	return resolution{Stop: stopOf(f), failure: f, isElsewhere: !os.SameFile(steps, shells)}
}

// git returns a command with the failed one's global options.
func (r resolution) git(args ...string) string {
	args = gitArgs(r.failure, args...)
	if r.isElsewhere {
		args = slices.Insert(args, 1, "-C", string(r.failure.Dir))
	}
	return cmdline.Join(args...)
}

// gitOn returns a command that acts on exactly some files, or "" if there are none.
func (r resolution) gitOn(paths []string, args ...string) string {
	if len(paths) == 0 {
		return ""
	}
	for _, path := range paths {
		args = append(args, literalPathspec(r.operand(path)))
	}
	return r.git(args...)
}

func (r resolution) operand(path string) string {
	if r.isElsewhere {
		return filepath.Join(repository(r.failure.Command).Top, path)
	}
	return pathFromTop(r.failure, path)
}

// literalPathspec keeps git from taking a file's name for a pattern, which could match other files too.
func literalPathspec(path string) string {
	if strings.ContainsAny(path, `*?[\`) || strings.HasPrefix(path, ":") {
		return ":(literal)" + path
	}
	return path
}

// joinSteps joins with && the commands that are not empty.
func joinSteps(commands ...string) string { return strings.Join(without(commands, ""), " && ") }

// open opens some files in the editor. If there is no editor or no file for it, it lists the conflicts.
func (r resolution) open(paths []string) rule.Choice {
	var operands []string
	for _, path := range paths {
		operand := r.operand(path)
		if len(operands) < maxOpened && r.failure.Dir.IsFile(operand) && !slices.Contains(r.Unmarked, path) {
			operands = append(operands, cmdline.Quote(rule.EditorOperand(operand)))
		}
	}
	editor := rule.Editor(r.failure.Shell)
	if editor == "" || len(operands) == 0 {
		return rule.Choice{Line: r.git("status"), Why: "list the conflicts", AsksAgain: true}
	}
	return rule.Choice{Line: editor + " " + strings.Join(operands, " "), Why: "open the files", AsksAgain: true}
}

// addAndContinue adds some files, and has the operation go on if there is one.
func (r resolution) addAndContinue(paths []string) string {
	add := r.gitOn(paths, "add")
	if r.Operation == "" {
		return add
	}
	return joinSteps(add, r.git(r.Operation, "--continue"))
}

// abort loses whatever the user has resolved so far.
func (r resolution) abort() rule.Choice {
	risks := risk.List{{Kind: risk.DiscardsWork}}
	if r.Operation == "" {
		return rule.Choice{Line: r.git("reset", "--merge"), Why: "take the changes out again", Risks: risks}
	}
	return rule.Choice{Line: r.git(r.Operation, "--abort"), Why: "abort the " + r.Operation, Risks: risks}
}
