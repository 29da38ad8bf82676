// Package rule has the types through which plugins tell the repair loop how to fix a failed command, and the helpers
// that rules are written with.
//
// Start with [Rule] and [Failure]: a rule's Fix is given a Failure and returns corrected lines. A "step" is one simple
// command of the failed line. output.go reads what the step printed, near.go and paths.go find the word that was
// meant, and edit.go builds the corrected line. fixes.go has ready-made Fix functions. A rule's Edits finds
// files with sources.go and places in them with source.go and words.go, and builds its patches with remedy.go.
package rule

import (
	"strings"

	"copsh/internal/copilot/edit"
	"copsh/internal/copilot/risk"
	"copsh/internal/sys/cmdline"
)

// Command is a program with its expanded arguments, its directory and its environment.
type Command = cmdline.Command

// Plugin is what copsh knows of one ecosystem.
type Plugin struct {
	Name string
	// Programs are its commands.
	Programs []string
	// Subcommands lists the words that may follow a program or one of its subcommands. If a program's options cannot
	// be learnt from the program, they are listed after its name and "--", or "-" for those with one dash.
	Subcommands []Subcommands
	Projects    []Project
	// Watched are its manifests and lockfiles, whose changes copsh keeps track of.
	Watched []string
	// Version, if set, returns the name and version of the toolchain behind a command, or "".
	Version func(c Command) string
	// Outline, if set, returns the names of the scripts and the dependencies of the project around a command.
	Outline func(c Command) (scripts, dependencies []string)
	// Describe, if set, returns what a model should know of the project around a command, or nil if there is none.
	Describe func(c Command) []Fact
	// Complete, if set, returns the choices for the last of a command's arguments, which is being typed. It only reads
	// files. If it returns none, other sources are asked. It is called for the Programs, and for AlsoCompletes.
	Complete      func(c Command) cmdline.Choices
	AlsoCompletes []string
	Checks        []Check
	Rules         []Rule
	// Risks say which of its commands do harm. They hold even where the settings leave the plugin out.
	Risks []risk.Rule
	// Targets, if set, returns what a command of its programs would act on, such as a kube context or a database's
	// host. It reads the arguments, the variables and the tool's own files, and runs nothing.
	Targets func(c Command) []Target
}

// Target is something outside the project that a command acts on.
type Target struct {
	// Kind is what its users call it, such as "kube context".
	Kind, Name string
}

// Subcommands lists the words that may follow a program, or a program and its subcommand.
type Subcommands struct {
	After string
	Words []string
}

// Project is a kind of project, and the files that mark its directory.
type Project struct {
	Kind    string
	Markers []string
}

// Check looks at one thing that a command may need. It never runs a project's code.
type Check struct {
	Name string
	// Matters reports whether a problem is worth a warning before a command. With nil, only reports show it.
	Matters func(c Command) bool
	// Required makes it part of copsh validate, where the command has no Args.
	Required bool
	Run      func(c Command) Finding
}

// Finding is the result of a check. The zero value means that there was nothing to check.
type Finding struct {
	OK            bool
	Message, Hint string
}

// Pass returns a finding that all is well.
func Pass(message string) Finding { return Finding{OK: true, Message: message} }

// Fail returns a problem, with its remedy.
func Fail(message, hint string) Finding { return Finding{Message: message, Hint: hint} }

// Failed reports whether there is a problem.
func (f Finding) Failed() bool { return !f.OK && f.Message != "" }

// Rule diagnoses one kind of failure.
type Rule struct {
	Name string
	// On are the programs that it is for, and Verbs their subcommands, separated by spaces. Empty means any.
	On, Verbs string
	// Says is a regular expression that the output has to match. It is compiled only after such a failure.
	Says string
	// Cause and Why are for the user. In Cause, $1 stands for a group of Says, $program for the command's name,
	// and $word for the argument that the first fix changes.
	Cause, Why string
	// Guess marks a rule that assumes a typo, or trusts a suggestion in the output. Its fix is dropped if it would
	// destroy anything.
	Guess bool
	// IsUsers marks a rule that the user has written.
	IsUsers bool
	// Fix returns the fixes, the best first, or none if this is not its kind of failure after all.
	// A rule without one only names the cause, and so keeps more general rules from guessing.
	Fix func(f Failure) Lines
	// Edits takes the place of Fix where the fault is in a file. It returns the ways to mend that, the best first, or
	// none. The failed line runs again after the one that is chosen. Paths start from the step's directory.
	Edits func(f Failure) []Patch
	// Choices takes the place of Fix where only the user can decide how to go on. The first has to be harmless.
	Choices func(f Failure) []Choice
	// Explain takes the place of Cause and Fix where the cause has to be worked out. It returns "" for other failures.
	Explain func(f Failure) string
}

// Verbatim returns the Cause that is shown as a text is, for a rule that has Says. Each dollar sign is doubled, and
// parted from the next word by a group that does not exist.
func Verbatim(text string) string { return strings.ReplaceAll(text, "$", "$$${none}") }

// Patch is one way to mend a failure's files. It is offered only if all of its replacements fit.
type Patch struct {
	// Cause and Why, if set, take the place of the rule's.
	Cause, Why   string
	Replacements []edit.Replacement
}

// Lines are whole command lines.
type Lines = []string

// Shell is what rules may ask of the shell that a line failed in.
type Shell interface {
	// Get returns the value of a variable.
	Get(name string) string
	// IsCommandWord reports whether a name can be run.
	IsCommandWord(name string) bool
	// Commands returns the names that keep accepts, of those that can be run.
	Commands(keep func(name string) bool) []string
	// Subcommands returns the words that the plugins know to follow some others.
	Subcommands(after ...string) []string
	// WordCounts counts how often each word has followed some words at the start of a line of the history.
	WordCounts(after ...string) map[string]int
	// UsualDirs returns the directories with a name in which the user has run lines, the most used first.
	UsualDirs(name string) []string
	// Completion returns the source of what completes a program's arguments in the shell, or "". It is only to be read.
	Completion(program string) string
}

// Failure is a line that ended with an error.
type Failure struct {
	Command // the step that failed; its Args are nil if that is not known
	Shell   Shell
	Line    string
	Start   int // where the step's name stands in Line
	Status  int
	Output  string   // the end of what the line printed, as plain text; empty without capture
	Match   []string // the groups of the rule's Says
	// IsInEnglish is set once the translated messages in Output have been put back into English.
	IsInEnglish bool
	// PrintsSecrets is set if the line ran a command that prints secrets. Its Output is then only for the rules.
	PrintsSecrets bool
	// ModelsDiff is the model's edit that was applied just before the line ran, if there was one.
	ModelsDiff string
}

// The sources of a fix.
const (
	FromMemory = "memory"
	FromRule   = "rule"
	FromModel  = "model"
	// FromUser is the failed line itself, after the user has changed a file by hand. In the memory it marks what the
	// user did about an error.
	FromUser = "user"
)

// Fix is a whole line that, run in place of the failed one, does what was meant.
type Fix struct {
	Command  string
	Why      string
	Source   string
	Risks    risk.List
	Verified bool
	// IsUsers is set if the fix is what the user did about this error before, or comes from a rule of theirs.
	IsUsers bool
	// IsChoice is set if the fix is a [Choice], and AsksAgain is then as there.
	IsChoice, AsksAgain bool
	// Explanation is the answer that a model's fix came in.
	Explanation string
	// FromDotEnv are the entries of the project's .env that it refers to, and that the shell lacks.
	FromDotEnv map[string]string
	// Missing says which of its programs are not installed, and how to get them.
	Missing string

	// Edit is set if the fix changes files. Command then does all of it by way of copsh --apply, and AfterEdit is the
	// rest: the line to run once the files are written, or "".
	Edit      *edit.Edit
	AfterEdit string
}

// Line returns what the shell runs for a fix, after any edit has been applied.
func (f Fix) Line() string {
	if f.Edit != nil {
		return f.AfterEdit
	}
	return f.Command
}

// Prefixed returns the fix with some text before its line.
func (f Fix) Prefixed(prefix string) Fix {
	f.Command = prefix + f.Command
	if f.AfterEdit != "" {
		f.AfterEdit = prefix + f.AfterEdit
	}
	return f
}

// Title returns a fix as the menu names it: its command, or for an edit a text such as "edit a.c, then make".
func (f Fix) Title() string {
	if f.Edit == nil {
		return f.Command
	}
	title := "edit " + strings.Join(f.Edit.Names(), ", ")
	if f.AfterEdit != "" {
		title += ", then " + f.AfterEdit
	}
	return title
}

// Diff returns the fix's edit as a unified diff, or "" if it has none.
func (f Fix) Diff() string {
	if f.Edit == nil {
		return ""
	}
	const contextLines = 3
	return f.Edit.Diff(contextLines)
}

// IsUntried reports whether a fix comes from a model and has not worked yet. Such a fix only runs if the user picks it.
func (f Fix) IsUntried() bool { return f.Explanation != "" && !f.Verified }

// IsLearnt reports whether a fix is what the user was seen to do about the same error.
func (f Fix) IsLearnt() bool { return f.IsUsers && f.Source == FromMemory }

// Diagnosis is the cause of a failure, and the fixes for it, the best first.
type Diagnosis struct {
	Cause string
	Fixes []Fix
}
