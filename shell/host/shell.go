package host

import (
	"io/fs"
	"iter"
	"slices"
	"strings"
	"syscall"
	"time"

	"copsh/builtins/copsh"
	"copsh/internal/copilot"
	"copsh/internal/copilot/live"
	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/transcript"
	"copsh/internal/sys/cmdline"
	"copsh/interp"
	"copsh/plugins"
)

// shell is the interpreter as a [copilot.Shell]. Only Run and SharedLines need the host.
type shell struct {
	host *Host
	sh   *interp.Shell
}

// RiskEnv returns a shell as the risk judgement sees it.
func RiskEnv(sh *interp.Shell) risk.Env { return copilot.RiskEnv(shell{sh: sh}, plugins.All()) }

func (s shell) Dir() string { return s.sh.Dir(false) }

func (s shell) Umask() fs.FileMode { return fs.FileMode(s.sh.Umask()) }

func (s shell) Environ() []string { return s.sh.Environ() }

func (s shell) Variable(name string) (value string, isSet bool) {
	// The interpreter would evaluate a subscript, and a[$(command)] would run that command.
	if !interp.IsName(name) {
		return "", false
	}
	return s.sh.Lookup(name)
}

func (s shell) VariableNames() []string { return s.sh.StoredVariableNames() }

func (s shell) Resolve(word string) copilot.Meaning {
	switch {
	case !s.sh.IsCommandWord(word):
		return copilot.NotFound
	case s.sh.IsRunnable(word):
		return copilot.Runnable
	}
	return copilot.Syntax
}

func (s shell) Definition(name string) (alias, function string) {
	return s.sh.ParseOptions().Aliases[name], s.sh.FunctionSource(name)
}

func (s shell) Commands(keep func(name string) bool) []string {
	keywords := interp.Keywords()
	return s.sh.Commands(func(name string) bool { return keep(name) && !slices.Contains(keywords, name) })
}

func (s shell) History() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, entry := range s.sh.History.Entries {
			if !yield(entry.Line) {
				return
			}
		}
	}
}

func (s shell) NoteSlip(line, meant string) {
	if s.host.noteSlip != nil {
		s.host.noteSlip(line, meant)
	}
}

func (s shell) IsPrivate(line string) bool { return s.sh.IsPrivate(line) }

func (s shell) InPrivateLine() bool { return s.sh.InPrivateLine() }

func (s shell) SharedLines() (entries []transcript.Entry, lastIsLeftOut bool) {
	if s.host.board == nil {
		return s.host.session.Transcript().Entries(), false
	}
	return s.host.board.SharedEntries()
}

func (s shell) Run(request copilot.RunRequest) copilot.Outcome {
	for name, value := range request.Variables {
		s.sh.Set(name, value)
	}
	defer s.unsetUnlessExported(request.Variables)
	defer s.sh.SetLineTag(s.sh.LineTag())
	s.sh.SetLineTag(request.Ticket)

	// Such a line has no place of its own on the board, and what it prints may end up in the output of another.
	if s.host.board != nil && request.Output != copilot.ToTerminal && s.sh.IsPrivate(request.Line) {
		s.host.board.Withhold(live.ShowsPrivateLine)
	}
	switch request.Output {
	case copilot.ToReport:
		return s.runForReport(request.Line)
	case copilot.ToModel:
		return s.runForModel(request.Line)
	}
	return s.runOnTerminal(request.Line)
}

// unsetUnlessExported removes the variables that were set for one line. One that the line has exported stays.
func (s shell) unsetUnlessExported(variables map[string]string) {
	for name := range variables {
		exported := cmdline.Command{Env: s.sh.Environ()}
		if exported.Getenv(name) == "" {
			s.sh.Unset(name)
		}
	}
}

func (s shell) runOnTerminal(line string) copilot.Outcome {
	lineEnded := s.host.startLine(line)
	var outcome copilot.Outcome
	output := s.host.record(s.sh, line, func() { outcome = s.runTyped(line) })
	lineEnded(outcome.Status)
	outcome.Output = output.whole
	outcome.LastOutput = output.last
	return outcome
}

// runTyped runs a line through the handlers, and returns all of its outcome but the output.
func (s shell) runTyped(line string) copilot.Outcome {
	started := time.Now()
	marksBefore := s.sh.Marks()
	jobsBefore := slices.Clone(s.sh.Jobs())
	failed := s.sh.RunTyped(line, s.host.linesRun+1)
	s.host.linesRun += strings.Count(line, "\n") + 1

	outcome := copilot.Outcome{Status: s.sh.Status(), Took: time.Since(started), ShellEnded: s.sh.Ended()}
	outcome.PrintsSecrets = s.sh.Marks() > marksBefore
	noteJobs(&outcome, jobsBefore, s.sh.Jobs())
	// A command that head has cut short has not failed.
	const brokenPipe = 128 + int(syscall.SIGPIPE)
	if stages := s.sh.PipeStatus(); outcome.Status == 0 && len(stages) > 1 && stages[0] != brokenPipe {
		outcome.HiddenStatus = stages[0]
	}
	if failed != nil {
		step := coreStep(failed, failed.Args)
		outcome.Failed = &step
	} else {
		outcome.Failed = s.host.core(s.sh).SyntaxErrorIn(line, outcome.Status)
	}
	return outcome
}

func coreStep(step *interp.Step, args []string) copilot.Step {
	command := cmdline.Command{Args: args}
	isNestedCopsh := command.Is("copsh") && (command.Has("-c") || copsh.IsSubcommand(command.Arg(1)))
	return copilot.Step{
		Args:         args,
		Dir:          step.Dir,
		Line:         step.Line,
		Start:        step.Start,
		Status:       step.Status,
		OfferedFixes: isNestedCopsh,
	}
}
