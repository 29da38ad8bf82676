package copsh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"copsh/internal/config"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/login"
	"copsh/interp"
)

func (c *Copilot) install(sh *interp.Shell, args []string) int {
	if sh.RefuseIfRestricted("copsh install") {
		return 1
	}
	flags := newFlags(sh, "install")
	undoes, yes := flags.Bool("undo", false, ""), flags.Bool("yes", false, "")
	if _, ok := parseAnywhere(flags, args, 0); !ok {
		return misuse
	}
	account, err := login.Current(here(sh), config.StateDir(sh.Get))
	if err == nil && *undoes {
		err = c.uninstall(sh, account, *yes)
	} else if err == nil {
		err = c.becomeLoginShell(sh, account, *yes)
	}
	return c.stopping(sh, err)
}

// lastingPath returns a path of this executable that will still be there at the next login. A package manager's link
// outlasts the version that it leads to.
func lastingPath(sh *interp.Shell) (string, error) {
	self, err := os.Executable()
	if err == nil && login.IsLink(self) {
		// macOS gives the path that was executed, and not where that leads.
		self, err = os.Readlink(self)
	}
	if linked := here(sh).Which("copsh"); filepath.IsAbs(linked) && sh.CompareFiles("-ef", linked, self) {
		self = linked
	}
	switch {
	case err != nil:
		return "", err
	case strings.Contains(self, "/go-build"):
		return "", errors.New("this executable is a temporary one of go run; run go install . and then copsh install")
	case strings.ContainsAny(self, ": \t\n#"):
		return "", fmt.Errorf("%q cannot be a login shell, because of the characters in its path; copy it to /usr/local/bin", self)
	}
	return self, nil
}

func (c *Copilot) becomeLoginShell(sh *interp.Shell, account login.Account, yes bool) error {
	self, err := lastingPath(sh)
	if err != nil {
		return err
	}
	u := c.UI(sh)
	if login.IsLink(account.Shell) && login.LeadsTo(account.Shell, self) {
		u.Done("copsh is already the login shell of " + account.Name + "; copsh install --undo goes back")
		return nil
	}
	err = c.checkStartup(sh)
	if err != nil {
		return err
	}
	if strings.HasPrefix(self, "/tmp/") || strings.HasPrefix(self, sh.Get("HOME")+"/") {
		u.Warn("if "+self+" is ever removed, you cannot log in", "a copy in /usr/local/bin is safer")
	}
	err = c.carryOut(sh, account.AdoptAsBash(self), yes)
	if errors.Is(err, login.ErrNoLink) {
		u.Warn(err.Error(), "under its own name it works too, but tools such as mc will not know it")
		err = nil
		if account.Shell != self {
			err = c.carryOut(sh, account.Adopt(self), yes)
		}
	}
	if err != nil {
		return err
	}
	const advice = "Try one before you close this terminal."
	u.Done("copsh is the login shell of " + account.Name + ", from the next login. " + advice)
	sh.Print("copsh", "The way back: copsh install --undo, or "+cmdline.Join("chsh", "-s", account.Previous())+"\n")
	return nil
}

// checkStartup returns an error if the user's start-up files would not let copsh come to its prompt.
func (c *Copilot) checkStartup(sh *interp.Shell) error {
	u := c.UI(sh)
	starts := []struct{ flags, kind string }{{"-lic", "a login shell"}, {"-ic", "an interactive shell"}}
	for _, start := range starts {
		files, complaints, err := c.tryStarting(sh, start.flags)
		if complaints != "" {
			u.Warn("as "+start.kind+", the start-up files say:\n"+complaints, "")
		}
		if errors.Is(err, context.Canceled) {
			return err
		}
		if err != nil {
			trace := "copsh -x" + start.flags[1:] + " true"
			return fmt.Errorf("%w. That could lock you out, so nothing has changed; %s shows where", err, trace)
		}
		var names []string
		for _, f := range files {
			names = append(names, f.Path)
		}
		u.Done("copsh starts as " + start.kind + ", reading " + cmp.Or(strings.Join(names, " and "), "no files"))
	}
	return nil
}

func (c *Copilot) uninstall(sh *interp.Shell, account login.Account, yes bool) error {
	plan := account.Revert()
	if len(plan.Steps) == 0 {
		c.UI(sh).Done("copsh is not the login shell of " + account.Name + ", and there is nothing to undo")
		return nil
	}
	err := c.carryOut(sh, plan, yes)
	if err != nil {
		return err
	}
	c.UI(sh).Done("the login shell of " + account.Name + " is " + account.Previous())
	if login.IsLink(account.Shell) {
		sh.Print("copsh", "The link "+account.Shell+" stays, since sessions that are open start their shells by it.\n")
	}
	return nil
}

// carryOut shows a plan, asks, and runs its steps on the terminal, where they may ask for a password.
func (c *Copilot) carryOut(sh *interp.Shell, plan login.Plan, yes bool) error {
	u, r := c.UI(sh), c.report(sh)
	for _, step := range plan.Steps {
		r.Field("Will", step.Purpose+"\n  "+step.Line)
	}
	switch sh.Print("copsh", r.Take()); {
	case yes:
	case !u.CanAsk():
		return errors.New("there is no terminal to ask on, so nothing has changed; --yes goes ahead")
	case u.Ask("Go ahead?", "yN") != 'y':
		return errDeclined
	}
	return plan.Run(func(line string) bool { return sh.Eval(line) == 0 })
}
