package copilot

import (
	"strings"

	"copsh/internal/fix"
	"copsh/internal/ui"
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
	if len(*line) > fix.LongestLine {
		return tooLong(sh)
	}
	output, ok := piped(sh)
	if !ok {
		return 1
	}
	_, set := c.Settings(sh)
	diagnosis := c.diagnose(sh, fix.Failure{Command: here(sh), Shell: view{sh, set}, Line: *line, Status: *status, Output: output}).Diagnosis
	if *asJSON {
		return printJSON(sh, diagnosis)
	}
	if len(diagnosis.Fixes) == 0 {
		sh.Warn(ui.Safe("copsh: " + strings.TrimPrefix(diagnosis.Cause+"; no fix is known\n", "; ")))
	}
	out := ""
	for _, f := range diagnosis.Fixes {
		out += f.Command + "  # " + strings.ReplaceAll(strings.Join(append([]string{diagnosis.Cause}, f.Risks...), "; "), "\n", " ") + "\n"
	}
	return sh.Print("copsh", ui.Safe(out))
}

func tooLong(sh *interp.Shell) int {
	sh.Warn("copsh: the line is longer than 64 KiB\n")
	return misuse
}
