// Package sandbox confines programs with bubblewrap. They can write only a project and a private /tmp, and cannot reach
// the user's credentials, sockets, processes or network.
//
// Start at [New] and [Sandbox.Plan]. A plan has three parts:
//
//	the files         view.go has what each path shows. outside.go and toolchains.go fill that in for the machine, and
//	                  project.go and git.go for the project
//	the variables     environ.go
//	the system calls  seccomp_linux.go
//
// bwrap.go turns them into bubblewrap's arguments, and [Plan.Tidy] clears up once the programs have ended.
package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// Config says what a sandbox is for, and how it is to recognise secrets.
type Config struct {
	// Project is the directory that can be written, with its links resolved.
	Project string
	// Here has the user's directory and variables.
	Here cmdline.Command
	// Private are further directories to hide.
	Private []string

	// IsCredentials reports whether a file holds secrets, going by its path.
	IsCredentials func(path string) bool
	// IsSecretName reports whether a variable may hold a secret, going by its name.
	IsSecretName func(name string) bool
	// Mask replaces the secrets in a text.
	Mask func(text string) string
}

// Sandbox is a confinement for the programs of one task. It is not safe for concurrent use.
type Sandbox struct {
	config Config
	bwrap  string
	// view is that of the latest plan. Before the first, it shows only the project.
	view view
	// protected and secrets are the paths that any plan has guarded. A later plan guards them too, so that nothing is
	// gained by disguising a repository and then ending the shell.
	protected map[string]placeholder
	secrets   []string
}

// New returns a sandbox for a project. The error says why there can be none.
func New(config Config) (*Sandbox, error) {
	bwrap, err := Find(config.Here, config.Project)
	if err != nil {
		return nil, err
	}
	if err := CheckProject(config.Here, config.Project); err != nil {
		return nil, err
	}
	onlyProject := view{"/": {kind: hidden}, config.Project: {kind: readOnly}}
	return &Sandbox{config: config, bwrap: bwrap, view: onlyProject, protected: map[string]placeholder{}}, nil
}

// CheckProject returns an error if a directory holds too much to be a sandbox's project.
func CheckProject(here cmdline.Command, project string) error {
	if !filepath.IsAbs(project) {
		return errors.New("the current directory is not known")
	}
	for _, home := range homes(here) {
		if workdir.IsInside(resolve(home), project) {
			return fmt.Errorf("the project would be %s, and so your whole home directory", project)
		}
	}
	if workdir.IsInside(resolve(tempDir), project) || workdir.IsInside(selfPath, project) {
		return fmt.Errorf("the project would be %s, which the sandbox replaces with its own", project)
	}
	return nil
}

// Project returns the directory that can be written.
func (s *Sandbox) Project() string { return s.config.Project }

// Hides reports whether a file is out of reach in the sandbox, or is another file there. The path is absolute, with its
// links resolved.
func (s *Sandbox) Hides(path string) bool {
	if workdir.IsInside(path, s.config.Project) && s.isProjectSecret(path) {
		return true
	}
	return !s.view.shows(path)
}

// AllowsWrite reports whether a file, which need not exist, is one of the project's own that can be written in the
// sandbox. The path is absolute, with its links resolved.
func (s *Sandbox) AllowsWrite(path string) bool {
	if !workdir.IsInside(path, s.config.Project) || s.Hides(path) {
		return false
	}
	parts := strings.Split(strings.TrimPrefix(path, s.config.Project), "/")
	return s.view.at(path) == writable && !slices.Contains(parts, ".git")
}

// Plan is one run of a sandbox. Its exported fields are for sending it to the process that calls [Plan.Start].
type Plan struct {
	Bwrap string
	// Inputs are the contents of the descriptors from which bubblewrap reads. The first has its options.
	Inputs [][]byte
	// Project, GitDirs and Placeholders are what [Plan.Tidy] needs. GitDirs are those that were there beforehand.
	Project               string
	GitDirs, Placeholders []string

	// guarded are the files that are mounted on, in a directory that can be written.
	guarded map[string]os.FileInfo
	// lock tells other sandboxes of this project that the placeholders are in use.
	lock *os.File
}

// Plan looks at the project as it is now, and prepares to confine programs that start in a directory with some
// variables. The caller has to call [Plan.Tidy] in the end, unless there is an error.
func (s *Sandbox) Plan(dir string, environ []string) (*Plan, error) {
	plan := &Plan{Bwrap: s.bwrap, Project: s.config.Project, guarded: map[string]os.FileInfo{}}
	plan.lock = lockShared(s.config.Project)
	b := &builder{Sandbox: s, plan: plan}
	s.view = view{"/": {kind: readOnly}}
	b.hideUsersFiles()
	b.showToolchains()
	b.openProject()
	b.hideNamedCredentials()
	b.guardProject()

	plan.Inputs = s.view.inputs(dir, s.confineVariables(environ))
	if err := b.check(); err != nil {
		plan.removePlaceholders()
		return nil, err
	}
	return plan, nil
}

// IsStale reports whether a file that the sandbox guards has been replaced from outside, as `git config` and most
// editors do. Linux then takes the mount off it, so the sandbox has to be made anew.
func (p *Plan) IsStale() bool {
	for path, before := range p.guarded {
		now, err := os.Lstat(path)
		if err != nil || !os.SameFile(before, now) {
			return true
		}
		// A file that was replaced twice may have its old number again.
		if !now.IsDir() && !now.ModTime().Equal(before.ModTime()) {
			return true
		}
	}
	return false
}
