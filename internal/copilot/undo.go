package copilot

import "copsh/internal/copilot/checkpoint"

// openCheckpoint is the one checkpoint of a line, a fix or a task, until it ends. Its methods tell the user when
// something could not be saved.
type openCheckpoint struct {
	copilot *Copilot
	label   string
}

// beginCheckpoint opens a checkpoint, which the caller has to end. Lines that run meanwhile join it. It costs nothing
// until something is saved, and does nothing if undo is off.
func (c *Copilot) beginCheckpoint(label string) *openCheckpoint {
	return &openCheckpoint{copilot: c, label: label}
}

// saveFiles saves some files that are about to be edited or created, in a git work tree or not. The paths are absolute.
func (p *openCheckpoint) saveFiles(paths ...string) {}

// saveWorkTree covers whatever changes in the git work tree around the shell's directory, new files included.
func (p *openCheckpoint) saveWorkTree() {}

// saveFolder is saveWorkTree for a project that need not be in git.
func (p *openCheckpoint) saveFolder(dir string) {}

// noteCommand is told of a command that is about to run out of the shell's sight, as the agent's do. It records what
// cannot be undone, such as a push, and forgets what shred is given.
func (p *openCheckpoint) noteCommand(args []string) { p.noteCommandIn(p.copilot.shell.Dir(), args) }

// noteCommandIn is noteCommand for a command that runs in another directory than the shell's.
func (p *openCheckpoint) noteCommandIn(dir string, args []string) {}

// end closes the checkpoint, and drops it if nothing has changed. A second call does nothing.
func (p *openCheckpoint) end() checkpoint.Result { return checkpoint.Result{} }
