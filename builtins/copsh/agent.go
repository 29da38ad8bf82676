package copsh

import (
	"cmp"
	"context"
	"errors"
	"os/signal"
	"strings"
	"syscall"

	"copsh/internal/copilot/agent"
	"copsh/internal/llm"
	"copsh/internal/secret"
	"copsh/internal/term"
	"copsh/interp"
)

func (c *Copilot) agent(sh *interp.Shell, args []string) int {
	// The agent's own shell would not be restricted.
	if sh.RefuseIfRestricted("copsh agent") {
		return 1
	}
	flags := newFlags(sh, "agent")
	yes := flags.Bool("yes", false, "")
	if flags.Parse(args) != nil {
		return misuse
	}
	// The task's own words may look like options, so --yes may only follow one that is quoted.
	words := flags.Args()
	if len(words) == 2 && words[1] == "--yes" {
		*yes, words = true, words[:1]
	}
	task, u := strings.TrimSpace(strings.Join(words, " ")), c.UI(sh)
	if task == "" {
		flags.Usage()
		return misuse
	} else if !*yes && !u.CanAsk() {
		return complain(sh, errors.New("with no terminal, commands cannot be approved; --yes lets the ordinary ones run"))
	}
	l, err := c.connect(sh)
	if err != nil {
		return complain(sh, err)
	} else if len(task) > l.settings.ChatTokenBudget*2 {
		return complain(sh, errors.New("the task is longer than half of chat_token_budget; put the details in a file"))
	}
	job := agent.Job{
		Task: task, Yes: *yes, Steps: l.settings.MaxAgentSteps, Budget: l.settings.ChatTokenBudget, Here: here(sh),
		Model: &agentModel{link: l}, Search: l.search(), User: newAgentView(u, func(prompt, line string) (string, error) { return c.editLine(sh, prompt, line, nil) }),
	}
	var summary agent.Summary
	err = c.interruptible(sh, func(ctx context.Context) (err error) {
		// The terminal is raw, and has to be put right.
		if !sh.Interactive() {
			var stop func()
			ctx, stop = signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
		}
		summary, err = agent.Run(ctx, job)
		return err
	})
	return c.summarise(sh, summary, err)
}

func (c *Copilot) summarise(sh *interp.Shell, s agent.Summary, err error) int {
	r := c.report(sh)
	switch {
	case err == nil:
		r.Done(cmp.Or(s.Message, "done"))
	case errors.Is(err, context.Canceled) || errors.Is(err, errDeclined):
		r.Fail("stopped", "")
	default:
		r.Fail(cmp.Or(s.Message, err.Error()), "")
	}
	r.Field("Ran", cmp.Or(strings.Join(s.Commands, "\n"), "nothing"))
	if sh.Print("copsh", r.Take()); errors.Is(err, context.Canceled) {
		return c.stopping(sh, err)
	} else if err != nil {
		return 1
	}
	return 0
}

func (l *link) search() agent.Search {
	s := agent.Search{URL: cmp.Or(l.settings.SearchURL, l.sh.Get("SEARXNG_URL")), Env: here(l.sh).Getenv}
	if key := l.sh.Get("BRAVE_API_KEY"); s.URL == "" && key != "" {
		s.URL, s.Key = agent.BraveURL, key
	}
	return s
}

// agentModel is a link as the agent uses it.
type agentModel struct{ *link }

func (m *agentModel) Ask(ctx context.Context, r llm.Request) (llm.Answer, error) {
	return m.link.Ask(ctx, r, llm.Progress{})
}

func (m *agentModel) NeedsAgreement() bool { return m.previews() }

func (m *agentModel) Agree(text string) error {
	return m.agree(text, term.Item{Text: "Send this, and each later step of this task"})
}

func (m *agentModel) Learn(dir string, variables map[string]string) {
	learnt := secretsIn(m.sh, dir)
	for name, value := range variables {
		learnt.Variable(name, value)
	}
	m.Inherit(learnt.Masker)
}

func (m *agentModel) Prepare(command string) (line string, lent map[string]string, ok bool) {
	line, ok = m.Restore(command)
	lent = m.secrets.lend(line)
	for _, name := range secret.Mentioned(line) {
		if m.StandIn("$"+name) != "" && lent[name] == "" {
			lent[name] = m.sh.Get(name)
		}
	}
	return line, lent, ok
}
