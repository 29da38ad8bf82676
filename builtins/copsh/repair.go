package copsh

import (
	"slices"
	"strconv"
	"strings"

	"copsh/internal/config"
	"copsh/internal/copilot/failures"
	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/rule"
	"copsh/internal/llm"
	"copsh/internal/term"
	"copsh/interp"
)

// mending is the loop that follows a line's failure.
type mending struct {
	*Copilot
	sh    *interp.Shell
	tried []string
	// failures are the one that the model is asked about, and those of its fixes since.
	failures  []diagnosed
	consulted bool // the model has answered
	// status is that of the last asking.
	status int
}

// diagnosed is a failure with what is known of it offline.
type diagnosed struct {
	rule.Failure
	rule.Diagnosis
	incident *failures.Incident // nil if it is not remembered
	secrets  secrets
}

// mend offers fixes for a line's failure, if it has had one.
func (c *Copilot) mend(sh *interp.Shell, line string, f *rule.Failure) {
	(&mending{Copilot: c, sh: sh, tried: []string{line}}).loop(f)
}

func (m *mending) loop(f *rule.Failure) {
	for f != nil && !m.line.declined {
		settings, _ := m.Settings(m.sh)
		if !settings.Assist {
			return
		}
		u := m.UI(m.sh)
		if u.FreshLine(); len(m.tried) > settings.MaxFixAttempts {
			u.Fail("exit "+strconv.Itoa(f.Status), "no more fixes are offered after "+strconv.Itoa(settings.MaxFixAttempts))
			return
		}
		d := m.diagnose(m.sh, *f, m.tried...)
		m.failures = append(m.failures, d)
		f = m.attempt(m.offer(d, settings), "")
	}
}

// attempt runs a fix for the latest failure, if one was chosen, and returns its own failure. Its prefix is not
// remembered with it.
func (m *mending) attempt(chosen rule.Fix, prefix string) *rule.Failure {
	if chosen.Command == "" {
		return nil
	}
	m.tried = append(m.tried, strings.TrimLeft(chosen.Command, " "))
	run := chosen
	// A fix is as private as the line that it is made from, and the history goes by the same space.
	if m.line.private && strings.HasPrefix(m.tried[0], " ") {
		run.Command = " " + strings.TrimLeft(run.Command, " ")
	}
	f := m.runFix(m.sh, run)
	worked := m.sh.Status() == 0
	if worked && !m.sh.Ended() {
		m.UI(m.sh).FreshLine()
		m.UI(m.sh).Done("fixed")
	}
	// A model's fix was verified against the first failure. One that the user stopped has shown nothing.
	chosen.Command = strings.TrimPrefix(chosen.Command, prefix)
	mended := m.failures[len(m.failures)-1]
	if chosen.Source == rule.FromModel {
		mended = m.failures[0]
	} else if chosen.Explanation == "" {
		m.failures = nil
	}
	if mended.incident != nil && (f != nil || worked) {
		m.withMemory(m.sh, func(known *failures.Memory) error { return known.Tried(mended.incident, chosen, worked) })
	}
	return f
}

// diagnose finds the fixes for a failure, and its step if that is not known, and remembers it.
func (c *Copilot) diagnose(sh *interp.Shell, f rule.Failure, tried ...string) diagnosed {
	settings, set := c.Settings(sh)
	d, deserved := diagnosed{Failure: f, secrets: secretsIn(sh, string(f.Dir))}, true
	if len(f.Args) == 0 {
		d.Failure, d.Diagnosis, deserved = repair.Investigate(f, set, Scene(sh), tried...)
	} else {
		d.Diagnosis = repair.Diagnose(f, set, Scene(sh), tried...)
	}
	if d.NotFound() && c.isSpared(sh, d.Args[0]) {
		d.Diagnosis = rule.Diagnosis{Fixes: []rule.Fix{}}
	} else if deserved && settings.UseCache && !c.line.private {
		c.recall(sh, &d, tried...)
		c.withMemory(sh, func(m *failures.Memory) error { return m.Note(d.incident, d.Diagnosis) })
	}
	return d
}

// recall adds what the memory knows of a failure.
func (c *Copilot) recall(sh *interp.Shell, d *diagnosed, tried ...string) {
	d.incident = failures.Recognise(d.Failure, d.secrets.Mask)
	c.withMemory(sh, func(m *failures.Memory) (err error) {
		d.Diagnosis, err = m.Recall(d.incident, d.Diagnosis)
		d.Fixes = d.secrets.vet(d.Fixes, append(slices.Clip(tried), d.Line)...)
		return err
	})
}

// known returns the fix that makes a failure a known one: it has worked, or a model has already been asked.
func (d diagnosed) known() (f rule.Fix, found bool) {
	if i := slices.IndexFunc(d.Fixes, func(f rule.Fix) bool { return f.Verified || f.IsUntried() }); i >= 0 {
		return d.Fixes[i], true
	}
	return f, false
}

// offer shows the menu for the latest failure, and returns the fix to run next, or one with no command.
func (m *mending) offer(d diagnosed, settings config.Settings) rule.Fix {
	u, changes := m.UI(m.sh), m.changes(m.sh, d.Failure)
	if len(d.Fixes)+len(d.Cause)+len(changes) == 0 && u.Keys == nil {
		return rule.Fix{}
	}
	if u.Fail("exit "+strconv.Itoa(d.Status), d.Cause); len(changes) > 0 {
		u.Note("  since it last passed here: " + strings.Join(changes, "; "))
	}
	// Once the user has asked the model, it is told how its fix went.
	_, known := d.known()
	consults := m.consulted && len(m.failures) > 1 || settings.AutoExplain && !known && hasModel(settings, d.secrets)
	if settings.AutoExecute && u.Keys != nil && len(d.Fixes) > 0 && len(d.Fixes[0].Risks) == 0 && !d.Fixes[0].IsUntried() && !m.consulted {
		u.Echo(d.Fixes[0].Command)
		return d.Fixes[0]
	}
	if !consults || !u.CanAsk() {
		chosen, other := m.choose(m.sh, d.Fixes, askItem(settings, d.secrets, "to explain and fix"))
		if !other {
			return chosen
		}
		d.Fixes = nil
	}
	chosen, _ := m.choose(m.sh, repair.Vet(append(m.explained(), d.Fixes...), Scene(m.sh)))
	return chosen
}

func askItem(settings config.Settings, s secrets, purpose string) term.Item {
	p, _ := llm.Chosen(settings, s.keys) // choosing the item shows the error
	return term.Item{Text: "Ask " + p.Title + " " + purpose}
}

// hasModel reports whether asking would not have to start with setting a model up.
func hasModel(settings config.Settings, s secrets) bool {
	p, err := llm.Chosen(settings, s.keys)
	rank, _ := s.keys.Source(p.Name, p.Variable)
	return err == nil && (p.KeyPage == "" || rank != config.Nowhere)
}
