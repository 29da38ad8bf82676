package copsh

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"copsh/internal/copilot/classify"
	"copsh/internal/copilot/plugin"
	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/risk/dryrun"
	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
	"copsh/interp"
	"copsh/interp/parse"
)

type warning struct {
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

type verdict struct {
	Kind     classify.Kind `json:"kind"`
	Warnings []warning     `json:"warnings"`
	Risks    []string      `json:"risks"`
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
	if len(line) > cmdline.MaxLineBytes {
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
	case v.Kind == classify.Question:
		r.Note("This is a question, for the model.")
	case v.Kind == classify.Unsure:
		r.Note("This reads as English, so copsh would ask whether to run it.")
	case len(v.Warnings)+len(v.Risks) == 0:
		r.Done("no warnings and no risks")
	}
	return sh.Print("copsh", r.Take())
}

func (c *Copilot) judge(sh *interp.Shell, line string) verdict {
	v := verdict{classify.Classify(line, sh.IsCommandWord), []warning{}, []string{}}
	if q, explicit := Explicit(line); explicit {
		v.Kind, line = classify.Question, q.Feeder
	} else if v.Kind == classify.Question {
		return v
	}
	if err := parse.Check(line); err != nil {
		v.Warnings = append(v.Warnings, warning{"the line is not valid: " + err.Error(), "correct it"})
	}
	_, set := c.Settings(sh)
	var commands []cmdline.Command
	commands, v.Risks = rehearse(sh, line)
	for _, command := range commands {
		found := missing(sh, set, command)
		for _, r := range set.Checks(command, reportTime, plugin.Mattering(command)) {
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
		if command.Is("source", ".") || command.Has("install", "i", "ci", "init", "new", "clone", "sync", "activate") || command.Is("kill", "pkill", "systemctl", "nvm") {
			break
		}
	}
	return v
}

// rehearse returns the first few different commands that a line would run, and the risks of all.
func rehearse(sh *interp.Shell, line string) (commands []cmdline.Command, risks []string) {
	const most = 32
	found := risk.Watch(line, Scene(sh), func(call dryrun.Call) {
		same := func(c cmdline.Command) bool { return string(c.Dir) == call.Dir && slices.Equal(c.Args, call.Args) }
		if len(commands) == most || call.Args[0] == ">" || strings.Contains(call.Args[0]+call.Dir, dryrun.Unknown) ||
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
	return commands, found.Strings()
}

// missing warns of a command that does not exist. One with a path may be made by the line itself.
func missing(sh *interp.Shell, set plugin.Set, command cmdline.Command) []warning {
	name := command.Args[0]
	if strings.Contains(name, "/") || sh.IsCommandWord(name) || command.Which(name) != "" {
		return nil
	}
	d := repair.Diagnose(rule.Failure{Command: command, Shell: view{sh, set}, Line: cmdline.Join(command.Args...), Status: 127}, set, Scene(sh))
	w := warning{name + ": command not found", d.Cause}
	if len(d.Fixes) > 0 {
		w.Hint = "did you mean " + strings.ReplaceAll(d.Fixes[0].Command, dryrun.Unknown, "…") + "?"
	}
	return []warning{w}
}
