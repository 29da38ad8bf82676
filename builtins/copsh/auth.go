package copsh

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"copsh/internal/config"
	"copsh/internal/llm"
	"copsh/internal/plaintext"
	"copsh/interp"
)

func (c *Copilot) auth(sh *interp.Shell, args []string) int {
	flags := newFlags(sh, "auth")
	removes := flags.Bool("remove", false, "")
	names, ok := parseAnywhere(flags, args, 1)
	if !ok {
		return misuse
	}
	if len(names) == 0 && !*removes && !isPiped(sh) {
		return complain(sh, c.setUp(sh, ""))
	}
	settings, _ := c.Settings(sh)
	if len(names) > 0 {
		settings.Provider = names[0]
	}
	p, err := llm.Chosen(settings, secretsOf(sh).keys)
	switch {
	case err != nil:
		// What was given may well be the key.
		err = errors.New("the provider must be one of " + llm.Names() + "; a key is typed at the hidden prompt, or piped in")
	case *removes:
		err = c.saveKey(sh, p, "")
	default:
		if err = c.askKey(sh, p); err == nil && !c.uses(sh, p) {
			c.UI(sh).Note("To use it: copsh model " + p.Name)
		}
	}
	return complain(sh, err)
}

func (c *Copilot) uses(sh *interp.Shell, p llm.Provider) bool {
	settings, _ := c.Settings(sh)
	chosen, _ := llm.Chosen(settings, secretsOf(sh).keys) // an unknown one is not p
	return chosen == p
}

// setUp walks the user from no model to one that can be asked.
func (c *Copilot) setUp(sh *interp.Shell, provider string) error {
	settings, _ := c.Settings(sh)
	p, err := c.switchProvider(sh, &settings, provider)
	switch {
	case err != nil:
	case p.KeyPage != "":
		err = c.askKey(sh, p)
	case p.Name == llm.Copilot:
		c.UI(sh).Note("Copilot uses the login of its own program: run copilot login once.")
	default:
		c.UI(sh).Note("No key is needed. If the server does want one, run copsh auth " + p.Name + ".")
	}
	if err != nil {
		return err
	}
	return c.saveModel(sh, settings)
}

func (c *Copilot) askKey(sh *interp.Shell, p llm.Provider) error {
	key, ok := piped(sh)
	if u := c.UI(sh); !isPiped(sh) {
		if p.KeyPage != "" {
			u.Note("Get a key from " + p.KeyPage + ". Separate several with commas.")
		}
		if key, ok = u.Hidden("API key for " + p.Name + " (hidden):"); !u.CanAsk() {
			return errors.New("a key can only be typed in the foreground of a terminal, or piped in")
		}
	}
	// It may come as the line of a .env.
	key = strings.TrimPrefix(strings.TrimPrefix(strings.Trim(key, "\ufeff \t\n"), "export "), p.Variable+"=")
	keys := strings.FieldsFunc(key, func(r rune) bool { return strings.ContainsRune(",\n\"'", r) })
	for i := range keys {
		keys[i] = strings.TrimSpace(keys[i])
	}
	const longest = 16 << 10
	switch key = strings.Join(slices.DeleteFunc(keys, func(k string) bool { return k == "" || k[0] == '#' }), ","); {
	case !ok:
		return errDeclined
	case key == "":
		return errors.New("no key was given, and nothing has changed")
	case len(key) > longest || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New("that is not a key: it is too long, or has a space or a character beyond ASCII; nothing has changed")
	}
	return c.saveKey(sh, p, key)
}

func (c *Copilot) saveKey(sh *interp.Shell, p llm.Provider, key string) error {
	keys, u, where := secretsOf(sh).keys, c.UI(sh), ""
	if err := c.interruptible(sh, func(ctx context.Context) (err error) {
		where, err = keys.Save(ctx, p.Name, key)
		return err
	}); err != nil {
		return err
	}
	if key == "" {
		u.Done("no key is saved for " + p.Name)
	} else {
		u.Done(fmt.Sprintf("the key for %s is saved in %s", p.Name, plaintext.Safe(sh.AbbreviateHome(where))))
	}
	if rank, source := keys.Source(p.Name, p.Variable); rank != config.Nowhere && source != where {
		u.Warn("the key in "+source+" is the one that is used", "")
	}
	return nil
}
