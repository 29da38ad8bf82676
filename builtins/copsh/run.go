package copsh

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"copsh/internal/copilot/plugin"
	"copsh/internal/copilot/rule"
	"copsh/internal/term"
	"copsh/interp"
)

func (c *Copilot) run(sh *interp.Shell, args []string) int {
	flags := newFlags(sh, "run")
	if flags.Parse(args) != nil {
		return misuse
	}
	line := lineOf(flags.Args())
	if strings.TrimSpace(line) == "" {
		flags.Usage()
		return misuse
	}
	r := c.report(sh)
	r.Field("Command", line)
	c.reportChecks(sh, r, line)
	sh.Print("copsh", r.Take())

	var step *interp.Step
	streams, started := &collector{ui: c.UI(sh)}, time.Now()
	sh.WithCapturedOutput(2, streams.read, func() { step = c.runTyped(sh, line) })
	took, status := time.Since(started), sh.Status()
	stdout, stderr := streams.finish()

	if step == nil && status == interrupted && !sh.Ended() {
		c.UI(sh).FreshLine()
		// The line around this one has to end too.
		defer sh.Interrupt()
	}
	r.Verdict("Exit", strconv.Itoa(status), status == 0)
	r.Field("Time", max(took.Round(time.Millisecond), time.Millisecond).String())
	r.Panel("stdout", stdout)
	r.Panel("stderr", stderr)
	if sh.Print("copsh", r.Take()); step != nil {
		sh.SetStatus(status)
		c.mend(sh, line, c.failed(sh, step, stdout+stderr))
		return sh.Status()
	}
	return status
}

// reportChecks adds the plugins of a line's commands with all of their checks, and the problems that other
// plugins see for those commands.
func (c *Copilot) reportChecks(sh *interp.Shell, r *term.Report, line string) {
	_, set := c.Settings(sh)
	commands, _ := rehearse(sh, line)
	var owners []string
	var results []plugin.Result
	for _, command := range commands {
		owner := set.Owner(command).Name
		first := owner != "" && !slices.Contains(owners, owner)
		if first {
			owners = append(owners, owner)
		}
		matters := plugin.Mattering(command)
		for _, result := range set.Checks(command, reportTime, func(p rule.Plugin, check rule.Check) bool {
			return first && p.Name == owner || matters(p, check)
		}) {
			if c.isNews(string(command.Dir), result); !slices.Contains(results, result) {
				results = append(results, result)
			}
		}
	}
	r.Field("Plugin", cmp.Or(strings.Join(owners, ", "), "none"))
	for _, result := range results {
		r.Check(result.OK, result.Check, result.Message, result.Hint)
	}
}
