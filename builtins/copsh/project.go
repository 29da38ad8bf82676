package copsh

import (
	"slices"
	"strings"

	"copsh/internal/copilot/plugin"
	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/term"
	"copsh/interp"
)

// survey is what detect and validate share: their options, and the projects that they find.
type survey struct {
	Path     string         `json:"path"`
	Projects []plugin.Found `json:"projects"`

	asJSON bool
	set    plugin.Set
}

func (c *Copilot) survey(sh *interp.Shell, name string, args []string) (s survey, ok bool) {
	flags := newFlags(sh, name)
	flags.BoolVar(&s.asJSON, "json", false, "")
	dir := flags.String("path", ".", "")
	switch {
	case flags.Parse(args) != nil:
		return s, false
	case flags.NArg() > 0:
		flags.Usage()
		return s, false
	case !sh.IsDir(*dir):
		sh.PrintStderr("copsh: " + plaintext.Safe(*dir) + " is not a directory\n")
		return s, false
	}
	_, s.set = c.Settings(sh)
	s.Path, s.Projects = s.set.Detect(here(sh).In(*dir))
	return s, true
}

func (s survey) describe(r *term.Report) {
	for _, p := range s.Projects {
		r.Field(p.Kind, strings.Join(p.Markers, ", "))
	}
	if len(s.Projects) == 0 {
		r.Note("No project was found in " + s.Path + ".")
	}
}

func (c *Copilot) detect(sh *interp.Shell, args []string) int {
	s, ok := c.survey(sh, "detect", args)
	switch {
	case !ok:
		return misuse
	case s.asJSON:
		return printJSON(sh, s)
	}
	r := c.report(sh)
	s.describe(r)
	return sh.Print("copsh", r.Take())
}

func (c *Copilot) validate(sh *interp.Shell, args []string) int {
	s, ok := c.survey(sh, "validate", args)
	if !ok {
		return misuse
	}
	type check struct {
		Plugin string `json:"plugin"`
		Name   string `json:"name"`
		OK     bool   `json:"ok"`
		warning
	}
	result := struct {
		survey
		OK     bool    `json:"ok"`
		Checks []check `json:"checks"`
	}{s, true, []check{}}
	r := c.report(sh)
	s.describe(r)
	for _, found := range s.set.Checks(here(sh).In(s.Path), reportTime, func(p rule.Plugin, check rule.Check) bool {
		return check.Required && slices.ContainsFunc(s.Projects, func(f plugin.Found) bool { return f.Plugin == p.Name })
	}) {
		r.Check(found.OK, found.Check, found.Message, found.Hint)
		result.OK = result.OK && found.OK
		result.Checks = append(result.Checks, check{found.Plugin, found.Check, found.OK, warning{found.Message, found.Hint}})
	}
	status := 0
	if s.asJSON {
		status = printJSON(sh, result)
	} else {
		status = sh.Print("copsh", r.Take())
	}
	if !result.OK {
		return 1
	}
	return status
}
