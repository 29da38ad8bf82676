package source

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// The limits on the work for one failure.
const (
	maxFileBytes = 1 << 20
	maxBytesRead = 3 << 19 // after which no further file is read
	maxFilesRead = 120
	maxLookups   = 4000 // of paths that may or may not exist
	maxListed    = 8000 // names in directories, where a directory costs as much as some names
	maxSearched  = 5000 // of those, after which only directories that an import or a package names are listed
	costOfDir    = 8
	maxPerDir    = 1000

	// timeout is only for a disk that is very slow.
	timeout = 5 * time.Second
)

// project gives access to the files that may be sent. Any program can print any path, and any file can import any
// other, so every file is read through [project.open]. Its methods take and return absolute paths.
type project struct {
	root    string
	command cmdline.Command
	// canSearch is not set in a home directory, whose files have nothing to do with each other.
	canSearch bool
	// isForUser is set if only places are wanted, and nothing will be sent.
	isForUser bool

	files    map[string]*file // nil for one that is missing or may not be sent
	listings map[string][]os.DirEntry
	jvmRoots map[string][]string // by the start of a package's path

	lookups, listed, filesRead, bytesRead int
	deadline                              time.Time
}

// openProject returns nil if there is no directory that can count as a project.
func openProject(c cmdline.Command, dir string) *project {
	root, err := filepath.EvalSymlinks(dir)
	if err != nil || root == "/" || !filepath.IsAbs(root) {
		return nil
	}
	if resolved, err := filepath.EvalSymlinks(string(c.Dir)); err == nil {
		c.Dir = workdir.Dir(resolved)
	}
	home, _ := filepath.EvalSymlinks(c.Getenv("HOME"))
	return &project{
		root:      root,
		command:   c,
		canSearch: !workdir.IsInside(home, root),
		files:     map[string]*file{},
		listings:  map[string][]os.DirEntry{},
		jvmRoots:  map[string][]string{},
		deadline:  time.Now().Add(timeout),
	}
}

func (p *project) isLate() bool { return time.Now().After(p.deadline) }

// stat returns nil if there is no such file, or if too many have been looked for.
func (p *project) stat(path string) os.FileInfo {
	p.lookups++
	if p.lookups > maxLookups || p.isLate() {
		return nil
	}
	info, _ := os.Stat(path)
	return info
}

func (p *project) isDir(path string) bool {
	info := p.stat(path)
	return info != nil && info.IsDir()
}

// open returns a file, or nil if it is missing or may not be sent.
func (p *project) open(path string) *file {
	f, isKnown := p.files[path]
	if isKnown {
		return f
	}
	p.files[path] = nil
	info := p.stat(path)
	if info == nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || !p.mayOpen(path, resolved) {
		return nil
	}
	if p.files[resolved] == nil {
		p.files[resolved] = p.read(resolved)
	}
	p.files[path] = p.files[resolved]
	return p.files[path]
}

// openFirst returns the first of some files that can be opened, or nil.
func (p *project) openFirst(paths ...string) *file {
	for _, path := range paths {
		if f := p.open(path); f != nil {
			return f
		}
	}
	return nil
}

func (p *project) mayOpen(path, resolved string) bool {
	if p.isForUser {
		return !p.isLibrary(resolved)
	}
	return p.maySend(resolved) && !secret.IsSecretFile(filepath.Base(path))
}

// maySend takes a path whose links have been resolved.
func (p *project) maySend(path string) bool {
	relative, isInProject := strings.CutPrefix(path, p.root+"/")
	isHidden := strings.HasPrefix(relative, ".") && !strings.HasPrefix(relative, ".github/")
	isDependency := workdir.IsInDependency(relative)
	// The whole path counts too, for a directory such as ~/.kube that is taken for a project.
	isSecret := secret.IsSecretFile(relative) || secret.IsCredentialsFile(path)
	return isInProject && !isHidden && !isDependency && !isSecret
}

func (p *project) read(path string) *file {
	if p.filesRead >= maxFilesRead || p.bytesRead >= maxBytesRead {
		return nil
	}
	// The file could have become a FIFO or a link since it was looked at.
	opened, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil
	}
	defer opened.Close()
	content, err := io.ReadAll(io.LimitReader(opened, maxFileBytes))
	p.filesRead++
	p.bytesRead += len(content)
	text := strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
	// A private key is longer than what is masked around an excerpt, so a part of one would not be recognised.
	hasPrivateKey := strings.Contains(text, "PRIVATE KEY-----") || strings.Contains(text, "PRIVATE KEY BLOCK-----")
	if err != nil || text == "" || strings.Contains(text, "\x00") || hasPrivateKey {
		return nil
	}
	return newFile(path, strings.TrimPrefix(path, p.root+"/"), text)
}
