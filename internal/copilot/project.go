package copilot

import (
	"slices"

	"copsh/internal/copilot/plugin"
	"copsh/internal/copilot/rule"
)

// Projects are the kinds of project in one directory.
type Projects struct {
	// Dir is where they were found, which may be above the directory that was asked about.
	Dir   string
	Found []plugin.Found
}

// Detect finds the projects in a directory, or else above it in its repository.
func (c *Copilot) Detect(dir string) Projects {
	top, found := c.plugins().Detect(c.Command().In(dir))
	return Projects{Dir: top, Found: found}
}

// Validate checks the installed tools against what some projects require.
func (c *Copilot) Validate(projects Projects) []plugin.Result {
	isRequired := func(p rule.Plugin, check rule.Check) bool {
		isOfPlugin := func(found plugin.Found) bool { return found.Plugin == p.Name }
		return check.Required && slices.ContainsFunc(projects.Found, isOfPlugin)
	}
	return c.plugins().Checks(c.Command().In(projects.Dir), reportTimeout, isRequired)
}
