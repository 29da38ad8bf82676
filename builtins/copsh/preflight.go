package copsh

import (
	"time"

	"copsh/internal/copilot/plugin"
	"copsh/interp"
)

// WarningTime is the longest that a command waits for its checks. Tests raise it, so as not to depend on the clock.
var WarningTime = 80 * time.Millisecond

// reportTime is the longest that a report does.
const reportTime = 10 * time.Second

// Preflight prints the warnings that matter to a command, but none that has been shown while nothing has changed.
func (c *Copilot) Preflight(sh *interp.Shell, set plugin.Set, args []string) {
	command, started := here(sh, args...), time.Now()
	defer func() { c.line.waited += time.Since(started) }()
	for _, r := range set.Checks(command, WarningTime, plugin.Mattering(command)) {
		if c.isNews(string(command.Dir), r) {
			c.UI(sh).Warn(r.Message, r.Hint)
		}
	}
}

// isNews reports whether a result is a problem that the user has not been shown, and notes that they now have.
func (c *Copilot) isNews(dir string, r plugin.Result) bool {
	const most = 1000
	if c.warned == nil || len(c.warned) > most {
		c.warned = map[string]string{}
	}
	key, state := dir+"\x00"+r.Plugin+"\x00"+r.Check, r.Message+r.State
	before := c.warned[key]
	c.warned[key] = state
	return r.Failed() && before != state
}
