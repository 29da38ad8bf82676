package login

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"copsh/internal/sys/cmdline"
)

// Step is one change to the system. Line is the shell command that makes it, and Purpose says what it is for.
type Step struct {
	Purpose, Line string

	// undo is the command that reverses the step, or "" if there is none.
	undo string
	// harmless is set if the step needs no undoing when a later one fails.
	harmless bool
	// forLink is set if the step is needed only for the link named bash, and not to install copsh under its own name.
	forLink bool
}

// Plan is a list of steps, which can be shown to the user before it is run.
type Plan struct {
	Steps []Step

	recordFile string
	after      *record // the record to keep, or nil if it is to be removed
}

// ErrNoLink means that a plan of [Account.AdoptAsBash] failed at a step that only the link needs.
// The caller can then try [Account.Adopt].
var ErrNoLink = errors.New("copsh cannot have the name bash here")

// shells returns the lines of /etc/shells.
func (a Account) shells() []string {
	return strings.Split(strings.TrimRight(a.here.Dir.Read(a.shellsFile), "\n"), "\n")
}

// asRoot returns a command line that runs with root's rights.
func (a Account) asRoot(args ...string) string {
	switch {
	case os.Geteuid() == 0:
		return "command " + cmdline.Join(args...)
	case a.here.Which("sudo") == "" && a.here.Which("doas") != "":
		return "command doas " + cmdline.Join(args...)
	}
	return "command sudo " + cmdline.Join(args...)
}

// writeShells returns a command that writes lines to /etc/shells as root. The options are for tee, such as -a.
func (a Account) writeShells(lines []string, options ...string) string {
	tee := slices.Concat([]string{"tee"}, options, []string{a.shellsFile})
	return `printf '%s\n' ` + cmdline.Join(lines...) + " | " + a.asRoot(tee...) + " >/dev/null"
}

// unlist returns a command that rewrites /etc/shells without the paths.
func (a Account) unlist(paths ...string) string {
	kept := slices.DeleteFunc(a.shells(), func(line string) bool { return slices.Contains(paths, line) })
	return a.writeShells(kept)
}

// list returns the step that adds a path to /etc/shells, without which chsh refuses it.
func (a Account) list(path string) Step {
	added := []string{path}
	content := a.here.Dir.Read(a.shellsFile)
	if content != "" && !strings.HasSuffix(content, "\n") {
		added = []string{"", path}
	}
	return Step{Purpose: "list it in " + a.shellsFile, Line: a.writeShells(added, "-a"), undo: a.unlist(path)}
}

func (a Account) change(path string) Step {
	return Step{
		Purpose: "change the login shell of " + a.Name + " from " + a.Shell,
		Line:    "command " + cmdline.Join("chsh", "-s", path),
	}
}

// Adopt plans to make a program the login shell.
func (a Account) Adopt(path string) Plan {
	after := a.record
	after.Before = a.Previous()
	p := Plan{recordFile: a.recordFile, after: &after}
	if !slices.Contains(a.shells(), path) {
		p.Steps = append(p.Steps, a.list(path))
		if after.Listed != "" && after.Listed != path {
			after.ListedEarlier = append(slices.Clone(after.ListedEarlier), after.Listed)
		}
		after.Listed = path
	}
	p.Steps = append(p.Steps, a.change(path))
	return p
}

// AdoptAsBash plans to make the login shell a link to an executable, at [LinkFor].
func (a Account) AdoptAsBash(executable string) Plan {
	link := LinkFor(executable)
	p := a.Adopt(link)
	// Someone who may not add to /etc/shells can still have a copsh that is listed there.
	if len(p.Steps) > 1 && slices.Contains(a.shells(), executable) {
		p.Steps[0].forLink = true
	}
	steps := []Step{{
		Purpose:  "check that the link starts copsh",
		Line:     "command " + cmdline.Join(link, "--version") + " >/dev/null",
		harmless: true,
		forLink:  true,
	}}
	if !LeadsTo(link, executable) {
		steps = slices.Insert(steps, 0, a.makeLink(link, executable))
	}
	p.Steps = append(steps, p.Steps...)
	return p
}

// LeadsTo reports whether link and executable are the same file, once symbolic links are followed.
func LeadsTo(link, executable string) bool {
	linked, linkErr := os.Stat(link)
	wanted, err := os.Stat(executable)
	return linkErr == nil && err == nil && os.SameFile(linked, wanted)
}

// makeLink returns the step that creates the link, and fails if something else is in its place. It uses install and
// not mkdir, since install gives new directories their mode whatever the umask is.
func (a Account) makeLink(link, executable string) Step {
	dir := filepath.Dir(link)
	command := a.asRoot
	if mayCreate(dir) {
		command = func(args ...string) string { return "command " + cmdline.Join(args...) }
	}
	return Step{
		Purpose:  "give copsh the name bash, outside PATH, for tools that go by the login shell's name",
		Line:     command("install", "-d", "-m", "755", dir) + " && " + command("ln", "-s", executable, link),
		harmless: true,
		forLink:  true,
	}
}

// mayCreate reports whether the user may write in a directory, or else make it.
func mayCreate(dir string) bool {
	err := unix.Access(dir, unix.W_OK)
	if errors.Is(err, unix.ENOENT) && dir != filepath.Dir(dir) {
		return mayCreate(filepath.Dir(dir))
	}
	return err == nil
}

// Revert plans to undo an installation. The shell is changed first, since chsh refuses someone whose shell is not
// listed. For that reason too, a line that another account needs stays. So does the link: sessions that are open
// have it in $SHELL, and could start no more terminals without it.
func (a Account) Revert() Plan {
	p := Plan{recordFile: a.recordFile}
	if isCopsh(a.Shell) {
		p.Steps = []Step{a.change(a.Previous())}
	}
	var unused []string
	for _, path := range a.shells() {
		ours := path == a.record.Listed || slices.Contains(a.record.ListedEarlier, path)
		if ours && path != "" && !a.isAnothersShell(path) {
			unused = append(unused, path)
		}
	}
	if len(unused) > 0 {
		purpose := "take " + strings.Join(unused, " and ") + " out of " + a.shellsFile
		p.Steps = append(p.Steps, Step{Purpose: purpose, Line: a.unlist(unused...)})
	}
	return p
}

// Run passes each step's line to run, in order. If one fails, the steps before it are undone where that is possible.
func (p Plan) Run(run func(line string) (ok bool)) error {
	// Write the record first, so that --undo works even if a step fails halfway.
	err := p.writeRecord()
	if err != nil {
		return fmt.Errorf("nothing has changed, since the way back cannot be recorded: %w", err)
	}
	for i, step := range p.Steps {
		succeeded := run(step.Line)
		if succeeded {
			continue
		}
		if step.forLink {
			return fmt.Errorf("%w: could not %s", ErrNoLink, step.Purpose)
		}
		undone := undo(p.Steps[:i], run)
		if undone {
			const advice = "if you lack the rights, ask whoever runs this machine"
			return fmt.Errorf("could not %s, so nothing has changed; %s", step.Purpose, advice)
		}
		return fmt.Errorf("could not %s; copsh install --undo tidies up", step.Purpose)
	}
	if p.after == nil {
		_ = os.Remove(p.recordFile) // there may be none
	}
	return nil
}

func (p Plan) writeRecord() error {
	if p.after == nil {
		return nil
	}
	content, _ := json.Marshal(p.after) // a struct of strings always encodes
	err := os.MkdirAll(filepath.Dir(p.recordFile), 0o700)
	if err != nil {
		return err
	}
	return os.WriteFile(p.recordFile, content, 0o600)
}

// undo reverses steps that have run, the last one first, and reports whether it could reverse them all.
func undo(steps []Step, run func(line string) (ok bool)) bool {
	for _, step := range slices.Backward(steps) {
		if step.harmless {
			continue
		}
		if step.undo == "" {
			return false
		}
		succeeded := run(step.undo)
		if !succeeded {
			return false
		}
	}
	return true
}
