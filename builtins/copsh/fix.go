package copsh

import (
	"fmt"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
)

// diagnosisJSON is the output of copsh fix --json.
type diagnosisJSON struct {
	Cause string    `json:"cause"`
	Fixes []fixJSON `json:"fixes"`
	// Choices takes the place of Fixes where a person has to look first, as at the files of a conflict.
	Choices []fixJSON `json:"choices,omitempty"`
}

type fixJSON struct {
	Command  string   `json:"command"`
	Why      string   `json:"why"`
	Source   string   `json:"source"`
	Risks    []string `json:"risks"`
	Verified bool     `json:"verified,omitempty"`
	Yours    bool     `json:"yours,omitempty"`
	Diff     string   `json:"diff,omitempty"`
}

func fix(env Env, args []string) int {
	flags := env.newFlags("fix")
	asJSON := flags.Bool("json", false, "")
	status := flags.Int("status", -1, "")
	line := flags.String("command", "", "")
	if flags.Parse(args) != nil {
		return statusMisuse
	}
	if *line == "" || *status < 0 || flags.NArg() > 0 {
		return env.misuse("fix")
	}
	if len(*line) > cmdline.MaxLineBytes {
		return env.refuseLongLine()
	}
	output, err := env.readPiped(waitingForOutput)
	if err != nil {
		return env.reportError(err)
	}

	diagnosis := env.Copilot.Diagnose(*line, *status, output)
	if *asJSON {
		return env.printJSON(newDiagnosisJSON(diagnosis))
	}
	return printFixes(env, diagnosis)
}

func newDiagnosisJSON(diagnosis rule.Diagnosis) diagnosisJSON {
	result := diagnosisJSON{Cause: diagnosis.Cause, Fixes: []fixJSON{}}
	for _, f := range diagnosis.Fixes {
		result.Fixes = append(result.Fixes, fixJSON{
			Command:  f.Command,
			Why:      f.Why,
			Source:   f.Source,
			Risks:    f.Risks.Strings(),
			Verified: f.Verified,
			Yours:    f.IsUsers,
			Diff:     f.Diff(),
		})
	}
	// The caller may be a program that runs the first fix.
	if len(diagnosis.Fixes) > 0 && diagnosis.Fixes[0].AsksAgain {
		result.Choices = result.Fixes
		result.Fixes = []fixJSON{}
	}
	return result
}

// printFixes prints each fix as a line that can be pasted, with the cause and its risks in a comment.
func printFixes(env Env, diagnosis rule.Diagnosis) int {
	if len(diagnosis.Fixes) == 0 {
		message := "no fix is known"
		if diagnosis.Cause != "" {
			message = diagnosis.Cause + "; " + message
		}
		printError(env.Shell, message)
	}
	var text strings.Builder
	for _, f := range diagnosis.Fixes {
		remarks := append([]string{diagnosis.Cause}, f.Risks.Strings()...)
		comment := strings.ReplaceAll(strings.Join(remarks, "; "), "\n", " ")
		fmt.Fprintf(&text, "%s  # %s\n", f.Command, comment)
	}
	return env.print(plaintext.Safe(text.String()))
}
