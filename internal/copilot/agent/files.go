package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/copilot/edit"
	"copsh/internal/secret"
)

// projectFiles is the project as the model may reach it from one directory. The agent reads and writes files in its
// own process, so whatever keeps a file from the model has to be checked here.
type projectFiles struct {
	job     Job
	project edit.Project
}

func filesFrom(job Job, dir string) projectFiles {
	project := job.Project.In(dir)
	project.FindStandIn = job.Model.FindStandIn
	return projectFiles{job: job, project: project}
}

// expandHome takes ~/ as a shell would, so that no folder named ~ is made.
func (f projectFiles) expandHome(name string) string {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		return f.job.Here.Getenv("HOME") + "/" + rest
	}
	return name
}

// resolve returns the absolute path of a file that the model may know of, with its links followed. It need not exist.
func (f projectFiles) resolve(name string) (string, error) {
	path, err := f.project.Resolve(name)
	if err != nil {
		return "", err
	}
	// A folder such as .config above the project says nothing of the project's own files.
	inProject := strings.TrimPrefix(path, f.project.Root)
	if secret.IsCredentialsFile(name) || secret.IsCredentialsFile(path) || secret.IsSecretFile(inProject) {
		return "", fmt.Errorf("%s may hold secrets, so it is left to the user", name)
	}
	if f.job.Sandbox != nil && f.job.Sandbox.Hides(path) {
		return "", fmt.Errorf("%s is out of reach in the sandbox", name)
	}
	return path, nil
}

// read returns the masked lines of a file.
func (f projectFiles) read(name string) ([]string, error) {
	path, err := f.resolve(name)
	if err != nil {
		return nil, err
	}
	file, err := f.project.Read(name)
	if err != nil {
		return nil, err
	}
	if file.Path != path {
		return nil, fmt.Errorf("%s was replaced while it was being read", name)
	}
	// The file's folder may have a .env that the shell has not seen.
	f.job.Model.AddSecrets(filepath.Dir(path), nil)
	if holdsPrivateKey(file.Text()) {
		return nil, fmt.Errorf("%s holds a private key, so it is left to the user", name)
	}
	return modelcontext.Builder{Masker: f.job.Model}.MaskedLines(file.Text()), nil
}

// holdsPrivateKey reports whether a text has a key, on lines of its own or in a string. Code that only names the first
// line of one does not count.
func holdsPrivateKey(text string) bool {
	const title = "PRIVATE KEY"
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		isTitle := strings.HasPrefix(line, "----") && strings.Contains(line, "BEGIN") && strings.Contains(line, title)
		if isTitle || strings.HasPrefix(line, "PuTTY-User-Key-File-") {
			return true
		}
	}
	// Masking takes a key's title away with the key.
	titles := strings.Count(text, title)
	return titles > 0 && strings.Count(new(secret.Masker).Mask(text), title) < titles
}

// plan works out the change that an edit or a write action asks for.
func (f projectFiles) plan(next action) (*edit.Edit, error) {
	name := f.expandHome(next.Path)
	// Whether an old text is found would tell the model of a file that it may not read. Reading also has the masker
	// learn the names that stand for the file's secrets.
	if _, err := f.read(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	change, err := f.editFor(name, next)
	if err != nil {
		return nil, err
	}
	// A link may have been changed meanwhile.
	path, err := f.resolve(change.Paths()[0])
	if err != nil {
		return nil, err
	}
	if f.job.Sandbox != nil && !f.job.Sandbox.AllowsWrite(path) {
		return nil, fmt.Errorf("%s cannot be written in the sandbox", name)
	}
	return change, nil
}

// misfitError means that the old text of an edit is not in its file exactly once.
type misfitError struct{ error }

func (f projectFiles) editFor(name string, next action) (*edit.Edit, error) {
	if next.Action == actionWrite {
		return f.project.Write(name, *next.Text)
	}
	change, err := f.project.ReplaceOnce(name, next.Old, *next.New)
	_, isRefused := errors.AsType[*edit.RefusedError](err)
	if err == nil || isRefused || errors.Is(err, fs.ErrNotExist) || errors.Is(err, edit.ErrNoChange) {
		return change, err
	}
	return nil, misfitError{err}
}
