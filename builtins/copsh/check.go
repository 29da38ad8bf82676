package copsh

import (
	"copsh/internal/copilot"
	"copsh/internal/copilot/classify"
	"copsh/internal/sys/cmdline"
)

// verdictJSON is the output of copsh check --json.
type verdictJSON struct {
	Kind     classify.Kind `json:"kind"`
	Warnings []warningJSON `json:"warnings"`
	Risks    []string      `json:"risks"`
}

type warningJSON struct {
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

func check(env Env, args []string) int {
	flags := env.newFlags("check")
	asJSON := flags.Bool("json", false, "")
	if flags.Parse(args) != nil {
		return statusMisuse
	}
	if flags.NArg() == 0 {
		return env.misuse("check")
	}
	line := lineOf(flags.Args())
	if len(line) > cmdline.MaxLineBytes {
		return env.refuseLongLine()
	}

	verdict := env.Copilot.Check(line)
	if *asJSON {
		return env.printJSON(newVerdictJSON(verdict))
	}
	report := env.newReport()
	for _, problem := range verdict.Problems {
		report.Warn(problem.Message, problem.Hint)
	}
	for _, risk := range verdict.Risks {
		report.Fail("this "+risk.String(), "")
	}
	switch {
	case verdict.Kind == classify.Question:
		report.Note("This is a question, for the model.")
	case verdict.Kind == classify.Unsure:
		report.Note("This reads as English, so copsh would ask whether to run it.")
	case len(verdict.Problems) == 0 && len(verdict.Risks) == 0:
		report.Done("no warnings and no risks")
	}
	return env.print(report.Take())
}

func newVerdictJSON(verdict copilot.Verdict) verdictJSON {
	result := verdictJSON{Kind: verdict.Kind, Warnings: []warningJSON{}, Risks: verdict.Risks.Strings()}
	for _, problem := range verdict.Problems {
		result.Warnings = append(result.Warnings, warningJSON{Message: problem.Message, Hint: problem.Hint})
	}
	return result
}
