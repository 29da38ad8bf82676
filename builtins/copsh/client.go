package copsh

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"time"

	"copsh/internal/config"
	"copsh/internal/llm"
	"copsh/internal/secret"
	"copsh/internal/term"
	"copsh/interp"
)

// link is the way to the model, for one shell at one moment.
type link struct {
	*llm.Client
	*secret.Masker
	secrets  secrets
	settings config.Settings
	c        *Copilot
	sh       *interp.Shell
}

// interruptible does something slow that Ctrl-C ends with [context.Canceled].
func (c *Copilot) interruptible(sh *interp.Shell, f func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	err := f(ctx)
	if ctx.Err() != nil {
		sh.ClearInterrupt()
		return context.Canceled
	}
	return err
}

// strictSettings returns the settings only if all are sound. With a default, text could go to a provider that the
// user did not choose.
func strictSettings(sh *interp.Shell) (config.Settings, error) {
	settings, err := config.Load(sh.Get)
	if err != nil {
		err = fmt.Errorf("nothing is sent until the settings are mended: %w", err)
	}
	return settings, err
}

// connect returns the link to the model in the settings. With no key, it offers to set one up.
func (c *Copilot) connect(sh *interp.Shell) (*link, error) {
	settings, err := strictSettings(sh)
	if err != nil {
		return nil, err
	}
	l, err := c.linkTo(sh, settings)
	if !errors.Is(err, llm.ErrNoKey) {
		return l, err
	}
	p, _ := llm.Chosen(settings, config.Keys{Env: sh.Get}) // only a known provider lacks a key
	sh.PrintStderr("No API key: run copsh auth, or export " + p.Variable + "=<key> (from " + p.KeyPage + ")\n" +
		"Or use a local model: run copsh model, or edit " + sh.AbbreviateHome(config.Path(sh.Get)) + "\n")
	if c.UI(sh).Choose([]term.Item{{Text: "Set up a model now (copsh auth)"}}) == term.Dismissed {
		return nil, errDeclined
	}
	if err := c.setUp(sh, settings.Provider); err != nil {
		return nil, err
	}
	return c.connect(sh)
}

func (c *Copilot) linkTo(sh *interp.Shell, settings config.Settings) (*link, error) {
	l := &link{secrets: secretsOf(sh), settings: settings, c: c, sh: sh}
	l.Masker = l.secrets.Masker
	if l.secrets.unread != nil {
		c.UI(sh).Warn(l.secrets.unread.Error(), "a secret in that line may not be masked")
	}
	return l, c.interruptible(sh, func(ctx context.Context) (err error) {
		l.Client, err = llm.New(ctx, settings, l.secrets.keys, here(sh), l.secrets.Masker)
		return err
	})
}

func (l *link) previews() bool { return !l.Local() && l.settings.PreviewBeforeSend && !l.c.trusts }

// agree returns nil if a text that the user did not write, or did not address to the model, may be sent.
// If more is to follow, the user is offered to agree to that too.
func (l *link) agree(text string, more ...term.Item) error {
	if !l.previews() {
		return nil
	}
	u := l.c.UI(l.sh)
	if !u.CanAsk() {
		return errors.New("nothing was sent to " + l.Host() + ", since the preview needs a terminal; to send without one, " +
			"set COPSH_PREVIEW_BEFORE_SEND=false")
	}
	r := term.NewReport(u.Coloured(), u.Keys.Width())
	r.Panel("to be sent to "+l.Host(), strings.TrimSpace(l.Mask(text)))
	u.Show(r)
	switch u.Choose(append([]term.Item{{Text: "Send"}, {Text: "Always send, with no preview"}}, more...)) {
	case term.Dismissed:
		return errDeclined
	case 2:
		l.settings.PreviewBeforeSend = false
	case 1:
		l.c.trusts = true
		if err := config.Set(l.sh.Get, "preview_before_send", "false"); err != nil {
			u.Warn(err.Error(), "this shell alone will not ask again")
		} else {
			u.Note("To be asked again: copsh config set preview_before_send true")
		}
	}
	return nil
}

// wait does something that the model or its provider may be slow to do, with a spinner unless the output is piped.
func (l *link) wait(doing string, f func(context.Context, *term.Spinner) error) error {
	var spinner *term.Spinner
	if l.sh.UnaryTest('t', "1") {
		spinner = l.c.UI(l.sh).Spin(doing + " " + l.Host() + "…")
	}
	defer spinner.Stop()
	return l.c.interruptible(l.sh, func(ctx context.Context) error { return f(ctx, spinner) })
}

// sayBusy returns what tells the user, through a spinner, of a pause before another try.
func (l *link) sayBusy(spinner *term.Spinner) func(time.Duration) {
	return func(pause time.Duration) {
		spinner.Say(l.Host() + " is busy; trying again in " + max(pause.Round(time.Second), time.Second).String() + "…")
	}
}
