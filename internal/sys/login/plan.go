package login

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"

	"golang.org/x/sys/unix"
)

// Step is a change, and the line that makes it.
type Step struct {
	Purpose, Line string

	undo string
	// harmless is set if the step needs no undoing when a later one fails.
	harmless bool
	// forLink is set if copsh under its own name can do without the step.
	forLink bool
}

// Plan is some steps.
type Plan struct {
	Steps []Step

	recordFile string
	after      *record // nil if none is to be kept
}

// ErrNoLink is in the error of a plan that failed at a step which [Account.Adopt] does not need.
var ErrNoLink = errors.New("copsh cannot have the name bash here")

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

// writeShells returns a line that gives some lines to tee, for /etc/shells.
func (a Account) writeShells(lines []string, options ...string) string {
	tee := slices.Concat([]string{"tee"}, options, []string{a.shellsFile})
	return `printf '%s\n' ` + cmdline.Join(lines...) + " | " + a.asRoot(tee...) + " >/dev/null"
}

func (a Account) unlist(paths ...string) string {
	kept := slices.DeleteFunc(a.shells(), func(line string) bool { return slices.Contains(paths, line) })
	return a.writeShells(kept)
}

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

// LeadsTo reports whether two paths are of one file.
func LeadsTo(link, executable string) bool {
	linked, linkErr := os.Stat(link)
	wanted, err := os.Stat(executable)
	return linkErr == nil && err == nil && os.SameFile(linked, wanted)
}

// makeLink replaces nothing that is there. install gives new directories their mode whatever the umask is.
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

// Run has each step's line run. If one fails, those before it are undone where they can be.
func (p Plan) Run(run func(line string) (ok bool)) error {
	// The way back is written down before it is needed.
	err := p.writeRecord()
	if err != nil {
		return fmt.Errorf("nothing has changed, since the way back cannot be recorded: %w", err)
	}
	for i, step := range p.Steps {
		switch {
		case run(step.Line):
		case step.forLink:
			return fmt.Errorf("%w: could not %s", ErrNoLink, step.Purpose)
		case undo(p.Steps[:i], run):
			const advice = "if you lack the rights, ask whoever runs this machine"
			return fmt.Errorf("could not %s, so nothing has changed; %s", step.Purpose, advice)
		default:
			return fmt.Errorf("could not %s; copsh install --undo tidies up", step.Purpose)
		}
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
	content, _ := json.Marshal(p.after) // text cannot fail
	err := os.MkdirAll(filepath.Dir(p.recordFile), 0o700)
	if err != nil {
		return err
	}
	return os.WriteFile(p.recordFile, content, 0o600)
}

// undo reports whether all of some steps that have run could be undone.
func undo(steps []Step, run func(line string) (ok bool)) bool {
	for _, step := range slices.Backward(steps) {
		if !step.harmless && (step.undo == "" || !run(step.undo)) {
			return false
		}
	}
	return true
}
