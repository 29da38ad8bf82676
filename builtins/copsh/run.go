package copsh

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

func runWithReport(env Env, args []string) int {
	flags := env.newFlags("run")
	if flags.Parse(args) != nil {
		return statusMisuse
	}
	line := lineOf(flags.Args())
	if strings.TrimSpace(line) == "" {
		return env.misuse("run")
	}

	checks := env.Copilot.CheckForReport(line)
	report := env.newReport()
	report.Field("Command", line)
	report.Field("Plugin", cmp.Or(strings.Join(checks.Plugins, ", "), "none"))
	for _, result := range checks.Results {
		report.Check(result.OK, result.Check, result.Message, result.Hint)
	}
	env.print(report.Take())

	result := env.Copilot.RunForReport(line)
	entry, outcome := result.Entry, result.Outcome
	if outcome.Failed == nil && entry.Status == statusInterrupted && !outcome.ShellEnded {
		env.ui().FreshLine()
		// Ctrl-C ends the line around this one too, once the report is out.
		defer env.Shell.Interrupt()
	}
	took := max(entry.Ended.Sub(entry.Started).Round(time.Millisecond), time.Millisecond)
	report.Verdict("Exit", strconv.Itoa(entry.Status), entry.Status == 0)
	report.Field("Time", took.String())
	report.Panel("stdout", outcome.Stdout.Text())
	report.Panel("stderr", outcome.Stderr.Text())
	env.print(report.Take())

	return env.Copilot.Repair(result)
}
