package copilot

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/agent"
	"copsh/internal/copilot/checkpoint"
	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

// AgentSummary is what came of a task, and how much of it can be taken back. Files are named as the user would type
// them.
type AgentSummary struct {
	agent.Summary
	// Changed are the files that have changed, as in "main.go" or "notes.md (created)".
	Changed []string
	// Unsaved are those of which there is no copy, each with the reason.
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
	point := c.beginCheckpoint("copsh agent " + job.Model.Mask(job.Task))
	// This is for a panic.
	defer point.end()
	saver := agentCheckpoint{point: point}

	isInGit := gitdir.Find(workdir.Dir(job.Project.Dir)).Top != ""
	uncovered := ""
	switch {
	case !c.loadSettings().settings.Undo:
		uncovered = "the setting undo is off"
	case !isInGit && job.Sandbox != nil:
		// Nobody is asked before a command deletes a file there.
		saver.folder = job.Sandbox.Project()
	case !isInGit:
		uncovered = "this is not a git work tree"
	}
	job.Checkpoint = saver

	summary, err := agent.Run(ctx, job)
	described := c.describeChanges(summary, point.end(), job.Project.Dir)
	if len(summary.Commands) > 0 || !described.CanUndo && len(summary.Edited) > 0 {
		described.Uncovered = uncovered
	}
	return described, err
}

func (c *Copilot) describeChanges(summary agent.Summary, result checkpoint.Result, dir string) AgentSummary {
	name := func(path string) string {
		relative, _ := filepath.Rel(dir, path) // both are absolute
		return strings.ReplaceAll(relative, "\n", `\n`)
	}
	described := AgentSummary{Summary: summary, Irreversible: result.Irreversible, CanUndo: len(result.Changed) > 0}
	var listed []string
	for _, change := range result.Changed {
		listed = append(listed, change.Path)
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
	// With undo off, or for a file that it does not save, only the agent knows of an edit.
	for _, path := range summary.Edited {
		isUnsaved := slices.ContainsFunc(result.Unsaved, func(u checkpoint.Unsaved) bool { return u.Path == path })
		if !slices.Contains(listed, path) && (isUnsaved || !described.CanUndo) {
			described.Changed = append(described.Changed, name(path))
		}
	}
	return described
}

// agentCheckpoint is an open checkpoint as an [agent.Checkpoint].
type agentCheckpoint struct {
	point *openCheckpoint
	// folder, if set, is saved in place of a git work tree.
	folder string
}

func (a agentCheckpoint) SaveWorkTree() {
	if a.folder != "" {
		a.point.saveFolder(a.folder)
		return
	}
	a.point.saveWorkTree()
}

func (a agentCheckpoint) SaveFiles(paths ...string) { a.point.saveFiles(paths...) }

func (a agentCheckpoint) NoteCommand(dir string, args []string) { a.point.noteCommandIn(dir, args) }
