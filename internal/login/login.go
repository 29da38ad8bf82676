// Package login plans the change of a user's login shell, and the way back.
package login

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"copsh/internal/fix"
)

const shellsFile = "/etc/shells"

// Account is the user's.
type Account struct {
	Name, Shell string

	here fix.Command
	path string // of the record
	record
}

// record is what an installation has changed.
type record struct {
	Before string `json:"before"`
	// Listed is the line that was added to /etc/shells, if any.
	Listed string `json:"listed"`
}

func output(here fix.Command, program string, args ...string) string {
	cmd := exec.Command(here.Path(here.Which(program)), args...)
	cmd.Env = here.Env
	text, _ := cmd.Output() // a failure prints nothing
	return strings.TrimSpace(string(text))
}

// Current looks the user up. The record of an installation is in a directory.
func Current(here fix.Command, dir string) (Account, error) {
	a := Account{here: here, path: filepath.Join(dir, "install.json")}
	entry := output(here, "getent", "passwd", strconv.Itoa(os.Getuid()))
	if runtime.GOOS == "darwin" {
		entry = output(here, "id", "-P")
	}
	const fewestFields = 7
	fields := strings.Split(entry, ":")
	if len(fields) < fewestFields {
		return a, fmt.Errorf("the system has no entry for user %d", os.Getuid())
	} else if here.Which("chsh") == "" {
		return a, errors.New("chsh is not installed; it is in the package passwd, shadow or util-linux-user")
	}
	a.Name, a.Shell = fields[0], cmp.Or(fields[len(fields)-1], "/bin/sh")
	_ = json.Unmarshal([]byte(here.Read(a.path)), &a.record) // without one, the way back is to bash
	return a, nil
}

func isCopsh(path string) bool { return strings.HasPrefix(filepath.Base(path), "copsh") }

// Previous returns the shell to go back to, which exists.
func (a Account) Previous() string {
	if !isCopsh(a.Shell) {
		return a.Shell
	}
	return a.here.FirstOf(cmp.Or(a.Before, "/bin/bash"), "/bin/bash", "/bin/sh")
}

// Step is a change, and the line that makes it.
type Step struct {
	Purpose, Line string
	undo          string
}

// Plan is some steps.
type Plan struct {
	Steps []Step

	path  string
	after *record // nil if none is to be kept
}

func (a Account) shells() []string {
	return strings.Split(strings.TrimRight(a.here.Read(shellsFile), "\n"), "\n")
}

// asRoot returns a line that gives some lines to tee, for /etc/shells.
func (a Account) asRoot(lines []string, options ...string) string {
	args := slices.Concat([]string{"tee"}, options, []string{shellsFile})
	if os.Geteuid() != 0 {
		args = slices.Insert(args, 0, fix.Either(a.here.Which("sudo") == "" && a.here.Which("doas") != "", "doas", "sudo"))
	}
	return `printf '%s\n' ` + fix.Join(lines...) + " | command " + fix.Join(args...) + " >/dev/null"
}

func (a Account) without(path string) string {
	return a.asRoot(slices.DeleteFunc(a.shells(), func(line string) bool { return line == path }))
}

func (a Account) change(path string) Step {
	return Step{Purpose: "change the login shell of " + a.Name + " from " + a.Shell, Line: "command " + fix.Join("chsh", "-s", path)}
}

// Adopt plans to make a program the login shell.
func (a Account) Adopt(path string) Plan {
	p := Plan{path: a.path, after: &record{Before: a.Previous(), Listed: a.Listed}}
	if !slices.Contains(a.shells(), path) {
		added := []string{path}
		if content := a.here.Read(shellsFile); content != "" && !strings.HasSuffix(content, "\n") {
			added = []string{"", path}
		}
		p.Steps, p.after.Listed = []Step{{"list it in " + shellsFile, a.asRoot(added, "-a"), a.without(path)}}, path
	}
	p.Steps = append(p.Steps, a.change(path))
	return p
}

// Revert plans to undo that. The shell is changed first, since chsh refuses someone whose shell is not listed. For
// that reason too, a line that another account needs stays.
func (a Account) Revert() Plan {
	p := Plan{path: a.path}
	if isCopsh(a.Shell) {
		p.Steps = []Step{a.change(a.Previous())}
	}
	shared := slices.ContainsFunc(strings.Split(a.here.Read("/etc/passwd"), "\n"), func(entry string) bool {
		return strings.HasSuffix(entry, ":"+a.Listed) && !strings.HasPrefix(entry, a.Name+":")
	})
	if a.Listed != "" && slices.Contains(a.shells(), a.Listed) && !shared {
		p.Steps = append(p.Steps, Step{Purpose: "take " + a.Listed + " out of " + shellsFile, Line: a.without(a.Listed)})
	}
	return p
}

// Run has each step's line run. If one fails, those before it are undone where they can be.
func (p Plan) Run(run func(line string) (ok bool)) error {
	// The way back is written down before it is needed.
	if p.after != nil {
		content, _ := json.Marshal(p.after) // text cannot fail
		if err := errors.Join(os.MkdirAll(filepath.Dir(p.path), 0o700), os.WriteFile(p.path, content, 0o600)); err != nil {
			return fmt.Errorf("nothing has changed, since the way back cannot be recorded: %w", err)
		}
	}
	for i, step := range p.Steps {
		if run(step.Line) {
			continue
		}
		if i == 0 || p.Steps[0].undo != "" && run(p.Steps[0].undo) {
			return fmt.Errorf("could not %s, so nothing has changed; if you lack the rights, ask whoever runs this machine", step.Purpose)
		}
		return fmt.Errorf("could not %s; copsh install --undo tidies up", step.Purpose)
	}
	if p.after == nil {
		_ = os.Remove(p.path) // there may be none
	}
	return nil
}
