package copsh

import (
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/interp"
)

func (c *Copilot) fix(sh *interp.Shell, args []string) int {
	flags := newFlags(sh, "fix")
	asJSON, status, line := flags.Bool("json", false, ""), flags.Int("status", -1, ""), flags.String("command", "", "")
	if flags.Parse(args) != nil {
		return misuse
	}
	if *line == "" || *status < 0 || flags.NArg() > 0 {
		flags.Usage()
		return misuse
	}
	if len(*line) > cmdline.MaxLineBytes {
		return tooLong(sh)
	}
	output, ok := piped(sh)
	if !ok {
		return 1
	}
	_, set := c.Settings(sh)
	diagnosis := c.diagnose(sh, rule.Failure{Command: here(sh), Shell: view{sh, set}, Line: *line, Status: *status, Output: output}).Diagnosis
	if *asJSON {
		return printJSON(sh, diagnosisJSON(diagnosis))
	}
	if len(diagnosis.Fixes) == 0 {
		sh.PrintStderr(plaintext.Safe("copsh: " + strings.TrimPrefix(diagnosis.Cause+"; no fix is known\n", "; ")))
	}
	out := ""
	for _, f := range diagnosis.Fixes {
		out += f.Command + "  # " + strings.ReplaceAll(strings.Join(append([]string{diagnosis.Cause}, f.Risks.Strings()...), "; "), "\n", " ") + "\n"
	}
	return sh.Print("copsh", plaintext.Safe(out))
}

func tooLong(sh *interp.Shell) int {
	sh.PrintStderr("copsh: the line is longer than 64 KiB\n")
	return misuse
}

func diagnosisJSON(d rule.Diagnosis) any {
	type fix struct {
		Command  string   `json:"command"`
		Why      string   `json:"why"`
		Source   string   `json:"source"`
		Risks    []string `json:"risks"`
		Verified bool     `json:"verified,omitempty"`
	}
	fixes := []fix{}
	for _, f := range d.Fixes {
		fixes = append(fixes, fix{f.Command, f.Why, f.Source, f.Risks.Strings(), f.Verified})
	}
	return struct {
		Cause string `json:"cause"`
		Fixes []fix  `json:"fixes"`
	}{d.Cause, fixes}
}
