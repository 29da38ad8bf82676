package copsh

import (
	"cmp"
	"context"
	"errors"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"copsh/internal/copilot"
	"copsh/internal/copilot/agent"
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
		return env.reportError(err)
	}
	var summary agent.Summary
	err = Interruptible(env.Shell, func(ctx context.Context) (err error) {
		if !env.Shell.Interactive() {
			// These would end the process while the terminal is raw.
			var stop func()
			ctx, stop = signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
		}
		summary, err = agent.Run(ctx, job)
		return err
	})
	return printSummary(env, summary, err)
}

func printSummary(env Env, summary agent.Summary, err error) int {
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
	env.print(report.Take())

	if errors.Is(err, context.Canceled) {
		return env.reportOrInterrupt(err)
	}
	if err != nil {
		return 1
	}
	return 0
}
