package copilot

import (
	"encoding/json"
	"flag"
	"io"
	"strings"

	"copsh/internal/fix"
	"copsh/internal/repair"
	"copsh/internal/ui"
	"copsh/interp"
)

// maxInput bounds what is read from a pipe.
const maxInput = 16 << 20

// piped returns what is on stdin, unless that is a terminal. It reports input that is too long.
func piped(sh *interp.Shell) (text string, ok bool) {
	if sh.UnaryTest('t', "0") || sh.Input(0).Fd() < 0 {
		return "", true
	}
	content, err := io.ReadAll(io.LimitReader(sh.Input(0), maxInput+1))
	switch {
	case err != nil:
		sh.Warn("copsh: cannot read the input: " + interp.Reason(err) + "\n")
	case len(content) > maxInput:
		sh.Warn("copsh: the input is longer than 16 MiB; pass it through tail first\n")
	default:
		return ui.Plain(content), true
	}
	return "", false
}

func (c *Copilot) fix(sh *interp.Shell, args []string) int {
	flags := flag.NewFlagSet("copsh fix", flag.ContinueOnError)
	flags.SetOutput(sh.Writer(2))
	flags.Usage = func() { sh.Warn("usage: copsh fix [--json] --status N --command LINE <output\n") }
	asJSON, status, line := flags.Bool("json", false, ""), flags.Int("status", -1, ""), flags.String("command", "", "")
	if flags.Parse(args) != nil {
		return 2
	}
	if *line == "" || *status < 0 || flags.NArg() > 0 {
		flags.Usage()
		return 2
	}
	output, ok := piped(sh)
	if !ok {
		return 1
	}
	diagnosis := fix.Diagnosis{Fixes: []fix.Fix{}}
	if f := repair.Reconstruct(*line, sh.Dir(false), output, *status, sh.Get); repair.Deserves(f) {
		diagnosis = c.diagnose(sh, f)
	}
	var out strings.Builder
	if *asJSON {
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(diagnosis); err != nil {
			return sh.Errorf("copsh: %v", err)
		}
		return sh.Print("copsh", out.String())
	}
	if len(diagnosis.Fixes) == 0 {
		sh.Warn("copsh: no fix is known\n")
	}
	for _, f := range diagnosis.Fixes {
		out.WriteString(f.Command + "  # " + strings.Join(append([]string{diagnosis.Cause}, f.Risks...), "; ") + "\n")
	}
	return sh.Print("copsh", ui.Safe(out.String()))
}
