package copilot

import (
	"io/fs"
	"iter"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"

	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/copilot/plugin"
	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/transcript"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// Shell is what the core needs of the shell that it helps.
type Shell interface {
	// Dir returns the working directory.
	Dir() string
	// Umask returns the mask for the permissions of new files.
	Umask() fs.FileMode
	// Environ returns the exported variables, each as NAME=value.
	Environ() []string
	// Variable returns the value of any variable, and whether it is set.
	Variable(name string) (value string, isSet bool)
	// VariableNames returns the names of all variables.
	VariableNames() []string

	// Resolve says what a word would be at the start of a command.
	Resolve(word string) Meaning
	// Definition returns the text of the alias and of the function that have a name, or "" for either.
	Definition(name string) (alias, function string)
	// Commands returns the aliases, functions, builtins and programs whose names keep accepts.
	Commands(keep func(name string) bool) []string
	// Completion returns the complete command for a program and the functions that it uses, as source, or "".
	Completion(program string) string

	// History yields the lines of the history.
	History() iter.Seq[string]
	// NoteSlip says that a typed line was a slip of the fingers. meant is the line that was meant, or "".
	NoteSlip(line, meant string)
	// IsPrivate reports whether the history would leave a line out.
	IsPrivate(line string) bool
	// InPrivateLine reports whether the core was called by a command of such a line, in any of its subshells.
	InPrivateLine() bool
	// MarkPrintsSecrets notes that the running line prints secrets, and LinePrintsSecrets reports whether that has been
	// noted so far. Both work from any subshell of the line.
	MarkPrintsSecrets()
	LinePrintsSecrets() bool

	// SharedLines returns the entries of the transcript that a model may be told of, and whether the last line to end
	// is not among them, as a private one is not.
	SharedLines() (entries []transcript.Entry, lastIsLeftOut bool)

	// Run runs a line that the user has typed or agreed to.
	Run(RunRequest) Outcome
}

// Meaning is what a word is at the start of a command.
type Meaning int

// The meanings of a word.
const (
	NotFound Meaning = iota
	// Syntax is an alias or a keyword, which only works while a line is being read.
	Syntax
	// Runnable is a function, a builtin or a program.
	Runnable
)

// RunRequest is a line for the shell to run.
type RunRequest struct {
	Line string
	// Variables are the .env entries that a fix refers to. They are set while the line runs, and not exported.
	Variables map[string]string
	Output    Destination
	// Ticket names the line's checkpoint. The shell hands it back with each command, from whichever subshell runs that.
	Ticket string
}

// Destination is where a line's output goes.
type Destination int

// The destinations. Only a line that runs on the terminal is added to the history.
const (
	ToTerminal Destination = iota
	// ToReport collects stdout and stderr apart, for copsh run.
	ToReport
	// ToModel reads stdout as the attachment of a question, for `command | ??`.
	ToModel
)

// Outcome is how a line ended.
type Outcome struct {
	Status int
	// HiddenStatus is as in [transcript.Entry].
	HiddenStatus int
	// Took is how long the line ran, without any wait for the output of jobs that it left behind.
	Took time.Duration
	// Failed is the command that made the line fail. It is nil if none did, or if the line dealt with the failure.
	Failed *Step
	// ShellEnded is set if the line has ended the shell, as exit does.
	ShellEnded bool
	// PrintsSecrets is set if the line ran a command that prints secrets.
	PrintsSecrets bool
	// HasJobs is set if the line has left jobs behind, and reports whether any of them has yet to end. IsStopped says
	// that Ctrl-Z has made one of them.
	HasJobs   func() bool
	IsStopped bool

	// Output is all that the line printed, and LastOutput the part since its last program started. They are empty,
	// and never nil, where output is not captured.
	Output, LastOutput *transcript.Buffer
	// Stdout and Stderr are set for [ToReport].
	Stdout, Stderr *transcript.Buffer
	// Attachment is set for [ToModel], unless AttachmentError says why the output could not be read.
	Attachment      *modelcontext.Attachment
	AttachmentError error
}

// Step is one command of a line.
type Step struct {
	// Args are its expanded arguments. They are nil for a command that ran out of sight, as in a subshell.
	Args []string
	Dir  string
	// Line is the whole line, and Start the offset of the command's name in it.
	Line   string
	Start  int
	Status int
	// OfferedFixes is set if the command is another copsh, which has already offered fixes for its failure.
	OfferedFixes bool
}

// get returns the value of a variable, or "".
func (c *Copilot) get(name string) string {
	value, _ := c.shell.Variable(name)
	return value
}

func (c *Copilot) isCommandWord(word string) bool { return c.shell.Resolve(word) != NotFound }

// Command returns a command as it would run in the shell now. With no arguments it stands for the place alone.
func (c *Copilot) Command(args ...string) cmdline.Command {
	command := cmdline.Command{Args: slices.Clone(args), Dir: workdir.Dir(c.shell.Dir()), Env: c.shell.Environ()}
	// The shell searches PATH whether or not it is exported.
	if command.Getenv("PATH") == "" {
		command.Env = append(command.Env, "PATH="+c.get("PATH"))
	}
	return command
}

// riskEnv has all the plugins, since their risks hold even where the settings leave them out.
func (c *Copilot) riskEnv() risk.Env { return RiskEnv(c.shell, c.session.allPlugins()) }

// RiskEnv returns a shell as the risk judgement sees it, with what some plugins know.
func RiskEnv(shell Shell, plugins plugin.Set) risk.Env {
	variables := expand.FuncEnviron(func(name string) string {
		value, _ := shell.Variable(name)
		return value
	})
	return risk.Env{Dir: shell.Dir(), Env: variables, Exported: shell.Environ(), Definitions: shell, Tools: plugins}
}

// abbreviate writes a path in the home directory with a tilde.
func (c *Copilot) abbreviate(path string) string { return workdir.AbbreviateHome(path, c.get("HOME")) }

// ruleShell answers the questions that repair rules ask of a shell.
type ruleShell struct {
	shell   Shell
	plugins plugin.Set
}

func (r ruleShell) Get(name string) string {
	value, _ := r.shell.Variable(name)
	return value
}

func (r ruleShell) IsCommandWord(word string) bool { return r.shell.Resolve(word) != NotFound }

func (r ruleShell) Definition(name string) (alias, function string) { return r.shell.Definition(name) }

func (r ruleShell) Commands(keep func(name string) bool) []string { return r.shell.Commands(keep) }

func (r ruleShell) Completion(program string) string { return r.shell.Completion(program) }

func (r ruleShell) Subcommands(after ...string) []string { return r.plugins.Subcommands(after...) }

// WordCounts counts the words that have followed some others at the start of a line. After "git", it tells how often
// each of git's subcommands has been used.
func (r ruleShell) WordCounts(after ...string) map[string]int {
	prefix := ""
	for _, word := range after {
		prefix += word + " "
	}
	counts := map[string]int{}
	for line := range r.shell.History() {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			word, _, _ := strings.Cut(rest, " ")
			counts[word]++
		}
	}
	return counts
}
