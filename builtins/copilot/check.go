package copilot

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/english"
	"copsh/internal/fix"
	"copsh/internal/rehearsal"
	"copsh/internal/repair"
	"copsh/internal/risk"
	"copsh/interp"
	"copsh/plugins"
)

type warning struct {
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

type verdict struct {
	Kind     english.Kind `json:"kind"`
	Warnings []warning    `json:"warnings"`
	Risks    []string     `json:"risks"`
}

func (c *Copilot) check(sh *interp.Shell, args []string) int {
	flags := newFlags(sh, "check")
	asJSON := flags.Bool("json", false, "")
	if flags.Parse(args) != nil {
		return misuse
	}
	if flags.NArg() == 0 {
		flags.Usage()
		return misuse
	}
	line := lineOf(flags.Args())
	if len(line) > fix.LongestLine {
		return tooLong(sh)
	}
	v := c.judge(sh, line)
	if *asJSON {
		return printJSON(sh, v)
	}
	r := c.report(sh)
	for _, w := range v.Warnings {
		r.Warn(w.Message, w.Hint)
	}
	for _, risk := range v.Risks {
		r.Fail("this "+risk, "")
	}
	switch {
	case v.Kind == english.Question:
		r.Note("This is a question, for the model.")
	case v.Kind == english.Unsure:
		r.Note("This reads as English, so copsh would ask whether to run it.")
	case len(v.Warnings)+len(v.Risks) == 0:
		r.Done("no warnings and no risks")
	}
	return sh.Print("copsh", r.Take())
}

func (c *Copilot) judge(sh *interp.Shell, line string) verdict {
	v := verdict{english.Classify(line, sh.Knows), []warning{}, []string{}}
	if q, explicit := Explicit(line); explicit {
		v.Kind, line = english.Question, q.Feeder
	} else if v.Kind == english.Question {
		return v
	}
	if _, err := syntax.NewParser().Parse(strings.NewReader(line), ""); err != nil {
		v.Warnings = append(v.Warnings, warning{"the line is not valid: " + err.Error(), "correct it"})
	}
	_, set := c.Settings(sh)
	var commands []fix.Command
	commands, v.Risks = rehearse(sh, line)
	for _, command := range commands {
		found := missing(sh, set, command)
		for _, r := range set.Checks(command, reportTime, plugins.Mattering(command)) {
			if r.Failed() {
				found = append(found, warning{r.Message, r.Hint})
			}
		}
		for _, w := range found {
			if !slices.Contains(v.Warnings, w) {
				v.Warnings = append(v.Warnings, w)
			}
		}
		// What such a command changes, a rehearsal cannot see.
		if command.Is("source .") || command.Has("install i ci init new clone sync activate") || command.Is("kill pkill systemctl nvm") {
			break
		}
	}
	return v
}

// rehearse returns the first few different commands that a line would run, and the risks of all.
func rehearse(sh *interp.Shell, line string) (commands []fix.Command, risks []string) {
	const most = 32
	risks = risk.Watch(line, Scene(sh), func(call rehearsal.Call) {
		same := func(c fix.Command) bool { return c.Dir == call.Dir && slices.Equal(c.Args, call.Args) }
		if len(commands) == most || call.Args[0] == ">" || strings.Contains(call.Args[0]+call.Dir, rehearsal.Unknown) ||
			slices.ContainsFunc(commands, same) {
			return
		}
		command := here(sh, call.Args...).In(call.Dir)
		call.Env.Each(func(name string, v expand.Variable) bool {
			if v.Exported {
				command.Env = append(command.Env, name+"="+v.String())
			}
			return true
		})
		commands = append(commands, command)
	})
	return commands, risks
}

// missing warns of a command that does not exist. One with a path may be made by the line itself.
func missing(sh *interp.Shell, set plugins.Set, command fix.Command) []warning {
	name := command.Args[0]
	if strings.Contains(name, "/") || sh.Knows(name) || command.Which(name) != "" {
		return nil
	}
	d := repair.Diagnose(fix.Failure{Command: command, Shell: view{sh, set}, Line: fix.Join(command.Args...), Status: 127}, set, Scene(sh))
	w := warning{name + ": command not found", d.Cause}
	if len(d.Fixes) > 0 {
		w.Hint = "did you mean " + strings.ReplaceAll(d.Fixes[0].Command, rehearsal.Unknown, "…") + "?"
	}
	return []warning{w}
}
