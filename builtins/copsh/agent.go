package copsh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"copsh/internal/copilot"
	"copsh/internal/term"
)

func runAgent(env Env, args []string) int {
	flags := env.newFlags("agent")
	var options copilot.AgentOptions
	flags.BoolVar(&options.Yes, "yes", false, "")
	flags.BoolVar(&options.Sandbox, "sandbox", false, "")
	if flags.Parse(args) != nil {
		return statusMisuse
	}
	// The task's own words may look like flags, so flags may only follow a task that is one quoted word.
	words := flags.Args()
	isText := func(word string) bool { return word != "--yes" && word != "--sandbox" }
	if len(words) > 1 && !slices.ContainsFunc(words[1:], isText) {
		options.Yes = options.Yes || slices.Contains(words[1:], "--yes")
		options.Sandbox = options.Sandbox || slices.Contains(words[1:], "--sandbox")
		words = words[:1]
	}
	task := strings.TrimSpace(strings.Join(words, " "))
	if task == "" {
		return env.misuse("agent")
	}

	job, err := env.Copilot.AgentJob(task, options, newAgentView(env))
	if err != nil {
		return env.reportOrInterrupt(err)
	}
	var summary copilot.AgentSummary
	err = Interruptible(env.Shell, func(ctx context.Context) (err error) {
		if !env.Shell.Interactive() {
			// These would end the process while the terminal is raw.
			var stop func()
			ctx, stop = signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
		}
		summary, err = env.Copilot.RunAgent(ctx, job)
		return err
	})
	return printSummary(env, summary, err)
}

func printSummary(env Env, summary copilot.AgentSummary, err error) int {
	report := env.newReport()
	switch {
	case err == nil:
		report.Done(cmp.Or(summary.Message, "done"))
	case errors.Is(err, context.Canceled) || errors.Is(err, copilot.ErrDeclined):
		report.Fail("stopped", "")
	default:
		report.Fail(cmp.Or(summary.Message, err.Error()), "")
	}
	report.Field("Ran", cmp.Or(strings.Join(summary.Commands, "\n"), "nothing"))
	addChanges(report, summary)
	env.print(report.Take())
	if len(summary.Changed) == 0 && summary.Uncovered != "" {
		env.ui().Note("Whatever the commands changed cannot be undone, since " + summary.Uncovered + ".")
	}

	if errors.Is(err, context.Canceled) {
		return env.reportOrInterrupt(err)
	}
	if err != nil {
		return 1
	}
	return 0
}

// addChanges ends a summary with what has changed, and the way back.
func addChanges(report *term.Report, summary copilot.AgentSummary) {
	addList(report, "Changed", summary.Changed)
	addList(report, "Unsaved", summary.Unsaved)
	for _, effect := range summary.Irreversible {
		report.Field("Final", effect+" cannot be undone")
	}
	switch {
	case summary.CanUndo && summary.Uncovered != "":
		report.Field("Undo", "copsh undo, for the edits; what the commands changed cannot be undone, since "+
			summary.Uncovered)
	case summary.CanUndo:
		report.Field("Undo", "copsh undo")
	case len(summary.Changed)+len(summary.Unsaved) > 0:
		report.Field("Undo", "not possible, since "+cmp.Or(summary.Uncovered, "nothing was saved"))
	}
}

func addList(report *term.Report, name string, items []string) {
	const maxShown = 30
	if len(items) > maxShown {
		items = append(slices.Clone(items[:maxShown]), fmt.Sprintf("and %d more", len(items)-maxShown))
	}
	if len(items) > 0 {
		report.Field(name, strings.Join(items, "\n"))
	}
}
