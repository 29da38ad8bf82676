package agent

import (
	"path/filepath"
	"slices"
	"strings"

	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/sys/workdir"
)

const (
	instructionsName = "AGENTS.md"
	// maxInstructionBytes is for all such files together.
	maxInstructionBytes = 32 << 10
)

// Instructions returns the project's AGENTS.md files, from its top down to the job's directory, as a part of a
// briefing. They get a quarter of the budget at most. One that the model could not read by itself is passed over.
func Instructions(job Job) modelcontext.Briefing {
	files := filesFrom(job, job.Project.Dir)
	var found []modelcontext.InstructionFile
	for dir := job.Project.Dir; strings.HasPrefix(dir, job.Project.Root); dir = filepath.Dir(dir) {
		if path := findInstructions(workdir.Dir(dir)); path != "" {
			lines, _ := files.read(path)
			name, _ := filepath.Rel(job.Project.Dir, path) // both are absolute
			if text := strings.TrimSpace(strings.Join(lines, "\n")); text != "" {
				found = append(found, modelcontext.InstructionFile{Name: job.Model.Mask(name), Text: text})
			}
		}
		if dir == job.Project.Root {
			break
		}
	}
	slices.Reverse(found)
	// A token is about four bytes.
	return modelcontext.Instructions(found, min(job.Budget, maxInstructionBytes))
}

// findInstructions returns the path of a directory's AGENTS.md, in any letter case, or "".
func findInstructions(dir workdir.Dir) string {
	if dir.IsFile(instructionsName) {
		return dir.Path(instructionsName)
	}
	for _, name := range dir.List(".") {
		if strings.EqualFold(name, instructionsName) && dir.IsFile(name) {
			return dir.Path(name)
		}
	}
	return ""
}
