package copilot

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/agent"
	"copsh/internal/copilot/checkpoint"
	"copsh/internal/copilot/edit"
	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

// AgentSummary is what came of a task, and how much of it can be taken back. Files are named as the user would type
// them.
type AgentSummary struct {
	agent.Summary
	// Changed are the files that have changed, as in "main.go" or "notes.md (created)".
	Changed []string
	// Unsaved are those of which there is no copy, each with the reason if that is known.
	Unsaved []string
	// Irreversible are the effects that are not in files, such as "git push".
	Irreversible []string
	// CanUndo is set if copsh undo has something of this task to restore.
	CanUndo bool
	// Uncovered says why the changes that commands have made are not known and cannot be undone. It is "" if they can.
	Uncovered string
}

// RunAgent does a job under one checkpoint. The error is that of [agent.Run], and the summary is valid with one too.
func (c *Copilot) RunAgent(ctx context.Context, job agent.Job) (AgentSummary, error) {
	point := c.beginCheckpoint("copsh agent " + job.Task)
	// This is for a panic.
	defer point.end()
	saver := agentCheckpoint{point: point, project: job.Project, before: map[string]fileState{}}

	isOn := c.loadSettings().settings.Undo
	isInGit := gitdir.Find(workdir.Dir(job.Project.Dir)).Top != ""
	uncovered := ""
	switch {
	case !isOn:
		uncovered = "the setting undo is off"
	case !isInGit && job.Sandbox != nil:
		// Nobody is asked before a command deletes a file there.
		saver.folder = job.Sandbox.Project()
	case !isInGit:
		uncovered = "this is not a git work tree"
	}
	job.Checkpoint = saver

	summary, err := agent.Run(ctx, job)
	edited := saver.edited()
	described := describeChanges(point.end(), edited, job.Project.Dir)
	described.Summary = summary
	if len(summary.Commands) > 0 || len(edited) > 0 && !isOn {
		described.Uncovered = uncovered
	}
	return described, err
}

// describeChanges joins what the checkpoint has seen with the agent's own edits. It does not see those if undo is off,
// or in a file that git ignores.
func describeChanges(result checkpoint.Result, edited []string, dir string) AgentSummary {
	name := func(path string) string {
		relative, _ := filepath.Rel(dir, path) // both are absolute
		return strings.ReplaceAll(relative, "\n", `\n`)
	}
	described := AgentSummary{Irreversible: result.Irreversible, CanUndo: len(result.Changed) > 0}
	for _, change := range result.Changed {
		text := name(change.Path)
		if change.IsDir {
			text += "/"
		}
		if change.Kind != checkpoint.Modified {
			text += " (" + string(change.Kind) + ")"
		}
		described.Changed = append(described.Changed, text)
	}
	for _, unsaved := range result.Unsaved {
		described.Unsaved = append(described.Unsaved, fmt.Sprintf("%s: %s", name(unsaved.Path), unsaved.Reason))
	}
	for _, path := range edited {
		if slices.ContainsFunc(result.Changed, func(c checkpoint.Change) bool { return c.Path == path }) {
			continue
		}
		described.Changed = append(described.Changed, name(path))
		isExplained := slices.ContainsFunc(result.Unsaved, func(u checkpoint.Unsaved) bool { return u.Path == path })
		if described.CanUndo && !isExplained {
			described.Unsaved = append(described.Unsaved, name(path))
		}
	}
	return described
}

// agentCheckpoint is an open checkpoint as an [agent.Checkpoint].
type agentCheckpoint struct {
	point *openCheckpoint
	// folder, if set, is saved in place of a git work tree.
	folder string

	project edit.Project
	// before has each file that was to be edited, as it was before its first edit.
	before map[string]fileState
}

// fileState tells whether a file has changed. It is zero for one that cannot be read, or does not exist.
type fileState [sha256.Size]byte

func (a agentCheckpoint) stateOf(path string) fileState {
	file, err := a.project.Read(path)
	if err != nil {
		return fileState{}
	}
	return sha256.Sum256([]byte(file.Text()))
}

// edited returns the files that have been edited, and are no longer as they were.
func (a agentCheckpoint) edited() []string {
	isAsBefore := func(path string) bool { return a.stateOf(path) == a.before[path] }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.before)), isAsBefore)
}

func (a agentCheckpoint) SaveWorkTree() {
	if a.folder != "" {
		a.point.saveFolder(a.folder)
		return
	}
	a.point.saveWorkTree(a.point.copilot.shell.Dir())
}

func (a agentCheckpoint) SaveFiles(paths ...string) {
	for _, path := range paths {
		if _, isKnown := a.before[path]; !isKnown {
			a.before[path] = a.stateOf(path)
		}
	}
	a.point.saveFiles(paths...)
}

func (a agentCheckpoint) NoteCommand(dir string, args []string) { a.point.noteCommandIn(dir, args) }
