package copilot

import (
	"slices"

	"copsh/internal/copilot/failures"
	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/rule"
	"copsh/internal/secret/printing"
)

// diagnosedFailure is a failure with all that is known of it offline.
type diagnosedFailure struct {
	failure   rule.Failure
	diagnosis rule.Diagnosis
	// incident is nil if the failure is not in the memory.
	incident *failures.Incident
	secrets  secrets
}

// Diagnose returns the cause and the fixes for a line that has failed elsewhere, given its status and what it printed.
// It runs nothing, and asks no model.
func (c *Copilot) Diagnose(line string, status int, output string) rule.Diagnosis {
	failure := rule.Failure{Command: c.Command(), Shell: c.ruleShell(), Line: line, Status: status, Output: output}
	failure.PrintsSecrets = c.linePrintsSecrets() || printing.Line(line)
	return c.diagnose(failure).diagnosis
}

// diagnose asks the rules and then the memory, and stores the failure there. Fixes that have been tried are left out.
func (c *Copilot) diagnose(failure rule.Failure, tried ...string) diagnosedFailure {
	d := diagnosedFailure{failure: failure, secrets: c.secretsIn(string(failure.Dir))}
	needsHelp := true
	if len(failure.Args) == 0 {
		// It is not known which command of the line failed.
		d.failure, d.diagnosis, needsHelp = repair.DiagnoseLine(failure, c.repairPlugins(), c.riskEnv(), tried...)
	} else {
		d.diagnosis = repair.Diagnose(failure, c.repairPlugins(), c.riskEnv(), tried...)
	}
	d.failure.PrintsSecrets = failure.PrintsSecrets

	if d.failure.NotFound() && c.isNeverCorrected(d.failure.Args[0]) {
		d.diagnosis = rule.Diagnosis{}
		return d
	}
	if !needsHelp || !c.Settings().UseCache || c.isPrivate() {
		return d
	}
	if failure.PrintsSecrets {
		// A cause or a fix may quote the output, so only the line is stored.
		c.recordFailure(failures.NewIncident(d.failure, d.secrets.masker), rule.Diagnosis{})
		return d
	}
	if d.diagnosis.HasChoices() {
		// What was right the last time, such as to abort, says nothing about this time.
		c.recordFailure(failures.NewIncident(d.failure, d.secrets.masker), rule.Diagnosis{Cause: d.diagnosis.Cause})
		return d
	}
	c.recall(&d, tried...)
	c.recordFailure(d.incident, d.diagnosis)
	return d
}

func (c *Copilot) recordFailure(incident *failures.Incident, diagnosis rule.Diagnosis) {
	if !c.session.readOnly {
		c.withMemory(func(m *failures.Memory) error { return m.RecordFailure(incident, diagnosis) })
	}
}

// recall adds the fix that the memory has for the same error.
func (c *Copilot) recall(d *diagnosedFailure, tried ...string) {
	d.incident = failures.NewIncident(d.failure, d.secrets.masker)
	excluded := append(slices.Clone(tried), d.failure.Line)
	c.withMemory(func(m *failures.Memory) error {
		recalled, err := m.Recall(d.incident, d.diagnosis)
		if err == nil {
			recalled.Fixes, err = withOwnFix(recalled.Fixes, *d, m)
		}
		recalled.Fixes = c.vetFixes(d.secrets, recalled.Fixes, excluded...)
		markOverwriting(recalled.Fixes, d.failure)
		d.diagnosis = recalled
		return err
	})
}

// knownFix returns a fix that saves asking a model: it has worked before, or a model has already suggested it.
func (d diagnosedFailure) knownFix() (fix rule.Fix, found bool) {
	for _, fix := range d.diagnosis.Fixes {
		if fix.Verified || fix.IsUntried() {
			return fix, true
		}
	}
	return rule.Fix{}, false
}
