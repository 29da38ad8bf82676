package copsh

import (
	"strings"

	"copsh/internal/copilot"
	"copsh/internal/copilot/plugin"
	"copsh/internal/term"
)

// projectsJSON is the output of copsh detect --json.
type projectsJSON struct {
	Path     string         `json:"path"`
	Projects []plugin.Found `json:"projects"`
}

// validationJSON is the output of copsh validate --json.
type validationJSON struct {
	Path     string         `json:"path"`
	Projects []plugin.Found `json:"projects"`
	OK       bool           `json:"ok"`
	Checks   []checkJSON    `json:"checks"`
}

type checkJSON struct {
	Plugin  string `json:"plugin"`
	Name    string `json:"name"`
	OK      bool   `json:"ok"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

// projectFlags are the flags that detect and validate share.
type projectFlags struct {
	dir    string
	asJSON bool
}

func parseProjectFlags(env Env, name string, args []string) (parsed projectFlags, ok bool) {
	flags := env.newFlags(name)
	flags.BoolVar(&parsed.asJSON, "json", false, "")
	flags.StringVar(&parsed.dir, "path", ".", "")
	if flags.Parse(args) != nil {
		return parsed, false
	}
	if flags.NArg() > 0 {
		flags.Usage()
		return parsed, false
	}
	if !env.Shell.IsDir(parsed.dir) {
		printError(env.Shell, parsed.dir+" is not a directory")
		return parsed, false
	}
	return parsed, true
}

func detect(env Env, args []string) int {
	flags, ok := parseProjectFlags(env, "detect", args)
	if !ok {
		return statusMisuse
	}
	projects := env.Copilot.Detect(flags.dir)
	if flags.asJSON {
		return env.printJSON(projectsJSON{Path: projects.Dir, Projects: projects.Found})
	}
	return env.print(projectReport(env, projects).Take())
}

func projectReport(env Env, projects copilot.Projects) *term.Report {
	report := env.newReport()
	for _, found := range projects.Found {
		report.Field(found.Kind, strings.Join(found.Markers, ", "))
	}
	if len(projects.Found) == 0 {
		report.Note("No project was found in " + projects.Dir + ".")
	}
	return report
}

func validate(env Env, args []string) int {
	flags, ok := parseProjectFlags(env, "validate", args)
	if !ok {
		return statusMisuse
	}
	projects := env.Copilot.Detect(flags.dir)
	report := projectReport(env, projects)
	validation := validationJSON{Path: projects.Dir, Projects: projects.Found, OK: true, Checks: []checkJSON{}}
	for _, result := range env.Copilot.Validate(projects) {
		report.Check(result.OK, result.Check, result.Message, result.Hint)
		validation.OK = validation.OK && result.OK
		validation.Checks = append(validation.Checks, checkJSON{
			Plugin:  result.Plugin,
			Name:    result.Check,
			OK:      result.OK,
			Message: result.Message,
			Hint:    result.Hint,
		})
	}

	var status int
	if flags.asJSON {
		status = env.printJSON(validation)
	} else {
		status = env.print(report.Take())
	}
	if !validation.OK {
		return 1
	}
	return status
}
