package copilot

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"copsh/internal/config"
	"copsh/internal/copilot/checkpoint"
	"copsh/internal/copilot/checkpoint/effect"
)

// This file opens and ends the checkpoint of an edit, a fix or a task. undoline.go does so for a typed line.

// maxLabelRunes is how much of a line is kept as the name of its checkpoint.
const maxLabelRunes = 200

// checkpoints is what a session has open.
type checkpoints struct {
	// open is the innermost checkpoint that this session has begun and not ended.
	open *openCheckpoint
	// joined is that of a line which another session runs, of which this one runs a subshell.
	joined *openCheckpoint
	// unfinished are those of earlier lines whose jobs were still running.
	unfinished []*openCheckpoint
	isTidy     bool
}

// openCheckpoint is the one checkpoint of a line, a fix or a task, until it ends. Its methods tell the user when
// something could not be saved.
type openCheckpoint struct {
	copilot  *Copilot
	recorder *checkpoint.Recorder
	// ticket names it to the subshells of its lines.
	ticket string
	outer  *openCheckpoint
	// isBorrowed is set if the recorder is the outer one's, which is going to finish it.
	isBorrowed bool
	hasEnded   bool
	// failure is why something could not be saved, until the user is told.
	failure error
	// written has the files that redirections have opened since the last program, which a loop opens again and again.
	written map[redirection]bool
	// isAtWork says that the line's latest program is one that loses files.
	isAtWork bool
	// hasJobs reports whether jobs of its line are still running. It is nil if there never were any.
	hasJobs func() bool
}

// ticket is all that another process needs to save files in a checkpoint.
type ticket struct {
	stateDir, id string
	isTask       bool
	label        string // not yet masked, and "" for a private line
}

// The parts of a ticket are joined by a byte that none of them can hold.
const ticketSeparator = "\x00"

func (t ticket) String() string {
	kind := "line"
	if t.isTask {
		kind = "task"
	}
	return strings.Join([]string{t.stateDir, t.id, kind, t.label}, ticketSeparator)
}

func parseTicket(text string) ticket {
	parts := strings.SplitN(text, ticketSeparator, 4)
	if len(parts) < 4 {
		return ticket{}
	}
	return ticket{stateDir: parts[0], id: parts[1], isTask: parts[2] == "task", label: parts[3]}
}

func (c *Copilot) checkpointStore() checkpoint.Store {
	stateDir, _ := filepath.Abs(config.StateDir(c.get)) // without a directory, nothing can be saved in any case
	return checkpoint.Store{StateDir: stateDir, Environ: c.shell.Environ}
}

func (c *Copilot) checkpointFor(t ticket) *openCheckpoint {
	p := &openCheckpoint{copilot: c, ticket: t.String()}
	label := func() string {
		if t.label == "" || p.copilot.shell.IsPrivate(t.label) {
			return "(a private line)"
		}
		return p.copilot.labelFor(t.label)
	}
	store := checkpoint.Store{StateDir: t.stateDir, Environ: func() []string { return p.copilot.shell.Environ() }}
	p.recorder = &checkpoint.Recorder{Store: store, ID: t.id, Label: label, IsTask: t.isTask}
	return p
}

// labelFor returns the name of a line's checkpoint.
func (c *Copilot) labelFor(line string) string {
	masked := []rune(strings.Join(strings.Fields(c.Mask(line)), " "))
	return cmp.Or(string(masked[:min(len(masked), maxLabelRunes)]), "(a blank line)")
}

// UnlabelCheckpoints takes a line that has been deleted from the history out of the names of its checkpoints. They can
// still be undone.
func (c *Copilot) UnlabelCheckpoints(line string) error {
	return c.checkpointStore().Relabel(c.labelFor(line), "(a deleted line)")
}

// beginCheckpoint opens a checkpoint, which the caller has to end. Lines that run meanwhile join it. It costs nothing
// until something is saved, and does nothing if undo is off. Inside another fix or task, it is a part of that one.
func (c *Copilot) beginCheckpoint(label string) *openCheckpoint { return c.openCheckpoint(label, true) }

func (c *Copilot) openCheckpoint(label string, isTask bool) *openCheckpoint {
	all := &c.session.checkpoints
	outer := all.open
	// Each edit of a chat gets a checkpoint of its own, though `copsh chat` is one typed line.
	if outer != nil && (outer.recorder.IsTask || !isTask) {
		all.open = &openCheckpoint{copilot: c, recorder: outer.recorder, ticket: outer.ticket, isBorrowed: true}
	} else {
		c.finishJobs()
		if c.isPrivate() {
			label = ""
		}
		stateDir := c.checkpointStore().StateDir
		all.open = c.checkpointFor(ticket{stateDir: stateDir, id: checkpoint.NewID(), isTask: isTask, label: label})
	}
	all.open.outer = outer
	return all.open
}

// saveFiles saves some files that are about to be edited or created, in a git work tree or not.
func (p *openCheckpoint) saveFiles(paths ...string) {
	var edit checkpoint.Command
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = p.copilot.shell.Dir() + "/" + path
		}
		edit.Targets = append(edit.Targets, checkpoint.Target{Path: path, FollowsLinks: true, Anywhere: true})
	}
	p.saveNow(edit)
}

// saveWorkTree covers whatever changes in the git work tree around a directory, new files included.
func (p *openCheckpoint) saveWorkTree(dir string) {
	tree := checkpoint.Target{Path: dir + "/", WholeTree: true, Recursive: true}
	p.saveNow(checkpoint.Command{Targets: []checkpoint.Target{tree}})
}

// saveFolder is saveWorkTree for a project that need not be in git.
func (p *openCheckpoint) saveFolder(dir string) {
	folder := checkpoint.Target{Path: dir + "/", Recursive: true, Anywhere: true}
	p.saveNow(checkpoint.Command{Targets: []checkpoint.Target{folder}})
}

// noteCommandIn is told of a command that is about to run out of the shell's sight, as the agent's do. It records what
// cannot be undone, such as a push, and forgets what shred is given.
func (p *openCheckpoint) noteCommandIn(dir string, args []string) {
	command := effect.Of(args, dir, p.copilot.shell.Environ)
	command.Targets = nil
	p.saveNow(command)
}

// saveNow saves what a command may lose, and tells the user at once if that fails.
func (p *openCheckpoint) saveNow(command checkpoint.Command) {
	p.recorder.Refresh()
	p.save(command)
	p.recorder.Refresh()
	p.reportFailure()
}

func (p *openCheckpoint) save(command checkpoint.Command) {
	if command.IsEmpty() || p.hasEnded {
		return
	}
	// There may be copies from a time when undo was on.
	if len(command.Shreds) > 0 {
		if err := p.recorder.Store.Forget(command.Shreds); err != nil {
			p.copilot.warn("copsh may still have a copy: "+describeFailure(err), "copsh undo --clear removes all")
		}
	}
	if p.copilot.loadSettings().settings.Undo {
		p.failure = cmp.Or(p.failure, p.recorder.Save(command))
	}
}

// end closes the checkpoint, and drops it if nothing has changed. A second call does nothing.
func (p *openCheckpoint) end() checkpoint.Result {
	if p.hasEnded {
		return checkpoint.Result{}
	}
	p.hasEnded = true
	p.copilot.session.checkpoints.open = p.outer
	if p.isBorrowed {
		p.reportFailure()
		return p.recorder.SoFar()
	}
	result, _ := p.finish(checkpoint.Ending{})
	return result
}

// finish finishes the checkpoint, and tells the user what is worth knowing.
func (p *openCheckpoint) finish(ending checkpoint.Ending) (result checkpoint.Result, isOpen bool) {
	result, isOpen, err := p.recorder.Finish(ending)
	p.failure = cmp.Or(p.failure, err)
	p.copilot.reportSaved(result, p.recorder.IsTask)
	p.reportFailure()
	return result, isOpen
}

// Checkpoints returns the latest checkpoints, up to some number, the latest first. ticket is that of the line that
// asks, if it is a typed one, and outputs are the files that it prints to.
func (c *Copilot) Checkpoints(limit int, ticket string, outputs []os.FileInfo) ([]checkpoint.Checkpoint, error) {
	return c.checkpointStore().List(checkpoint.Caller{ID: parseTicket(ticket).id, Outputs: outputs}, limit)
}

// PlanUndo says what undoing a checkpoint would do. The caller has to close the plan.
func (c *Copilot) PlanUndo(chosen checkpoint.Checkpoint) (*checkpoint.Plan, error) {
	return c.checkpointStore().Plan(chosen)
}

// ClearCheckpoints forgets every checkpoint.
func (c *Copilot) ClearCheckpoints() error { return c.checkpointStore().Clear() }
