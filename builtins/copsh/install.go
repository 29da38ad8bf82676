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
	"copsh/internal/copilot"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/login"
)

func install(env Env, args []string) int {
	flags := env.newFlags("install")
	undoes := flags.Bool("undo", false, "")
	yes := flags.Bool("yes", false, "")
	if _, ok := parseAnywhere(flags, args, 0); !ok {
		return statusMisuse
	}
	account, err := login.Current(env.Copilot.Command(), config.StateDir(env.Shell.Get))
	if err != nil {
		return env.reportError(err)
	}
	if *undoes {
		return env.reportOrInterrupt(uninstall(env, account, *yes))
	}
	return env.reportOrInterrupt(becomeLoginShell(env, account, *yes))
}

// lastingPath returns a path of this executable that will still be there at the next login. A package manager's link
// is preferred, since it outlasts the version that it leads to.
func lastingPath(env Env) (string, error) {
	self, err := os.Executable()
	if err == nil && login.IsLink(self) {
		// macOS gives the path that was executed, and not where that leads.
		self, err = os.Readlink(self)
	}
	if err != nil {
		return "", err
	}
	onPath := env.Copilot.Command().Which("copsh")
	if filepath.IsAbs(onPath) && env.Shell.CompareFiles("-ef", onPath, self) {
		self = onPath
	}

	if strings.Contains(self, "/go-build") {
		return "", errors.New("this executable is a temporary one of go run; run go install . and then copsh install")
	}
	// These have a meaning in /etc/passwd or /etc/shells.
	if strings.ContainsAny(self, ": \t\n#") {
		const reason = "because of the characters in its path; copy it to /usr/local/bin"
		return "", fmt.Errorf("%q cannot be a login shell, %s", self, reason)
	}
	return self, nil
}

func becomeLoginShell(env Env, account login.Account, yes bool) error {
	self, err := lastingPath(env)
	if err != nil {
		return err
	}
	ui := env.ui()
	if login.IsLink(account.Shell) && login.LeadsTo(account.Shell, self) {
		ui.Done("copsh is already the login shell of " + account.Name + "; copsh install --undo goes back")
		return nil
	}
	if err := requireStartup(env, "-lic", "a login shell"); err != nil {
		return err
	}
	if err := requireStartup(env, "-ic", "an interactive shell"); err != nil {
		return err
	}
	if strings.HasPrefix(self, "/tmp/") || strings.HasPrefix(self, env.Shell.Get("HOME")+"/") {
		ui.Warn("if "+self+" is ever removed, you cannot log in", "a copy in /usr/local/bin is safer")
	}

	err = runPlan(env, account.AdoptAsBash(self), yes)
	if errors.Is(err, login.ErrNoLink) {
		ui.Warn(err.Error(), "under its own name it works too, but tools such as mc will not know it")
		err = nil
		if account.Shell != self {
			err = runPlan(env, account.Adopt(self), yes)
		}
	}
	if err != nil {
		return err
	}
	const advice = "Try one before you close this terminal."
	ui.Done("copsh is the login shell of " + account.Name + ", from the next login. " + advice)
	env.print("The way back: copsh install --undo, or " + cmdline.Join("chsh", "-s", account.Previous()) + "\n")
	return nil
}

// requireStartup returns an error if the user's start-up files would keep one kind of shell from its prompt.
func requireStartup(env Env, flags, kind string) error {
	trial, err := tryStarting(env, flags)
	if trial.Complaints != "" {
		env.ui().Warn("as "+kind+", the start-up files say:\n"+trial.Complaints, "")
	}
	if errors.Is(err, context.Canceled) {
		return err
	}
	if err != nil {
		trace := "copsh -x" + strings.TrimPrefix(flags, "-") + " true"
		return fmt.Errorf("%w. That could lock you out, so nothing has changed; %s shows where", err, trace)
	}
	var paths []string
	for _, file := range trial.Files {
		paths = append(paths, file.Path)
	}
	env.ui().Done("copsh starts as " + kind + ", reading " + cmp.Or(strings.Join(paths, " and "), "no files"))
	return nil
}

func uninstall(env Env, account login.Account, yes bool) error {
	plan := account.Revert()
	if len(plan.Steps) == 0 {
		env.ui().Done("copsh is not the login shell of " + account.Name + ", and there is nothing to undo")
		return nil
	}
	if err := runPlan(env, plan, yes); err != nil {
		return err
	}
	env.ui().Done("the login shell of " + account.Name + " is " + account.Previous())
	if login.IsLink(account.Shell) {
		env.print("The link " + account.Shell + " stays, since sessions that are open start their shells by it.\n")
	}
	return nil
}

// runPlan shows a plan, asks, and runs its steps on the terminal, where they may ask for a password.
func runPlan(env Env, plan login.Plan, yes bool) error {
	report := env.newReport()
	for _, step := range plan.Steps {
		report.Field("Will", step.Purpose+"\n  "+step.Line)
	}
	env.print(report.Take())

	if !yes {
		if !env.ui().CanAsk() {
			return errors.New("there is no terminal to ask on, so nothing has changed; --yes goes ahead")
		}
		if env.ui().Ask("Go ahead?", "yN") != 'y' {
			return copilot.ErrDeclined
		}
	}
	return plan.Run(func(line string) bool { return env.Shell.Eval(line) == 0 })
}
