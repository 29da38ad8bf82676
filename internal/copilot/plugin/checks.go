package plugin

import (
	"time"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/probe"
)

// Result is what one check found.
type Result struct {
	rule.Finding
	Plugin, Check string // their names
	// State is set if the check failed. It changes when one of the plugin's manifests or lockfiles does.
	State string
}

// Checks runs the checks that want accepts, in parallel, and returns the results of those that had something to
// check. A check that has not ended by the timeout is left out, though it keeps running and may fill a cache.
func (s Set) Checks(c rule.Command, timeout time.Duration, want func(rule.Plugin, rule.Check) bool) []Result {
	var pending []chan Result
	for _, p := range s {
		for _, check := range p.Checks {
			if want(p, check) {
				done := make(chan Result, 1)
				pending = append(pending, done)
				go func() { done <- runCheck(c, p, check) }()
			}
		}
	}
	deadline := time.Now().Add(timeout)
	var results []Result
	for _, done := range pending {
		result := receive(done, deadline)
		if result.Message != "" {
			results = append(results, result)
		}
	}
	return results
}

// receive waits for a result until the deadline, and returns the zero Result if none comes.
func receive(done <-chan Result, deadline time.Time) Result {
	// A result that is ready counts even after the deadline, when the select below would choose at random.
	if len(done) > 0 {
		return <-done
	}
	select {
	case result := <-done:
		return result
	case <-time.After(time.Until(deadline)):
		return Result{}
	}
}

// runCheck runs one check. A panic becomes a failed result, since a bug in a check must not end the user's shell.
func runCheck(c rule.Command, p rule.Plugin, check rule.Check) (result Result) {
	result = Result{Plugin: p.Name, Check: check.Name}
	defer func() {
		if recover() != nil {
			result.Finding = rule.Fail("the check of "+check.Name+" has crashed", "this is a fault of copsh's")
		}
	}()
	result.Finding = check.Run(c)
	if result.Failed() {
		for _, path := range Watched(c, p) {
			result.State += path + probe.Stamp(path)
		}
	}
	return result
}

// RelevantTo returns a filter for [Set.Checks] that accepts the checks whose problems are worth a warning before c
// runs. None are if c only asks for help.
func RelevantTo(c rule.Command) func(rule.Plugin, rule.Check) bool {
	return func(_ rule.Plugin, check rule.Check) bool {
		return check.Matters != nil && !c.AsksForHelp() && check.Matters(c)
	}
}
