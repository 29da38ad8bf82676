package copsh

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"copsh/internal/config"
	"copsh/internal/llm"
	"copsh/internal/plaintext"
	"copsh/internal/sys/web"
	"copsh/internal/term"
	"copsh/interp"
)

func (c *Copilot) model(sh *interp.Shell, args []string) int {
	flags := newFlags(sh, "model")
	lists := flags.Bool("list", false, "")
	names, ok := parseAnywhere(flags, args, 2)
	if !ok {
		return misuse
	}
	settings, err := strictSettings(sh)
	if err != nil {
		return complain(sh, err)
	}
	settings, chosen, err := c.pickModel(sh, settings, names, *lists)
	if chosen {
		err = c.saveModel(sh, settings)
	}
	return complain(sh, err)
}

// pickModel returns settings with the provider and the model that are named, or that the user picks. Where none is
// named and nobody can pick, it prints the provider's models.
func (c *Copilot) pickModel(sh *interp.Shell, s config.Settings, names []string, lists bool) (_ config.Settings, chosen bool, err error) {
	canPick := c.showsMenus(sh) && !isPiped(sh) && !lists
	provider, model := append(names, "")[0], append(names, "", "")[1]
	if _, unknown := llm.Named(provider); len(names) == 1 && unknown != nil && !lists || len(names) == 0 && !canPick {
		current, _ := llm.Chosen(s, secretsOf(sh).keys) // switchProvider reports it
		provider, model = cmp.Or(current.Name, s.Provider), provider
	}
	p, err := c.switchProvider(sh, &s, provider)
	if s.Model = cmp.Or(model, s.Model); err != nil || !lists && (model != "" || len(names) == 1 && !canPick) {
		return s, err == nil, err
	}
	models, err := c.models(sh, s, p)
	if err != nil {
		return s, false, err
	}
	labels, at := labelled(models), slices.IndexFunc(models, func(m llm.Model) bool { return m.ID == cmp.Or(s.Model, p.Model) })
	if !canPick {
		sh.Print("copsh", plaintext.Safe(strings.Join(labels, "\n"))+"\n")
		return s, false, nil
	}
	if at = c.UI(sh).Pick("Model:", labels, at); at == term.Dismissed {
		return s, false, errDeclined
	}
	s.Model = models[at].ID
	return s, true, nil
}

func labelled(models []llm.Model) (labels []string) {
	for _, m := range models {
		switch {
		case m.Free:
			m.ID += "  (free)"
		case m.Remote:
			m.ID += "  (cloud)"
		}
		labels = append(labels, m.ID)
	}
	return labels
}

// models returns the live list, sorted. It first asks for a key that is missing.
func (c *Copilot) models(sh *interp.Shell, s config.Settings, p llm.Provider) (models []llm.Model, err error) {
	l, err := c.linkTo(sh, s)
	if errors.Is(err, llm.ErrNoKey) {
		if !c.showsMenus(sh) || isPiped(sh) {
			return nil, errors.New("no API key; run copsh auth " + p.Name + ", or export " + p.Variable)
		}
		if err = c.askKey(sh, p); err == nil {
			l, err = c.linkTo(sh, s)
		}
	}
	if err == nil {
		err = l.wait("Listing the models of", func(ctx context.Context, spinner *term.Spinner) (err error) {
			models, err = l.Models(ctx, llm.Progress{Waiting: l.sayBusy(spinner)})
			return err
		})
	}
	if err == nil && len(models) == 0 {
		err = errors.New(l.Host() + " lists no models; to name one, run copsh model " + p.Name + " MODEL")
	}
	slices.SortFunc(models, func(a, b llm.Model) int { return strings.Compare(a.ID, b.ID) })
	return models, err
}

// switchProvider changes settings to a provider, which the user picks if it is not named. Another provider's model and
// address are dropped, or the new key would go to the old host.
func (c *Copilot) switchProvider(sh *interp.Shell, s *config.Settings, name string) (p llm.Provider, err error) {
	u, keys := c.UI(sh), secretsOf(sh).keys
	current, _ := llm.Chosen(*s, keys) // an unknown one is being replaced
	if name == "" {
		var labels []string
		for _, p := range llm.Providers {
			label := p.Name
			if rank, source := keys.Source(p.Name, p.Variable); rank != config.Nowhere {
				label += "  (key in " + sh.AbbreviateHome(source) + ")"
			}
			labels = append(labels, label)
		}
		at := u.Pick("Provider:", labels, slices.Index(llm.Providers, current))
		if at == term.Dismissed {
			return p, errDeclined
		}
		name = llm.Providers[at].Name
	}
	if p, err = llm.Named(name); err != nil {
		return p, err
	}
	if s.Provider = p.Name; p != current {
		s.Model, s.BaseURL = "", sh.Get(config.Variable("base_url"))
	}
	if p.Name == llm.Compatible && s.BaseURL == "" {
		if s.BaseURL, _ = u.Line("The server's address, such as http://localhost:8080/v1:"); !web.IsAddress(s.BaseURL) {
			return p, errors.New("this provider needs the server's address: copsh config set provider " + p.Name + "; copsh config set base_url URL")
		}
	}
	return p, nil
}

// saveModel writes the provider, its address and the model. An address from the environment stays there.
func (c *Copilot) saveModel(sh *interp.Shell, s config.Settings) error {
	saved := config.Saved(sh.Get)
	if p, _ := llm.Chosen(saved, secretsOf(sh).keys); p.Name != s.Provider {
		saved.BaseURL = ""
	}
	if s.BaseURL != sh.Get(config.Variable("base_url")) {
		saved.BaseURL = s.BaseURL
	}
	// The old address goes first, so that no failure leaves it to the new provider.
	err := config.Set(sh.Get, "base_url", saved.BaseURL)
	for _, entry := range [][2]string{{"model", s.Model}, {"provider", s.Provider}} {
		if err == nil {
			err = c.change(sh, entry[0], entry[1])
		}
	}
	if err == nil {
		c.UI(sh).Done("using " + strings.TrimSuffix(s.Provider+", "+s.Model, ", "))
	}
	return err
}
